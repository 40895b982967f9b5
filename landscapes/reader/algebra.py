"""Small vectors and matrices whose elements are scalar trees.

NumPy keeps the shapes, so indexing and broadcasting follow its rules. An element that is used more
than once gets a name of its own and is not copied, so the work stays in line with the formula.
"""

import ast
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from landscapes.errors import FormulaError
from landscapes.operations import BINARY
from landscapes.reader.nodes import check_operations

MOST_ELEMENTS = 200  # more could not even be added up within the limit on operations


@dataclass(frozen=True)
class Value:
    """A number, a vector or a matrix."""

    elements: NDArray[np.object_]
    is_row: bool = False  # a vector after ^T, which a product takes as a row

    @staticmethod
    def of(trees: Iterable[ast.expr], shape: tuple[int, ...] = ()) -> Value:
        if len(shape) > 2 or not 0 < math.prod(shape) <= MOST_ELEMENTS:
            raise FormulaError(
                "A vector or matrix must have from 1 to {most} elements, in rows of equal length.",
                most=MOST_ELEMENTS,
            )
        return Value(np.array(list(trees), dtype=object).reshape(shape))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.elements.shape

    @property
    def rank(self) -> int:
        """0 for a number, 1 for a vector and 2 for a matrix."""
        return self.elements.ndim

    @property
    def trees(self) -> list[ast.expr]:
        trees: list[ast.expr] = self.elements.ravel().tolist()
        return trees

    @property
    def size_text(self) -> str:
        return "×".join(map(str, self.shape)) or "1"


def mismatch(left: Value, right: Value) -> FormulaError:
    return FormulaError(
        "The sizes {left} and {right} do not fit together here.",
        left=left.size_text,
        right=right.size_text,
    )


def transposed(value: Value) -> Value:
    return Value(value.elements.T, is_row=value.rank == 1 and not value.is_row)


def stack(rows: list[Value]) -> Value:
    for row in rows:
        if row.shape != rows[0].shape:
            raise mismatch(rows[0], row)
    return Value.of((tree for row in rows for tree in row.trees), (len(rows), *rows[0].shape))


def counting(*limits: int) -> Value:
    """Python's range(stop) or range(start, stop)."""
    numbers = range(*limits)[: MOST_ELEMENTS + 1]
    return Value.of((ast.Constant(float(number)) for number in numbers), (len(numbers),))


def select(array: Value, index: list[int | slice]) -> Value:
    try:
        chosen = array.elements[(*index, ...)]
    except IndexError, OverflowError:
        chosen = np.empty(0, dtype=object)
    if not chosen.size:
        raise FormulaError(
            "There is no such element: the size here is {size}.", size=array.size_text
        )
    return Value(chosen)


def diagonal(value: Value) -> Value:
    """The diagonal of a matrix, or the matrix that has this vector as its diagonal."""
    if value.rank == 2:
        return Value(value.elements.diagonal())
    trees, size = value.trees, len(value.trees)
    cells = (trees[i] if i == j else ast.Constant(0.0) for i in range(size) for j in range(size))
    return Value.of(cells, (size, size))


