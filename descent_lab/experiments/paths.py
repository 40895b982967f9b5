"""The runs of a scene."""

from functools import lru_cache
from threading import Lock

from cachetools import LRUCache, cached

import optim
from descent_lab.scene.model import Run, Scene, Setup


@cached(LRUCache(40_000_000, lambda found: found.path.nbytes + 4000), lock=Lock())
def trace(setup: Setup, run: Run) -> optim.Trace:
    return optim.run(
        run.optimizer, setup.landscape, setup.start, setup.steps, setup.effects, **dict(run.knobs)
    )


def traces(scene: Scene) -> list[optim.Trace]:
    return [trace(scene.setup, run) for run in scene.runs]


@lru_cache(maxsize=8)
def anatomy(setup: Setup, run: Run) -> optim.Anatomy:
    return optim.dissect(
        run.optimizer, setup.landscape, setup.start, setup.steps, setup.effects, **dict(run.knobs)
    )
