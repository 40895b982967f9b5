"""A map's colours and their key. A hue says where a run went, and its strength how well."""

import colorsys
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from descent_lab.figures.words import short_number
from descent_lab.language import _
from descent_lab.views.maps.chart import Chart, coarse
from descent_lab.views.maps.fates import (
    COMPASS,
    ELSEWHERE,
    Fates,
    fates,
    is_bottomless,
    known_minima,
)
from landscapes.arrays import Array

SHADES = 27
_HUES = (0.58, 0.07, 0.44, 0.9, 0.135, 0.73, 0.51, 0.25)
_STUCK, _DIVERGED, _UNDEFINED = ((ELSEWHERE + 1) * SHADES + place for place in range(3))
_JUMP = 3  # shades between the slowest arrival and the nearest miss, so that the border shows
_FEW_SHADES = 3  # for a kind of run that the coarse map does not have
_MOST_NAMED = 6  # minima in the key
_TICKS = (0, 0.5, 1)  # of the way along a scale


def _ramp(hue: float, saturation: float) -> list[str]:
    colours = (
        colorsys.hls_to_rgb(hue, level, saturation) for level in np.linspace(0.38, 0.95, SHADES)
    )
    return ["#" + bytes(round(255 * part) for part in rgb).hex() for rgb in colours]


# The same in both themes, and on paper.
PALETTE = [
    *(colour for hue in _HUES for colour in _ramp(hue, saturation=0.58)),
    *_ramp(0.1, saturation=0.2),
    *("#6f7480", "#4a1824", "#d9c7b8"),
]


@dataclass(frozen=True, eq=False)
class _Scale:
    """Shades go by rank, so that every one of them is used, whatever the spread of the values."""

    sample: Array  # sorted
    first: int
    last: int

    def shades(self, values: NDArray[np.intp] | Array) -> NDArray[np.intp]:
        ranks = sum(np.searchsorted(self.sample, values, side) for side in ("left", "right"))
        share = ranks / max(2 * len(self.sample), 1)
        return np.asarray(np.rint(self.first + share * (self.last - self.first)), dtype=np.intp)


def _scales(sample: Fates) -> tuple[_Scale, _Scale]:
    """For the runs that arrive, and for those that fall short."""
    steps = np.sort(sample.steps[sample.arrives]).astype(float)
    shortfalls = np.sort(sample.shortfall[sample.falls_short & np.isfinite(sample.shortfall)])
    spare = SHADES - _JUMP - 2 * _FEW_SHADES
    share = 0.5 if steps.size and shortfalls.size else 1 if steps.size else 0
    slowest = _FEW_SHADES + int(share * spare)
    return _Scale(steps, 0, slowest), _Scale(shortfalls, slowest + _JUMP, SHADES - 1)


def colours(chart: Chart, found: Fates) -> NDArray[np.intp]:
    """Places in the palette. The coarse map sets the scales, so that all tiles share them."""
    of_steps, of_shortfall = _scales(fates(chart, coarse(chart)))
    ramp = found.hue * SHADES
    return np.select(
        [found.arrives, found.falls_short, found.is_stuck, found.diverges],
        [
            ramp + of_steps.shades(found.steps),
            ramp + of_shortfall.shades(found.shortfall),
            _STUCK,
            _DIVERGED,
        ],
        _UNDEFINED,
    )


@dataclass(frozen=True)
class Bar:
    title: str
    ramps: list[list[str]]  # the colours along it, for each hue
    ticks: list[str]  # evenly spaced


@dataclass(frozen=True)
class Key:
    bars: list[Bar]
    hue_title: str
    hues: list[tuple[str, str]]  # a colour, and what it means
    others: list[tuple[str, str]]


def shortfall_title(chart: Chart) -> str:
    if known_minima(chart)[0]:
        return _("Falls short, by this distance")
    return _("Does not settle, and ends at this loss")


def key_of(chart: Chart) -> Key:
    sample = fates(chart, coarse(chart))
    used = sorted(set(sample.hue[sample.arrives | sample.falls_short].tolist()))
    titles = _("Arrives, in this many steps"), shortfall_title(chart)
    bars = [
        Bar(
            title,
            [PALETTE[hue * SHADES + scale.first : hue * SHADES + scale.last + 1] for hue in used],
            [_tick(value) for value in np.quantile(scale.sample, _TICKS, method="nearest")],
        )
        for title, scale in zip(titles, _scales(sample), strict=True)
        if scale.sample.size
    ]
    hue_title, names = _hue_names(chart)
    hues = [(PALETTE[hue * SHADES + SHADES // 3], name) for hue, name in names if hue in used]
    hue_title, hues = (hue_title, hues) if len(used) > 1 else ("", [])
    others = [
        (_STUCK, _("Rests on a saddle, a peak or flat ground"), sample.is_stuck.any()),
        (_DIVERGED, _("Diverges"), sample.diverges.any()),
        (_UNDEFINED, _("Leaves the domain"), sample.leaves_domain.any()),
    ]
    return Key(
        bars,
        hue_title,
        hues,
        [(PALETTE[place], words) for place, words, is_met in others if is_met],
    )


def _hue_names(chart: Chart) -> tuple[str, list[tuple[int, str]]]:
    if is_bottomless(chart):
        return _("The hue is the way that it goes."), [(hue, way) for way, hue in COMPASS.items()]
    known, hues = known_minima(chart)
    size = chart.setup.landscape.size
    side = chart.setup.landscape.view[1] - chart.setup.landscape.view[0]
    places = [
        f"({', '.join(_tick(0.0 if abs(at) < side / 1e6 else at) for at in p.coordinates(size))})"
        for p in known
    ]
    named = list(zip(hues, places, strict=True)) if len(known) <= _MOST_NAMED else []
    title = _("The hue is the minimum nearest to its end.") if known else ""
    return title, [*named, (ELSEWHERE, _("one out of view"))]


def _tick(value: float) -> str:
    return f"{value:.0f}" if 100 <= value < 1e5 else short_number(value)
