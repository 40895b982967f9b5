"""What runs of letters and digits mean. The result is the grammar's input."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from landscapes.errors import FormulaError, Place
from landscapes.notation import GREEK
from landscapes.operations import FUNCTIONS
from landscapes.reader.array_notation import (
    ARRAY_FUNCTIONS,
    array_function,
    rewrite_computed_subscript,
    take_subscript,
    uses_arrays,
    with_keywords,
    with_norm_orders,
)
from landscapes.reader.latex import ACCENTS
from landscapes.reader.punctuation import ENDS_OPERAND, punctuate
from landscapes.reader.statements import Source, name_of
from landscapes.reader.tokens import LETTERS, OPENERS, Token, bracketed, entries, unknown_word

FUNCTION_NAMES = {name: name for name in (*FUNCTIONS, "pow", "hypot", "square")} | {
    "ln": "log",
    "lg": "log10",
    "sgn": "sign",
    "fabs": "abs",
    "absolute": "abs",
    "power": "pow",
    "maximum": "max",
    "minimum": "min",
    "pmax": "max",
    "pmin": "min",
    "expit": "sigmoid",
    "logisticsigmoid": "sigmoid",
    "ramp": "relu",
    "cosec": "csc",
    "ceiling": "ceil",
    **{f"arc{name[1:]}": name for name in FUNCTIONS if re.match("a(sin|cos|tan)", name)},
}
_ACCENTED = re.compile(f"(?:[a-zA-Z]|{'|'.join(GREEK)})(?:{'|'.join(ACCENTS.values())})+")
LOST_SUPERSCRIPT = "{text} looks like a paste that has lost its superscripts. Write a power as x^2."


class Vocabulary:
    def __init__(self, source: Source, text: str) -> None:
        self.places: dict[str, Place] = {}
        self._text = text
        self._arrays = uses_arrays(source)
        self._is_python = source.first_index == 0
        self._given = {*source.declared, *source.defaults, *source.defined}
        tokens = [token for statement in source.statements for token in statement.body]
        alone = {token.text for token in tokens if token.kind == "WORD" and len(token.text) == 1}
        self._known_letters = alone | {"x", "y", "X", "Y"} | self._given
        # p(1) is an element if p is the one declared name, or if p(2) turns up too.
        calls = re.findall(r"(\w+) \( (\d) \)", " ".join(token.text for token in tokens))
        self._vectors = {a for a, i in calls for b, j in calls if a == b and i != j}
        self._vectors |= set(source.declared if len(source.declared) == 1 else ())
        self._bare: dict[str, Token] = {}  # names such as x2, written with no underscore

    def resolve(self, tokens: list[Token]) -> list[Token]:
        named = list(self._name(with_keywords(tokens)))
        result = with_norm_orders(punctuate(named, arrays=self._arrays))
        self._check_numbers(result)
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
            elif token.kind in LETTERS:
                yield from self._word(token, rest)
            elif token.kind == "METHOD":
                yield replace(token, text=ARRAY_FUNCTIONS.get(token.text, token.text))
            else:
                yield token
                if (
                    self._arrays
                    and token.kind in (")", "]")
                    and rest
                    and token.end == rest[0].start
                ):
                    yield from self._subscripts(token, rest)

    def _word(self, token: Token, rest: list[Token]) -> list[Token]:
        if name := self._long_name(token, rest):
            pieces = [name]
        elif function := self._array_function(token, rest):
            return [replace(token, kind="FUNC", text=function)]
        else:
            pieces = self._pieces(token, rest)
            complete = self._function if pieces[-1].kind == "FUNC" else self._indexed
            pieces[-1] = complete(pieces[-1], rest)
        last = pieces[-1]
        subscripts = self._subscripts(last, rest) if last.kind == "NAME" else []
        for piece in pieces:
            if piece is last and subscripts:
                place = last.start, subscripts[0].end
                self.places.setdefault(f"{last.text}_{subscripts[0].text}", place)
            elif piece.kind == "NAME":
                self.places.setdefault(piece.text, piece.place)
        if last.kind == "NAME" and not subscripts and self._arrays and _has_arguments(last, rest):
            raise unknown_word(token)  # g(x, y) is a call, and not g times a vector
        return pieces + subscripts

    def _long_name(self, token: Token, rest: list[Token]) -> Token | None:
        """Takes in the rest of a name such as sum_sq or x1sq, if the text defines that name."""
        run = [token]
        for following in rest:
            part_of_name = following.kind in (*LETTERS, "_", "INDEX") or following.text.isdigit()
            if not part_of_name or following.start != run[-1].end:
                break
            run.append(following)
        if len(run) < 3 or name_of(run) not in self._given:
            return None
        del rest[: len(run) - 1]
        return Token("NAME", name_of(run), token.start, run[-1].end)

    def _array_function(self, token: Token, rest: list[Token]) -> str | None:
        if token.text == "c" and "c" not in self._given and self._arrays:
            return "vector" if _has_arguments(token, rest) else None  # R's c(1, 2)
        return array_function(token, rest)

    def _subscripts(self, token: Token, rest: list[Token]) -> list[Token]:
        """The [0] of w[0], the (1) of p(1), and both of A[0][1]."""
        kinds = [following.kind for following in rest[:3]]
        if token.text in self._vectors and kinds == ["(", "NUMBER", ")"] and rest[1].text.isdigit():
            taken, rest[:3] = rest[:3], []
            return [Token("SUBSCRIPT", taken[1].text, taken[0].start, taken[2].end)]
        found: list[Token] = []
        most = 2 if self._arrays else 1  # a row and a column
        while len(found) < most and (subscript := take_subscript(token, rest, arrays=self._arrays)):
            found.append(subscript)
            token = subscript
        if self._arrays and rest and rest[0].kind == "[" and rest[0].start == token.end:
            if self._is_python:
                rewrite_computed_subscript(rest)
            elif token.kind in ("NAME", "SUBSCRIPT"):  # and not a product, as in (x + 1)[y + 1]
                raise FormulaError(
                    "A fixed whole number is needed here, as in w[0] or range(2).", rest[0].place
                )
        return found

    def _pieces(self, token: Token, rest: list[Token]) -> list[Token]:
        """xsiny is x, sin, y. A run that splits only into unheard-of letters is refused."""
        word = token.text
        given = {name.partition("_")[0] for name in self._given}
        if _ACCENTED.fullmatch(word):
            return [replace(token, kind="NAME")]
        if word in given or token.kind == "SYMBOL" or word.lower() in GREEK:
            return [replace(token, kind="NAME", text=word if word in given else word.lower())]
        if word == "expm" and rest and rest[0].text == "1":
            return [replace(token, kind="FUNC")]
        known = sorted({*FUNCTION_NAMES, *map(str.lower, given), "pi"}, key=len, reverse=True)
        pieces: list[Token] = []
        strangers = 0
        exact = token.end - token.start == len(word)
        for match in re.finditer("|".join([*known, "."]), word, re.IGNORECASE):
            piece, lower = match[0], match[0].lower()
            place = (token.start + match.start(), token.start + match.end())
            if lower in FUNCTION_NAMES and piece not in given:
                kind, piece = "FUNC", FUNCTION_NAMES[lower]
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
        if token.style in ("command", "word"):
            unknown = len(pieces) > 1 or pieces[0].kind == "NAME"
        if unknown:
            raise unknown_word(token)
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
        """x1 and x_1 are both x_1."""
        if not rest:
            return token
        index = rest[0]
        bare = index.kind == "NUMBER" and index.text.isdigit() and index.start == token.end
        if not (bare or index.kind == "INDEX"):
            return token
        del rest[0]
        token = Token("NAME", f"{token.text}_{int(index.text)}", token.start, index.end)
        if bare:
            self._bare[token.text] = token
        return token

    def _check_numbers(self, tokens: list[Token]) -> None:
        """A number straight after an operand is a slip, except in \\frac12."""
        fraction = any(token.kind == "FRAC" for token in tokens)
        for before, token in pairwise(tokens):
            if token.kind == "NUMBER" and before.kind in ENDS_OPERAND:
                if before.kind == "NUMBER" and not fraction:
                    raise FormulaError("An operator is missing before this number.", token.place)
                if before.kind != "NUMBER" and not (fraction and before.text == "}"):
                    raise self._lost(before, token)


def _has_arguments(name: Token, rest: list[Token]) -> bool:
    attached = bool(rest) and rest[0].kind == "(" and rest[0].start == name.end
    return attached and len(entries(bracketed(rest))) > 1
