"""A view, a start and a learning rate that suit a surface, in whatever units it comes."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from landscapes.arrays import Array, View
from landscapes.critical import CROWD, CriticalPoint, critical_points_around
from landscapes.errors import FormulaError
from landscapes.landscape import Landscape
from landscapes.losses import Loss
from landscapes.parts import Preset

_USUAL_HALF = 2.0  # half the side of a view, for a surface that has no size of its own
_NEIGHBOURS = 8
_OUT_OF_SIGHT = 20  # times the distance to the third nearest critical point
_NEIGHBOURHOOD = 6  # times the distance to the nearest neighbour
NARROWEST = 1e-3  # of its coordinates; the browser draws in 32-bit numbers
_FEWEST_STEPS, _MOST_STEPS = 300, 2000
_MOST_WORK = 100_000  # operations × steps; a long formula opens with fewer steps
_STRIDES_ACROSS = 40  # an adaptive method crosses the view in about this many steps
_INERTIAS = (0.9, 0.98)
_AROUND = np.array([[1, -1, 1, -1], [0.73, 0.73, -0.73, -0.73]])[..., None]


@np.errstate(all="ignore")
def suited_preset(loss: Loss, numbers: Sequence[float]) -> Preset:
    """`numbers` are those in its formula, where a narrow well on a wide plain may lie."""
    view, subject = _view(loss, numbers)
    start, side = _start(loss, view), view[1] - view[0]
    if subject and subject.kind == "minimum" and subject.heading is None:
        goal = np.array([subject.x, subject.y])
        rate = _rate(loss, view, start, goal)
        # A long, shallow valley needs more momentum and steps. Polyak's analysis says how many.
        hessian = np.nan_to_num(loss.curvature(goal, side / 1000))
        shrinkage = rate / 2 * max(float(np.linalg.eigvalsh(hessian)[0]), 1e-300)
        inertia = round(float(np.clip(1 - 2 * math.sqrt(shrinkage), *_INERTIAS)), 2)
        steps = int(rounded(np.clip(20 / math.sqrt(shrinkage), _FEWEST_STEPS, _MOST_STEPS)))
    else:
        rate, inertia, steps = _rate(loss, view, start), _INERTIAS[0], _FEWEST_STEPS
    return Preset(
        view=view,
        start=start,
        steps=min(steps, int(rounded(_MOST_WORK / loss.cost))),
        rate=rate,
        stride=rounded(side / _STRIDES_ACROSS),
        inertia=inertia,
    )


def rounded(value: float, digits: int = 1) -> float:
    return float(f"{value:.{digits}g}")


def square_view(x: float, y: float, half: float) -> View:
    digits = 1 - math.floor(math.log10(half))
    x, y, half = (round(float(value), digits) for value in (x, y, half))
    left, right, bottom, top = (round(v, digits) for v in (x - half, x + half, y - half, y + half))
    return left + 0.0, right + 0.0, bottom + 0.0, top + 0.0


def sample_points(view: View) -> Array:
    shares = (np.arange(41) + 0.37) / 41  # off the axes, where poles and kinks tend to lie
    x, y = np.meshgrid(*(low + shares * (high - low) for low, high in (view[:2], view[2:])))
    return np.array([x.ravel(), y.ravel()])


def _view(landscape: Landscape, numbers: Sequence[float]) -> tuple[View, CriticalPoint | None]:
    """Around the lowest critical point, which comes too, and wide enough for its neighbours."""
    points = critical_points_around(landscape, 0, 0)
    points = points or critical_points_around(landscape, *_most_striking(landscape, numbers))
    if not points:
        return _where_defined(landscape), None
    best = _subject(points, 0, 0)
    if best.heading is not None:  # a whole line of them, so show its nearest stretch
        return square_view(0, 0, max(_USUAL_HALF, 1.6 * math.hypot(best.x, best.y))), best
    # Seen from far away, several points may have looked like one.
    points = critical_points_around(landscape, best.x, best.y)
    points = [p for p in points if p.heading is None]
    if not points:  # it is only known roughly, so the view has to be generous
        return square_view(best.x, best.y, max(_USUAL_HALF, math.hypot(best.x, best.y) / 4)), None
    best = _subject(points, best.x, best.y)

    def distance_to(point: CriticalPoint) -> float:
        return math.hypot(point.x - best.x, point.y - best.y)

    near = sorted(points, key=distance_to)[: 1 + _NEIGHBOURS]
    centre, offset = (best.x, best.y), max(abs(best.x), abs(best.y))
    if len(points) >= CROWD:
        half = _NEIGHBOURHOOD * distance_to(near[1])
    elif len(points) > 1:
        reach = _NEIGHBOURHOOD * distance_to(near[1])
        x, y = np.array([(p.x, p.y) for p in near if distance_to(p) <= reach]).T
        centre = (x.min() + x.max()) / 2, (y.min() + y.max()) / 2
        half = max(np.ptp(x), np.ptp(y)) * (0.75 if len(x) > 3 else 1.2)
    else:
        half = own_size(partial(_slopes_around, landscape, best), offset) or max(
            _USUAL_HALF, offset / 4
        )
        half = _USUAL_HALF if 0.4 < half / _USUAL_HALF < 1.25 else half
        if offset < half:  # textbooks draw the origin too
            centre = best.x / 2, best.y / 2
    return square_view(*centre, max(half, NARROWEST * offset)), best


def _most_striking(landscape: Landscape, numbers: Sequence[float]) -> tuple[float, float]:
    """Among points with these coordinates, the one whose loss is least like the origin's."""
    places = np.array([0, *numbers, *(-number for number in numbers)])
    points = np.array(np.meshgrid(places, places)).reshape(2, -1)
    losses = landscape.value(points)
    x, y = points[:, np.nan_to_num(np.abs(losses - losses[0]), posinf=0).argmax()]
    return float(x), float(y)


