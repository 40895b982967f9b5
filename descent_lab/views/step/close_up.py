"""The close-up of every step of a run, so that the page can scrub through them by itself."""

import numpy as np

from descent_lab.experiments.paths import anatomy, trace
from descent_lab.figures.arrays import Json, pack
from descent_lab.language import _
from descent_lab.scene.model import Run, Setup
from descent_lab.views.step.arrows import arrows, label_sides
from descent_lab.views.step.framing import boundary_near, frames
from landscapes.landscape import Array
from optim import Anatomy
from optim.constraints import is_proximal
from optim.functions import MATRIX

TRAIL = 6  # earlier steps that are shown faintly
_REACH = 1.6  # how far the contours extend, in halves of the close-up's shorter side
_FINE = 41  # points a side at which the browser draws them


def close_up_words() -> dict[str, str]:
    return {
        "here": _("∇L taken here"),
        "ahead": _("∇L taken at the look-ahead"),
        "ended": _("This run has ended."),
        "still": _("No move"),
    }


@np.errstate(all="ignore")
def close_up(setup: Setup, run: Run, beside: tuple[Run, ...] = ()) -> Json:
    """On one scale with the runs that it stands beside."""
    steps = max(len(trace(setup, run).path) - 1, 0)
    found = anatomy(setup, run)
    centre, half = frames(setup, run, beside)

    def packed(values: Array, dtype: str = "f8") -> Json:
        """A matrix gives its diagonal, and a number stands for both axes."""
        diagonal = np.einsum("iit->it", values) if values.ndim > MATRIX else values
        return pack(np.atleast_2d(diagonal)[:, :steps], dtype)

    numbers = {f"before.{name}": values for name, values in found.before.items()}
    numbers |= {f"line.{number}": values for number, values in enumerate(found.lines)}
    numbers |= {f"part.{name}": values for name, values in found.parts.items()}
    numbers |= {"move": found.after["theta"] - found.before["theta"], "rate": found.rate}
    numbers |= {"at": found.at, "centre": centre, "half": half} | _gradient_numbers(
        setup.of(run), found
    )
    shown = arrows(found)
    return {
        "steps": steps,
        "numbers": {name: packed(values) for name, values in numbers.items()},
        "arrows": [
            {
                # From the centre, in halves of a side, for which 32 bits are plenty.
                "start": packed((arrow.start - centre) / half, "f4"),
                "end": packed((arrow.end - centre) / half, "f4"),
                "side": packed(side, "f4"),
                "colour": arrow.colour,
                "width": arrow.width,
                "dashed": arrow.dashed,
                "label": arrow.label,
                "labelAt": arrow.label_at,
            }
            for arrow, side in zip(shown, label_sides(shown), strict=True)
        ],
        "trail": TRAIL,
        "boundary": _boundary(setup, centre[:, :steps], half[:steps]),
        "tasks": [
            {"from": rows.start, "words": _("Training task {name}", name=name)}
            for name, rows, _task in setup.landscape.tasks(setup.steps)
            if name
        ],
        "words": close_up_words(),
        **_contours(setup, centre[:, :steps], half[:steps], found.at[:, :steps]),
    }


def _boundary(setup: Setup, centre: Array, half: Array) -> Json | None:
    """A stretch of a constraint's for each step, given as the arrows are: (step, corner, axis)."""
    if not (region := setup.landscape.region):
        return None
    points = boundary_near(region, np.nan_to_num(centre), np.nan_to_num(half))
    shares = np.clip((points - centre[..., None]) / half[:, None], -1e6, 1e6)
    return pack(shares.transpose(1, 2, 0), "f4")


def _gradient_numbers(setup: Setup, found: Anatomy) -> dict[str, Array]:
    """Each gradient on its way to the rule. Only the effects that are on send their numbers."""
    numbers, fit = dict[str, Array](), setup.landscape.fit
    for call, asked in enumerate(found.evaluations):
        own = {"at": asked.at, "true": asked.gradient}
        if fit and fit.uses_batches:
            whole = fit if is_proximal(found.rule) else setup.landscape
            own |= {"true": whole.gradient(asked.at), "batch": asked.gradient}
        noisy = asked.gradient + asked.noise
        if setup.effects.noise:
            own |= {"noise": asked.noise, "noisy": noisy}
        if setup.effects.clip:
            own |= {"length": np.asarray(np.hypot.reduce(noisy, axis=0))}
        numbers |= {f"{name}.{call}": values for name, values in own.items()}
    return numbers


def _contours(setup: Setup, centre: Array, half: Array, at: Array) -> Json:
    """The loss around each step at Chebyshev nodes, and the weights that interpolate it.

    That is exact for polynomials of low degree. Where it is visibly wrong, as across a kink, the
    step gets no contours rather than false ones.
    """
    count = 9 if len(half) <= 1000 else 5
    nodes = -np.cos(np.pi * np.arange(count) / (count - 1))
    vander = np.polynomial.chebyshev.chebvander
    fit = np.linalg.inv(vander(nodes, count - 1))

    def loss(points: Array) -> Array:
        """For points (axis, step, ...), the loss of the task that each step trains on."""
        values = np.empty(points.shape[1:])
        for _name, rows, task in setup.landscape.tasks(setup.steps):
            values[rows.start : rows.stop] = task.value(points[:, rows.start : rows.stop])
        return values

    level = loss(at)[:, None, None]

    def around(shares: Array) -> Array:
        grid = np.array(np.meshgrid(shares, shares))[:, None]
        return loss(centre[..., None, None] + _REACH * half[:, None, None] * grid) - level

    checks = np.array([-0.55, -0.17, 0.21, 0.52])
    patches, weights = around(nodes), vander(checks, count - 1) @ fit
    span = np.abs(patches).max(axis=(1, 2), keepdims=True)
    error = np.abs(weights @ patches @ weights.T - around(checks)).max(axis=(1, 2), keepdims=True)
    resolved = span > 1e-11 * np.abs(level)
    return {
        "patches": pack(np.where((error < 0.004 * span) & resolved, patches / span, np.nan), "f4"),
        "weights": pack(vander(np.linspace(-1, 1, _FINE), count - 1) @ fit, "f8"),
        "reach": _REACH,
    }
