"""What runs of letters mean in a rule. Unlike in a formula, a word such as lr is often one name.

A name with a subscript of time carries it after an @, so m_{t−1} is "m@t-1".
"""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from landscapes import FormulaError
from landscapes.notation import CHANGE, GREEK
from landscapes.reader.array_notation import with_keywords, with_norm_orders
from landscapes.reader.punctuation import ENDS_OPERAND, punctuate
from landscapes.reader.tokens import LETTERS, OPENERS, Token, bracketed, unknown_word
from landscapes.reader.words import FUNCTION_NAMES, LOST_SUPERSCRIPT
from optim.custom import KNOWN_NAMES
from optim.rule import GRADIENT, STEP_NUMBER, THETA

_FUNCTIONS = FUNCTION_NAMES | {
    **{name: name for name in ("norm", "dot", "sum", "mean", "where", "clip", "search")},
    **{"clamp": "clip", "inner": "dot", "ifelse": "where"},
    **{"log_2": "log2", "log_10": "log10", "atan_2": "atan2", "arctan_2": "atan2"},
    **{"expm_1": "expm1", "log_1_p": "log1p"},
}
# Unless a bracket follows, these are names like any other.
_WHEN_CALLED = {name: name for name in ("argmin", "axis", "project", "prox", "vertex")} | {
    "proj": "project"
}
_GRADIENTS = ("grad", "gradient", "nabla")
_LOSSES = ("L", "loss", "f", "F", "J", "l")
_LOSSES_AFTER_NABLA = (*_LOSSES, "Q", "E", "C", "cost")
_SPELLINGS = {"epsilon": "eps", "lambda_": "lambda"}
_ACCENTED = re.compile(rf"([a-zA-Z]|{'|'.join(GREEK)})(hat|bar|tilde)")
_MOMENT = re.compile(r"[tk](?:[-+]\d)?")


def glued(tokens: list[Token]) -> list[Token]:
    """Makes one NAME of a word and its subscripts, digits and prime."""
    rest, result = with_keywords(tokens), list[Token]()
    while rest:
        token = rest.pop(0)
        if token.kind in LETTERS:
            token = _with_suffixes(token, rest)
        elif token.kind == "Δ" and rest and rest[0].kind in LETTERS:  # Δθ is a name of its own
            name = _with_suffixes(rest.pop(0), rest)
            token = replace(name, text=f"{CHANGE}_{name.text}", start=token.start)
        result.append(token)
    return result


def _with_suffixes(word: Token, rest: list[Token]) -> Token:
    base = word.text.lower() if word.text.lower() in (*GREEK, "eps") else word.text
    parts = list(accented.groups()) if (accented := _ACCENTED.fullmatch(base)) else [base]
    parts[0] = _SPELLINGS.get(parts[0], parts[0])
    moment, end = "", word.end
    while rest and (suffix := _suffix(end, rest, is_function=base in _FUNCTIONS)):
        text, length = suffix
        if _MOMENT.fullmatch(text):
            moment = f"@{text}"
        else:
            parts.append(text)
        end, rest[:length] = rest[length - 1].end, []
    return Token("NAME", "_".join(filter(None, parts)) + moment, word.start, end, word.style)


def _suffix(end: int, rest: list[Token], *, is_function: bool) -> tuple[str, int] | None:
    """Its text, and how many tokens it takes."""
    first, second = rest[0], (rest[1:] or rest)[0]
    if first.kind == "INDEX":
        return first.text, 1
    if first.start != end:
        return None
    if first.kind == "NUMBER" and first.text.isdigit():
        is_log1p = is_function and second.text == "p" and second.start == first.end
        return (f"{first.text}_p", 2) if is_log1p else (first.text, 1)
    if first.kind == "POSTFIX" and first.end - first.start == 1:
        return "prime", 1
    if first.kind != "_":
        return None
    if second.kind in LETTERS and second.start <= first.end:
        return second.text, 2
    if second.kind in ("{", "(") and second.start <= first.end:
        inner = bracketed(rest[1:])
        text = "".join(token.text for token in inner if token.kind not in "{}")
        text = re.sub(r"^[tk]\+(1/2|0\.5)$", "half", text)
        return (text, len(inner) + 3) if re.fullmatch(r"\w+|[tk][-+]\d", text) else None
    return "", 1  # as in Python's lambda_


