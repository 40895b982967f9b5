"""How fast a curve falls: as measured, and as theory says on a quadratic."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from descent_lab.experiments.curves import Quantity, series
from descent_lab.experiments.least_loss import least_loss
from descent_lab.experiments.paths import trace
from descent_lab.experiments.spread import has_a_spread, spread
from descent_lab.experiments.theory import Curvature, curvature
from descent_lab.scene.model import Run, Scene, Setup
from landscapes.arrays import Array

# The power of the distance to the minimum that each quantity shrinks with.
POWERS = {"loss": 2, "gap": 2, "distance": 1, "gradient": 1, "step": 1}

_DEPTH = {2: 1e-14, 1: 1e-10}  # of a curve's highest value; below that, rounding may take over
_CLEAR_OF_ROUNDING = 1e-12  # of the least loss
_FEWEST_ROWS, _BLOCKS = 4, 8
_LAST_SHARES = (1 / 2, 1 / 4, 1 / 8)  # of the steps
_SURE_WITHIN = 0.03  # of a rate
_STEEPEST_LIKELY, _FAR_BETTER = 6, 5  # a power; and how much better a steeper one has to fit
_LAST, _SPURT, _SPURT_SHARE = 3, 2.5, 0.25  # steps; times the earlier pace; of the whole fall
_LEVEL, _SCATTER = 1e-6, 4  # a fall is none if it is below this, or this many times its scatter
_LEVEL_IN_NOISE, _BETTER_IN_NOISE = 0.4, 2.5  # the mean of 30 seeds is still uneven
_LATE_IN_NOISE = 1 / 8  # of the steps; so it is fitted from there, over a longer stretch


@dataclass(frozen=True)
class Rate:
    """`value` is a factor for each step, a power of 1/t, or the step at which the curve is done."""

    kind: Literal["linear", "power", "superlinear", "done", "level", "slowing", "unknown"]
    value: float = 0.0
    doubt: float = 0.0  # two standard errors of the fit
    steps: tuple[int, ...] = ()  # the first and the last that it was fitted to

    @property
    def is_sure(self) -> bool:
        size = abs(1 - self.value) if self.kind == "linear" else abs(self.value)
        return self.doubt <= _SURE_WITHIN * size


def tends_to_zero(scene: Scene) -> bool:
    """Whether the scene's curve does so for a run that converges. Only then has it a rate."""
    return scene.curve in POWERS and (scene.curve != "loss" or least_loss(scene).value == 0)


def quadratic_of(scene: Scene) -> Curvature | None:
    known = curvature(scene.landscape)
    return known if known and known.everywhere else None


def rate_in_theory(scene: Scene, run: Run) -> float | None:
    """The factor for each step, at this run's own α and β."""
    known, setup = quadratic_of(scene), scene.setup.of(run)
    is_plain = not (setup.is_noisy or setup.effects.varies_alpha)
    if not (known and is_plain and run.optimizer.heavy_ball):
        return None
    return float(
        known.contraction(run.alpha, dict(run.knobs).get("beta", 0)) ** POWERS[scene.curve]
    )


@np.errstate(all="ignore")
def measured_rate(setup: Setup, run: Run, quantity: Quantity) -> Rate:
    """One noisy curve says little, so that is measured on the mean over many seeds."""
    if has_a_spread(setup, run):
        found = spread(setup, run, quantity)
        rate = _rate_of_the_mean(found.rows, found.mean)
        # At a constant α, noise leaves a floor. The bend on the way there can pass for a power.
        has_a_floor = run.optimizer.heavy_ball and not setup.of(run).effects.varies_alpha
        return Rate("slowing") if has_a_floor and rate.kind == "power" and rate.value > 0 else rate
    return _rate_of(series(setup, run, trace(setup, run), quantity)[0], quantity)


