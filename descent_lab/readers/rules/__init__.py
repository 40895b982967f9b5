"""An update rule as people type it, read by the grammar of formulas. No text is ever executed.

notations.py turns other books' letters into ours, names.py gives runs of letters their meaning,
statements.py cuts the assignments apart, trees.py turns the grammar's trees into a rule's,
moments.py resolves subscripts such as m_{t−1} and beginnings.py m_0, and slips.py refuses mistakes.
"""

import ast
import re
from dataclasses import replace

from descent_lab.readers.rules.beginnings import with_first_values, with_positions_at_start
from descent_lab.readers.rules.moments import without_moments
from descent_lab.readers.rules.names import glued, resolved
from descent_lab.readers.rules.notations import (
    counted_by_k,
    our_names,
    renamed,
    respelled,
    signature_values,
)
from descent_lab.readers.rules.slips import refuse_slips, refuse_unreadable
from descent_lab.readers.rules.statements import split
from descent_lab.readers.rules.trees import rule_tree, with_one_gradient, with_plain_operators
from landscapes import Formula, FormulaError
from landscapes.notation import GREEK
from landscapes.reader.characters import scan
from landscapes.reader.grammar import parse
from landscapes.reader.nodes import place_of, placed
from landscapes.reader.pasted import essentials
from optim import Optimizer, Rule
from optim.custom import custom_optimizer
from optim.rule import THETA, Assignment, RuleError

LONGEST = 1000  # characters
MOST_LINES, MOST_OPERATIONS, MOST_KNOBS, MOST_EVALUATIONS = 24, 120, 8, 4

_LETTERS = GREEK | {"eps": "ε", "grad": "∇L", "loss": "L"}


def read_optimizer(key: str, text: str) -> Optimizer:
    """Raises FormulaError, which names the fault and its place in the text."""
    try:
        return _with_signature(custom_optimizer(key, _read_rule(text), text), text)
    except RuleError as error:
        parts = ast.walk(error.node) if error.node else ()
        places = (place_of(part) for part in parts if isinstance(part, ast.expr))
        raise FormulaError(
            error.template, next(filter(None, places), None), **error.values
        ) from None


def _with_signature(optimizer: Optimizer, text: str) -> Optimizer:
    """A pasted function's defaults are the first values of its knobs."""
    given = {glued(scan(name))[0].text: float(v) for name, v in signature_values(text).items()}
    knobs = (
        knob.at(given[knob.name]) if knob.name in given and knob.allows(given[knob.name]) else knob
        for knob in optimizer.knobs
    )
    return replace(optimizer, knobs=tuple(knobs))


def _read_rule(text: str) -> Rule:
    if len(text) > LONGEST:
        raise FormulaError("A rule can be at most {most} characters long.", most=LONGEST)
    text = respelled(essentials(text))
    refuse_unreadable(text)
    statements = split(glued(counted_by_k(scan(text))), text)
    if len(statements) > MOST_LINES:
        raise FormulaError("A rule can have at most {most} lines.", most=MOST_LINES)
    names = our_names(statements)
    targets = [renamed(statement.target, names).text for statement in statements]
    bodies = ([renamed(token, names) for token in statement.body] for statement in statements)
    trees = [
        parse(resolved(body, targets, text, has_moved=THETA in targets[:line]), text)
        for line, body in enumerate(bodies)
    ]
    for statement, tree in zip(statements, trees, strict=True):
        placed(tree, place_of(tree) or statement.target.place)  # a lone number has no place
    # Counted before anything walks the trees, which bounds how deep that recurses.
    if Formula(ast.Tuple(trees)).operations > MOST_OPERATIONS:
        raise FormulaError("A rule can hold at most {most} operations.", most=MOST_OPERATIONS)

    lines = [Assignment(name, rule_tree(tree)) for name, tree in zip(targets, trees, strict=True)]
    rule = Rule.of(with_one_gradient(with_first_values(without_moments(lines))))
    rule = with_plain_operators(rule)
    if len(rule.knobs) > MOST_KNOBS:
        raise FormulaError("A rule can have at most {most} knobs.", most=MOST_KNOBS)
    if rule.evaluations > MOST_EVALUATIONS:
        raise FormulaError(
            "A rule can take at most {most} gradients or losses a step.", most=MOST_EVALUATIONS
        )
    refuse_slips(rule)
    return with_positions_at_start(rule, has_subscripts=any("@" in name for name in targets))


def as_text(rule: Rule) -> str:
    """Text that reads back as this rule."""
    text = "\n".join(f"{line.name} = {ast.unparse(line.tree)}" for line in rule.lines)
    text = text.replace(" ** ", "^").replace("e-0", "e-")
    return re.sub(r"\b[a-z]+\b", lambda word: _LETTERS.get(word[0], word[0]), text)
