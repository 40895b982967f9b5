"""The close-up of a step: its arrows, the contours around them, and the algorithm's numbers."""

import ast
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from descent_lab.experiments.paths import anatomy, trace
from descent_lab.figures import typeset
from descent_lab.figures.arrays import Json, pack
from descent_lab.language import _
from descent_lab.scene.model import Run, Setup
from landscapes import Landscape
from landscapes.landscape import Array
from optim import Optimizer

_REACH = 1.6  # how far the contours extend, in halves of the close-up's shorter side
_FINE = 41  # points a side at which the browser draws them
_TERMS = {"g": "gradient", "before.m": "momentum", "before.decay": "decay"}
_WHOLE_VECTORS = {"grad", "hess", "search", "solve", "dot", "outer", "apply", "sandwich"}


@np.errstate(all="ignore")
def close_up(setup: Setup, run: Run) -> Json:
    steps = max(len(trace(setup, run).path) - 1, 0)
    found = anatomy(setup, run)
    origin = found.before["theta"]
    tips = origin + np.cumsum([*found.parts.values()], axis=0)
    corners = np.array([origin, found.at, found.at + found.parts["gradient"], *tips])
    low, high = corners.min(axis=0), corners.max(axis=0)
    centre = (low + high) / 2
    half = np.maximum(0.7 * (high - low).max(axis=0), 1e-11 * np.abs(centre).max(axis=0) + 1e-300)

    def packed(values: Array) -> Json:
        """A matrix gives its diagonal, and a number stands for both axes."""
        diagonal = np.einsum("iit->it", values) if values.ndim == 3 else values
        return pack(np.atleast_2d(diagonal)[:, :steps], "f8")

    numbers = {f"before.{name}": values for name, values in found.before.items()}
    numbers |= {f"after.{name}": values for name, values in found.after.items()}
    numbers |= {f"part.{name}": values for name, values in found.parts.items()}
    numbers |= {"at": found.at, "rate": found.rate, "centre": centre, "half": half}
    direction = run.optimizer.direction
    return {
        "steps": steps,
        "numbers": {name: packed(values) for name, values in numbers.items()},
        "parts": list(found.parts),
        "direction": direction and f"after.{direction}",
        "words": {
            "momentum": _("momentum"), "gradient": _("gradient"), "decay": _("decay"),
            "move": _("move"), "raw": _("raw direction"), "here": _("∇L taken here"),
            "ahead": _("∇L taken at the look-ahead"), "ended": _("This run has ended."),
            "still": _("No move"),
        },
        **_contours(setup.landscape, centre[:, :steps], half[:steps], found.at[:, :steps]),
    }  # fmt: skip


def _contours(landscape: Landscape, centre: Array, half: Array, at: Array) -> Json:
    """The loss around each step at Chebyshev nodes, and the weights that interpolate it.

    That is exact for polynomials of low degree. Where it is visibly wrong, as across a kink, the
    step gets no contours rather than false ones.
    """
    count = 9 if len(half) <= 1000 else 5
    nodes = -np.cos(np.pi * np.arange(count) / (count - 1))
    vander = np.polynomial.chebyshev.chebvander
    fit = np.linalg.inv(vander(nodes, count - 1))

    def around(shares: Array) -> Array:
        grid = np.array(np.meshgrid(shares, shares))[:, None]
        loss = landscape.value(centre[..., None, None] + _REACH * half[:, None, None] * grid)
        return loss - landscape.value(at)[:, None, None]

    checks = np.array([-0.55, -0.17, 0.21, 0.52])
    patches, weights = around(nodes), vander(checks, count - 1) @ fit
    span = np.abs(patches).max(axis=(1, 2), keepdims=True)
    error = np.abs(weights @ patches @ weights.T - around(checks)).max(axis=(1, 2), keepdims=True)
    resolved = span > 1e-11 * np.abs(landscape.value(at))[:, None, None]
    return {
        "patches": pack(np.where((error < 0.004 * span) & resolved, patches / span, np.nan), "f4"),
        "weights": pack(vander(np.linspace(-1, 1, _FINE), count - 1) @ fit, "f8"),
        "reach": _REACH,
    }


@dataclass(frozen=True)
class Line:
    """MathML, in which the browser fills each element that has a data-number."""

    rule: str
    working: str
    result: str


def algorithm(optimizer: Optimizer) -> list[Line]:
    lines, computed = [], set[str]()

    def source(name: str) -> str:
        return f"after.{name}" if name in computed else f"before.{name}"

    def term(name: str) -> str:
        return _TERMS.get(name, _TERMS.get(source(name), ""))

    def coloured(name: str) -> str:
        return f'<mrow class="{term(name)}">{typeset.symbol(name)}</mrow>'

    def filled(name: str) -> str:
        return f'<mn class="{term(name)}" data-number="{source(name)}"></mn>'

    for target, tree in optimizer.equations:
        sign = "←" if target in optimizer.inputs else "="
        rule = typeset.equation(typeset.symbol(target), sign, tree, coloured)
        working = ""
        if target == "g":
            point = (f'<mn data-number="at" data-axis="{axis}"></mn>' for axis in (0, 1))
            working = f"<math>{typeset.call('grad', list(point))}</math>"
        elif not _calls(tree) & _WHOLE_VECTORS and not isinstance(tree, ast.Name):
            working = f'<math displaystyle="true">{typeset.expression(tree, filled)}</math>'
        computed.add(target)
        lines.append(Line(rule, working, f"after.{target}"))
    return lines


@lru_cache(maxsize=256)
def _calls(tree: ast.expr) -> set[str]:
    return {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
