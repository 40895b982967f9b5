"""The parts of a path that lie in a view."""

import numpy as np
from numpy.typing import NDArray

from landscapes.arrays import Array, View

_UNSEEN = 1e-4  # of the view's size: an error that is well under a pixel


def inside(view: View, points: Array) -> NDArray[np.bool_]:
    """For points (row, axis)."""
    return np.asarray(((points >= view[::2]) & (points <= view[1::2])).all(axis=-1))


@np.errstate(all="ignore")
def steps_in_view(view: View, path: Array) -> tuple[NDArray[np.intp], Array, Array]:
    """For each step that can be seen: its first row, and both ends of what is seen of it.

    A step is measured from its nearer end, since a share of its length cannot tell the edges of
    the view apart when that is 1e20.
    """
    low, high = np.array(view[::2]), np.array(view[1::2])
    first, second = path[:-1], path[1:]
    is_backwards = np.abs(second - low).max(axis=1) < np.abs(first - low).max(axis=1)
    near, far = np.where(is_backwards[:, None], [second, first], [first, second])
    length = np.abs(far - near).max(axis=1)
    heading = np.nan_to_num((far - near) / length[:, None])
    # Along an axis on which it does not move, these are infinite, and so all or nothing.
    to_edges = np.array([(low - near) / heading, (high - near) / heading])
    enters = np.fmax(np.fmax.reduce(to_edges.min(axis=0), axis=1), 0)
    leaves = np.fmin(np.fmin.reduce(to_edges.max(axis=0), axis=1), length)
    is_certain = np.finfo(float).eps * np.abs(near).max(axis=1) < _UNSEEN * (high - low).min()
    (rows,) = np.nonzero((enters <= leaves) & is_certain)
    ends = near + np.array([enters, leaves])[..., None] * heading
    starts, stops = np.where(is_backwards[:, None], ends[::-1], ends)
    starts = np.where(inside(view, first)[:, None], first, starts)
    stops = np.where(inside(view, second)[:, None], second, stops)
    return rows, starts[rows], stops[rows]


def line_in_view(view: View, path: Array) -> tuple[Array, Array]:
    """Its corners, with NaN to lift the pen, and the time of each, in steps."""
    if inside(view, path).all():
        return path, np.arange(len(path), dtype=float)
    corners: list[list[float]] = []
    for row, start, stop in zip(*steps_in_view(view, path), strict=True):
        length = np.abs(path[row + 1] - path[row]).max() or 1.0
        begins, ends = ([*at, row + np.abs(at - path[row]).max() / length] for at in (start, stop))
        if not (corners and inside(view, path[row])):
            corners += [[np.nan] * 3, begins]
        corners.append(ends)
    found = np.array(corners[1:]).reshape(-1, 3)
    return found[:, :2], found[:, 2]
