"""The settings of the training effects, and the seeded random start."""

import math
import zlib
from dataclasses import replace

import numpy as np

from descent_lab.scene.model import MOST_STEPS, Scene
from descent_lab.scene.reading import show
from landscapes import Surface
from landscapes.landscape import Array
from optim import Knob

SEEDS = (0, 2**32 - 1)
_KNOBS = (
    Knob("floor", "share of α that annealing ends on", 0.01, (1e-12, 1), (1e-4, 1), "log"),
    Knob("warmup", "steps over which α first rises", 0, (0, MOST_STEPS), (0, 200), "linear"),
    Knob("noise", "size of the noise in each gradient", 0, (0, 1e9), (0.01, 100), "log-or-off"),
    Knob("clip", "longest gradient allowed; 0 is off", 0, (0, 1e9), (0.01, 1000), "log-or-off"),
)
TRAINING = {knob.name: knob for knob in _KNOBS}


def random_starts(surface: Surface, seed: int, count: int) -> Array:
    """Up to `count` points of the surface's home view at which the loss exists, as (2, n)."""
    left, right, bottom, top = surface.view
    draws = np.random.RandomState(seed)
    points = draws.uniform((left, bottom), (right, top), (50 * count, 2)).T
    points = points.round(3 - math.floor(math.log10(right - left)))
    with np.errstate(all="ignore"):
        return points[:, np.isfinite(surface.value(points))][:, :count]


def random_start(surface: Surface, seed: int) -> tuple[float, float]:
    found = random_starts(surface, seed, 1).T.tolist()
    return (found[0][0], found[0][1]) if found else surface.preset.start


def with_another_start(scene: Scene) -> Scene:
    """A throw of the dice."""
    if scene.landscape.size > 2:  # no link could hold such a start, so a number stands for it
        return replace(scene, init=(scene.setup.start_seed + 1) % (SEEDS[1] + 1))
    # The scene's seed also picks the noise, so each throw is seeded by the start before it.
    seed = zlib.crc32(",".join(map(show, scene.start)).encode())
    return replace(scene, start=random_start(scene.landscape, seed))
