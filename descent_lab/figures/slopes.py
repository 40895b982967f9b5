"""Reference slopes for the curve, and rates of convergence in words."""

import math

import numpy as np

from descent_lab.experiments.convergence import (
    POWERS,
    Rate,
    measured_rate,
    quadratic_of,
    tends_to_zero,
)
from descent_lab.experiments.curves import Quantity, series
from descent_lab.experiments.least_loss import least_loss
from descent_lab.experiments.paths import traces
from descent_lab.experiments.sharpness import MEASURED_ROWS
from descent_lab.experiments.spread import SEED_COUNT, has_a_spread
from descent_lab.figures import style
from descent_lab.figures.arrays import Json
from descent_lab.figures.curve import Axes
from descent_lab.language import _
from descent_lab.scene import Scene
from landscapes.arrays import Array
from landscapes.notation import letter

_POINTS = 80  # spaced evenly, and as many again for a logarithmic axis
_DEEPEST = 1e-100  # so that its square is still a number
_ROUND_BOWL = 1e-6  # a factor below this is 0, and has no slope to draw


def factor_words(factor: float) -> str:
    """With enough digits to tell it from 1."""
    digits = min(max(2 - math.floor(math.log10(abs(1 - factor) or 1)), 3), 9)
    return _("× {factor} a step", factor=f"{factor:.{digits}g}")


def _with_margin(rate: Rate) -> str:
    """Without digits beyond it."""
    decimals = max(-math.floor(math.log10(rate.doubt)), 1)
    return f"{abs(rate.value):.{decimals}f} ± {rate.doubt:.{decimals}f}"


def rate_words(rate: Rate) -> str:
    match rate.kind:
        case "linear" if rate.is_sure:
            return factor_words(rate.value)
        case "linear":
            return _("× {factor} a step", factor=_with_margin(rate))
        case "power":
            power = f"{abs(rate.value):.2f}" if rate.is_sure else _with_margin(rate)
            return f"∝ {'1/' if rate.value > 0 else ''}tᵖ, p = {power}"
        case "slowing":
            return _("slows down")
        case "superlinear":
            return _("faster than linear")
        case "done":
            return _("done at step {step}", step=int(rate.value))
        case "level":
            return _("levels off")
    return ""


def measured_rates(scene: Scene) -> list[Rate]:
    """For each run."""
    if not tends_to_zero(scene):
        return [Rate("unknown")] * len(scene.runs)
    quantity = Quantity.of(scene)
    return [measured_rate(scene.setup, run, quantity) for run in scene.runs]


def reference_traces(scene: Scene, axes: Axes) -> list[Json]:
    """They begin where the first run's curve does, and end at the edge of the plot."""
    if not (scene.slopes and tends_to_zero(scene)):
        return []
    values = series(scene.setup, scene.runs[0], traces(scene)[0], Quantity.of(scene))[0]
    if not (values := values[np.isfinite(values) & (values > 0)]).size:
        return []
    depth = axes.bounds[0] / values[0] if axes.is_log else 1e-300

    def steps_until(last: float) -> Array:
        spaced = [np.linspace(0, 1, _POINTS), np.geomspace(1e-4, 1, _POINTS)]
        return np.unique(np.concatenate(spaced)) * min(max(last, 0), axes.length)

    slopes: dict[str, tuple[str, Array, Array]] = {}
    for name, power in _powers(scene).items():
        t = steps_until(max(depth, _DEEPEST) ** (-1 / power) - 1)
        slopes[name] = f"power{len(slopes)}", t, (t + 1) ** -power
    for number, (name, factor) in enumerate(_best_factors(scene).items()):
        t = steps_until(math.log(depth) / math.log(factor))
        slopes[f"{name}: {factor_words(factor)}"] = f"theory{number}", t, factor**t
    line = {"color": style.MUTED, "width": "var(--thin)", "dash": "6px,4px"}
    return [
        {"type": "scatter", "mode": "lines", "name": name, "line": line, "hoverinfo": "skip"}
        | {"uid": uid, "x": (axes.shift + t).tolist(), "y": (values[0] * shares).tolist()}
        for name, (uid, t, shares) in slopes.items()
    ]


def _powers(scene: Scene) -> dict[str, float]:
    """Noise and kinks slow a method down to 1/√t."""
    is_noisy = any(scene.setup.of(run).is_noisy for run in scene.runs)
    has_kinks = scene.landscape.symbolic and not scene.landscape.is_analytic
    return ({"1/√t": 0.5} if is_noisy or has_kinks else {}) | {"1/t": 1, "1/t²": 2}


def _best_factors(scene: Scene) -> dict[str, float]:
    if not (known := quadratic_of(scene)):
        return {}
    best = {
        _("best descent"): known.contraction(known.best_descent, 0),
        _("best momentum"): math.sqrt(known.best_momentum[1]),
    }
    return {name: each ** POWERS[scene.curve] for name, each in best.items() if each > _ROUND_BOWL}


def curve_notes(scene: Scene) -> list[str]:
    """What has to be known to read the scene's curve."""
    notes, variables = [], list(map(letter, scene.landscape.formula.variables))
    if scene.curve == "gap":
        least = least_loss(scene)
        words = {
            "exact": _("The least loss, {loss}, is exact, as this is a quadratic."),
            "search": _("The least loss, {loss}, is the lowest minimum that a search found."),
            "runs": _("The least loss is not known. This is from {loss}, the lowest of any run."),
        }
        notes.append(words[least.source].format(loss=f"{least.value:.6g}".replace("-", "−")))
    if scene.curve == "rate" and scene.landscape.size == 2:
        notes.append(_("{first} solid, {second} dotted", first=variables[0], second=variables[1]))
    if scene.curve == "sharpness":
        notes.append(_("The Hessian’s largest eigenvalue."))
        if any(run.optimizer.heavy_ball for run in scene.runs):
            notes.append(_("Dotted: its stable limit, 2/α, or (2 + 2β)/α with momentum."))
        if scene.landscape.size > 2 and scene.steps >= MEASURED_ROWS:
            notes.append(
                _("It is measured at {count} steps spread over the run.", count=MEASURED_ROWS)
            )
    if scene.spread and any(has_a_spread(scene.setup, run) for run in scene.runs):
        notes.append(_("A band holds the middle 80% of {count} seeds.", count=SEED_COUNT))
    if scene.across == "evaluations":
        notes.append(
            _("A line search counts as 1 more, a Hessian as 2, and a mini-batch as its share.")
        )
    return notes
