"""What a rule's tree means. This is the only place that says so: the quick loops record it."""

import ast
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any

import numpy as np

from optim.compiled.tape import power
from optim.functions import CONSTANTS, FUNCTIONS, QUERIES
from optim.objective import Array, Values
from optim.rule import STEP_NUMBER, THETA, Rule, operands

Queries = Mapping[str, Callable[..., Any]]  # the objective's answer to each name of QUERIES
_Computation = Callable[[Values], Any]

# NumPy's own functions, because Python's raise an error where these give inf or NaN.
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.USub: np.negative,
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: power,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
UNCONSTRAINED: Queries = {"project": lambda point: point, "prox": lambda point, _rate: point}
_QUERIES = "()"  # where a step keeps its queries, under a key that no rule can name


def first_state(rule: Rule, theta: Array) -> Values:
    """θ, and everything else that the rule carries from step to step, before step 1."""
    size, *batch = theta.shape
    zeros = {name: np.zeros((*[size] * rule.shapes[name], *batch)) for name in rule.state}
    return {THETA: theta} | zeros


def take_step(rule: Rule, given: Values, queries: Queries) -> list[Any]:
    """The result of each line. `given` holds θ, the state, the knobs and t."""
    values = CONSTANTS | given | {_QUERIES: queries}
    results = []
    for name, compute in _computations(rule):
        values[name] = compute(values)
        results.append(values[name])
    return results


def value_of(tree: ast.expr, given: Values) -> Any:
    """For a tree that asks the objective nothing."""
    return _computation(tree)(CONSTANTS | given)


def on_a_slope(gradient: Array) -> Queries:
    """Ground for a trial step: one gradient everywhere, and searches that look at nothing."""
    return {
        "grad": lambda _at: gradient,
        "loss": lambda _at: 1.0,
        "search": lambda _at, _gradient, _direction, alpha, c, rho: alpha * (1 - c * rho),
        "argmin": lambda _at, _direction: 1.0,
        "vertex": lambda gradient: -np.sign(gradient),
        **UNCONSTRAINED,
    }


@np.errstate(all="ignore")
def trial_steps(rule: Rule, given: Values, each_step: Iterable[Queries]) -> list[Values]:
    """θ and the state after each step. `given` holds their first values, and the knobs."""
    states = []
    for t, queries in enumerate(each_step, 1):
        after = by_name(rule, take_step(rule, given | {STEP_NUMBER: float(t)}, queries))
        states.append({name: after[name] for name in (THETA, *rule.state)})
        given = given | states[-1]
    return states


def by_name(rule: Rule, results: list[Any]) -> Values:
    """The last result that each name was given."""
    return {line.name: result for line, result in zip(rule.lines, results, strict=True)}


@lru_cache(maxsize=256)
def _computations(rule: Rule) -> list[tuple[str, _Computation]]:
    return [(line.name, _computation(line.tree)) for line in rule.lines]


def _computation(node: ast.expr) -> _Computation:
    """The tree is walked once, here, and not at every step."""
    parts = [_computation(operand) for operand in operands(node)]
    match node:
        case ast.Constant(int() | float() as value):
            number = float(value)
            return lambda _values: number
        case ast.Name(name):
            return itemgetter(name)
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(2)):
            return _applied(lambda base: base * base, parts[:1])
        case ast.BinOp(op=operator) | ast.UnaryOp(op=operator):
            return _applied(_operator(operator), parts)
        case ast.Compare(ops=[comparison]):
            compare = _operator(comparison)
            return _applied(lambda a, b: np.multiply(compare(a, b), 1.0), parts)  # 1 or 0
        case ast.Call(ast.Name(name)) if name in QUERIES:
            return lambda values: values[_QUERIES][name](*[part(values) for part in parts])
        case ast.Call(ast.Name(name)):
            return _applied(FUNCTIONS[name], parts)
    raise AssertionError("Rule lets nothing else through")


def _operator(operator: ast.AST) -> Callable[..., Any]:
    return next(function for kind, function in _OPERATORS.items() if isinstance(operator, kind))


def _applied(function: Callable[..., Any], parts: list[_Computation]) -> _Computation:
    if len(parts) == 2:  # by far the most common, and quicker without a list
        first, second = parts
        return lambda values: function(first(values), second(values))
    return lambda values: function(*[part(values) for part in parts])
