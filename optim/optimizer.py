"""An optimizer: a rule, its knobs and its source."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from optim.knobs import Knob
from optim.objective import Values
from optim.rule import Rule

# A good α is a multiple of gradient descent's ("rate"), of a step length ("stride"), of a blend
# that is safe as either ("least"), or of 1.
Pace = tuple[Literal["rate", "stride", "least", "unit"], float]


@dataclass(frozen=True, kw_only=True)
class Optimizer:
    key: str
    label: str = field(compare=False)
    rule: Rule = field(compare=False)
    knobs: tuple[Knob, ...] = field(compare=False)
    pace: Pace = field(compare=False)
    rate_knob: str = field(default="alpha", compare=False)  # the learning rate, if it has one
    smoothness_knob: str = field(default="", compare=False)  # L, in a step of 1/L
    citation: str = field(default="", compare=False)
    note: str = field(default="", compare=False)
    group: str = field(default="Core", compare=False)
    # The call in torch.optim that does the same, for the parameters p.
    torch: str = field(default="", compare=False)
    # Polyak's theory of quadratics applies, with β = 0 if it has none.
    heavy_ball: bool = field(default=False, compare=False)
    text: str = ""  # what was typed, if anything was

    def __post_init__(self) -> None:
        if {knob.name for knob in self.knobs} != set(self.rule.knobs):
            raise ValueError(f"{self.key} needs exactly the knobs {', '.join(self.rule.knobs)}")

    def __repr__(self) -> str:
        return f"Optimizer({self.key}: {', '.join(knob.name for knob in self.knobs)})"

    def suggest(self, rate: float, stride: float, inertia: float = 0.9) -> dict[str, float]:
        """Knob values for a surface that suits this descent rate, step length and momentum."""
        unit, factor = self.pace
        units = {"rate": rate, "stride": stride, "least": min(1.25 * rate, stride), "unit": 1.0}
        alpha = factor * units[unit]
        suited = {self.rate_knob: float(f"{alpha:.2g}")}
        if self.smoothness_knob:
            suited[self.smoothness_knob] = float(f"{1 / alpha:.2g}")
        if unit == "rate":
            suited = {"beta": inertia} | suited
        return {knob.name: suited.get(knob.name, knob.default) for knob in self.knobs}

    def settings(self, given: Mapping[str, ArrayLike]) -> Values:
        """Every knob's value: the one given, after checking it, or else the default."""
        values: Values = {knob.name: knob.default for knob in self.knobs}
        for name in given.keys() - values.keys():
            raise ValueError(f"{self.key} has no knob {name!r}; it has {', '.join(values)}")
        for knob in self.knobs:
            if knob.name in given:
                value = np.asarray(given[knob.name], dtype=float)
                low, high = knob.limits
                if not ((low <= value) & (value <= high)).all():
                    raise ValueError(f"{knob.name} must be from {low:g} to {high:g}")
                values[knob.name] = value if value.ndim else float(value)
        return values