def resolved(
    tokens: list[Token], targets: Collection[str], text: str, *, has_moved: bool
) -> list[Token]:
    """The grammar's input, for a line that may come after the one at which θ has moved."""
    assigned = {target.partition("@")[0] for target in targets}
    rest, named = list(tokens), list[Token]()
    while rest:
        token = rest.pop(0)
        if token.kind == "∇" or (token.text in _GRADIENTS and token.text not in assigned):
            named += _gradient(token, rest, assigned, has_moved=has_moved)
        elif token.kind in ("√", "∛"):
            named.append(replace(token, kind="FUNC", text="sqrt" if token.kind == "√" else "cbrt"))
        elif token.kind == "NAME":
            named += _word(token, assigned, is_called=_opens(rest, at=token.end))
        else:
            named.append(token)
    result = with_norm_orders(punctuate(named, arrays=False))
    for before, token in pairwise(result):
        if token.kind == "NUMBER" and before.kind in ENDS_OPERAND and before.text != "}":
            if before.end < token.start:
                raise FormulaError("An operator is missing before this number.", token.place)
            place = before.start, token.end
            raise FormulaError(LOST_SUPERSCRIPT, place, text=f"“{text[slice(*place)]}”")
    return result


def _opens(rest: list[Token], at: int | None = None) -> bool:
    return bool(rest) and rest[0].kind in OPENERS and at in (None, rest[0].start)


def _gradient(
    nabla: Token, rest: list[Token], assigned: set[str], *, has_moved: bool
) -> list[Token]:
    """∇_θ f_t(…) and its like. Without a point, as in p.grad, it is where the step began."""
    if rest[1:] and rest[0].kind == "_":
        del rest[: len(bracketed(rest[1:])) + 3 if _opens(rest[1:]) else 2]
        if _names_the_loss(rest):
            del rest[0]
    elif _names_the_loss(rest) and (nabla.kind == "∇" or _opens(rest[1:])):  # as in grad f(x)
        del rest[0]
    function = replace(nabla, kind="FUNC", text="grad")
    if _opens(rest):
        return [function]
    if has_moved and GRADIENT in assigned:
        raise FormulaError("θ has moved by here. Name this gradient before it does.", nabla.place)
    if has_moved:
        return [replace(nabla, kind="NAME", text=GRADIENT)]
    point = (("(", "("), ("NAME", THETA), (")", ")"))
    return [function, *(replace(nabla, kind=kind, text=text) for kind, text in point)]


def _names_the_loss(rest: list[Token]) -> bool:
    return bool(rest) and re.split("[@_]", rest[0].text)[0] in _LOSSES_AFTER_NABLA


def _word(token: Token, assigned: set[str], *, is_called: bool) -> list[Token]:
    name, at, moment = token.text.partition("@")
    known = {*assigned, *GREEK, *KNOWN_NAMES, GRADIENT, STEP_NUMBER}
    if name in known:
        return [token]
    if name.lower() in _FUNCTIONS:
        return [replace(token, kind="FUNC", text=_FUNCTIONS[name.lower()])]
    if name in _WHEN_CALLED and is_called:
        return [replace(token, kind="FUNC", text=_WHEN_CALLED[name])]
    if name in _LOSSES and is_called:
        return [replace(token, kind="FUNC", text="loss")]
    if token.style == "command":
        raise unknown_word(token)
    factors = _factors(name, known)
    is_doubled = len(set(factors)) < len(factors)  # a slip, or a square
    if factors and not is_doubled:
        factors[-1] += at + moment
        return [replace(token, text=factor) for factor in factors]
    if is_called and len(name.partition("_")[0]) > 1 and name.partition("_")[0] not in known:
        raise unknown_word(token)
    if is_doubled or (re.fullmatch(r"[a-z]_[2-9]", name) and name[0] in known):  # gg, g2 or g₂
        raise FormulaError(
            "{text} is never assigned. Write a power as g^2.",
            token.place,
            text=f"“{name.replace('_', '')}”",
        )
    return [token]


def _factors(word: str, known: set[str]) -> list[str]:
    """betam is β·m, and bm is b·m if m is known. Any other word is the name of a knob."""
    names = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    factors = re.findall(f"{names}|.", word)
    strangers = [place for place, factor in enumerate(factors) if factor not in known]
    is_product = not strangers or (strangers == [0] and len(factors) == 2)
    # The time step dt is a name, though t is known.
    return factors if is_product and len(factors) > 1 and word != "dt" else []