def _subject(points: list[CriticalPoint], x: float, y: float) -> CriticalPoint:
    """The lowest minimum. In a tie, or where ever lower ones lead away, the nearest to (x, y)."""

    def distance_to(point: CriticalPoint) -> float:
        return math.hypot(point.x - x, point.y - y)

    nearest = sorted(points, key=distance_to)
    minima = [p for p in nearest if p.kind == "minimum"] or nearest[:1]
    losses = [p.loss for p in minima]
    tie = 1e-6 * np.ptp([p.loss for p in nearest[:CROWD]])
    lowest = next(p for p in minima if p.loss <= min(losses) + tie)
    leads_away = distance_to(lowest) > _OUT_OF_SIGHT * distance_to(nearest[:3][-1])
    return minima[0] if leads_away or lowest.heading is not None else lowest


def _slopes_around(landscape: Landscape, point: CriticalPoint, radii: Array) -> Array:
    angles = np.linspace(0.1, 0.1 + 2 * np.pi, 12, endpoint=False)[:, None]
    rings = np.array([point.x + radii * np.cos(angles), point.y + radii * np.sin(angles)])
    return np.asarray(np.hypot(*landscape.gradient(rings)).mean(axis=0))


def own_size(slopes_at: Callable[[Array], Array], offset: float) -> float | None:
    """Half a view that shows where the ground stops looking as it does close to a point.

    `slopes_at` gives the mean slope at each distance from it, and `offset` is its own from 0.
    Close up, the slope grows as some power of the distance. A pure power has no size of its own.
    """
    radii = max(1e-9, NARROWEST * offset / 10) * 1.1 ** np.arange(450)
    powers = np.diff(np.log(slopes_at(radii))) / np.log(1.1)
    (changed,) = np.nonzero(~(np.abs(powers - powers[0]) < 0.7))
    if not changed.size or not np.isfinite(powers[0]):
        return None
    # Ground that levels off needs more room to show it than ground that steepens.
    levels_off = powers[changed[0]] < powers[0]
    return float(radii[changed[0]] * (3.3 if levels_off else 1.6))


def _where_defined(landscape: Landscape) -> View:
    for reach in (_USUAL_HALF, 20.0, 2000.0, 0.02):
        view = (-reach, reach, -reach, reach)
        if np.isfinite(landscape.value(sample_points(view))).mean() > 0.02:
            break
    return view


def _start(landscape: Landscape, view: View) -> tuple[float, float]:
    """A round point towards the upper left, where the loss exists and is neither flat nor sheer."""
    left, right, bottom, top = view
    digits = 1 - math.floor(math.log10(right - left))
    points = sample_points(view).round(digits)
    slope = np.hypot(*landscape.gradient(points))
    usable = np.isfinite(landscape.value(points)) & np.isfinite(slope)
    if not usable.any():
        raise FormulaError("This formula has no value anywhere near the origin.")
    median, steep = np.quantile(slope[usable], [0.5, 0.9])
    around = points[:, None] + (right - left) / 4.3 * _AROUND
    roomy = np.isfinite(landscape.value(around)).all(axis=0)
    for wish in (slope > steep / 30, roomy, slope <= 3 * median):
        usable = usable & wish if (usable & wish).any() else usable
    wanted = [[left + 0.14 * (right - left)], [bottom + 0.78 * (top - bottom)]]
    distance = np.hypot(*(points - wanted))
    x, y = points[:, np.where(usable, distance, np.inf).argmin()]
    return float(x) + 0.0, float(y) + 0.0


def _rate(
    landscape: Landscape, view: View, start: tuple[float, float], goal: Array | None = None
) -> float:
    """Stable on nearly all the ground on the way down, with a first step that stays short."""
    points = np.column_stack([sample_points(view), start])
    loss = landscape.value(points)
    on_the_way = loss <= loss[-1]
    if goal is not None:
        middle = (goal + start) / 2
        on_the_way &= np.hypot(*(points - middle[:, None])) <= 1.2 * math.dist(middle, start)
    points, side = points[:, on_the_way], view[1] - view[0]
    curvatures = np.abs(landscape.curvature(points, side / 1000)).sum(axis=0).max(axis=0)
    slopes = np.hypot(*landscape.gradient(points))
    known = np.isfinite(curvatures) & np.isfinite(slopes)
    if not known.any():
        return 0.01
    curvature = np.quantile(curvatures[known], 0.85)
    crossing = side / max(slopes[-1], np.median(slopes[known]))  # the α that crosses the view
    rate = min(0.7 / curvature, crossing / 20 + min(crossing / 8, curvature * crossing**2 / 8))
    return rounded(np.clip(rate, 1e-30, 1e28)) if np.isfinite(rate) else 0.1
