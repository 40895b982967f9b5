"""Paths that were recorded elsewhere, such as in a torch.optim loop."""

from typing import Any

import numpy as np

from descent_lab.errors import InputError, quote
from descent_lab.language import _
from landscapes import Surface
from landscapes.arrays import Array, View
from optim import Outcome, Trace
from optim.outcomes import PROBE, judge

_FARTHEST = 100  # views; a path that goes farther has blown up, and is not followed


def points_of(name: str, path: Any, size: int) -> Array:
    """From an array, a tensor, a Trace, or a list of points of any of those kinds."""
    try:
        points = np.array(_plain(path.path if isinstance(path, Trace) else path), dtype=float)
    except TypeError, ValueError:
        points = np.empty(0)
    if points.ndim >= 2 and len(points) and points[0].size == size:
        points = points.reshape(len(points), size)
    elif points.ndim == 2 and len(points) == size and points.size:  # as (xs, ys)
        points = points.T
    else:
        raise InputError(
            _(
                "{name} has to be a list of points, each with {size} numbers.",
                name=quote(name),
                size=size,
            )
        )
    if isinstance(path, list) and len(path) > 2 and (points == points[0]).all():
        raise InputError(
            _(
                "Every point of {name} is the same. If the loop changes θ in place, append a copy, "
                "as in path.append(theta.tolist()).",
                name=quote(name),
            )
        )
    return points


def _plain(value: Any) -> Any:
    """`tolist` also takes a tensor off its device and out of its graph."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "to_numpy"):
        return value.to_numpy()
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value


@np.errstate(all="ignore")
def trace_of(surface: Surface, points: Array) -> Trace:
    """Its last steps serve to tell resting from passing through."""
    loss = surface.value(points.T)
    finite = np.isfinite(loss) & np.isfinite(points).all(axis=1)
    if not finite.all():
        rows = finite.argmin()
        return Trace(points[:rows], loss[:rows], Outcome.DIVERGED, None)
    if len(points) <= PROBE + 1:
        return Trace(points, loss, Outcome.UNFINISHED, None)
    _rows, (outcome,), (settled,) = judge(surface, points[..., None], divides_by_curvature=False)
    return Trace(points, loss, Outcome(outcome), int(settled) if settled >= 0 else None)


def near(view: View, points: Array) -> Array:
    """The points that a view should follow."""
    corners = np.reshape(view, (2, 2))[: points.shape[1]].T
    is_near = np.abs(points - corners[0]) < _FARTHEST * np.ptp(corners, axis=0)
    return np.asarray(points[is_near.all(axis=1)])
