"""A Surface from a typed formula, with a view, a start and rates that suit it."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from landscapes.critical import critical_points
from landscapes.errors import FormulaError
from landscapes.landscape import Array, View
from landscapes.program import Formula, spell
from landscapes.surface import Parameter, Surface

_AROUND = np.array([[1, -1, 1, -1], [0.73, 0.73, -0.73, -0.73]])[..., None]


@lru_cache(maxsize=64)
def from_formula(text: str) -> Surface:
    """Raises FormulaError, which names the fault and its place in the text."""
    from landscapes.reader import read_formula  # a first visit need not wait for the grammar

    formula, given = read_formula(text)
    parameters = tuple(_parameter(name, given.get(name, 1.0)) for name in formula.parameters)
    draft = Surface(
        "", "Your formula", "", "", formula, (-2, 2, -2, 2), (0, 0), 300, 0.1, 0.1,
        parameters=parameters, text=text,
    )  # fmt: skip
    with np.errstate(all="ignore"):
        view = _view(draft)
        start = _start(draft, view)
        rate = _rate(draft, view, start)
    stride = rounded((view[1] - view[0]) / 40)
    return replace(draft, view=view, start=start, rate=rate, stride=stride)


def as_text(formula: Formula) -> str:
    """Text that reads back as this formula."""
    lines = [f"{name} = {spell(tree)}" for name, tree in formula.definitions]
    return "; ".join([*lines, spell(formula.tree)])


def _parameter(name: str, value: float) -> Parameter:
    value = min(max(value, -1e9), 1e9)
    reach = max(5, 2 * abs(value))
    return Parameter(name, "a number in the formula", value, (-1e9, 1e9), (-reach, reach))


def rounded(value: float, digits: int = 1) -> float:
    return float(f"{value:.{digits}g}")


def square_view(x: float, y: float, half: float) -> View:
    digits = 1 - math.floor(math.log10(half))
    x, y, half = (round(float(value), digits) for value in (x, y, half))
    left, right, bottom, top = (round(v, digits) for v in (x - half, x + half, y - half, y + half))
    return left, right, bottom, top


def _view(surface: Surface) -> View:
    """Around the lowest critical point near the origin, and wide enough for its neighbours."""
    for reach in (6.0, 60.0, 3000.0):
        points = critical_points(surface, (-reach, reach, -reach, reach))
        if points and (reach < 100 or len(points) < 40):  # far out, a crowd of them is underflow
            break
    else:
        for reach in (2.0, 20.0, 2000.0, 0.02):
            if np.isfinite(surface.value(_grid((-reach, reach, -reach, reach)))).mean() > 0.02:
                break
        return -reach, reach, -reach, reach
    minima = [p for p in points if p.kind == "minimum"] or points
    level = minima[0].loss + 1e-9 * (1 + abs(minima[0].loss))
    lowest = [p for p in minima if p.loss <= level]
    best = min(lowest, key=lambda p: math.hypot(p.x, p.y))
    bends = np.abs(
        np.linalg.eigvalsh(np.nan_to_num(surface.curvature(np.array([best.x, best.y]), 1e-5)))
    )
    if len(lowest) > 8 and bends.min() <= 1e-6 * bends.max():  # a whole valley of minima
        return square_view(0, 0, max(2, 1.6 * math.hypot(best.x, best.y)))
    near = sorted(points, key=lambda p: math.hypot(p.x - best.x, p.y - best.y))[:9]
    x, y = np.array([(p.x, p.y) for p in near]).T
    half = 0.75 * max(np.ptp(x), np.ptp(y))
    least = 0.05 if len(near) == 9 else max(2, max(abs(best.x), abs(best.y)) / 4)
    return square_view((x.min() + x.max()) / 2, (y.min() + y.max()) / 2, max(half, least))


def _grid(view: View) -> Array:
    shares = (np.arange(41) + 0.37) / 41  # off the axes, where poles and kinks tend to lie
    x, y = np.meshgrid(*(low + shares * (high - low) for low, high in (view[:2], view[2:])))
    return np.array([x.ravel(), y.ravel()])


def _start(surface: Surface, view: View) -> tuple[float, float]:
    """A round point towards the upper left, where the loss exists and is neither flat nor sheer."""
    left, right, bottom, top = view
    digits = 1 - math.floor(math.log10(right - left))
    points = _grid(view).round(digits)
    slope = np.hypot(*surface.gradient(points))
    usable = np.isfinite(surface.value(points)) & np.isfinite(slope)
    if not usable.any():
        raise FormulaError("This formula has no value anywhere near the origin.")
    typical = np.quantile(slope[usable], [0.5, 0.9])
    roomy = np.isfinite(surface.value(points[:, None] + (right - left) / 4.3 * _AROUND)).all(axis=0)
    for wish in (slope > min(typical[1] / 100, 0.01), roomy, slope <= 3 * typical[0]):
        usable = usable & wish if (usable & wish).any() else usable
    wanted = [[left + 0.14 * (right - left)], [bottom + 0.78 * (top - bottom)]]
    distance = np.hypot(*(points - wanted))
    x, y = points[:, np.where(usable, distance, np.inf).argmin()]
    return float(x) + 0.0, float(y) + 0.0


def _rate(surface: Surface, view: View, start: tuple[float, float]) -> float:
    """Stable on nearly all the ground below the start, with a first step that stays short."""
    points = np.column_stack([_grid(view), start])
    loss = surface.value(points)
    points, side = points[:, loss <= loss[-1]], view[1] - view[0]
    bends = np.abs(surface.curvature(points, side / 1000)).sum(axis=0).max(axis=0)
    slopes = np.hypot(*surface.gradient(points))
    known = np.isfinite(bends) & np.isfinite(slopes)
    if not known.any():
        return 0.01
    bend, slope = np.quantile(bends[known], 0.85), max(slopes[-1], np.median(slopes[known]))
    rate = min(
        0.7 / bend, side / 20 / slope + min(side / 8 / slope, bend * (side / slope) ** 2 / 8)
    )
    return rounded(np.clip(rate, 1e-30, 1e6)) if np.isfinite(rate) else 0.1