class Algebra:
    """Builds scalar trees, counts their operations, and keeps the definitions that they use."""

    def __init__(self, unused_names: Iterator[str]) -> None:
        self.definitions: list[tuple[str, ast.expr]] = []
        self._unused_names = unused_names
        self._operations = 0
        self._constants: dict[str, float] = {}  # the definitions that can serve as an index

    def _counted(self, tree: ast.expr) -> ast.expr:
        self._operations += 1
        check_operations(self._operations)
        return tree

    def binary(self, operator: type[ast.operator], left: ast.expr, right: ast.expr) -> ast.expr:
        return self._counted(ast.BinOp(left, operator(), right))

    def negative(self, tree: ast.expr) -> ast.expr:
        return self._counted(ast.UnaryOp(ast.USub(), tree))

    def call(self, name: str, *arguments: ast.expr) -> ast.expr:
        return self._counted(ast.Call(ast.Name(name), list(arguments), []))

    def define(self, tree: ast.expr, name: str | None = None) -> ast.expr:
        name = name or next(self._unused_names)
        self.definitions.append((name, tree))
        self._constants[name] = self._constant(tree)
        return ast.Name(name)

    def _constant(self, tree: ast.expr) -> float:
        """The value of sums and products of plain numbers, and NaN for anything else."""
        match tree:
            case ast.Constant(value=int() | float() as number):
                return float(number)
            case ast.Name(id=name):
                return self._constants.get(name, math.nan)
            case ast.UnaryOp(operand=operand):
                return -self._constant(operand)
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult() as op, right=right):
                return float(BINARY[type(op)](self._constant(left), self._constant(right)))
        return math.nan

    def whole_number(self, value: Value) -> int:
        number = math.nan if value.rank else self._constant(value.trees[0])
        if not number.is_integer():
            raise FormulaError("A fixed whole number is needed here, as in w[0] or range(2).")
        return int(number)

    def shared(self, value: Value) -> Value:
        """The same value, with elements that cost nothing to repeat."""
        trees = [
            tree if isinstance(tree, ast.Name | ast.Constant) else self.define(tree)
            for tree in value.trees
        ]
        return Value(Value.of(trees, value.shape).elements, value.is_row)

    def each(self, build: Callable[..., ast.expr], *values: Value) -> Value:
        """Element by element, with broadcasting."""
        try:
            shape = np.broadcast_shapes(*(value.shape for value in values))
        except ValueError:
            raise mismatch(values[0], values[-1]) from None
        spread = [
            np.broadcast_to((v if v.shape == shape else self.shared(v)).elements, shape).flat
            for v in values
        ]
        result = Value.of((build(*trees) for trees in zip(*spread, strict=True)), shape)
        is_row = len(shape) == 1 and all(value.is_row for value in values if value.rank)
        return Value(result.elements, is_row)

    def total(self, trees: Iterable[ast.expr]) -> ast.expr:
        return reduce(partial(self.binary, ast.Add), trees)

    def matrix_product(self, left: Value, right: Value) -> Value:
        if left.shape[-1] != right.shape[0]:
            raise mismatch(left, right)
        rows = np.atleast_2d((self.shared(left) if right.rank == 2 else left).elements)
        columns = np.atleast_2d((self.shared(right) if left.rank == 2 else right).elements.T)
        times = partial(self.binary, ast.Mult)
        cells = (
            self.total(map(times, row, column, strict=True)) for row in rows for column in columns
        )
        result = Value.of(cells, left.shape[:-1] + right.shape[1:])
        return Value(result.elements, is_row=left.rank == 1 and right.rank == 2)

    def reduced(self, name: str, trees: list[ast.expr]) -> ast.expr:
        """The sum, mean, prod, max or min of the trees."""
        if name == "sum":
            return self.total(trees)
        if name == "mean":
            return self.binary(ast.Div, self.total(trees), ast.Constant(float(len(trees))))
        if name == "prod":
            return reduce(partial(self.binary, ast.Mult), trees)
        return reduce(partial(self.call, name), trees)

    def odd_root(self, degree: float, tree: ast.expr) -> ast.expr:
        """Unlike the power 1/5, a fifth root exists for negative numbers too."""
        exponent = self.binary(ast.Div, ast.Constant(1), ast.Constant(degree))
        size = self.binary(ast.Pow, self.call("abs", tree), exponent)
        return self.binary(ast.Mult, self.call("sign", tree), size)

    def squares(self, trees: list[ast.expr]) -> ast.expr:
        return self.total(self.binary(ast.Pow, tree, ast.Constant(2.0)) for tree in trees)

    def norm(self, trees: list[ast.expr], order: float) -> ast.expr:
        if order == 2:
            return self.call("sqrt", self.squares(trees))
        sizes = [self.call("abs", tree) for tree in trees]
        return self.total(sizes) if order == 1 else self.reduced("max", sizes)
