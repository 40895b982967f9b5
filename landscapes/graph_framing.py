"""A view, a start and a learning rate that suit a formula in one variable.

The view of a graph has the loss as its second axis.
"""

import math
from collections.abc import Sequence

import numpy as np

from landscapes.arrays import Array, View
from landscapes.critical import CROWD, CriticalPoint, graph_points
from landscapes.errors import FormulaError
from landscapes.framing import NARROWEST, own_size, rounded
from landscapes.landscape import Landscape
from landscapes.parts import Preset

_USUAL_HALF = 3.0  # half the view's width, for a formula that has no size of its own
_DISTANCES = np.geomspace(1e-9, 1e9, 1000)  # at which turns are looked for
_NEIGHBOURS = 6  # turns in view, beside the lowest
_OUT_OF_SIGHT = 30  # times the distance to the nearest other turn
_ROOM = 0.45  # beyond the outer turns, as a share of the distance between them
_SHARES = (np.arange(400) + 0.37) / 400  # across a view; off its middle, where poles tend to lie
_START = 0.1  # of the view, from its higher side
_LARGEST = 1e14  # loss that a view can hold
_STEPS, _INERTIA = 200, 0.7
_HOPS_ACROSS, _STRIDES_ACROSS = 8, 30  # the first hop of descent, and a step of an adaptive method
_SHRINKAGE = 0.25  # α times the curvature: low enough for several hops to be seen
_BELOW, _ABOVE = 0.14, 0.1  # of the range of the loss: room for the axis, and for a label


@np.errstate(all="ignore")
def graph_preset(loss: Landscape, numbers: Sequence[float]) -> Preset:
    """`numbers` are those in its formula, where a narrow well on a wide plain may lie."""
    left, right = _where_defined(loss, *_interval(loss, numbers))
    view = graph_view(loss, left, right)
    start = _start(loss, view)
    return Preset(
        view=view,
        start=(start,),
        steps=_STEPS,
        rate=_rate(loss, view, start),
        stride=rounded((right - left) / _STRIDES_ACROSS),
        inertia=_INERTIA,
    )


@np.errstate(all="ignore")
def graph_view(loss: Landscape, left: float, right: float, holding: float = math.nan) -> View:
    """With a range of the loss that holds the graph, but for a pole or a sheer wall."""
    losses = loss.value([left + _SHARES * (right - left)])
    losses = losses[np.abs(losses) < _LARGEST]
    if not losses.size:
        return left, right, -1.0, 1.0
    least, low, high, most = np.quantile(losses, [0, 0.06, 0.94, 1]).tolist()
    low, high = max(least, low - (high - low)), min(most, high + (high - low) / 2)
    if abs(holding) < _LARGEST:
        low, high = min(low, holding), max(high, holding)
    size = max(high - low, NARROWEST * abs(high)) or 1.0
    return *_tidy(left, right), *_tidy(low - _BELOW * size, low + (1 + _ABOVE) * size)


def _tidy(low: float, high: float) -> tuple[float, float]:
    digits = 2 - math.floor(math.log10(high - low) + 0.3)
    return round(float(low), digits) + 0.0, round(float(high), digits) + 0.0


def _turns_around(loss: Landscape, centres: Sequence[float]) -> list[CriticalPoint]:
    offsets = np.concatenate([-_DISTANCES, _DISTANCES])
    grids = [centre + offsets[np.abs(offsets) > 1e-6 * abs(centre)] for centre in centres]
    turns = graph_points(loss, np.unique(np.concatenate(grids)))
    return sorted(turns, key=lambda point: abs(point.x - centres[0]))


def _interval(loss: Landscape, numbers: Sequence[float]) -> tuple[float, float]:
    """Around the lowest minimum near the origin, and wide enough for its neighbours."""
    turns = _turns_around(loss, [0]) or _turns_around(loss, [0, *numbers, *(-n for n in numbers)])
    if not turns:
        return -_USUAL_HALF, _USUAL_HALF
    near = turns[: 1 + _NEIGHBOURS] if len(turns) >= CROWD else turns
    best = min(near, key=lambda point: (point.kind != "minimum", rounded(point.loss, 9)))
    if len(turns) >= CROWD and best in near[-2:]:  # ever lower ones lead away
        best = turns[0]
    # Seen from far away, several turns may have looked like one.
    places = [point.x for point in _turns_around(loss, [best.x])[: 1 + _NEIGHBOURS]]
    if len(places) > 1:
        reach = _OUT_OF_SIGHT * abs(places[1] - places[0])
        places = [x for x in places if abs(x - places[0]) <= reach]
        room = (_ROOM if len(places) > 2 else 2 * _ROOM) * (max(places) - min(places))
        room = min(room, 2 * (max(places) - min(places)) / len(places))
        return min(places) - room, max(places) + room

    def slopes(radii: Array) -> Array:
        return np.asarray(np.abs(loss.gradient([[best.x - radii, best.x + radii]])[0]).mean(axis=0))

    half = own_size(slopes, abs(best.x)) or max(_USUAL_HALF, abs(best.x) / 4)
    half = _USUAL_HALF if 0.3 < half / _USUAL_HALF < 1.25 else max(half, NARROWEST * abs(best.x))
    return best.x - half, best.x + half


def _where_defined(loss: Landscape, left: float, right: float) -> tuple[float, float]:
    """Without most of a side on which the formula has no value."""
    for factor in (1, 10, 1000, 0.01):
        middle, width = (left + right) / 2, factor * (right - left)
        places = middle + (_SHARES - 0.5) * width
        if (known := places[np.isfinite(loss.value([places]))]).size > 1:
            room = 0.08 * (known[-1] - known[0])
            return _tidy(
                max(middle - width / 2, known[0] - room), min(middle + width / 2, known[-1] + room)
            )
    raise FormulaError("This formula has no value anywhere near the origin.")


def _start(loss: Landscape, view: View) -> float:
    """A round point high on one side, where the loss is in view and has a slope."""
    left, right, bottom, top = view
    digits = 1 - math.floor(math.log10(right - left) - 0.3)
    places = (left + _SHARES * (right - left)).round(digits)
    losses, slopes = loss.value([places]), np.nan_to_num(np.abs(loss.gradient([places])[0]))
    usable = np.isfinite(losses)
    for wish in ((bottom < losses) & (losses < top), slopes > np.quantile(slopes, 0.9) / 30):
        usable = usable & wish if (usable & wish).any() else usable
    wanted = left + np.array([[_START], [1 - _START]]) * (right - left)
    sides = np.where(usable, np.abs(places - wanted), np.inf).argmin(axis=1)
    is_right_higher = losses[sides[1]] > losses[sides[0]] + 0.05 * (top - bottom)
    return float(places[sides[1] if is_right_higher else sides[0]]) + 0.0


def _rate(loss: Landscape, view: View, start: float) -> float:
    width = view[1] - view[0]
    places = np.array([[*(view[0] + _SHARES * width), start]])
    below = places[:, loss.value(places) <= loss.value([start])]
    curvatures = np.abs(loss.curvature(below, width / 1000))
    curvature = np.quantile(np.nan_to_num(curvatures, posinf=0), 0.85)
    rate = min(width / _HOPS_ACROSS / np.abs(loss.gradient([start])[0]), _SHRINKAGE / curvature)
    return rounded(np.clip(rate, 1e-30, 1e28)) if np.isfinite(rate) else 0.1
