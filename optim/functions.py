"""What a rule may call, and how many numbers go in and come out."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from optim import algebra
from optim.compiled.tape import choose


class Shape(IntEnum):
    """An element-wise operation gives the largest shape of its operands."""

    NUMBER = 0
    VECTOR = 1  # a number for each parameter
    MATRIX = 2


NUMBER, VECTOR, MATRIX = Shape


@dataclass(frozen=True)
class Signature:
    takes: tuple[Shape, ...]
    gives: Shape


def _sigmoid(a: Any) -> Any:
    return np.divide(1.0, 1.0 + np.exp(-a))


_NUMPY = "sqrt cbrt exp expm1 log log2 log10 log1p abs sign floor ceil sin cos tan sinh cosh tanh"
_INVERSES = ("sin", "cos", "tan", "sinh", "cosh", "tanh")

# Each with its number of arguments.
ELEMENT_WISE: dict[str, tuple[Callable[..., Any], int]] = {
    **{name: (getattr(np, name), 1) for name in _NUMPY.split()},
    **{f"a{name}": (getattr(np, f"arc{name}"), 1) for name in _INVERSES},
    "atan2": (np.arctan2, 2),
    "max": (np.maximum, 2),
    "min": (np.minimum, 2),
    "relu": (lambda a: np.maximum(a, 0.0), 1),
    "sigmoid": (_sigmoid, 1),
    "softplus": (lambda a: np.logaddexp(0.0, a), 1),
    "clip": (lambda a, low, high: np.minimum(np.maximum(a, low), high), 3),
    "where": (choose, 3),
}
# These change their behaviour at a threshold.
PIECEWISE = ("max", "min", "clip", "floor", "ceil", "relu")

_TO_NUMBER = Signature((VECTOR,), NUMBER)
REDUCTIONS: dict[str, tuple[Callable[..., Any], Signature]] = {
    "dot": (algebra.dot, Signature((VECTOR, VECTOR), NUMBER)),
    "norm": (lambda v: np.sqrt(algebra.dot(v, v)), _TO_NUMBER),
    "sum": (np.add.reduce, _TO_NUMBER),
    "mean": (lambda v: np.add.reduce(v) / len(v), _TO_NUMBER),
    "largest": (np.maximum.reduce, _TO_NUMBER),
    "least": (np.minimum.reduce, _TO_NUMBER),
}

LINEAR_ALGEBRA: dict[str, tuple[Callable[..., Any], Signature]] = {
    "axis": (algebra.axis, Signature((VECTOR, NUMBER), VECTOR)),
    "identity": (algebra.identity, Signature((VECTOR,), MATRIX)),
    "outer": (algebra.outer, Signature((VECTOR, VECTOR), MATRIX)),
    "apply": (algebra.apply, Signature((MATRIX, VECTOR), VECTOR)),
    "sandwich": (algebra.sandwich, Signature((MATRIX, MATRIX), MATRIX)),
    "solve": (algebra.solve, Signature((MATRIX, VECTOR), VECTOR)),
}

# These come from the objective. Each has its cost, counted in gradients.
QUERIES: dict[str, tuple[int, Signature]] = {
    "grad": (1, Signature((VECTOR,), VECTOR)),
    "loss": (1, _TO_NUMBER),
    "hess": (2, Signature((VECTOR,), MATRIX)),
    "search": (1, Signature((VECTOR, VECTOR, VECTOR, NUMBER, NUMBER, NUMBER), NUMBER)),
    "argmin": (1, Signature((VECTOR, VECTOR), NUMBER)),
    "project": (0, Signature((VECTOR,), VECTOR)),
    "vertex": (0, Signature((VECTOR,), VECTOR)),
    "prox": (0, Signature((VECTOR, NUMBER), VECTOR)),
}
OF_CONSTRAINTS = ("project", "vertex", "prox")  # the queries that never look at the loss
SEARCHES = ("search", "argmin")

FUNCTIONS = {name: entry[0] for name, entry in (ELEMENT_WISE | REDUCTIONS | LINEAR_ALGEBRA).items()}
SIGNATURES = {name: entry[1] for name, entry in (REDUCTIONS | LINEAR_ALGEBRA | QUERIES).items()}
CONSTANTS = {"pi": np.pi, "e": np.e}
