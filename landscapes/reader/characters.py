"""Text to tokens: the many ways to write one symbol become one. Each token keeps its place."""

import re
import unicodedata
from dataclasses import replace

from landscapes.errors import FormulaError, Place
from landscapes.notation import GREEK
from landscapes.reader.latex import ACCENTS, FONTS, with_fonts_applied, with_matrices_as_lists
from landscapes.reader.tokens import LETTERS, OPENERS, Token

DEEPEST = 24

_LOOKALIKES = str.maketrans("−–—‐⋅∙•∗÷⁄∕ˆ∣∥ϕϑϵ′", "----···*///^|‖φθε'")
_GREEK_NAMES = {letter: name for name, letter in GREEK.items()}
_COMMANDS = {
    **dict.fromkeys(("frac", "dfrac", "tfrac"), "FRAC"),
    **dict.fromkeys(("lvert", "rvert", "vert", "mid"), "|"),
    **dict.fromkeys(("lVert", "rVert", "Vert"), "‖"),
    **dict.fromkeys(("mapsto", "to"), "->"),
    **dict.fromkeys((*FONTS, *ACCENTS), "FONT"),
    "cdot": "·",
    "times": "×",
    "ast": "*",
    "odot": ".*",
    "div": "/",
    "lbrace": "{",
    "rbrace": "}",
    **dict.fromkeys(("coloneqq", "leftarrow", "gets"), "="),
    "circ": ".*",
    "oslash": "/",
    "nabla": "∇",
    "Delta": "Δ",
}
_COMPARISONS = {
    **dict.fromkeys(("≤", "⩽", "le", "leq"), "<="),
    **dict.fromkeys(("≥", "⩾", "ge", "geq"), ">="),
    **dict.fromkeys(("≠", "ne", "neq"), "!="),
    "lt": "<",
    "gt": ">",
}
_COMBINING_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}
# All of these multiply numbers. The token's text keeps the sign, since for vectors they differ.
_PRODUCTS = ("·", "×", ".*")
_MODULES = "np|numpy|math|torch|jnp|jax|sp|sympy|tf|F|Math|nn|functional|scipy|special|linalg|LA"
_METHODS = "sum|mean|prod|dot|matmul|norm|max|min|abs|pow|square|sqrt|exp|log|sin|cos|tanh"
_TRANSPOSED = r"(?:\\(?:top|intercal)(?![a-zA-Z])|⊤)"
_RULES = {
    "ROW": r"\\\\",
    "skip": r"\s+|\$|\\[,;:!\s()\[\]]|~|[\u200b\u2061\u2062\u20d7\ufeff]|`"
    r"|\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle)(?![a-zA-Z])\.?"
    rf"|\b(?:{_MODULES})\.(?=[a-zA-Z])(?:reduce_)?",
    "BEGIN": r"\\begin\s*\{[pb]?matrix\}",
    "END": r"\\end\s*\{[pb]?matrix\}",
    "transpose": rf"\^\s*(?:{_TRANSPOSED}|\{{\s*{_TRANSPOSED}\s*\}})|(?<=[\w)\]])\.?'",
    "T": r"\.T\b",
    "size": r"\.size\b(?!\()",
    "len": r"\.shape\[0\]",
    "width": r"\.shape\[-1\]",
    "METHOD": rf"\.(?:{_METHODS})(?=\()",
    "NUMBER": r"(?:[0-9]+(?:(?:\.(?![*/^])|\{,\})[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?",
    "INDEX": r"_\s*(?:\{\s*[0-9]+\s*\}|[0-9]+)",
    "INFINITE_INDEX": r"_\s*(?:\{\s*(?:\\infty|∞)\s*\}|\\infty|∞)",
    "command": r"\\[a-zA-Z]+",
    "WORD": r"[a-zA-Z]+",
    "SYMBOL": f"[{''.join(_GREEK_NAMES)}]",
    "^": r"\.?\^|\*\*",
    "->": r"->|=>|↦|→",
    "COMPARISON": r"[<>=!]=|<(?!-)|[>≤⩽≥⩾≠]",
    "=": r":=|<-|[=←⟵≔]",
    "ACCENT": f"[{''.join(_COMBINING_ACCENTS)}]",
    "‖": r"‖|\\\|",
    "@": r"@|%\*%",
    "product": r"[·×⊙∘]|\.\*",
    "sign": r"\./|\\[{}]|[-+*/()\[\]{}|,;:_&√∛∇Δ]",
}
_POSTFIXES = ("transpose", "T", "size", "len", "width")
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
        if (parts := unicodedata.normalize("NFD", spelled))[1:] in _COMBINING_ACCENTS:
            spelled = parts  # ŷ is y and its accent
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
            raise unusable(text, (origins[at], origins[at] + 1))
        kind, word = _KINDS[int((match.lastgroup or "")[1:])], match[0]
        if kind != "skip":
            start, end = origins[at], origins[match.end() - 1] + 1
            kind, word, style = _meaning(kind, word)
            if "BOLD" in unicodedata.name(text[start], "") or text[end : end + 1] == "\u20d7":
                style = "vector"  # 𝐱, or x with an arrow above
            tokens.append(Token(kind, word, start, end, style))
        at = match.end()
    tokens = with_matrices_as_lists(_with_accents_applied(tokens, text))
    _check_brackets(tokens)
    return with_fonts_applied(tokens)


def unusable(text: str, place: Place) -> FormulaError:
    shown = f"“{text[slice(*place)]}”"
    return FormulaError("{text} cannot be used in a formula.", place, text=shown)


def _with_accents_applied(tokens: list[Token], text: str) -> list[Token]:
    """m̂ is mhat, as \\hat m is."""
    result: list[Token] = []
    for token in tokens:
        if token.kind != "ACCENT":
            result.append(token)
            continue
        if not (result and result[-1].kind in LETTERS):
            raise unusable(text, token.place)
        letter = result.pop()
        if letter.kind == "WORD" and letter.text[1:]:  # the accent is on the last letter alone
            result.append(replace(letter, text=letter.text[:-1], end=letter.end - 1))
            letter = replace(letter, text=letter.text[-1], start=letter.end - 1)
        result.append(Token("SYMBOL", letter.text + token.text, letter.start, token.end))
    return result


def _meaning(rule: str, word: str) -> tuple[str, str, str]:
    """The kind, text and style of the token for a word that matches this rule."""
    if rule == "command":
        word = word[1:].removeprefix("var")
        if word in GREEK:
            return "SYMBOL", word, ""
        if word in _COMPARISONS:
            return "COMPARISON", _COMPARISONS[word], ""
        if word == "ell":
            return "WORD", "l", ""
        if word not in _COMMANDS:
            return "WORD", word, "command"
        rule = _COMMANDS[word]
        if rule == "*" or rule in _PRODUCTS:
            return "*", rule, ""
    if rule in _POSTFIXES:
        return "POSTFIX", rule, ""
    match rule:
        case "SYMBOL":
            word = _GREEK_NAMES[word]
        case "INDEX":
            word = re.sub(r"\D", "", word)
        case "METHOD":
            word = word[1:]
        case "product":
            rule, word = "*", word if word in _PRODUCTS else ".*"
        case "COMPARISON":
            word = _COMPARISONS.get(word, word)
        case "ACCENT":
            word = _COMBINING_ACCENTS[word]
        case "sign":
            rule = word = word[-1]
    return rule, word.replace("{,}", "."), ""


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
