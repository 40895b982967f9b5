"""A noisy run under other seeds: where it may end, and how far its curve may stray."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from descent_lab import engine
from descent_lab.experiments.cost import batch_seconds
from descent_lab.experiments.curves import Quantity, measured
from descent_lab.experiments.paths import trace, training
from descent_lab.scene.model import Run, Setup
from descent_lab.scene.training import SEEDS
from landscapes.arrays import Array

SEED_COUNT = 30
BAND = (0.1, 0.9)  # the quantiles between which it lies
_BAND_ROWS = 100  # spaced evenly, and as many again for a logarithmic axis


@dataclass(frozen=True, eq=False)
class Spread:
    ends: Array  # (seed, coordinate), without those that overflowed
    rows: NDArray[np.intp]
    band: Array  # (low or high, row)
    mean: Array  # at those rows


def has_a_spread(setup: Setup, run: Run) -> bool:
    return setup.landscape.size <= 2 and setup.of(run).is_noisy and len(trace(setup, run).path) > 0


@engine.remembered(lambda setup, run, _quantity: 3 * batch_seconds(setup, run, SEED_COUNT))
@np.errstate(all="ignore")
def spread(setup: Setup, run: Run, quantity: Quantity) -> Spread:
    """Over the scene's seed, and the ones that follow it."""
    seeds = tuple((setup.effects.seed + n) % (SEEDS[1] + 1) for n in range(SEED_COUNT))
    paths = np.empty((setup.steps + 1, len(setup.start), SEED_COUNT))
    paths[0] = np.array(setup.start)[:, None]
    replace(training(setup, run), seeds=seeds).fill(paths)

    spaced = [np.linspace(0, setup.steps, _BAND_ROWS), np.geomspace(1, setup.steps, _BAND_ROWS)]
    rows = np.unique(np.concatenate(spaced).round().astype(np.intp))
    values = measured(setup.landscape, trace(setup, run), quantity, paths, rows)
    band = np.quantile(np.where(np.isnan(values), np.inf, values), BAND, axis=1, method="nearest")
    is_known, ends = np.isfinite(band).all(axis=0), paths[-1].T
    return Spread(
        ends=ends[np.isfinite(setup.landscape.value(ends.T))],
        rows=rows[is_known],
        band=band[:, is_known],
        mean=values[is_known].mean(axis=1),
    )
