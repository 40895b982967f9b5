"""From a formula's tree to NumPy functions for its value and derivatives.

SymPy sees one operation at a time, over plain symbols, and the chain rule joins them. So the work
grows only in line with the formula, no huge constant is ever evaluated exactly, and no
simplification can erase a region where the formula is undefined.
"""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
import sympy
from sympy.printing.numpy import NumPyPrinter

from landscapes.errors import FormulaError
from landscapes.operations import BINARY, CONSTANTS, FUNCTIONS, NUMERIC, PIECEWISE, TOTAL, Expr

Compiled = Callable[..., list[Any]]
Steps = dict[Expr, Expr]  # each symbol, in order, with the one operation that defines it


@dataclass(frozen=True, eq=False)
class Formula:
    """A loss in one or two variables. Trees are Python's `ast` nodes: data that is never run."""

    tree: ast.expr
    variables: tuple[str, ...] = ("x", "y")
    parameters: tuple[str, ...] = ()
    definitions: tuple[tuple[str, ast.expr], ...] = ()
    lone_variable: str = ""  # if only one was written, and the other axis was made up

    @cached_property
    def program(self) -> Program:
        return Program(self)

    @property
    def _nodes(self) -> Iterator[ast.AST]:
        trees = (self.tree, *(tree for _name, tree in self.definitions))
        return (node for tree in trees for node in ast.walk(tree))

    @cached_property
    def operations(self) -> int:
        return sum(isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call) for node in self._nodes)

    @cached_property
    def has_kinks(self) -> bool:
        calls = (node for node in self._nodes if isinstance(node, ast.Call))
        return any(ast.unparse(call.func) in PIECEWISE for call in calls)

    @property
    def numbers(self) -> list[float]:
        constants = (node.value for node in self._nodes if isinstance(node, ast.Constant))
        return sorted({float(value) for value in constants if isinstance(value, int | float)})


def written(
    loss: str,
    *lines: str,
    variables: tuple[str, ...] = ("x", "y"),
    parameters: tuple[str, ...] = (),
) -> Formula:
    """For built-in surfaces: the loss in Python's notation, then the `name = ...` lines it uses."""
    pairs = (line.split(" = ") for line in lines)
    definitions = tuple((name, ast.parse(text, mode="eval").body) for name, text in pairs)
    return Formula(ast.parse(loss, mode="eval").body, variables, parameters, definitions)


def spell(tree: ast.expr) -> str:
    """The tree as one would type it."""
    text = ast.unparse(tree).replace(" ** ", "^").replace(" * ", "*").replace(" / ", "/")
    return re.sub(r"(?<=\d)\.0\b", "", text)


class _Printer(NumPyPrinter):  # type: ignore[misc]
    def _print_Pow(self, expr: Expr, rational: bool = False) -> str:
        base, exponent = expr.args
        # Products are far faster than powers, and round alike alone and in a batch.
        if exponent.is_Integer and 0 < abs(exponent) <= 8:
            product = "*".join([f"({self._print(base)})"] * int(abs(exponent)))
            return f"({product})" if exponent > 0 else f"(1/({product}))"
        if abs(exponent) == sympy.S.Half:
            return f"({'' if exponent > 0 else '1/'}sqrt({self._print(base)}))"
        return f"power({self._print(base)}, {self._print(exponent)})"

    def _print_Float(self, expr: Expr) -> str:
        return repr(float(expr))


