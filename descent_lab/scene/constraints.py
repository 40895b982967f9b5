"""A scene's region and penalty: reading them, and picking a region that shows something."""

import math
from dataclasses import replace

import numpy as np

from descent_lab import engine
from descent_lab.errors import InputError, quote
from descent_lab.language import _
from descent_lab.scene import reading
from landscapes import Box, Region, Surface, critical_points
from landscapes.critical import graph_points
from landscapes.framing import rounded
from landscapes.regions import REGIONS
from optim import Knob

NO_REGION = "none"
PENALTY = Knob("lambda", "ℓ₁ penalty", 0, (0, 1e12), (0.01, 1000), "log-or-off")

_ALIASES = {"ball": "disc", "circle": "disc", "disk": "disc", "l2": "disc", "l1": "diamond"}
_ALIASES |= {"interval": "box", "off": NO_REGION}
_RADII = (1e-30, 1e15)
_SHORT = 0.65  # of the way to the minimum, so that the constraint has an effect
_SMALLEST = 0.08  # of the view's width: a first region's radius, and a box's room around the start


def read_region(surface: Surface, text: str) -> Region | None:
    """From KIND:NUMBERS. Without numbers, it gets a size that suits the surface."""
    word, _colon, numbers = text.replace("=", ":").partition(":")
    kind = reading.choice(word or NO_REGION, "within", [NO_REGION, *REGIONS], _ALIASES)
    if kind == NO_REGION:
        return None
    require_a_picture(surface, "within")
    if not numbers.strip():
        return suited_region(surface.unconstrained, kind)
    if kind != Box.kind:
        radius = reading.number(numbers.rpartition(":")[2], f"within {kind}", _RADII)
        return Box((-radius, radius)) if surface.size == 1 else REGIONS[kind]((radius,))
    example = "-1,1,0,2" if surface.size == 2 else "-1,2"
    box = Box(tuple(reading.numbers(numbers, "within box", example)))
    if any(high <= low for low, high in box.bounds):
        raise InputError(
            _(
                "within: in {text}, each lower bound must be below its upper bound.",
                text=quote(text),
            )
        )
    return box


def write_region(region: Region) -> str:
    return f"{region.kind}:{','.join(map(reading.show, region.numbers))}"


def require_a_picture(surface: Surface, name: str) -> None:
    if surface.size > 2:
        raise InputError(_("{name} needs a surface with one or two parameters.", name=name))


@engine.remembered()
def suited_region(surface: Surface, kind: str) -> Region:
    """One that stops short of the lowest minimum, where it can."""
    left, right = surface.view[:2]
    least, start = _SMALLEST * (right - left), np.array(surface.preset.start)
    if surface.size == 1:
        found = graph_points(surface, np.linspace(left, right, 1000))
    else:
        found = critical_points(surface, surface.view)
    goals = [point.coordinates(surface.size) for point in found if point.kind == "minimum"]
    goal = goals[0] if goals else np.zeros(surface.size)
    if kind == Box.kind or surface.size == 1:
        way = np.where(goal < start, -1, 1)
        ends = [start - way * least, start + way * np.maximum(_SHORT * np.abs(goal - start), least)]
        digits = 1 - math.floor(math.log10(right - left))
        return Box(tuple((np.sort(ends, axis=0).T.ravel().round(digits) + 0.0).tolist()))
    (reach,) = REGIONS[kind]((1,)).gripped(0, goal.tolist())
    return REGIONS[kind]((rounded(_SHORT * reach if reach > least else 3 * least, 2),))


def carried_over(old: Surface, new: Surface, *, needs_region: bool) -> Surface:
    """The new surface with the old one's penalty, and with its region if that can be seen there."""
    if new.size > 2:
        return new
    region, bounds = old.region, np.reshape(new.view, (2, 2))[: new.size]
    if region and not (
        old.size == new.size
        and ((bounds[:, :1] <= region.corners) & (region.corners <= bounds[:, 1:])).all(0).any()
    ):
        region = suited_region(new.unconstrained, region.kind) if needs_region else None
    return new.under(region, old.l1)


def with_bound(region: Region, place: str, text: str) -> str:
    """The field's text, with one of the region's numbers typed anew."""
    numbers = list(region.numbers)
    numbers[reading.whole(place, "within", (0, len(numbers) - 1))] = reading.number(text, "within")
    return _spelled(replace(region, numbers=tuple(numbers)))


def with_grip(region: Region, grip: str, text: str, width: float) -> str:
    """The same, once a grip has been dragged to a point of a view that is this wide."""
    place = reading.whole(grip, "within", (0, len(region.grips) - 1))
    point = reading.numbers(text, "within", "1,1")[: len(region.grips[0])]
    digits = 2 - math.floor(math.log10(width))
    numbers, least = np.round(region.gripped(place, point), digits), 2 * 10.0**-digits
    # A hand that goes too far leaves a sliver, and does not turn the region inside out.
    if region.kind != Box.kind:
        numbers = np.maximum(numbers, least)
    elif place == 0:
        numbers[::2] = np.minimum(numbers[::2], numbers[1::2] - least)
    else:
        numbers[1::2] = np.maximum(numbers[1::2], numbers[::2] + least)
    return _spelled(replace(region, numbers=tuple(numbers.round(digits).tolist())))


def _spelled(region: Region) -> str:
    return write_region(region).replace(",", ";")
