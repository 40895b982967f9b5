"""What became of each run of a map, in the terms that its colours and its key share."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from descent_lab import engine
from descent_lab.experiments import maps
from descent_lab.experiments.terrain import landmarks, minima
from descent_lab.views.maps.chart import Chart, coarse
from landscapes import CriticalPoint, Surface, View
from landscapes.arrays import Array, Mask
from optim import Outcome

HUES = 8
# The hue of each direction, from east towards north. Opposite ones are far apart.
COMPASS = {"→": 1, "↗": 4, "↑": 0, "↖": 5, "←": 2, "↙": 7, "↓": 3, "↘": 6}
ELSEWHERE = HUES  # the hue of a minimum that is out of view
_STUCK = (Outcome.SADDLE, Outcome.MAXIMUM, Outcome.FLAT, Outcome.SINGULAR)


@dataclass(frozen=True, eq=False)
class Fates:
    """One entry for each run. Exactly one of the masks holds for it."""

    arrives: Mask
    falls_short: Mask
    is_stuck: Mask
    diverges: Mask
    leaves_domain: Mask
    hue: NDArray[np.intp]  # where it ends, or is heading
    steps: NDArray[np.intp]
    shortfall: Array  # the distance to the nearest minimum; where none is known, the last loss


def known_minima(chart: Chart) -> tuple[list[CriticalPoint], list[int]]:
    surface = chart.setup.landscape
    return _minima_and_hues(surface, chart.view or surface.view)


def is_bottomless(chart: Chart) -> bool:
    """With no minimum to head for, a run's hue is the direction in which it goes."""
    surface = chart.setup.landscape
    kinds = {point.kind for point in landmarks(surface, chart.view or surface.view)}
    has_minimum = "minimum" in kinds or known_minima(chart)[0] or (coarse(chart).steps >= 0).any()
    return not has_minimum


def fates(chart: Chart, ends: maps.Ends) -> Fates:
    known, hues = known_minima(chart)
    arrives, is_stuck = ends.steps >= 0, np.isin(ends.outcome, _STUCK)
    diverges, leaves_domain = ends.outcome == Outcome.DIVERGED, ends.outcome == Outcome.UNDEFINED
    hue, shortfall = np.zeros(len(arrives), dtype=np.intp), ends.loss
    if known:
        nearest, shortfall = maps.nearest_minimum(ends, known)
        nearest = np.where(arrives, maps.which_minimum(ends, known), nearest)
        hue = np.array([*hues, ELSEWHERE])[nearest]
    elif is_bottomless(chart):
        diverges &= ~ends.has_fallen  # here, running away downhill is what descent should do
        across, up, *_level = *np.nan_to_num(ends.way), 0.0
        turns = np.arctan2(up, across) / (2 * np.pi)
        hue = np.array(list(COMPASS.values()))[np.rint(HUES * turns).astype(np.intp) % HUES]
    falls_short = ~(arrives | is_stuck | diverges | leaves_domain)
    return Fates(
        arrives, falls_short, is_stuck, diverges, leaves_domain, hue, ends.steps, shortfall
    )


@engine.remembered()
def _minima_and_hues(surface: Surface, view: View) -> tuple[list[CriticalPoint], list[int]]:
    """Those of the home view come first, so that zooming in keeps each basin's colour."""
    side = surface.view[1] - surface.view[0]
    # By place, because equal minima differ in loss only by rounding.
    home = sorted(minima(surface, surface.view), key=lambda p: (round(p.x / side, 6), p.y))
    points = home + [
        p
        for p in minima(surface, view)
        if all(math.dist((p.x, p.y), (q.x, q.y)) > side / 1000 for q in home)
    ]
    # Each takes the hue whose nearest other holder is farthest away.
    room = np.full((HUES, len(points)), np.inf)
    x, y = np.array([(p.x, p.y) for p in points]).reshape(-1, 2).T
    hues = []
    for index, point in enumerate(points):
        hues.append(hue := int(room[:, index].argmax()))
        room[hue] = np.minimum(room[hue], np.hypot(x - point.x, y - point.y))
    return points, hues
