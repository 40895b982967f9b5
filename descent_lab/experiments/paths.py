"""The runs of a scene."""

from collections.abc import Mapping

from numpy.typing import ArrayLike

import optim
from descent_lab import engine
from descent_lab.experiments.cost import run_seconds, stepping_seconds
from descent_lab.scene.model import Run, Scene, Setup
from optim.objective import Values
from optim.training import Training


def batch(
    setup: Setup, run: Run, starts: ArrayLike, varied: Mapping[str, ArrayLike] | None = None
) -> optim.Batch:
    """The run from these starts, or with these values in place of its own knobs."""
    setup, knobs = setup.of(run), dict(run.knobs) | dict(varied or {})
    return optim.run_batch(
        run.optimizer,
        setup.landscape,
        starts,
        setup.steps,
        setup.effects,
        engine.checkpoint,
        **knobs,
    )


def training(setup: Setup, run: Run, varied: Values | None = None) -> Training:
    """For going through a run step by step."""
    setup, knobs = setup.of(run), dict(run.knobs) | (varied or {})
    return Training(
        run.optimizer, setup.landscape, setup.steps, setup.effects, knobs, engine.checkpoint
    )


@engine.remembered(run_seconds)
def trace(setup: Setup, run: Run) -> optim.Trace:
    return batch(setup, run, setup.start)[()]


def traces(scene: Scene) -> list[optim.Trace]:
    setup = scene.setup
    # All at once, so that the engine knows the whole cost.
    engine.admit(sum(run_seconds(setup, run) for run in scene.runs if not trace.knows(setup, run)))
    return [trace(setup, run) for run in scene.runs]


@engine.remembered(lambda setup, run: 2 * stepping_seconds(setup, run))
def anatomy(setup: Setup, run: Run) -> optim.Anatomy:
    setup = setup.of(run)
    return optim.dissect(
        run.optimizer,
        setup.landscape,
        setup.start,
        setup.steps,
        setup.effects,
        engine.checkpoint,
        **dict(run.knobs),
    )
