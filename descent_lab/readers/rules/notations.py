"""Other books' and programs' ways to write θ, the gradient and the step, turned into ours.

A text is only ever replaced by one of the same length, so that an error keeps its place.
"""

import re
from dataclasses import replace

from descent_lab.readers.rules.beginnings import START
from descent_lab.readers.rules.statements import Statement
from landscapes.reader.tokens import Token
from optim.rule import GRADIENT, STEP_NUMBER, THETA

_PARAMETERS = (THETA, "x", "w", "W", "X", "params", "param", "weights")  # the first one assigned
_GRADIENTS = ("grads", "gradients")
_COUNTERS = ("i", "it", "iter", "iteration", "epoch")

_ANY_THETA = r"(?:θ|\\?theta|[xwWp]|params?)"
_D = r"(?:∂|\\partial|\\mathrm\{d\}|(?<![^\W\d_])d)\s*"
_LOSS = rf"(?:[A-Za-z]|[Ll]oss|[Cc]ost)(?:\({_ANY_THETA}(?:_[tk])?\))?"
_BY_THETA = rf"\s*(?:/|\}}\s*\{{)\s*{_D}{_ANY_THETA}(?:_[tkij]\b)?(?![^\W\d])"
_PARTIAL = f"{_D}{_LOSS}{_BY_THETA}"
_OPERATOR = f"{_D}{_BY_THETA}"  # as in ∂/∂θ J(θ)
_SQUARED = r"(?:²|\^2|\^\{2\})"
_SPELLINGS = {
    r"\\(?:begin|end)\s*\{(?:align(?:ed)?|gather(?:ed)?|split)\*?\}": "",
    r"(?m)^ *\d+[.:)] +(?=\S)|\\(?:State|STATE)\b|\bwith\s+torch\.no_grad\(\)\s*:": "",
    r"(?m)\.(?=\s*$)(?<!\.\.)": "",  # the full stop of the sentence that a formula ends
    r"\bdef\s+\w+\s*\([^()]*\)\s*:": "",
    r"\breturn\s+\w+(?:\s*,\s*\w+)*\s*$": "",
    r"\b\w+\.(?:grad\.(?:data\.)?zero_|zero_grad)\(\)|\.data\b": "",
    r"(?<=;) *%.*": "",  # a comment in MATLAB
    r"(?<=\s)\.(?=[-+*/]?=|[-+])|(?<=[a-z]{3})\.(?=\()": "",  # Julia's v .= sqrt.(s) .+ ε
    rf"\b{_ANY_THETA}\.grad\b": "∇L",
    rf"\\frac\s*\{{{_PARTIAL}\s*\}}|\({_PARTIAL}\)(?=\()|{_PARTIAL}": "∇L",
    rf"\\frac\s*\{{{_OPERATOR}\s*\}}|\({_OPERATOR}\)|{_OPERATOR}": "∇",
    r"\b(?:compute|evaluate|eval|get)_grad(?:ient)?(?=\()": "grad",
    r"\b(?:d|grad_?)[fJL](?=\()": "∇f",
    r"\b(?:\w+\.)?zeros(?:_like)?\((?:[^()]|\([^()]*\))*\)": "0",
    # The running means of squares, as Adadelta's paper writes them.
    rf"\bE\[g{_SQUARED}\]": "E_g",
    rf"\bE\[(?:Δ|\\Delta)\s*{_ANY_THETA}{_SQUARED}\]": "E_d",
}
_MOMENT = r"[tkni](?:\s*[-+]\s*\d)?"
_RAISED_MOMENT = rf"\^\{{\(({_MOMENT})\)\}}"  # as in θ^{(t+1)}
_ASSIGNS = r"\s*(?:=|:=|←|\\leftarrow|\\gets)"


def respelled(text: str) -> str:
    for pattern, ours in _SPELLINGS.items():
        for found in re.finditer(pattern, text):
            # At the right end, where a subscript may follow.
            text = text[: found.start()] + ours.rjust(len(found[0])) + text[found.end() :]
    text = re.sub(r"(\\(?:wide)?(?:hat|tilde|bar)\{\\?\w+?)(_[tk]|_\{[^{}]*\})\}", r"\1}\2", text)
    if re.search(_RAISED_MOMENT + _ASSIGNS, text):  # or it is a power
        text = re.sub(_RAISED_MOMENT, r"_{ \1 }", text)
    # Without its brackets, w^{k+1} is a moment only of a name that is assigned that way.
    for name in re.findall(rf"([^\W\d_]+)\^(?:\{{{_MOMENT}\}}|[tkni]){_ASSIGNS}", text):
        raised = rf"(?<![A-Za-z])({name}|g)\^(?=\{{{_MOMENT}\}}|[tkni]\b)"
        text = re.sub(raised, r"\1_", text)
    return re.sub(rf"({_SQUARED})(_[tk]\b|_\{{{_MOMENT}\}})", r"\2\1", text)  # g²_t is g_t²


def signature_values(text: str) -> dict[str, str]:
    """The numbers in a pasted function's first line, such as wd=0.1."""
    signature = re.search(r"\bdef\s+\w+\s*\(([^()]*)\)", text)
    number = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
    return dict(re.findall(rf"(\w+)\s*=\s*({number})\s*(?:,|$)", signature[1] if signature else ""))


def counted_by_k(tokens: list[Token]) -> list[Token]:
    """The letter in a subscript such as θ_{n+1} counts the steps, as k does."""
    spelled = " ".join(token.text for token in tokens)
    counter = re.search(r"_ [{(] ([nij]) [-+] \d", spelled)
    if not counter:
        return tokens
    return [replace(token, text="k") if token.text == counter[1] else token for token in tokens]


def our_names(statements: list[Statement]) -> dict[str, str]:
    """For each name that stands for θ, g or t in these statements, that letter."""
    assigned = {statement.target.text.partition("@")[0] for statement in statements}
    # With none of the usual letters, θ is the name at which the gradient is taken.
    spelled = " ".join(token.text for statement in statements for token in statement.body)
    points = re.findall(r"(?:(?:∇|nabla) \S+|grad) \( (\w+)(?:@\S+)? \)", spelled)
    theta = next((name for name in (*_PARAMETERS, *points, "p") if name in assigned), THETA)
    gradients = () if GRADIENT in assigned else (*_GRADIENTS, f"d{theta}", f"d_{theta}")
    names = dict.fromkeys(gradients, GRADIENT) | dict.fromkeys(_COUNTERS, STEP_NUMBER)
    free = {name: ours for name, ours in names.items() if name not in assigned}
    return free | {theta: THETA, f"{theta}_0": START}


def renamed(token: Token, names: dict[str, str]) -> Token:
    name, at, moment = token.text.partition("@")
    is_theirs = token.kind == "NAME" and name in names
    return replace(token, text=names[name] + at + moment) if is_theirs else token
