"""What runs of letters, digits, commas and bars mean. The result is the grammar's input."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from landscapes.errors import FormulaError, Place
from landscapes.notation import GREEK
from landscapes.operations import FUNCTIONS
from landscapes.reader.characters import OPENERS, Token
from landscapes.reader.statements import Source

SEVERAL_ARGUMENTS = {"max", "min", "atan2", "pow", "hypot"}
_FUNCTIONS = {name: name for name in (*FUNCTIONS, "pow", "hypot", "square")} | {
    "ln": "log", "lg": "log10", "sgn": "sign", "fabs": "abs", "absolute": "abs", "power": "pow",
    "maximum": "max", "minimum": "min", "pmax": "max", "pmin": "min", "expit": "sigmoid",
    "logisticsigmoid": "sigmoid", "ramp": "relu", "cosec": "csc", "ceiling": "ceil",
    **{f"arc{name[1:]}": name for name in FUNCTIONS if re.match("a(sin|cos|tan)", name)},
}  # fmt: skip
_ENDS_OPERAND = ("NUMBER", "NAME", "CLOSE", "UNBAR")
LOST_SUPERSCRIPT = "{text} looks like a paste that has lost its superscripts. Write a power as x^2."


class Vocabulary:
    def __init__(self, source: Source, text: str) -> None:
        self.declared = source.declared
        self.places: dict[str, Place] = {}
        self._text = text
        self._given = {*source.declared, *source.defaults}
        self._given |= {name for name, _body in source.statements[:-1]}
        tokens = [token for _name, body in source.statements for token in body]
        alone = {token.text for token in tokens if token.kind == "WORD" and len(token.text) == 1}
        self._known_letters = alone | {"x", "y", "X", "Y"} | self._given
        # p(1) is an element if p is the one declared name, or if p(2) turns up too.
        calls = re.findall(r"(\w+) \( (\d) \)", " ".join(token.text for token in tokens))
        self._vectors = {a for a, i in calls for b, j in calls if a == b and i != j}
        self._vectors |= set(source.declared if len(source.declared) == 1 else ())
        self._bare: dict[str, Token] = {}  # names such as x2, written with no underscore

    def resolve(self, tokens: list[Token]) -> list[Token]:
        result = self._punctuate(list(self._name(tokens)))
        for name, token in self._bare.items():
            base, _bar, index = name.partition("_")
            follows_on = int(index) <= 1 or f"{base}_{int(index) - 1}" in self.places
            if not (follows_on or name in self._given):
                raise self._lost(token, token)
        return result

    def _lost(self, first: Token, last: Token) -> FormulaError:
        shown = f"“{self._text[first.start : last.end]}”"
        return FormulaError(LOST_SUPERSCRIPT, (first.start, last.end), text=shown)

    def _name(self, tokens: list[Token]) -> Iterator[Token]:
        """Turns words into NAME and FUNC tokens, each with any index that follows it."""
        rest = list(tokens)
        while rest:
            token = rest.pop(0)
            if token.kind in ("√", "∛"):
                yield replace(token, kind="FUNC", text="sqrt" if token.kind == "√" else "cbrt")
            elif token.kind == "FRAC":
                yield token
                for at in (0, 1):  # \frac12 is a half
                    if rest[at:] and rest[at].kind == "NUMBER" and rest[at].text.isdigit():
                        digits = [rest[at].text[0], rest[at].text[1:]]
                        rest[at : at + 1] = [replace(rest[at], text=d) for d in digits if d]
                    elif not at:
                        break
            elif token.kind in ("WORD", "SYMBOL"):
                *pieces, last = self._pieces(token, rest)
                complete = self._function if last.kind == "FUNC" else self._indexed
                for piece in (*pieces, complete(last, rest)):
                    if piece.kind == "NAME":
                        self.places.setdefault(piece.text, piece.place)
                    yield piece
            else:
                yield token

    def _pieces(self, token: Token, rest: list[Token]) -> list[Token]:
        """xsiny is x, sin, y. A run that splits only into unheard-of letters is refused."""
        word = token.text
        given = {name.partition("_")[0] for name in self._given}
        if word in given or token.kind == "SYMBOL" or word.lower() in GREEK:
            return [replace(token, kind="NAME", text=word if word in given else word.lower())]
        if word == "expm" and rest and rest[0].text == "1":
            return [replace(token, kind="FUNC")]
        known = sorted({*_FUNCTIONS, *map(str.lower, given), "pi"}, key=len, reverse=True)
        pieces: list[Token] = []
        strangers = 0
        exact = token.end - token.start == len(word)
        for match in re.finditer("|".join([*known, "."]), word, re.IGNORECASE):
            piece, lower = match[0], match[0].lower()
            place = (token.start + match.start(), token.start + match.end())
            if lower in _FUNCTIONS and piece not in given:
                kind, piece = "FUNC", _FUNCTIONS[lower]
            else:
                kind, piece = "NAME", "pi" if lower == "pi" else piece
                follows_function = match.start() and pieces[-1].kind == "FUNC"
                familiar = {"pi"} if follows_function else {"pi", "e", "E"}
                strangers += piece not in self._known_letters | familiar
            pieces.append(Token(kind, piece, *(place if exact else token.place)))
        called = bool(rest) and rest[0].kind in OPENERS and pieces[-1].kind == "NAME"
        if called and len(pieces) > 1:
            # kx(1 − x) is a product, and erf(x) or sinc(x) is a function that we do not have.
            unknown = strangers > 1 or pieces[-1].text not in self._known_letters
            unknown |= any(piece.kind == "FUNC" for piece in pieces) and strangers > 0
        else:
            unknown = strangers > 2 or (
                strangers == 2 and pieces[-1].text not in "xy" and word[2:] != ""
            )
        if unknown or (
            not exact and len(pieces) > 1 and "\\" in self._text[token.start : token.end]
        ):
            raise FormulaError(
                "{text} is not a known function or name. For a product, put * between the letters.",
                token.place, text=f"“{word}”",
            )  # fmt: skip
        return pieces

    def _function(self, token: Token, rest: list[Token]) -> Token:
        """Takes in the 10 of log10 and log_{10}, and the 3 of \\sqrt[3]{x}."""
        kinds = [t.kind for t in rest[:4]]
        if kinds == ["[", "NUMBER", "]", "{"] and token.text == "sqrt":
            root, rest[:3] = rest[1].text, []
            return replace(token, text={"2": "sqrt", "3": "cbrt"}.get(root, f"root_{root}"))
        if kinds[:1] == ["INDEX"] and token.text == "log":
            name = f"log{rest.pop(0).text}"
            return replace(token, text=name if name in FUNCTIONS else name.replace("log", "log_"))
        if kinds[:1] == ["NUMBER"] and rest[0].start == token.end and token.end - token.start > 1:
            glued = kinds[1:2] in (["WORD"], ["SYMBOL"]) and rest[1].start == rest[0].end
            name = token.text + rest[0].text
            if glued and name + rest[1].text in FUNCTIONS:  # log1p
                name, rest[:2] = name + rest[1].text, []
            elif name in FUNCTIONS and not glued:
                del rest[0]
            elif name in FUNCTIONS or (not glued and kinds[1:2] in (["("], ["WORD"], ["SYMBOL"])):
                raise self._lost(token, rest[0])
            else:
                return token
            return replace(token, text=name)
        return token

    def _indexed(self, token: Token, rest: list[Token]) -> Token:
        """x1, x_1, x[1], x[[1]] and x(1) are all x_1."""
        shape = " ".join(
            "n" if t.kind == "NUMBER" and t.text.isdigit() else t.kind for t in rest[:5]
        )
        forms = ["INDEX", "[ n ]", "[ [ n ] ]"]
        forms += ["( n )"] if token.text in self._vectors else []
        forms += ["n"] if rest and rest[0].start == token.end else []
        for form in forms:
            size = len(form.split())
            if shape.split()[:size] == form.split():
                taken, rest[:size] = rest[:size], []
                name = f"{token.text}_{int(taken[size // 2].text)}"
                token = Token("NAME", name, token.start, taken[-1].end)
                if form == "n":
                    self._bare[name] = token
                break
        return token

    def _punctuate(self, tokens: list[Token]) -> list[Token]:
        """Tells opening bars from closing ones, and decimal commas from separators."""
        result: list[Token] = []
        inside: list[str] = []  # for each open bracket, the function that it belongs to
        closers = {"|": "UNBAR", **dict.fromkeys(OPENERS.values(), "CLOSE")}
        for at, token in enumerate(tokens):
            before = result[-1] if result else Token("", "", 0, 0)
            ended = before.kind in _ENDS_OPERAND
            if token.kind in OPENERS:
                if before.kind == "FUNC":
                    result[-1] = replace(before, kind="CALL")
                inside.append(before.text if before.kind == "FUNC" else "")
                token = replace(token, kind="OPEN")
            elif token.kind == "|" and not (ended and inside[-1:] == ["|"]):
                inside.append("|")
                token = replace(token, kind="BAR")
            elif token.kind in closers:
                if (inside.pop() == "|") != (token.kind == "|"):
                    raise FormulaError("A bar before this bracket is never closed.", token.place)
                token = replace(token, kind=closers[token.kind])
            elif token.kind == "NUMBER" and at > 1 and _decimal_comma(tokens, at - 1, inside):
                whole, result[-2:] = result[-2], []
                token = Token("NUMBER", f"{whole.text}.{token.text}", whole.start, token.end)
            elif token.kind == ";":
                token = replace(token, kind=",")
            result.append(token)
        fraction = any(token.kind == "FRAC" for token in result)
        for before, token in pairwise(result):
            if token.kind == "NUMBER" and before.kind in _ENDS_OPERAND:
                if before.kind == "NUMBER" and not fraction:
                    raise FormulaError("An operator is missing before this number.", token.place)
                if before.kind != "NUMBER" and not (fraction and before.text == "}"):
                    raise self._lost(before, token)
        return result


def _decimal_comma(tokens: list[Token], at: int, inside: list[str]) -> bool:
    whole, comma, part = tokens[at - 1 : at + 2]
    tight = comma.kind == "," and whole.end == comma.start and comma.end == part.start
    if not (tight and whole.kind == "NUMBER" and whole.text.isdigit() and "." not in part.text):
        return False
    if inside and inside[-1] in SEVERAL_ARGUMENTS:
        separators = _separators(tokens, at)
        if separators == [","]:
            return False
        doubtful = ";" not in separators
    else:
        doubtful = re.fullmatch(r"[1-9]\d{0,2},\d{3}", f"{whole.text},{part.text}") is not None
    doubtful |= at > 2 and (tokens[at - 3].kind, tokens[at - 2].kind) == ("NUMBER", ",")
    if doubtful:
        raise FormulaError(
            "This comma could be a decimal comma or a separator. Use a point for decimals, and a "
            "space after a separator.", comma.place,
        )  # fmt: skip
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
