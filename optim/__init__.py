"""Gradient-based optimizers in NumPy: each rule written once, for one path or for a batch."""

from optim.anatomy import Anatomy, dissect
from optim.catalogue import OPTIMIZERS
from optim.effects import Effects
from optim.knobs import Knob
from optim.loop import Batch, Trace, run, run_batch
from optim.optimizer import Optimizer
from optim.outcomes import TOLERANCE, Outcome, arrival_radius
from optim.rule import Rule

__all__ = [
    "OPTIMIZERS",
    "TOLERANCE",
    "Anatomy",
    "Batch",
    "Effects",
    "Knob",
    "Optimizer",
    "Outcome",
    "Rule",
    "Trace",
    "arrival_radius",
    "dissect",
    "run",
    "run_batch",
]