def _rate_of_the_mean(rows: NDArray[np.intp], mean: Array) -> Rate:
    is_late = (
        (rows >= _LATE_IN_NOISE * rows.max(initial=0)) & (rows > 0) & np.isfinite(np.log(mean))
    )
    if is_late.sum() < _BLOCKS:
        return Rate("unknown")
    blocks = np.array_split(np.array([rows[is_late], np.log(mean[is_late])]), _BLOCKS, axis=1)
    steps, logs = np.transpose([block.mean(axis=1) for block in blocks])
    fitted = _better_fit(steps, logs, level=_LEVEL_IN_NOISE, better=_BETTER_IN_NOISE)
    return _over(fitted, rows[is_late])


def _rate_of(values: Array, quantity: Quantity) -> Rate:
    """Fitted to the later half of the steps that come before rounding takes over."""
    (steps,) = np.nonzero(np.isfinite(values))
    if len(steps) < 2:
        return Rate("unknown")
    first = values[steps[:2]].max()
    floor = max(_DEPTH[POWERS[quantity.kind]] * first, _CLEAR_OF_ROUNDING * abs(quantity.least))
    above = steps[values[steps] > floor]
    if not len(above):
        return Rate("done", 0)
    logs = np.log(values[above])
    if above[-1] < steps[-1]:
        if len(above) < _FEWEST_ROWS:
            return Rate("done", above[-1] + 1)
        if _ends_in_a_spurt(np.append(logs, np.log(floor))):
            return Rate("superlinear", above[-1] + 1)
    if len(above) < _FEWEST_ROWS:
        return Rate("unknown")
    widest = _rate_of_the_last(above, logs, _LAST_SHARES[0])
    is_smooth = (np.diff(logs[len(logs) // 2 :]) < 0).all()
    if widest.is_sure or not is_smooth:
        return widest
    # A smooth curve may turn a corner, and then only its last stretch has a rate.
    shorter = (_rate_of_the_last(above, logs, share) for share in _LAST_SHARES[1:])
    return next((rate for rate in shorter if rate.is_sure), widest)


def _rate_of_the_last(steps: NDArray[np.intp], logs: Array, share: float) -> Rate:
    """From the peaks of a few blocks, so that a swinging curve is measured by its envelope."""
    later = np.arange(min(int((1 - share) * len(steps)), len(steps) - _LAST), len(steps))
    blocks = np.array_split(later, min(_BLOCKS, len(later)))
    peaks = [block[logs[block].argmax()] for block in blocks]
    fitted = _better_fit(steps[peaks].astype(float), logs[peaks], level=_LEVEL, better=1)
    return _over(fitted, steps[later])


def _over(rate: Rate, steps: NDArray[np.intp]) -> Rate:
    return replace(rate, steps=(int(steps[0]), int(steps[-1])))


def _ends_in_a_spurt(logs: Array) -> bool:
    highest = np.maximum.accumulate(logs[::-1])[::-1]
    early, late = highest[0] - highest[-_LAST - 1], highest[-_LAST - 1] - highest[-1]
    is_quicker = late / _LAST > _SPURT * early / (len(logs) - _LAST - 1)
    return bool(is_quicker and late > _SPURT_SHARE * (early + late))


def _better_fit(steps: Array, logs: Array, *, level: float, better: float) -> Rate:
    """A factor a step has to fit `better` times more closely than a power of t."""

    def scatter_along(across: Array) -> float:
        return float(np.std(logs - np.polyval(np.polyfit(across, logs, 1), across)))

    # Over a short stretch, a steep power and a factor look alike, and the factor is far likelier.
    if abs(np.polyfit(np.log(steps), logs, 1)[0]) > _STEEPEST_LIKELY:
        better = 1 / _FAR_BETTER
    is_linear = better * scatter_along(steps) <= scatter_along(np.log(steps))
    across = steps if is_linear else np.log(steps)
    slope, scatter = float(np.polyfit(across, logs, 1)[0]), scatter_along(across)
    if abs(slope) * np.ptp(across) < max(level, _SCATTER * scatter):
        return Rate("level")
    doubt = 2 * scatter / float(np.std(across) * np.sqrt(len(across) - 2))
    if is_linear:
        return Rate("linear", float(np.exp(slope)), float(np.exp(slope) * doubt))
    return Rate("power", -slope, doubt)
