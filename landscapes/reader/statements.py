"""What surrounds the expression: `f(x, y) =`, `lambda u, v:`, `@(p)`, `return`, and `u = ...;`."""

import re
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from landscapes.errors import FormulaError
from landscapes.reader.characters import OPENERS, Token

# Heads are matched on one letter for each token: w is a word, n a number, i an index, and the
# capitals are keywords.
_LETTERS = {"WORD": "w", "SYMBOL": "w", "NUMBER": "n", "INDEX": "i", "->": ">", "FRAC": "f"}
_KEYWORDS = {"def": "D", "lambda": "L", "function": "F", "return": "R"}
_NAME = r"w[win_]*"
_LIST = r"(?P<list>[win_,=-]+)"
_HEADS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"D{_NAME}\({_LIST}\):",
        rf"(?:{_NAME}=)?L(?=w){_LIST}:",
        rf"(?:{_NAME}=)?[@F]\({_LIST}\)",
        rf"(?:{_NAME}=)?\({_LIST}\)>",
        rf"{_NAME}[(\[]{_LIST}[)\]]=",
    )
)


@dataclass
class Source:
    declared: list[str] = field(default_factory=list)
    defaults: dict[str, float] = field(default_factory=dict)
    # The last statement is the loss, and each one before it defines a name.
    statements: list[tuple[str, list[Token]]] = field(default_factory=list)


def name_of(tokens: list[Token]) -> str:
    """x, 1 and x, _1 both name x_1."""
    word = "".join(token.text for token in tokens if token.kind in ("WORD", "SYMBOL"))
    digits = "".join(token.text for token in tokens if token.kind in ("NUMBER", "INDEX"))
    return f"{word}_{digits}" if digits else word


def _shape(tokens: list[Token]) -> str:
    return "".join(
        (token.kind == "WORD" and _KEYWORDS.get(token.text)) or _LETTERS.get(token.kind, token.kind)
        for token in tokens
    )


def _depths(shape: str) -> list[int]:
    return list(accumulate((c in OPENERS) - (c in OPENERS.values()) for c in shape))


def split(tokens: list[Token], text: str) -> Source:
    source = Source()
    tokens = _without_head(tokens, source)
    shape = _shape(tokens)
    if shape.startswith("{") and 0 not in _depths(shape)[:-1]:  # the body of an R function
        tokens, shape = tokens[1:-1], shape[1:-1]
    cuts = {0, len(tokens)}
    for at, depth in enumerate(_depths(shape)):
        new_line = at and "\n" in text[tokens[at - 1].end : tokens[at].start]
        if not depth and (shape[at] in ";R" or (new_line and re.match(f"{_NAME}=", shape[at:]))):
            cuts.add(at)
    for first, last in pairwise(sorted(cuts)):
        body = _without_head(tokens[first + (shape[first] in ";R") : last], source)
        target = re.match(f"{_NAME}=", _shape(body))
        name, body = (name_of(body[: target.end()]), body[target.end() :]) if target else ("", body)
        if equals := next((token for token in body if token.kind == "="), None):
            raise FormulaError("This is an equation. Type only the loss itself.", equals.place)
        if body:
            if source.statements and not source.statements[-1][0]:
                raise FormulaError("There is more than one formula here.", body[0].place)
            source.statements.append((name, body))
    if not source.statements:
        raise FormulaError("Type a formula, such as x^2 + 3y^2.")
    return source


def _without_head(tokens: list[Token], source: Source) -> list[Token]:
    shape = _shape(tokens)
    head = next(filter(None, (pattern.match(shape) for pattern in _HEADS)), None)
    if not head:
        return tokens
    if source.declared:
        raise FormulaError("There is more than one formula here.", tokens[0].place)
    for entry in re.compile("[^,]+").finditer(shape, *head.span("list")):
        own = tokens[entry.start() : entry.end()]
        if not re.fullmatch(f"{_NAME}(=-?n)?", entry[0]):
            raise FormulaError("A variable’s name is expected here.", own[0].place)
        name = name_of(own[: len(entry[0].partition("=")[0])])
        if name in source.declared or name in source.defaults:
            raise FormulaError("This name is already in use.", own[0].place)
        if "=" in entry[0]:
            source.defaults[name] = float(own[-1].text) * (-1 if "-" in entry[0] else 1)
        else:
            source.declared.append(name)
    return tokens[head.end() :]
