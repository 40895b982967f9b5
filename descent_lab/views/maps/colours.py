"""A map's colours. A hue means a minimum, and darker means later."""

import colorsys
import math

import numpy as np
from numpy.typing import NDArray

from descent_lab import engine
from descent_lab.experiments import maps
from descent_lab.experiments.terrain import minima
from descent_lab.language import _
from descent_lab.views.maps.chart import Chart, coarse
from landscapes import CriticalPoint, Surface, View
from optim import Outcome

SHADES = 24
_HUES = (0.58, 0.08, 0.45, 0.92, 0.13, 0.73, 0.52, 0.25)
_ELSEWHERE, _UNSETTLED = len(_HUES), len(_HUES) + 1  # rows of the palette, after the hues
_DIVERGED, _UNDEFINED = (_UNSETTLED + 1) * SHADES, (_UNSETTLED + 1) * SHADES + 1
_LATENESS_POWER = 2.5  # most starts take nearly the longest, and this spreads them over the shades


def _ramp(hue: float, *, saturation: float, light: float, dark: float) -> list[str]:
    levels = np.linspace(light, dark, SHADES)
    colours = (colorsys.hls_to_rgb(hue, level, saturation) for level in levels)
    return ["#" + bytes(round(255 * part) for part in rgb).hex() for rgb in colours]


# The same in both themes, and on paper.
PALETTE = [
    *(colour for hue in _HUES for colour in _ramp(hue, saturation=0.58, light=0.86, dark=0.3)),
    *_ramp(0.1, saturation=0.25, light=0.8, dark=0.3),
    *_ramp(0.6, saturation=0.04, light=0.88, dark=0.5),
    "#571c27",
    "#d9c7b8",
]


def colours(chart: Chart, ends: maps.Ends) -> NDArray[np.intp]:
    """Places in the palette. The coarse map sets the scales, so that all tiles share them."""
    sample = coarse(chart)
    low, high = np.log1p(_step_range(sample))
    late = np.maximum((np.log1p(np.maximum(ends.steps, 0)) - low) / (high - low), 0)
    # A run that did not settle is shaded by how its final loss ranks among its like.
    others = np.sort(sample.loss[(sample.steps < 0) & (sample.outcome != Outcome.DIVERGED)])
    poor = np.searchsorted(others, ends.loss) / max(len(others), 1)
    hue = np.zeros(len(late), dtype=np.intp)
    if chart.view:
        known, hues = minima_and_hues(chart.setup.landscape, chart.view)
        hue = np.array([*hues, _ELSEWHERE if known else 0])[maps.which_minimum(ends, known)]
        late **= _LATENESS_POWER
    arrived = ends.steps >= 0
    shade = np.rint(np.clip(np.where(arrived, late, poor), 0, 1) * (SHADES - 1)).astype(np.intp)
    return np.select(
        [arrived, ends.outcome == Outcome.DIVERGED, ends.outcome == Outcome.UNDEFINED],
        [hue * SHADES + shade, _DIVERGED, _UNDEFINED],
        _UNSETTLED * SHADES + shade,
    )


def _step_range(sample: maps.Ends) -> tuple[int, int]:
    steps = sample.steps[sample.steps >= 0]
    low, high = np.quantile(steps, [0.005, 0.99]).astype(int) if steps.size else (0, 1)
    return int(low), int(max(high, low + 1))


@engine.remembered()
def minima_and_hues(surface: Surface, view: View) -> tuple[list[CriticalPoint], list[int]]:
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
    room = np.full((len(_HUES), len(points)), np.inf)
    x, y = np.array([(p.x, p.y) for p in points]).reshape(-1, 2).T
    hues = []
    for index, point in enumerate(points):
        hues.append(hue := int(room[:, index].argmax()))
        room[hue] = np.minimum(room[hue], np.hypot(x - point.x, y - point.y))
    return points, hues


def legend(chart: Chart) -> list[tuple[list[list[str]], str]]:
    """Ramps, each as its lightest and darkest colour, and what they mean."""
    sample = coarse(chart)
    low, high = _step_range(sample)
    hues = minima_and_hues(chart.setup.landscape, chart.view)[1] if chart.view else []
    arrives = _(
        "Reaches a minimum: light in {low} steps or fewer, dark in {high} or more",
        low=low,
        high=high,
    )
    if not (sample.steps >= 0).any():
        arrives = _(
            "Reaches a minimum, as few or none do in {steps} steps", steps=chart.setup.steps
        )
    entries = [
        ([_ends_of_ramp(hue) for hue in sorted(set(hues) or {0})], arrives),
        ([_ends_of_ramp(_UNSETTLED)], _("Has not settled; darker means a higher final loss")),
        ([[PALETTE[_DIVERGED]] * 2], _("Diverges")),
    ]
    if Outcome.UNDEFINED in sample.outcome:
        entries.append(([[PALETTE[_UNDEFINED]] * 2], _("Leaves the domain")))
    return entries


def _ends_of_ramp(row: int) -> list[str]:
    return [PALETTE[row * SHADES], PALETTE[(row + 1) * SHADES - 1]]
