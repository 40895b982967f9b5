"""Text to tokens: the many ways to write one symbol become one. Each token keeps its place."""

import re
import unicodedata
from dataclasses import dataclass

from landscapes.errors import FormulaError, Place
from landscapes.notation import GREEK

DEEPEST = 24
OPENERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Token:
    kind: str  # NUMBER, WORD, SYMBOL (a letter that stands alone), INDEX, or the sign itself
    text: str
    start: int
    end: int

    @property
    def place(self) -> Place:
        return self.start, self.end


_LOOKALIKES = str.maketrans("−–—‐·⋅×∗∙•÷⁄∕ˆ∣ϕϑϵ", "----******///^|φθε")
_GREEK_NAMES = {letter: name for name, letter in GREEK.items()}
_COMMANDS = {
    "cdot": "*", "times": "*", "ast": "*", "div": "/", "frac": "FRAC", "dfrac": "FRAC",
    "tfrac": "FRAC", "lvert": "|", "rvert": "|", "vert": "|", "mid": "|", "lbrace": "{",
    "rbrace": "}", "mapsto": "->", "to": "->", "coloneqq": "=",
}  # fmt: skip
_RULES = {
    "skip": r"\s+|\$|#.*|\\[,;:! ()\[\]]|~|&|[\u200b\u2061\u2062\ufeff]|`"
    r"|\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle)(?![a-zA-Z])\.?"
    r"|\b(?:np|numpy|math|torch|jnp|sp|sympy|tf|F|Math|nn|functional|scipy|special)\.(?=[a-zA-Z])",
    "font": r"\\(?:operatorname|math(?:rm|it|bf|cal)|text|boldsymbol)"
    r"\s*\{\s*\\?(?P<inner>[a-zA-Z]+)\s*\}",
    "NUMBER": r"(?:[0-9]+(?:(?:\.(?![*/^])|\{,\})[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?",
    "INDEX": r"_\s*(?:\{\s*[0-9]+\s*\}|[0-9]+)",
    "command": r"\\[a-zA-Z]+",
    "WORD": r"[a-zA-Z]+",
    "SYMBOL": f"[{''.join(_GREEK_NAMES)}]",
    "^": r"\.?\^|\*\*",
    "=": r":=|<-|=(?!>)",
    "->": r"->|=>|↦|→",
    "sign": r"\.[*/]|\\[{}]|[-+*/()\[\]{}|,;:@_√∛]",
}
_KINDS = list(_RULES)
_PATTERN = re.compile("|".join(f"(?P<k{i}>{rule})" for i, rule in enumerate(_RULES.values())))


def _plain(text: str) -> tuple[str, list[int]]:
    """The text with raised, lowered and styled characters spelled out, and where each came from."""
    origins: list[int] = []
    plain, level = "", ""
    for place, character in enumerate(text + " "):
        style = unicodedata.decomposition(character).partition(" ")[0]
        now = style if style in ("<super>", "<sub>") and character not in "ªº" else ""
        spelled = unicodedata.normalize("NFKC", character.translate(_LOOKALIKES))
        spelled = spelled.translate(_LOOKALIKES)
        if style == "<fraction>":
            spelled = f"({spelled})"
            if text[place - 1 : place].isdecimal():
                raise FormulaError("Write a mixed number as a decimal.", (place - 1, place + 1))
        if now != level:
            opening = {"<super>": "^{", "<sub>": "_{", "": ""}[now]
            plain, origins = plain + "}" * bool(level), origins + origins[-1:] * bool(level)
            spelled, level = opening + spelled, now
        plain += spelled
        origins += [place] * len(spelled)
    return plain, origins


def scan(text: str) -> list[Token]:
    plain, origins = _plain(text)
    tokens, at = [], 0
    while at < len(plain):
        match = _PATTERN.match(plain, at)
        if not match:
            place = origins[at]
            raise FormulaError(
                "{text} cannot be used in a formula.", (place, place + 1), text=f"“{text[place]}”"
            )
        kind, word = _KINDS[int((match.lastgroup or "")[1:])], match[0]
        if kind in ("command", "font"):
            word = (match["inner"] or word[1:]).removeprefix("var")
            kind = _COMMANDS.get(word, "SYMBOL" if word in GREEK else "WORD")
        elif kind == "SYMBOL":
            word = _GREEK_NAMES[word]
        elif kind == "INDEX":
            word = re.sub(r"\D", "", word)
        elif kind == "sign":
            kind = word = word[-1]
        if kind != "skip":
            start, end = origins[at], origins[match.end() - 1] + 1
            tokens.append(Token(kind, word.replace("{,}", "."), start, end))
        at = match.end()
    _check_brackets(tokens)
    return tokens


def _check_brackets(tokens: list[Token]) -> None:
    waiting: list[Token] = []
    for token in tokens:
        if token.kind in OPENERS:
            waiting.append(token)
            if len(waiting) > DEEPEST:
                raise FormulaError(
                    "Brackets can be at most {most} deep.", token.place, most=DEEPEST
                )
        elif token.kind in OPENERS.values():
            expected = OPENERS[waiting.pop().kind] if waiting else None
            if token.kind != expected:
                raise FormulaError("This bracket has no opening partner.", token.place)
    if waiting:
        raise FormulaError("This bracket is never closed.", waiting[-1].place)
