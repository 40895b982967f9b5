"""A fair race: every run tuned by the same search, and then measured in the same way."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

import optim
from descent_lab import engine
from descent_lab.experiments import maps, paths
from descent_lab.experiments.cost import batch_seconds, batch_work
from descent_lab.experiments.paths import trace
from descent_lab.scene import Scene
from descent_lab.scene.model import Run, Setup
from descent_lab.scene.starts import random_starts
from landscapes.landscape import Array
from optim.knobs import ALPHA

ROUNDS, TRIALS = 8, 128
STARTS = 200
_ELITE = 12
_DECADES_BELOW, _DECADES_ABOVE = 3, 2  # the range that is searched, around what suits the surface
_TINY = 1e-300
_SMALL_BATCH = 12  # a batch this small costs about that many times its share of a large one


@dataclass(frozen=True)
class Result:
    steps: int | None  # to stay within the tolerance of a minimum
    evaluations: int | None
    loss: float | None
    successes: float  # the share of the seeded starts from which it reaches a minimum


def result(setup: Setup, run: Run) -> Result:
    found = trace(setup, run)
    steps = found.settled if found.outcome == optim.Outcome.MINIMUM else None
    finished = len(found.loss) == setup.steps + 1
    return Result(
        steps,
        None if steps is None else steps * run.optimizer.rule.evaluations,
        float(found.loss[-1]) if finished else None,
        _successes(setup.anywhere(), run),
    )


@engine.remembered(lambda setup, run: batch_seconds(setup, run, STARTS))
def _successes(setup: Setup, run: Run) -> float:
    starts = random_starts(setup.landscape, setup.effects.seed, STARTS)
    return float((maps.survey(setup, run, starts, {}).steps >= 0).mean()) if starts.size else 0.0


def tune(scene: Scene) -> Scene:
    trials = ROUNDS * TRIALS * _SMALL_BATCH
    maps.refuse_excess(sum(batch_work(scene.setup, run, trials) for run in scene.runs))
    engine.admit(sum(ROUNDS * batch_seconds(scene.setup, run, TRIALS) for run in scene.runs))
    runs = tuple(_tuned(scene.setup, run) for run in scene.runs)
    return replace(scene, runs=runs, share=False)


def _tuned(setup: Setup, run: Run) -> Run:
    """The cross-entropy method, over the logarithms of α, 1 − β and 1 − γ.

    In a typed rule, every knob that is no decay is searched as α is.
    """
    optimizer, suited = run.optimizer, Run.suited(run.optimizer, setup.landscape)
    tuned_knobs = [
        knob
        for knob in optimizer.knobs
        if knob.name == optimizer.rate_knob or knob.scale in ("decay", "log-or-off")
    ]
    if not tuned_knobs:
        return run
    names = [knob.name for knob in tuned_knobs]
    is_decay = np.array([knob.scale == "decay" for knob in tuned_knobs])
    centres = np.log10([max(suited[name], _TINY) for name in names])
    low = np.where(is_decay, 0, centres) - _DECADES_BELOW
    high = np.where(is_decay, 0, np.minimum(centres + _DECADES_ABOVE, np.log10(ALPHA.limits[1])))

    def to_knobs(points: Array) -> Array:
        sizes = np.vectorize(lambda size: float(f"{size:.4g}"))(10 ** np.clip(points, low, high))
        return np.asarray(np.where(is_decay, (1 - sizes).round(7), sizes))

    def to_points(knobs: Array) -> Array:
        sizes = np.where(is_decay, 1 - knobs, knobs)
        return np.asarray(np.clip(np.log10(np.maximum(sizes, _TINY)), low, high))

    draws = np.random.RandomState(0)
    strata = np.column_stack([draws.permutation(TRIALS) + 0.5 for _name in names]) / TRIALS
    knobs = to_knobs(low + strata * (high - low))
    knobs[:2] = [[source[name] for name in names] for source in (run, suited)]
    for remaining in reversed(range(ROUNDS)):
        elite = knobs[_ranking(setup, run, dict(zip(names, knobs.T, strict=True)))[:_ELITE]]
        if remaining:
            points = to_points(elite)
            # Steps along the differences between the best so far follow a narrow ridge.
            mix = draws.standard_normal((TRIALS, _ELITE)) @ (points - points.mean(axis=0))
            spread = mix * draws.uniform(0.05, 0.5, (TRIALS, 1))
            spread += 0.002 * remaining * draws.standard_normal(spread.shape)
            knobs = to_knobs(points[draws.geometric(0.4, TRIALS).clip(1, _ELITE) - 1] + spread)
            knobs[:_ELITE] = elite
    tuned = run.having(dict(zip(names, elite[0].tolist(), strict=True)))
    # A run that overflows has no final loss in the ranking, and then every trial may be worse.
    before, after = (trace(setup, candidate).loss[-1:] for candidate in (run, tuned))
    return run if (after > before).any() else tuned


@np.errstate(all="ignore")
def _ranking(setup: Setup, run: Run, varied: dict[str, Array]) -> NDArray[np.intp]:
    """Best first: by the loss once the budget is spent, and in a tie by who arrived first.

    Trials that end worse than `run` itself come last. It is one of the first trials, so it stays
    until something is better.
    """
    batch = paths.batch(setup, run, setup.start, varied)
    last = max(setup.steps // run.optimizer.rule.evaluations, 1)
    # The worst of the last few steps, so that swinging through the minimum at the end is no win.
    tail = batch.path[last - last // 50 : last + 1]
    loss = setup.landscape.value(tail.swapaxes(0, 1)).max(axis=0)
    loss[np.isin(batch.outcome, ("diverged", "undefined")) | np.isnan(loss)] = np.inf
    untuned = trace(setup, run)
    worse = ~(setup.landscape.value(batch.path[-1]) <= untuned.loss[-1:].min(initial=np.inf))
    if untuned.outcome == optim.Outcome.MINIMUM:
        worse |= batch.outcome != optim.Outcome.MINIMUM
    best = np.where(worse, np.inf, loss).argmin()
    rounding = 1e-13 * abs(loss[best]) + 1e-26 * (tail[-1, :, best] ** 2).sum()
    arrival = np.where(batch.settled < 0, setup.steps + 1, batch.settled)
    return np.lexsort((arrival, np.maximum(loss, loss[best] + np.nan_to_num(rounding)), worse))
