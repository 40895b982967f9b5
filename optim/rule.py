"""An update rule as data: assignments, in order, whose right sides are trees.

A rule must assign `theta`. `t` counts the steps from 1, and `g` is the gradient at θ unless the
rule assigns it. A name that is read before it is assigned is state, which starts at 0. A name that
is never assigned is a knob. Nothing else depends on what anything is called.

Trees are Python's `ast` nodes, used as data and never run.
"""

import ast
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from optim.functions import (
    CONSTANTS,
    ELEMENT_WISE,
    MATRIX,
    NUMBER,
    QUERIES,
    SIGNATURES,
    VECTOR,
    Shape,
)

THETA, GRADIENT, STEP_NUMBER = "theta", "g", "t"

_ARITHMETIC = ast.Add | ast.Sub | ast.Mult | ast.Div | ast.Pow
_COMPARISON = ast.Lt | ast.LtE | ast.Gt | ast.GtE | ast.Eq | ast.NotEq


class RuleError(ValueError):
    """Kept as a template and its values, so that it can be translated."""

    def __init__(self, template: str, node: ast.expr | None = None, **values: object) -> None:
        super().__init__(template.format(**values))
        self.template, self.node, self.values = template, node, values


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    tree: ast.expr


@dataclass(frozen=True, eq=False)
class Rule:
    lines: tuple[Assignment, ...]

    def __post_init__(self) -> None:
        if THETA not in self.assigned:
            raise RuleError(
                "A rule has to assign θ, as in θ ← θ − α g. Call it θ, x or w, with no index or "
                "ending such as _j or _new."
            )
        for line in self.lines:
            if line.name == STEP_NUMBER:
                raise RuleError("t counts the steps by itself. Use another letter.", line.tree)
        self.shapes  # noqa: B018 (working them out checks every line)

    @classmethod
    def of(cls, lines: Iterable[Assignment]) -> Rule:
        """With g = ∇L(θ) put first, if the rule reads a g that it has no other way to get."""
        rule = tuple(lines)
        assigns_g = any(line.name == GRADIENT for line in rule)
        takes_gradient = any(calls(line.tree, "grad") for line in rule)
        if GRADIENT in read_first(rule) and not (assigns_g and takes_gradient):
            rule = (Assignment(GRADIENT, call("grad", ast.Name(THETA))), *rule)
        return cls(rule)

    @classmethod
    def written(cls, text: str) -> Rule:
        """For built-in rules: plain assignments in Python's notation."""
        lines = []
        for statement in ast.parse(textwrap.dedent(text)).body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name)], value=tree):
                    lines.append(Assignment(name, tree))
                case _:
                    raise ValueError(f"not a plain assignment: {ast.unparse(statement)}")
        return cls.of(lines)

    @cached_property
    def assigned(self) -> frozenset[str]:
        return frozenset(line.name for line in self.lines)

    @cached_property
    def state(self) -> tuple[str, ...]:
        """What is carried from step to step, besides θ."""
        return tuple(n for n in read_first(self.lines) if n in self.assigned and n != THETA)

    @cached_property
    def knobs(self) -> tuple[str, ...]:
        known = {*self.assigned, STEP_NUMBER, *CONSTANTS}
        return tuple(name for name in read_first(self.lines) if name not in known)

    @cached_property
    def affecting_theta(self) -> frozenset[str]:
        """The names that θ depends on, in this step or a later one."""
        found = {THETA}
        for _round in self.lines:
            found |= {n for line in self.lines if line.name in found for n in names_read(line.tree)}
        return frozenset(found)

    @cached_property
    def shapes(self) -> dict[str, Shape]:
        """Of each name, once a step is over."""
        shapes = dict.fromkeys([*CONSTANTS, *read_first(self.lines)], NUMBER) | {THETA: VECTOR}
        # State takes the shape of what is stored in it, which may depend on other state.
        for _round in self.state:
            after = self._shapes_after(shapes, checked=False)
            shapes |= {name: after[name] for name in self.state}
        return self._shapes_after(shapes, checked=True)

    def _shapes_after(self, before: dict[str, Shape], *, checked: bool) -> dict[str, Shape]:
        shapes = dict(before)
        for line in self.lines:
            shapes[line.name] = shape_of(line.tree, shapes, checked=checked)
            if checked and line.name == THETA and shapes[THETA] != VECTOR:
                raise RuleError("θ needs a vector here, and this is one number.", line.tree)
        return shapes

    @cached_property
    def nodes(self) -> tuple[ast.AST, ...]:
        return tuple(node for line in self.lines for node in ast.walk(line.tree))

    @cached_property
    def called(self) -> tuple[str, ...]:
        """The function of each call."""
        return tuple(function_of(node) for node in self.nodes if isinstance(node, ast.Call))

    @cached_property
    def operations(self) -> int:
        kinds = ast.BinOp | ast.UnaryOp | ast.Compare | ast.Call
        return sum(isinstance(node, kinds) for node in self.nodes)

    @cached_property
    def evaluations(self) -> int:
        """Gradients a step, or other work that is counted as such."""
        return max(sum(QUERIES[name][0] for name in self.called if name in QUERIES), 1)

    @property
    def holds_a_matrix(self) -> bool:
        return MATRIX in self.shapes.values()

    @cached_property
    def steady_from(self) -> float:
        """The step from which t no longer matters, as in where(t > 1, …). Infinite if none."""
        reads = sum(isinstance(n, ast.Name) and n.id == STEP_NUMBER for n in self.nodes)
        thresholds = []
        for node in self.nodes:
            match node:
                case ast.Compare(ast.Name("t"), _, [ast.Constant(int() | float() as threshold)]):
                    thresholds.append(threshold)
        return 1 + max(thresholds, default=0) if len(thresholds) == reads else float("inf")


