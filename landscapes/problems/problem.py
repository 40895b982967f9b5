"""What the real problems share."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from landscapes.landscape import Array, Landscape
from landscapes.surface import Surface

GROUP = "Real problems"
_AT_ONCE = 200_000  # operations; a large batch is cut up so that its arrays stay small


@dataclass(frozen=True)
class Problem(Surface):
    """Its `formula` is only for show: `losses` and `slopes` take points (parameter, n)."""

    @abstractmethod
    def losses(self, points: Array) -> Array: ...

    @abstractmethod
    def slopes(self, points: Array) -> Array: ...

    def setting(self, parameter: str) -> float:
        return next(p.value for p in self.parameters if p.name == parameter)

    @property
    def symbolic(self) -> bool:
        return False

    def value(self, points: ArrayLike) -> Array:
        return self.batched(self.losses, points)

    def gradient(self, points: ArrayLike) -> Array:
        return self.batched(self.slopes, points)

    def training(self, seed: int, steps: int) -> Callable[[Array], Array]:
        return self.gradient

    def hessian(self, points: ArrayLike) -> Array:
        return Landscape.hessian(self, points)

    def outside(self, points: Array) -> NDArray[np.bool_]:
        return Landscape.outside(self, points)

    def batched(self, function: Callable[[Array], Array], points: ArrayLike) -> Array:
        at = np.asarray(points, dtype=float)
        if at.shape[:1] != (self.size,):
            raise ValueError(f"points need {self.size} parameters on their first axis")
        if at.ndim == 1:
            return function(at[:, None])[..., 0]
        flat, block = at.reshape(len(at), -1), max(_AT_ONCE // self.cost, 16)
        cuts = range(0, max(flat.shape[1], 1), block)
        found = np.concatenate([function(flat[:, i : i + block]) for i in cuts], axis=-1)
        return found.reshape(*found.shape[:-1], *at.shape[1:])
