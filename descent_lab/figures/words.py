"""Runs and their outcomes in plain words."""

from descent_lab.language import _
from descent_lab.scene.model import Scene
from optim import Outcome, Trace


def run_names(scene: Scene) -> list[str]:
    """An optimizer that appears twice is numbered."""
    keys = [run.key for run in scene.runs]
    return [
        _(run.optimizer.label) + (f" {keys[: i + 1].count(run.key)}" * (keys.count(run.key) > 1))
        for i, run in enumerate(scene.runs)
    ]


def outcome_words(trace: Trace) -> str:
    if not len(trace.loss):
        return _("The loss cannot be computed at the start")
    step, last = trace.settled, len(trace.loss) - 1
    loss = f"{trace.loss[-1]:.3g}".replace("e-0", "e-").replace("-", "−")
    match trace.outcome:
        case Outcome.MINIMUM:
            return _("Reached a minimum at step {step}", step=step)
        case Outcome.SADDLE:
            return _("Stuck at a saddle from step {step}", step=step)
        case Outcome.MAXIMUM:
            return _("Stuck on a maximum: no slope to follow")
        case Outcome.FLAT:
            return _("Stuck on flat ground: no slope to follow")
        case Outcome.DIVERGED if trace.loss[-1] < trace.loss[0]:
            return _("Diverged: runs away downhill")
        case Outcome.DIVERGED:
            return _("Diverged: the loss blows up")
        case Outcome.UNDEFINED:
            return _("Left the formula’s domain at step {step}", step=last + 1)
        case Outcome.OSCILLATING:
            return _("Oscillating without settling · loss {loss}", loss=loss)
        case Outcome.UNFINISHED:
            return _("Still moving · loss {loss}", loss=loss)
