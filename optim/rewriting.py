"""Rules made from other rules, by finding a pattern in their trees and replacing it.

A pattern is written in Python's notation, where (name := tree) is a whole line. Its capital
letters are blanks: A and B stand for a knob, M for state, N for a name, and any other for anything.
"""

import ast
import copy
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from itertools import count

from optim.rule import Assignment, Rule, call, function_of, operands

Blanks = dict[str, ast.expr]
Change = Callable[[ast.expr], ast.expr]


def changed(tree: ast.expr, change: Change) -> ast.expr:
    """A new tree, with `change` applied to each part after its own parts."""
    node = copy.copy(tree)
    for name, value in ast.iter_fields(tree):
        if isinstance(value, ast.expr) and name != "func":
            setattr(node, name, changed(value, change))
        elif name in ("args", "comparators", "elts"):
            setattr(node, name, [changed(each, change) for each in value])
    return change(node)


def renamed(tree: ast.expr, trees: Blanks) -> ast.expr:
    """With these trees in the place of their names."""
    return changed(tree, lambda n: trees.get(n.id, n) if isinstance(n, ast.Name) else n)


def rewritten(rule: Rule, *edits: tuple[str, str], only: int | None = None) -> Rule | None:
    """Each pattern replaced wherever it fits, or `only` at that one of its places, from 0.

    Later patterns keep the blanks that earlier ones filled. None if a pattern fits nowhere.
    """
    lines: list[ast.expr] = [ast.NamedExpr(ast.Name(each.name), each.tree) for each in rule.lines]
    blanks: Blanks = {}
    for pattern, replacement in edits:
        edit = _Edit(rule, _parsed(pattern), _parsed(replacement), blanks, only)
        lines = [changed(line, edit) for line in lines]
        if len(edit.fits) <= (only or 0):
            return None
        blanks = edit.fits[0]
    return Rule(tuple(_assignments(lines)))


class _Edit:
    def __init__(
        self, rule: Rule, pattern: ast.expr, replacement: ast.expr, blanks: Blanks, only: int | None
    ) -> None:
        self._pattern, self._replacement = pattern, replacement
        self._blanks, self._only = blanks, only
        self._allowed: dict[str, Collection[str]] = {
            "A": rule.knobs,
            "B": rule.knobs,
            "M": rule.state,
            "N": rule.assigned,
        }
        self.fits: list[Blanks] = []

    def __call__(self, node: ast.expr) -> ast.expr:
        if (blanks := self._match(self._pattern, node, self._blanks)) is None:
            return node
        self.fits.append(blanks)
        is_wanted = self._only in (None, len(self.fits) - 1)
        return renamed(self._replacement, blanks) if is_wanted else node

    def _match(self, pattern: ast.expr, node: ast.expr, blanks: Blanks | None) -> Blanks | None:
        if blanks is None:
            return None
        if isinstance(pattern, ast.Name) and pattern.id.isupper():
            allowed = self._allowed.get(pattern.id)
            if allowed is not None and not (isinstance(node, ast.Name) and node.id in allowed):
                return None
            is_same = ast.unparse(blanks.get(pattern.id, node)) == ast.unparse(node)
            return blanks | {pattern.id: node} if is_same else None
        if _head(pattern) != _head(node):
            return None
        commutes = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult)
        for parts in [operands(node), *([operands(node)[::-1]] if commutes else [])]:
            found: Blanks | None = blanks
            for wanted, part in zip(operands(pattern), parts, strict=True):
                found = self._match(wanted, part, found)
            if found is not None:
                return found
        return None


def _head(node: ast.expr) -> object:
    """All of a node but its operands."""
    match node:
        case ast.Name(value) | ast.Constant(value):
            return value
        case ast.BinOp(op=operator) | ast.UnaryOp(op=operator) | ast.Compare(ops=[operator]):
            return type(operator)
        case ast.Call():
            return ast.Call, function_of(node)
    return type(node)


def _parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _assignments(lines: Iterable[ast.expr]) -> Iterable[Assignment]:
    for line in lines:
        if isinstance(line, ast.Tuple):  # one line has become several
            yield from _assignments(line.elts)
        else:
            assert isinstance(line, ast.NamedExpr)
            yield Assignment(line.target.id, line.value)


@lru_cache(maxsize=256)
def with_gradients_named(rule: Rule) -> Rule:
    """The same rule, in which each call for the gradient is a whole line."""
    taken = {*rule.assigned, *rule.knobs}
    names = (name for n in count(1) if (name := f"g_{n}") not in taken)
    lines: list[Assignment] = []

    def named(node: ast.expr) -> ast.expr:
        if not is_gradient(node):
            return node
        lines.append(Assignment(next(names), node))
        return ast.Name(lines[-1].name)

    for line in rule.lines:
        if is_gradient(line.tree):
            point = changed(operands(line.tree)[0], named)
            lines.append(Assignment(line.name, call("grad", point)))
        else:
            tree = changed(line.tree, named)
            lines.append(Assignment(line.name, tree))
    return Rule(tuple(lines))


def is_gradient(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and function_of(node) == "grad"
