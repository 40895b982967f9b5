"""Helpers for the grammar's trees, and the kinds of operator that differ for arrays."""

import ast
from collections.abc import Iterator

from landscapes.errors import FormulaError, Place

MOST_OPERATIONS = 200

Parsed = list[tuple[list[str], ast.expr]]  # each statement's targets and its tree


class SideBySide(ast.Mult):
    """A product with no sign, as in Ax."""


class Dot(ast.Mult):
    """a · b"""


class Cross(ast.Mult):
    """a × b"""


class ElementWise(ast.Mult):
    """MATLAB's a .* b"""


class Caret(ast.Pow):
    """a^b. Unlike a**b, it can be the transposition a^T."""


def placed[Node: ast.expr](node: Node, place: Place) -> Node:
    node.col_offset, node.end_col_offset = place
    return node


def place_of(node: ast.expr) -> Place | None:
    return (node.col_offset, node.end_col_offset) if node.end_col_offset else None


def names_in(tree: ast.expr) -> Iterator[ast.Name]:
    """Every name but those of functions."""
    nodes = list(ast.walk(tree))
    functions = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    return (node for node in nodes if isinstance(node, ast.Name) and id(node) not in functions)


def check_operations(count: int) -> None:
    if count > MOST_OPERATIONS:
        raise FormulaError("A formula can hold at most {most} operations.", most=MOST_OPERATIONS)