def call(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(function), list(arguments), [])


def function_of(node: ast.Call) -> str:
    return node.func.id if isinstance(node.func, ast.Name) else ""


def operands(node: ast.expr) -> list[ast.expr]:
    """In the order in which they are computed."""
    if isinstance(node, ast.Call):
        return node.args
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def in_order(tree: ast.expr) -> Iterator[ast.expr]:
    """Every part of the tree, each after its own parts."""
    for operand in operands(tree):
        yield from in_order(operand)
    yield tree


def names_read(tree: ast.expr) -> list[str]:
    return [node.id for node in in_order(tree) if isinstance(node, ast.Name)]


def calls(tree: ast.expr, function: str) -> list[ast.Call]:
    return [n for n in in_order(tree) if isinstance(n, ast.Call) and function_of(n) == function]


def read_first(lines: Iterable[Assignment]) -> list[str]:
    """The names that are read before the step has assigned them."""
    assigned: set[str] = set()
    found: list[str] = []
    for line in lines:
        found += [name for name in names_read(line.tree) if name not in assigned]
        assigned.add(line.name)
    return list(dict.fromkeys(found))


def shape_of(node: ast.expr, shapes: dict[str, Shape], *, checked: bool = True) -> Shape:
    """Refuses whatever could not be run and typeset."""
    inner = [shape_of(operand, shapes, checked=checked) for operand in operands(node)]
    match node:
        case ast.Constant(int() | float()):
            return NUMBER
        case ast.Name(name):
            return shapes[name]
        case ast.UnaryOp(op=ast.USub()):
            return inner[0]
        case ast.BinOp(op=operator) if isinstance(operator, _ARITHMETIC):
            return max(inner)
        case ast.Compare(ops=[operator]) if isinstance(operator, _COMPARISON):
            return max(inner)
        case ast.Call(ast.Name(name), keywords=[]) if name in ELEMENT_WISE:
            _check_count(node, ELEMENT_WISE[name][1])
            return max(inner)
        case ast.Call(ast.Name(name), keywords=[]) if name in SIGNATURES:
            signature = SIGNATURES[name]
            _check_count(node, len(signature.takes))
            for wanted, shape in zip(signature.takes, inner, strict=True):
                if checked and wanted > shape:
                    raise RuleError("{name} needs a vector, not one number.", node, name=name)
                if checked and wanted < shape:
                    raise RuleError("{name} needs one number, not a vector.", node, name=name)
            return signature.gives
    raise RuleError("This cannot be used in a rule.", node)


def _check_count(node: ast.Call, count: int) -> None:
    if len(node.args) != count:
        raise RuleError(
            "The number of arguments of {name} has to be {count}.",
            node,
            name=function_of(node),
            count=count,
        )
