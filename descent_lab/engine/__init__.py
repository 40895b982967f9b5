"""Owns the memory and the processor time that all visitors share.

memory.py keeps results and visitors' files within one budget. jobs.py serves a request as a job,
which waits its turn in one of the lanes of lanes.py. Outside a job, as on the command line, results
are remembered all the same, and nothing waits.
"""

from descent_lab.engine.jobs import (
    Status,
    admit,
    checkpoint,
    is_crowded,
    pause_between_moves,
    serving,
)
from descent_lab.engine.memory import MEMORY
from descent_lab.engine.remembering import remembered
from descent_lab.engine.visitor import Visitor

__all__ = [
    "MEMORY",
    "Status",
    "Visitor",
    "admit",
    "checkpoint",
    "is_crowded",
    "pause_between_moves",
    "remembered",
    "serving",
]