class Program:
    def __init__(self, formula: Formula) -> None:
        self.total = True  # until an operation turns up that is undefined somewhere
        names = formula.variables + formula.parameters
        self._inputs = sympy.symbols(f"v:{len(names)}")
        self._variables = self._inputs[: len(formula.variables)]
        self._names = dict(zip(names, self._inputs, strict=True))
        self._steps: Steps = {}
        for name, tree in formula.definitions:
            self._names[name] = self._read(tree)
        loss = self._read(formula.tree)
        self._steps, self._slopes = self._differentiate([loss])
        self._checked = [*self._slopes, loss]
        self.value = _compile(self._inputs, self._steps, [loss])
        # Where the loss may be undefined, it follows the slopes, which may exist all the same.
        self.gradient = _compile(
            self._inputs, self._steps, self._slopes if self.total else self._checked
        )

    @cached_property
    def hessian(self) -> Compiled:
        return _compile(self._inputs, *self._differentiate(self._slopes))

    @cached_property
    def _every_step(self) -> tuple[list[tuple[Expr, Expr]], Compiled]:
        steps = _needed(self._steps, self._checked)
        return steps, _compile(self._inputs, self._steps, [symbol for symbol, _expr in steps])

    def outside(self, *inputs: Any) -> Any:
        """Where some operation turns finite operands into NaN, or into infinity at a pole."""
        steps, compiled = self._every_step
        values = dict(zip(self._inputs, inputs, strict=True))
        values |= zip((symbol for symbol, _expr in steps), compiled(*inputs), strict=True)
        found = np.zeros(np.shape(inputs[0]), dtype=bool)
        for symbol, expr in steps:
            operands = np.abs(
                np.broadcast_arrays(found + 2.0, *(values[s] for s in expr.free_symbols))
            )
            pole = np.isinf(values[symbol]) & np.isin(operands, (0, 1)).any(axis=0)
            found |= (operands < 1e100).all(axis=0) & (np.isnan(values[symbol]) | pole)
        return found

    def _read(self, node: ast.expr) -> Expr:
        match node:
            case ast.Constant(value=int() | float() as number):
                return _number(number, node)
            case ast.Name(id=name):
                return self._names[name] if name in self._names else _number(CONSTANTS[name], node)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return _bind(self._steps, -self._read(operand))
            case ast.BinOp(left=ast.Name(id="e"), op=ast.Pow()) if "e" not in self._names:
                return self._call("exp", [self._read(node.right)], node)
            case ast.BinOp(left=left, op=op, right=right):
                return self._binary(op, self._read(left), self._read(right), node)
            case ast.Call(func=ast.Name(id=name), args=args):
                return self._call(name, [self._read(arg) for arg in args], node)
        raise ValueError(f"a formula cannot hold {ast.unparse(node)}")

    def _binary(self, op: ast.operator, a: Expr, b: Expr, node: ast.expr) -> Expr:
        operate = BINARY[type(op)]
        if b.is_Number and (a.is_Number or (isinstance(op, ast.Div) and b.is_zero)):
            with np.errstate(all="ignore"):
                return _number(operate(np.float64(a if a.is_Number else 1), np.float64(b)), node)
        if isinstance(op, ast.Div):
            self.total &= bool(b.is_Number)
        if isinstance(op, ast.Pow):
            self.total &= bool(b.is_Integer and b > 0)
        # Hidden behind a symbol, 0·u, u/u and (−2)^u are left for NumPy to judge.
        if a == b or a.is_zero or (a.is_Number and isinstance(op, ast.Pow)):
            a = _bind(self._steps, a, always=True)
        if b.is_zero and isinstance(op, ast.Mult):
            b = _bind(self._steps, b, always=True)
        return _bind(self._steps, operate(a, b))

    def _call(self, name: str, args: list[Expr], node: ast.expr) -> Expr:
        if all(arg.is_Number for arg in args):
            with np.errstate(all="ignore"):
                return _number(_numeric(name, len(args))(*map(np.float64, args))[0], node)
        self.total &= name in TOTAL
        return _bind(self._steps, FUNCTIONS[name](*args))

    def _differentiate(self, outputs: Sequence[Expr]) -> tuple[Steps, list[Expr]]:
        """More steps, and the derivatives of the outputs by x and then by y."""
        needed, steps, results = _needed(self._steps, outputs), dict(self._steps), []
        shared: Steps = {}  # an operation's own slope serves both variables

        def chain(expr: Expr, slopes: Steps) -> Expr:
            terms = []
            for symbol, partial in _partials(expr):
                if slopes.get(symbol, 0) != 0:
                    if partial not in shared:
                        shared[partial] = _bind(steps, partial)
                    terms.append(shared[partial] * slopes[symbol])
            return _bind(steps, sympy.Add(*terms))

        for variable in self._variables:
            slopes = {variable: sympy.S.One}
            for symbol, expr in needed:
                slopes[symbol] = chain(expr, slopes)
            results += [chain(output, slopes) for output in outputs]
        return steps, results


@lru_cache(maxsize=2048)
def _partials(expr: Expr) -> list[tuple[Expr, Expr]]:
    symbols = sorted(expr.free_symbols, key=lambda symbol: symbol.name)
    # Differentiating with the same few names every time lets SymPy's own cache do the work.
    blanks = dict(zip(symbols, sympy.symbols(f"s:{len(symbols)}"), strict=True))
    names = {blank: symbol for symbol, blank in blanks.items()}
    slopes = _blank_partials(expr.xreplace(blanks), tuple(names))
    return [(symbol, slope.xreplace(names)) for symbol, slope in zip(symbols, slopes, strict=True)]


@lru_cache(maxsize=2048)
def _blank_partials(expr: Expr, blanks: tuple[Expr, ...]) -> list[Expr]:
    return [expr.diff(blank) for blank in blanks]


def _compile(inputs: Sequence[Expr], steps: Steps, outputs: Sequence[Expr]) -> Compiled:
    """Only numbers and symbols of our own naming reach the code that SymPy writes here."""
    options = {"fully_qualified_modules": False, "allow_unknown_functions": True, "order": "none"}
    printer = _Printer(options)
    lines = [f"{symbol.name} = {printer.doprint(expr)}" for symbol, expr in _needed(steps, outputs)]
    lines.append(f"return [{', '.join(map(printer.doprint, outputs))}]")
    head = f"def compiled({', '.join(symbol.name for symbol in inputs)}):"
    scope: dict[str, Compiled] = {}
    # sympy.lambdify does just this, but slowly, and it keeps every source in memory for good.
    exec("\n ".join([head, *lines]), _NAMESPACE, scope)
    return scope["compiled"]


_NAMESPACE = vars(np) | NUMERIC


@cache
def _numeric(name: str, count: int) -> Compiled:
    symbols = sympy.symbols(f"v:{count}")
    return _compile(symbols, {}, [FUNCTIONS[name](*symbols)])


def _number(value: float, node: ast.expr) -> Expr:
    if not np.isfinite(value):
        raise FormulaError(
            "{part} has no value that can be computed: it is undefined or too large.",
            part=f"“{spell(node)[:60]}”",
        )
    small = abs(value) <= 100 and value == int(value)
    return sympy.Integer(int(value)) if small else sympy.Float(float(value), 17)


def _bind(steps: Steps, expr: Expr, always: bool = False) -> Expr:
    if expr.is_Rational and max(abs(expr.p), expr.q) > 2**53:
        expr = sympy.Float(expr, 17)  # NumPy cannot take Python's long integers
    if expr.is_Atom and not always:
        return expr
    symbol = sympy.Symbol(f"t{len(steps)}")
    steps[symbol] = sympy.Float(expr, 17) if expr.is_Number else expr
    return symbol


def _needed(steps: Steps, outputs: Sequence[Expr]) -> list[tuple[Expr, Expr]]:
    live = set().union(*(output.free_symbols for output in outputs))
    for symbol, expr in reversed(steps.items()):
        if symbol in live:
            live |= expr.free_symbols
    return [(symbol, expr) for symbol, expr in steps.items() if symbol in live]
