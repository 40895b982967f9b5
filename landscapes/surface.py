"""A landscape with a name: a loss, a preset, and whatever other parts it has."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from landscapes.arrays import Array, Gradient, Mask, Seeds, View
from landscapes.constrained import classify_within
from landscapes.landscape import Arithmetic, Landscape
from landscapes.losses import FormulaLoss, Loss
from landscapes.parts import Parameter, Parts, Preset
from landscapes.penalty import Penalised
from landscapes.picture import Model
from landscapes.program import Formula
from landscapes.regions import Region
from landscapes.regression import Dataset, Regression

REAL_PROBLEMS = "Real problems"  # a group

Recipe = Callable[["Surface"], Parts]  # from a surface's parameters and data


@dataclass(frozen=True, kw_only=True, repr=False)
class Surface(Landscape):
    key: str
    label: str = field(compare=False)
    group: str = field(default="", compare=False)
    why: str = field(default="", compare=False)
    formula: Formula  # as it is shown; for a real problem it only describes the loss
    recipe: Recipe
    parameters: tuple[Parameter, ...] = ()
    data: Dataset | None = None
    text: str = ""  # what was typed, if anything was
    constraint: Region | None = None
    penalty: float = 0.0  # λ of λ‖θ‖₁, which is added to the loss
    parts: Parts = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "parts", self.recipe(self))

    def __repr__(self) -> str:
        return f"Surface({self.key or self.text or self.label})"

    def having(self, **values: float) -> Surface:
        """The same surface with other values of its parameters."""
        names = [parameter.name for parameter in self.parameters]
        for name in values.keys() - set(names):
            raise ValueError(f"{self.key} has no parameter {name!r}; it has {names or 'none'}")
        changed = (replace(p, value=values.get(p.name, p.value)) for p in self.parameters)
        return replace(self, parameters=tuple(changed))

    def under(self, constraint: Region | None = None, l1: float = 0.0) -> Surface:
        """The same surface within this region and with this penalty, in place of its own."""
        if (constraint, l1) == (self.constraint, self.penalty):
            return self
        if self.size > 2:
            raise ValueError("a constraint or a penalty needs one or two parameters")
        changed = copy.copy(self)  # `replace` would work out the preset again
        vars(changed).update(constraint=constraint, penalty=l1)
        return changed

    @property
    def unconstrained(self) -> Surface:
        return self.under(None, self.penalty)

    def fitted_to(self, data: Dataset) -> Surface:
        if not self.data:
            raise ValueError(f"{self.key} takes no data")
        return replace(self, data=data)

    def standardised(self) -> Surface:
        """With every switch on, so that descent reaches the fit in whatever units the data has."""
        return self.having(**{p.name: 1 for p in self.parameters if p.scale == "switch"})

    def setting(self, parameter: str) -> float:
        return next(p.value for p in self.parameters if p.name == parameter)

    def initial(self, start: tuple[float, ...], seed: int) -> tuple[float, ...]:
        """Where runs begin."""
        return self.parts.seeded_start(seed) if self.parts.seeded_start else start

    # Its parts.

    @property
    def loss(self) -> Loss:
        return self.parts.loss

    @property
    def preset(self) -> Preset:
        return self.parts.preset

    @property
    def view(self) -> View:
        return self.preset.view

    @property
    def model(self) -> Model | None:
        return self.parts.model

    @property
    def fit(self) -> Regression | None:
        return self.loss if isinstance(self.loss, Regression) else None

    @property
    def symbolic(self) -> bool:
        """Whether the formula is the loss itself."""
        return isinstance(self.loss, FormulaLoss)

    # As a landscape, it is its loss, with any penalty.

    @property
    def _whole(self) -> Landscape:
        return Penalised(self.loss, self.penalty) if self.penalty else self.loss

    @property
    def region(self) -> Region | None:
        return self.constraint

    @property
    def l1(self) -> float:
        return self.penalty

    @property
    def smooth(self) -> Landscape:
        return self.loss

    @property
    def size(self) -> int:
        return self.loss.size

    @property
    def arithmetic(self) -> tuple[Arithmetic, tuple[float, ...]] | None:
        return self._whole.arithmetic

    @property
    def is_steady(self) -> bool:
        return self.loss.is_steady

    @property
    def is_total(self) -> bool:
        return self.loss.is_total

    @property
    def is_analytic(self) -> bool:
        return self._whole.is_analytic

    @property
    def is_pointwise(self) -> bool:
        return self.loss.is_pointwise

    @property
    def derivatives(self) -> str:
        return self.loss.derivatives

    def value(self, points: ArrayLike) -> Array:
        return self._whole.value(points)

    def gradient(self, points: ArrayLike) -> Array:
        return self._whole.gradient(points)

    def hessian(self, points: ArrayLike) -> Array:
        return self.loss.hessian(points)

    def outside(self, points: Array) -> Mask:
        return self.loss.outside(points)

    def training(self, seed: Seeds, steps: int, calls_a_step: int = 1) -> Gradient:
        return self._whole.training(seed, steps, calls_a_step)

    def tasks(self, steps: int) -> Sequence[tuple[str, range, Landscape]]:
        return self._whole.tasks(steps)

    def classify(self, points: Array, radius: Array) -> tuple[NDArray[np.str_], Array]:
        if self.constraint:
            return classify_within(self.constraint, self._whole, points, radius)
        return self._whole.classify(points, radius)


def formula_loss(surface: Surface) -> FormulaLoss:
    return FormulaLoss(surface.formula, tuple(float(p.value) for p in surface.parameters))


def from_its_formula(**preset: Any) -> Recipe:
    """For a surface that is only a formula. The keywords are those of Preset."""
    return lambda surface: Parts(formula_loss(surface), Preset(**preset))
