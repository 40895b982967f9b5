"""From a formula's tree to NumPy functions for its value and derivatives.

SymPy sees one operation at a time, over plain symbols, and the chain rule joins them. So the work
grows only in line with the formula, no huge constant is ever evaluated exactly, and no
simplification can erase a region where the formula is undefined.
"""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from sympy.printing.numpy import NumPyPrinter

from landscapes.operations import CONSTANTS, FUNCTIONS, NUMERIC, Expr

Compiled = Callable[..., list[Any]]
Steps = dict[Expr, Expr]  # each symbol, in order, with the one operation that defines it


@dataclass(frozen=True, eq=False)
class Formula:
    """A loss in two variables. Trees are Python's `ast` nodes, used as data and never run."""

    tree: ast.expr
    variables: tuple[str, str] = ("x", "y")
    parameters: tuple[str, ...] = ()
    definitions: tuple[tuple[str, ast.expr], ...] = ()

    @cached_property
    def program(self) -> "Program":
        return Program(self)


class _Printer(NumPyPrinter):  # type: ignore[misc]
    def _print_Pow(self, expr: Expr, rational: bool = False) -> str:
        base, exponent = expr.args
        # Products are far faster than powers, and round alike alone and in a batch.
        if exponent.is_Integer and 0 < abs(exponent) <= 8:
            product = "*".join([f"({self._print(base)})"] * int(abs(exponent)))
            return f"({product})" if exponent > 0 else f"(1/({product}))"
        if exponent == sympy.S.Half:
            return f"sqrt({self._print(base)})"
        return f"power({self._print(base)}, {self._print(exponent)})"

    def _print_Float(self, expr: Expr) -> str:
        return repr(float(expr))


class Program:
    def __init__(self, formula: Formula) -> None:
        names = formula.variables + formula.parameters
        self._inputs = sympy.symbols(f"v:{len(names)}")
        self._names = dict(zip(names, self._inputs, strict=True))
        self._steps: Steps = {}
        for name, tree in formula.definitions:
            self._names[name] = self._read(tree)
        self._value = self._read(formula.tree)
        self._steps, self._gradient = self._differentiate([self._value])
        self.value = self._compile(self._steps, [self._value])
        self.gradient = self._compile(self._steps, self._gradient)

    @cached_property
    def hessian(self) -> Compiled:
        return self._compile(*self._differentiate(self._gradient))

    def _read(self, node: ast.expr) -> Expr:
        match node:
            case ast.Constant(value=int() | float() as number):
                return _number(number)
            case ast.Name(id=name):
                return self._names[name] if name in self._names else _number(CONSTANTS[name])
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -self._read(operand)
            case ast.BinOp(left=left, op=op, right=right):
                return _bind(self._steps, _BINARY[type(op)](self._read(left), self._read(right)))
            case ast.Call(func=ast.Name(id=name), args=args):
                return _bind(self._steps, FUNCTIONS[name](*map(self._read, args)))
        raise ValueError(f"a formula cannot hold {ast.unparse(node)}")

    def _differentiate(self, outputs: Sequence[Expr]) -> tuple[Steps, list[Expr]]:
        """More steps, and the derivatives of the outputs by x and then by y."""
        needed, steps, results = _needed(self._steps, outputs), dict(self._steps), []
        for variable in self._inputs[:2]:
            slopes = {variable: sympy.S.One}
            for symbol, expr in needed:
                slopes[symbol] = _bind(steps, _chain(expr, slopes))
            results += [_chain(output, slopes) for output in outputs]
        return steps, results

    def _compile(self, steps: Steps, outputs: Sequence[Expr]) -> Compiled:
        printer = _Printer({"fully_qualified_modules": False, "allow_unknown_functions": True})
        function: Compiled = sympy.lambdify(
            self._inputs,
            list(outputs),
            [NUMERIC, vars(np)],
            printer=printer,
            cse=lambda exprs: (_needed(steps, outputs), exprs),
            docstring_limit=0,
        )
        return function


_BINARY: dict[type[ast.operator], Callable[[Expr, Expr], Expr]] = {
    ast.Add: lambda a, b: a + b,
    ast.Sub: lambda a, b: a - b,
    ast.Mult: lambda a, b: a * b,
    ast.Div: lambda a, b: a / b,
    ast.Pow: lambda a, b: a**b,
}


def _number(value: float) -> Expr:
    small = abs(value) <= 100 and value == int(value)
    return sympy.Integer(int(value)) if small else sympy.Float(value, 17)


def _bind(steps: Steps, expr: Expr) -> Expr:
    if expr.is_Atom:
        return expr
    symbol = sympy.Symbol(f"t{len(steps)}")
    steps[symbol] = expr
    return symbol


def _chain(expr: Expr, slopes: dict[Expr, Expr]) -> Expr:
    return sympy.Add(
        *(expr.diff(s) * slopes[s] for s in expr.free_symbols if slopes.get(s, 0) != 0)
    )


def _needed(steps: Steps, outputs: Sequence[Expr]) -> list[tuple[Expr, Expr]]:
    live = set().union(*(output.free_symbols for output in outputs))
    for symbol, expr in reversed(steps.items()):
        if symbol in live:
            live |= expr.free_symbols
    return [(symbol, expr) for symbol, expr in steps.items() if symbol in live]
