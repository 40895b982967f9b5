"""What bars, commas and semicolons mean, which depends on the brackets around them."""

import re
from dataclasses import replace

from landscapes.errors import FormulaError
from landscapes.reader.tokens import OPENERS, Token

SEVERAL_ARGUMENTS = {
    *("max", "min", "atan2", "pow", "hypot", "dot", "inner", "norm", "range"),
    *("where", "clip", "search"),
}
ENDS_OPERAND = ("NUMBER", "NAME", "CLOSE", "UNBAR", "SUBSCRIPT", "POSTFIX")
_BARS = ("|", "‖")


def punctuate(tokens: list[Token], *, arrays: bool) -> list[Token]:
    """Tells opening bars from closing ones, and decimal commas from separators."""
    result: list[Token] = []
    inside: list[str] = []  # each open bar or bracket, or the function that the bracket belongs to
    for at, token in enumerate(tokens):
        before = result[-1] if result else Token("", "", 0, 0)
        innermost = inside[-1] if inside else ""
        if (
            arrays
            and innermost == "["
            and before.kind in ENDS_OPERAND
            and _spaced_entry(tokens, at)
        ):
            raise FormulaError(
                "Put a comma between the elements of a list, or * between factors.", token.place
            )
        if token.kind in OPENERS:
            if before.kind == "FUNC":
                result[-1] = replace(before, kind="CALL")
            inside.append(before.text if before.kind in ("FUNC", "METHOD") else token.kind)
            token = replace(token, kind="OPEN")
        elif token.kind in _BARS:
            if before.kind in ENDS_OPERAND and innermost == token.kind:
                inside.pop()
                token = replace(token, kind="UNBAR", text=token.kind)
            else:
                inside.append(token.kind)
                token = replace(token, kind="BAR", text=token.kind)
        elif token.kind in OPENERS.values():
            if inside.pop() in _BARS:
                raise FormulaError("A bar before this bracket is never closed.", token.place)
            if before.kind == "," and arrays:  # code may end a list with a comma
                result.pop()
            token = replace(token, kind="CLOSE")
        elif (
            token.kind == "NUMBER"
            and at > 1
            and _decimal_comma(tokens, at - 1, innermost, arrays=arrays)
        ):
            whole, result[-2:] = result[-2], []
            token = Token("NUMBER", f"{whole.text}.{token.text}", whole.start, token.end)
        elif token.kind == ";" and innermost != "[":  # in square brackets, it ends a row
            token = replace(token, kind=",")
        result.append(token)
    return result


def _spaced_entry(tokens: list[Token], at: int) -> bool:
    """MATLAB's [x y] and [1 -2] are lists, which must not pass for a product or a difference."""
    before, token, after = tokens[at - 1], tokens[at], tokens[at + 1 : at + 2]
    is_sign = token.kind in ("+", "-") and bool(after) and token.end == after[0].start
    starts_entry = is_sign or token.kind in ("NAME", "NUMBER", "FUNC", "(")
    if before.end == token.start or not starts_entry:
        return False
    is_comprehension = any(other.kind == "FOR" for other in tokens)
    return not is_comprehension and "," not in _separators(tokens, at)


def _decimal_comma(tokens: list[Token], at: int, inside: str, *, arrays: bool) -> bool:
    whole, comma, part = tokens[at - 1 : at + 2]
    tight = comma.kind == "," and whole.end == comma.start and comma.end == part.start
    if not (tight and whole.kind == "NUMBER" and whole.text.isdigit() and "." not in part.text):
        return False
    if arrays and inside == "[":
        return False
    if inside in SEVERAL_ARGUMENTS:
        separators = _separators(tokens, at)
        if separators == [","]:
            return False
        doubtful = ";" not in separators
    elif arrays and inside in ("(", "{", "array"):
        doubtful = True  # (1,2) is a point as well as a number
    else:
        doubtful = re.fullmatch(r"[1-9]\d{0,2},\d{3}", f"{whole.text},{part.text}") is not None
    doubtful |= at > 2 and (tokens[at - 3].kind, tokens[at - 2].kind) == ("NUMBER", ",")
    if doubtful:
        raise FormulaError(
            "This comma could be a decimal comma or a separator. Use a point for decimals, and a "
            "space after a separator.",
            comma.place,
        )
    return True


def _separators(tokens: list[Token], at: int) -> list[str]:
    """The commas and semicolons in the same brackets as the token at this place."""
    found = []
    for side, leaving in ((tokens[at:], OPENERS.values()), (tokens[at - 1 :: -1], OPENERS)):
        depth = 0
        for token in side:
            if token.kind in "()[]{}":
                depth += -1 if token.kind in leaving else 1
            if depth < 0:
                break
            found += [token.kind] if not depth and token.kind in ",;" else []
    return found
