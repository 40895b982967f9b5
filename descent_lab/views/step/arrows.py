"""The arrows of a close-up, for every step at once. Arrays are (axis, step)."""

from dataclasses import dataclass

import numpy as np

from descent_lab.language import _
from landscapes.landscape import Array
from optim import Anatomy
from optim.roles import roles_of

_THIN, _PART, _MOVE, _LONE_MOVE = 1.5, 2.5, 4.5, 7  # px
_IN_LINE = 0.01  # of a move; an arrow that is this near the middle of the figure has no outside


@dataclass(frozen=True, eq=False)
class Arrow:
    start: Array
    end: Array  # NaN at the steps that do not have this arrow
    colour: str  # a variable of theme.css
    width: float
    label: str = ""
    label_at: float = 0.5  # how far along it
    dashed: bool = False


def part_names() -> dict[str, str]:
    return {
        "momentum": _("momentum"),
        "gradient": _("gradient step"),
        "decay": _("decay"),
        "penalty": _("penalty"),
        "projection": _("projection"),
    }


@np.errstate(all="ignore")
def arrows(found: Anatomy) -> list[Arrow]:
    """The move, and then its parts, head to tail."""
    origin, end = found.before["theta"], found.after["theta"]
    width = _MOVE if len(found.parts) > 1 else _LONE_MOVE
    shown, tail = [Arrow(origin, end, "ink", width, _("move"))], origin
    for part, vector in found.parts.items():
        if part == "gradient" and tail is not origin:
            # The same arrow again, faintly, from where its gradient was taken.
            tip = np.where((found.at == origin).all(axis=0), origin + vector, np.nan)
            shown.append(Arrow(origin, tip, part, _THIN, dashed=True))
        shown.append(Arrow(tail, tail + vector, part, _PART, part_names()[part]))
        tail = tail + vector
    if direction := roles_of(found.rule).direction:
        raw = found.after[direction]
        tip = origin - raw * np.hypot(*(end - origin)) / np.hypot(*raw)
        shown.append(Arrow(origin, tip, "muted", _THIN, _("raw direction"), 0.9, dashed=True))
    return shown


@np.errstate(all="ignore")
def label_sides(shown: list[Arrow]) -> list[Array]:
    """For each arrow, the unit vector from it to its label, which is away from the others."""
    move, first_part = shown[:2]
    middle = (move.start + move.end + first_part.end) / 3
    slack, sides = _IN_LINE * np.hypot(*(move.end - move.start)), []
    for arrow in shown:
        along = arrow.end - arrow.start
        normal = np.array([-along[1], along[0]]) / np.hypot(*along)
        outwards = (normal * (arrow.start + arrow.label_at * along - middle)).sum(axis=0)
        usual = -1 if arrow is move else 1
        sides.append(normal * np.where(np.abs(outwards) > slack, np.sign(outwards), usual))
    return sides
