"""Formulas as people type or paste them, read by one grammar. No text is ever executed.

pasted.py drops comments and the like, characters.py cuts the text into tokens, statements.py finds
what is declared, words.py gives runs of letters their meaning, grammar.py builds the tree,
arrays.py expands its vectors and matrices into numbers, and variables.py picks the two axes.
"""

import ast

from landscapes.errors import FormulaError
from landscapes.program import Formula
from landscapes.reader.arrays import expand
from landscapes.reader.characters import scan, unusable
from landscapes.reader.grammar import parse
from landscapes.reader.nodes import check_operations
from landscapes.reader.pasted import essentials
from landscapes.reader.statements import split
from landscapes.reader.variables import assign_roles
from landscapes.reader.words import Vocabulary

LONGEST = 1000


def read_formula(text: str) -> tuple[Formula, dict[str, float]]:
    """The formula, and the values that the text gives its parameters."""
    if len(text) > LONGEST:
        raise FormulaError("A formula can be at most {most} characters long.", most=LONGEST)
    text = essentials(text)
    tokens = scan(text)
    source = split(tokens, text)
    for token in tokens:
        if token.kind in ("COMPARISON", "∇", "Δ"):  # only an update rule has a use for these
            raise unusable(text, token.place)
    vocabulary = Vocabulary(source, text)
    statements = [
        (statement.targets, parse(vocabulary.resolve(statement.body), text))
        for statement in source.statements
    ]
    # Counted before the expansion as well as during it, which bounds how deep it recurses.
    check_operations(Formula(ast.Tuple([tree for _targets, tree in statements])).operations)
    return assign_roles(expand(statements, source), source, vocabulary.places), source.defaults
