"""Beginnings: a line v_0 = 1 or v_1 = 1 gives state its first value, and θ_0 is the start."""

import ast

from landscapes import FormulaError
from landscapes.reader.nodes import place_of
from optim.first_values import beginning_at, stray_positions
from optim.rewriting import renamed
from optim.rule import THETA, Assignment, Rule, names_read, read_first

_FIRST = ("_0", "_1")  # papers count from either
START = f"{THETA}_0"


def with_first_values(lines: list[Assignment]) -> list[Assignment]:
    read = {name for line in lines for name in names_read(line.tree)}
    for line in lines:
        if line.name == START:
            raise FormulaError("The start belongs to the scene, not the rule.", place_of(line.tree))
    later = [line for line in lines if line.name in read or not line.name.endswith(_FIRST)]
    state = {*read_first(later)} & {line.name for line in later}
    firsts = [line for line in lines if line not in later and _stem(line.name) in state]
    lines = [line for line in lines if line not in firsts]
    for line in firsts:
        first = renamed(line.tree, {START: ast.Name(THETA)})
        lines = beginning_at(lines, _stem(line.name), first)
    if any(START in names_read(line.tree) for line in lines):
        lines = beginning_at(lines, START, ast.Name(THETA))
    return lines


def with_positions_at_start(rule: Rule, *, has_subscripts: bool) -> Rule:
    """Papers that write y_{k−1} for a point take it for granted that y_0 is the start.

    Programs do so only for a copy, as in x_old = x. Their running means may well begin at 0.
    """
    lines = list(rule.lines)
    copies = {line.name for line in lines if ast.unparse(line.tree) == THETA}
    for name in stray_positions(rule):
        if has_subscripts or name in copies:
            lines = beginning_at(lines, name, ast.Name(THETA))
    return Rule(tuple(lines))


def _stem(name: str) -> str:
    return name.rpartition("_")[0]
