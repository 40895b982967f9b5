"""Formulas as people type or paste them, read by one grammar. No text is ever executed.

characters.py cuts the text into tokens, statements.py finds what is declared, words.py gives runs
of letters their meaning, grammar.py builds the tree, and variables.py picks the two axes.
"""

import ast

from landscapes.errors import FormulaError
from landscapes.program import Formula
from landscapes.reader.characters import scan
from landscapes.reader.grammar import parse
from landscapes.reader.statements import split
from landscapes.reader.variables import assign_roles
from landscapes.reader.words import Vocabulary

LONGEST = 1000
MOST_OPERATIONS = 200


def read_formula(text: str) -> tuple[Formula, dict[str, float]]:
    """The formula, and the values that the text gives its parameters."""
    if len(text) > LONGEST:
        raise FormulaError("A formula can be at most {most} characters long.", most=LONGEST)
    source = split(scan(text), text)
    vocabulary = Vocabulary(source, text)
    trees = [(name, parse(vocabulary.resolve(body), text)) for name, body in source.statements]
    if Formula(ast.Tuple([tree for _name, tree in trees])).operations > MOST_OPERATIONS:
        raise FormulaError("A formula can hold at most {most} operations.", most=MOST_OPERATIONS)
    return assign_roles(trees, vocabulary.declared, vocabulary.places), source.defaults
