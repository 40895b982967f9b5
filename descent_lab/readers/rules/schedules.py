"""A schedule as people type it: a formula in the step t, and the number of steps T."""

import ast
from dataclasses import dataclass, field

import numpy as np

from descent_lab.readers.rules.names import glued, resolved
from descent_lab.readers.rules.notations import respelled
from descent_lab.readers.rules.trees import rule_tree
from landscapes import Formula, FormulaError
from landscapes.arrays import Array
from landscapes.reader.characters import scan
from landscapes.reader.grammar import parse
from landscapes.reader.nodes import place_of
from landscapes.reader.pasted import essentials
from optim.custom import RATE_NAMES
from optim.functions import CONSTANTS, NUMBER
from optim.rule import STEP_NUMBER, RuleError, in_order, shape_of
from optim.stepping import value_of

LONGEST, MOST_OPERATIONS = 200, 40
STEP_COUNT = "T"

_NAMES = dict.fromkeys((STEP_NUMBER, STEP_COUNT, *RATE_NAMES, *CONSTANTS), NUMBER)


@dataclass(frozen=True, repr=False)
class TypedSchedule:
    """α is multiplied by it. A formula that has α as a factor says so itself."""

    text: str
    tree: ast.expr = field(compare=False)

    @np.errstate(all="ignore")
    def __call__(self, t: Array, steps: int, alpha: float = 1.0) -> Array:
        given = {STEP_NUMBER: t, STEP_COUNT: float(steps)} | dict.fromkeys(RATE_NAMES, alpha)
        return np.asarray(value_of(self.tree, given) + np.zeros_like(t))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"descent_lab.schedule({self.text!a})"


def read_schedule(text: str) -> TypedSchedule:
    """Raises FormulaError, which names the fault and its place in the text."""
    if len(text) > LONGEST:
        raise FormulaError("A schedule can be at most {most} characters long.", most=LONGEST)
    plain = respelled(essentials(text))
    tokens = glued(scan(plain))
    # "α_t = …" is the same as its right side.
    if len(tokens) > 2 and tokens[0].text.partition("@")[0] in RATE_NAMES and tokens[1].text == "=":
        tokens = tokens[2:]
    tree = parse(resolved(tokens, [STEP_COUNT], plain, has_moved=False), plain)
    if Formula(tree).operations > MOST_OPERATIONS:
        raise FormulaError("A schedule can hold at most {most} operations.", most=MOST_OPERATIONS)
    schedule = TypedSchedule(" ".join(text.split()), rule_tree(tree))
    _check(schedule)
    return schedule


def _check(schedule: TypedSchedule) -> None:
    names = [node for node in in_order(schedule.tree) if isinstance(node, ast.Name)]
    for node in names:
        if node.id not in _NAMES:
            raise FormulaError(
                "A schedule knows only t, the step from 1, and T, the number of steps. Write a "
                "number or one of those for {name}.",
                place_of(node),
                name=f"“{node.id}”",
            )
    try:
        shape_of(schedule.tree, _NAMES)
    except RuleError as error:
        raise FormulaError(error.template, None, **error.values) from None
    if any(node.id in RATE_NAMES for node in names):
        single, double = (schedule(np.array([1.0, 7, 50]), 100, alpha) for alpha in (1.0, 2.0))
        if not np.allclose(double, 2 * single, equal_nan=True):
            raise FormulaError("In a schedule, α can only be a factor of the whole.")
