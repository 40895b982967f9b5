"""What the loop needs from a loss."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Function = Callable[[Array], Array]
Seeds = int | tuple[int, ...]  # one that every run of a batch shares, or one for each
Values = dict[str, Any]
Pause = Callable[[], None]  # called between steps; a server gives way there, or raises to give up


class Arithmetic(Hashable, Protocol):
    """A gradient in one or two variables, made of operators and NumPy's element-wise functions.

    The loop copies such a gradient into its own code.
    """

    @property
    def parameter_count(self) -> int: ...

    @property
    def gradient(self) -> Callable[..., Sequence[Any]]:
        """From the variables and the parameters to the slopes, and any values that witness them.

        Where a slope or a witness is not finite, the objective's own `gradient` is asked.
        """


class Region(Hashable, Protocol):
    """A convex set. The loop copies both functions, which go by coordinates, into its own code."""

    def project(self, *point: Any) -> Sequence[Any]:
        """Its nearest point."""

    def vertex(self, *gradient: Any) -> Sequence[Any]:
        """Its point s with the least gᵀs."""


class Objective(Protocol):
    """Points have their coordinates on the first axis and any batch shape after it."""

    def value(self, points: Array) -> Array: ...

    def gradient(self, points: Array) -> Array: ...

    @property
    def arithmetic(self) -> tuple[Arithmetic, tuple[float, ...]] | None:
        """With its parameters' values, if training is on that gradient throughout."""

    @property
    def is_steady(self) -> bool:
        """Whether training gives the same gradient at every step."""

    @property
    def is_total(self) -> bool:
        """Whether the loss is defined everywhere, so that it can fail only by overflowing."""

    @property
    def derivatives(self) -> str:
        """How they are found, in words."""

    @property
    def region(self) -> Region | None:
        """The set that each step is projected onto."""

    @property
    def l1(self) -> float:
        """λ, if the loss includes a penalty λ‖θ‖₁."""

    @property
    def smooth(self) -> Objective:
        """The loss without that penalty."""

    def training(self, seed: Seeds, steps: int, calls_a_step: int = 1) -> Function:
        """The gradient that one run is handed. Within a step, each call sees the same data."""

    def tasks(self, steps: int) -> Sequence[tuple[str, range, Objective]]:
        """What a run trains on, in turn: each task's name, its steps (from 0), and its loss."""

    def hessian(self, points: Array) -> Array: ...

    def outside(self, points: Array) -> NDArray[np.bool_]:
        """Where the loss or its gradient does not exist, as opposed to overflowing."""

    def classify(self, points: Array, radius: Array) -> tuple[NDArray[np.str_], Array]:
        """The kind ("" for none) and place of a critical point within `radius` of each point."""
