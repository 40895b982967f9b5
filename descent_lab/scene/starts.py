"""Random starts, and a view that holds a start."""

import math
import zlib
from dataclasses import replace

import numpy as np

from descent_lab.scene.model import Scene
from descent_lab.scene.reading import show
from descent_lab.scene.training import SEEDS
from landscapes import Surface
from landscapes.arrays import Array, View
from landscapes.framing import square_view
from landscapes.graph_framing import graph_view

_ROOM = 0.6  # half a view, in widths of what it has to hold


def random_starts(surface: Surface, seed: int, count: int) -> Array:
    """Up to `count` points of the surface's home view at which the loss exists, as (axis, n)."""
    low, high = np.reshape(surface.view, (2, 2))[: surface.size].T
    draws = np.random.RandomState(seed)
    points = draws.uniform(low, high, (50 * count, surface.size)).T
    points = points.round(3 - math.floor(math.log10(high[0] - low[0])))
    with np.errstate(all="ignore"):
        return points[:, np.isfinite(surface.value(points))][:, :count]


def random_start(surface: Surface, seed: int) -> tuple[float, ...]:
    found = random_starts(surface, seed, 1).T.tolist()
    return tuple(found[0]) if found else surface.preset.start


def with_another_start(scene: Scene) -> Scene:
    """A throw of the dice."""
    if scene.landscape.size > 2:  # no link could hold such a start, so a number stands for it
        return replace(scene, init=(scene.setup.start_seed + 1) % (SEEDS[1] + 1))
    # The scene's seed also picks the noise, so each throw is seeded by the start before it.
    seed = zlib.crc32(",".join(map(show, scene.start)).encode())
    return replace(scene, start=random_start(scene.landscape, seed))


def showing_the_start(scene: Scene, *others: Array) -> Scene:
    """With a view that also holds the start, and these other points (row, axis)."""
    if scene.landscape.size > 2:
        return scene
    points = np.vstack([scene.start, *others])
    if scene.landscape.size == 2:
        return replace(scene, view=_widened(scene.view, points))
    left, right, bottom, top = scene.view
    with np.errstate(all="ignore"):
        height = float(scene.landscape.value(scene.start))
    low, high = min(left, points.min()), max(right, points.max())
    if (low, high) == (left, right) and not (height > top or height < bottom):
        return scene
    room = (_ROOM - 0.5) * (high - low)
    low, high = low - (room if low < left else 0), high + (room if high > right else 0)
    return replace(scene, view=graph_view(scene.landscape, low, high, holding=height))


def _widened(view: View, points: Array) -> View:
    corners = np.reshape(view, (2, 2)).T
    low, high = np.vstack([corners, points]).min(axis=0), np.vstack([corners, points]).max(axis=0)
    if np.array_equal([low, high], corners):
        return view
    x, y = (low + high) / 2
    left, right, bottom, top = np.clip(square_view(x, y, _ROOM * (high - low).max()), -1e15, 1e15)
    return float(left), float(right), float(bottom), float(top)
