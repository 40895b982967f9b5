"""A plain Python function as a loss: traced into a formula if it can be, and else sampled."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from landscapes.arrays import Array, Mask
from landscapes.framing import suited_preset
from landscapes.losses import ArrayLoss, FormulaLoss, Loss
from landscapes.parts import Parts
from landscapes.program import Formula, written
from landscapes.surface import Surface
from landscapes.tracing import traced

_OfOnePoint = Callable[[Any], Any]

# Of a coordinate, or of 1: the step at which a central difference loses least to both errors.
_DIFFERENCE_STEP = float(np.finfo(float).eps) ** (1 / 3)
_TRIALS = 7  # points at which a quicker way to call the function has to agree with the plain one
_COST = 100


def from_function(function: Callable[..., Any]) -> Surface:
    """For f(x, y), or f(theta) with two elements. `derivatives` says how they are found."""
    loss = loss_of_function(function, size=2)
    formula = loss.formula if isinstance(loss, FormulaLoss) else written("f(x, y)")
    parts = Parts(loss, suited_preset(loss, formula.numbers))
    return Surface(key="", label="Your function", formula=formula, recipe=lambda _surface: parts)


def loss_of_function(function: Callable[..., Any], size: int) -> Loss:
    """The function takes each parameter as an argument, or all of them as one array."""
    of_one_point = _of_one_point(function, size)
    sampled = SampledLoss(_on_numbers(of_one_point, size), size)
    formula = traced(of_one_point) if size == 2 else None
    return FormulaLoss(formula) if formula and _agrees(formula, sampled) else sampled


def _of_one_point(function: Callable[..., Any], size: int) -> _OfOnePoint:
    try:
        arguments = inspect.signature(function).parameters.values()
    except ValueError:  # some functions that are written in C do not say
        return lambda point: function(*point)
    places = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    needed = sum(each.kind in places and each.default is each.empty for each in arguments)
    if needed == 1:
        return function
    if needed not in (0, size):
        raise ValueError(f"the function takes {needed} arguments; it needs {size}, or one array")
    if size == 2:  # indexing is several times quicker than unpacking an array
        return lambda point: function(point[0], point[1])
    return lambda point: function(*point)


@np.errstate(all="ignore")
def _on_numbers(function: _OfOnePoint, size: int) -> _OfOnePoint:
    """A function that is written with PyTorch takes only its tensors."""
    torch = sys.modules.get("torch")
    try:
        function(np.ones(size))
    except TypeError, AttributeError:
        if torch:
            return lambda point: function(torch.as_tensor(point)).detach().numpy()
        raise
    except ArithmeticError, ValueError:
        pass  # that point may lie outside its domain
    return function


def _trial_points(size: int) -> Array:
    return np.random.RandomState(0).uniform(-1, 2, (size, _TRIALS))


@np.errstate(all="ignore")
def _agrees(formula: Formula, sampled: SampledLoss) -> bool:
    """A function may treat stand-ins differently from numbers."""
    points = _trial_points(2)
    ours, theirs = FormulaLoss(formula).value(points), sampled.one_by_one(points)
    return bool(np.isclose(ours, theirs, rtol=1e-5)[np.isfinite(theirs)].all())


@dataclass(frozen=True)
class SampledLoss(ArrayLoss):
    function: _OfOnePoint
    parameter_count: int

    @property
    def size(self) -> int:
        return self.parameter_count

    @property
    def cost(self) -> int:
        return _COST

    @property
    def is_steady(self) -> bool:
        return False  # nothing is known of it

    @property
    def is_total(self) -> bool:
        return False

    @property
    def is_pointwise(self) -> bool:
        return not self._takes_batches

    @property
    def derivatives(self) -> str:
        return "finite differences"

    def losses(self, points: Array) -> Array:
        if self._takes_batches:
            return np.asarray(self.function(points), dtype=float)
        return self.one_by_one(points)

    def slopes(self, points: Array) -> Array:
        steps = _DIFFERENCE_STEP * np.maximum(np.abs(points), 1)
        shifts = np.eye(self.size)[..., None] * steps
        ahead, behind = self.value(points[:, None] + shifts), self.value(points[:, None] - shifts)
        return np.asarray((ahead - behind) / (2 * steps))

    def outside(self, points: Array) -> Mask:
        return np.asarray(
            np.isnan(self.value(points)) | np.isnan(self.gradient(points)).any(axis=0)
        )

    def one_by_one(self, points: Array) -> Array:
        return np.array([self._at(point) for point in np.array(points.T)], dtype=float)

    def _at(self, point: Array) -> float:
        try:
            result = self.function(point)
        except OverflowError:
            return float("inf")
        except (ZeroDivisionError, ValueError) as error:
            # The module math raises these where NumPy gives NaN. Any other is the function's fault.
            if isinstance(error, ValueError) and not _is_a_domain_error(error):
                raise
            return float("nan")
        if isinstance(result, float):
            return result
        if np.size(result) != 1 or result is None:
            raise ValueError(f"the function has to return one number, not {result!r}")
        return float(np.ravel(result)[0])

    @cached_property
    def _takes_batches(self) -> bool:
        points = _trial_points(self.size)
        expected = self.one_by_one(points)
        try:
            together = np.asarray(self.function(points), dtype=float)
        except Exception:  # whatever it raises, it can still be called point by point
            return False
        return together.shape == expected.shape and np.allclose(together, expected, equal_nan=True)


def _is_a_domain_error(error: ValueError) -> bool:
    return str(error).startswith(("math domain", "expected a"))  # the second from Python 3.14
