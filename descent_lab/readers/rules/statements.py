"""Cutting a rule's tokens into assignments."""

from dataclasses import dataclass, replace
from itertools import pairwise

from landscapes import FormulaError
from landscapes.reader.tokens import OPENERS, Token, depths

_SEPARATORS = (";", ",", "ROW")
_UPDATES = ("+", "-", "*", "/")
_OPERAND_STARTS = ("NAME", "NUMBER", "∇", "√", "FRAC", *OPENERS)
_OPERAND_ENDS = ("NAME", "NUMBER", *OPENERS.values())


@dataclass(frozen=True)
class Statement:
    target: Token
    body: list[Token]


def split(tokens: list[Token], text: str) -> list[Statement]:
    """Every equals sign outside brackets begins one, so a lost line break does no harm."""
    tokens = _trimmed(_with_comparisons_restored(tokens))
    if not tokens:
        raise FormulaError("Type a rule, such as θ ← θ − α g.")
    starts = []
    for at, (token, depth) in enumerate(zip(tokens, depths(tokens), strict=True)):
        if token.kind == "=" and not depth:
            target = at - 2 if at and tokens[at - 1].kind in _UPDATES else at - 1
            if target < 0 or tokens[target].kind != "NAME":
                raise FormulaError("A name is expected before this sign.", token.place)
            starts.append(target)
    if starts[:1] != [0]:
        raise _not_an_assignment(tokens[0])
    found = [_statement(tokens[start:end], text) for start, end in pairwise([*starts, len(tokens)])]
    return [statement for statement in found if not _counts_the_step(statement)]


def _statement(tokens: list[Token], text: str) -> Statement:
    is_update = tokens[1:2] and tokens[1].kind in _UPDATES
    target, body = tokens[0], _trimmed(tokens[3 if is_update else 2 :])
    if not body:
        raise FormulaError("Something is missing after this.", tokens[-1].place)
    for (before, token), depth in zip(pairwise(body), depths(body), strict=False):
        is_new_line = "\n" in text[before.end : token.start] and before.kind in _OPERAND_ENDS
        starts_anew = (is_new_line and token.kind in _OPERAND_STARTS) or before.kind in (";", "ROW")
        if starts_anew and not depth:
            raise _not_an_assignment(token)
    if is_update:  # u += v is u = u + (v)
        opener, closer = replace(body[0], kind="(", text="("), replace(body[-1], kind=")", text=")")
        body = [target, tokens[1], opener, *body, closer]
    return Statement(target, body)


def _not_an_assignment(token: Token) -> FormulaError:
    return FormulaError("Each line has to assign a name, as in θ ← θ − α g.", token.place)


def _counts_the_step(statement: Statement) -> bool:
    """Papers begin with t ← t + 1, which happens here anyway."""
    body = "".join(token.text for token in statement.body if token.kind not in "()")
    return (statement.target.text, body) == ("t", "t+1")


def _trimmed(tokens: list[Token]) -> list[Token]:
    kept = [at for at, token in enumerate(tokens) if token.kind not in _SEPARATORS]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


def _with_comparisons_restored(tokens: list[Token]) -> list[Token]:
    """Within brackets, g<-1 is no assignment."""
    result = []
    for token, depth in zip(tokens, depths(tokens), strict=True):
        if token.text == "<-" and depth:
            result.append(Token("COMPARISON", "<", token.start, token.start + 1))
            token = Token("-", "-", token.start + 1, token.end)
        result.append(token)
    return result
