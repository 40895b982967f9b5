"""An optimizer: a rule, its knobs and its source."""

import ast
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from optim.knobs import Knob
from optim.objective import Array, Values


@dataclass(frozen=True, eq=False)
class Optimizer:
    key: str
    label: str
    rule: Callable[..., Values]
    knobs: tuple[Knob, ...]
    citation: str
    # A good α is a multiple of gradient descent's ("rate"), of a step length ("stride"), of a
    # blend that is safe as either ("least"), or of 1.
    pace: tuple[Literal["rate", "stride", "least", "unit"], float]
    note: str = ""
    group: str = "Core"
    initial: Mapping[str, Callable[[Array], Array]] = field(default_factory=dict)  # if not zero
    evaluations: int = 1  # gradients a step, or other work that is counted as such
    direction: str = ""  # for a rule that rescales each axis: the quantity that it rescales
    torch: str = ""  # the call in torch.optim that does the same, for the parameters p
    heavy_ball: bool = False  # Polyak's theory of quadratics applies, with β = 0 if it has none

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.rule).parameters)

    @cached_property
    def equations(self) -> tuple[tuple[str, ast.expr], ...]:
        """The rule's own assignments, so that what is shown cannot differ from what is run."""
        (function,) = ast.parse(inspect.getsource(self.rule)).body
        assert isinstance(function, ast.FunctionDef)
        return tuple(
            (ast.unparse(line.targets[0]), line.value)
            for line in function.body
            if isinstance(line, ast.Assign)
        )

    def first_state(self, theta: Array) -> Values:
        """θ, and everything else that the rule carries from step to step, before step 1."""
        given = {"grad", "loss", "hess", "t", *(knob.name for knob in self.knobs)}
        carried = (name for name in self.inputs if name not in given)
        state = {name: self.initial.get(name, np.zeros_like)(theta) for name in carried}
        return state | {"theta": theta}

    def suggest(self, rate: float, stride: float, inertia: float = 0.9) -> dict[str, float]:
        """Knob values for a surface that suits this descent rate, step length and momentum."""
        unit, factor = self.pace
        units = {"rate": rate, "stride": stride, "least": min(2 * rate, stride), "unit": 1.0}
        alpha = factor * units[unit]
        suited = {"alpha": float(f"{alpha:.2g}")} | ({"beta": inertia} if unit == "rate" else {})
        return {knob.name: suited.get(knob.name, knob.default) for knob in self.knobs}

    def settings(self, given: Mapping[str, ArrayLike]) -> Values:
        """Every knob's value: the one given, after checking it, or else the default."""
        names = [knob.name for knob in self.knobs]
        for name in given.keys() - set(names):
            raise ValueError(f"{self.key} has no knob {name!r}; it has {', '.join(names)}")
        values: Values = {}
        for knob in self.knobs:
            value = np.asarray(given.get(knob.name, knob.default), dtype=float)
            low, high = knob.limits
            if not np.all((low <= value) & (value <= high)):
                raise ValueError(f"{knob.name} must be from {low:g} to {high:g}")
            values[knob.name] = value if value.ndim else float(value)
        return values
