"""Rules as they are often miswritten, made by making that very slip in the right rule's source."""

import inspect
import re
from dataclasses import dataclass, replace
from functools import cache

from optim.optimizer import Optimizer

_AHEAD = r"grad\(theta - alpha \* beta \* m\)"
_NESTEROV = r"(?s)grad\(theta\)(.*)alpha \* \(g \+ beta \* m\)"


@dataclass(frozen=True)
class Mistake:
    key: str
    explanation: str
    edits: tuple[tuple[str, str], ...]  # a rule in which no pattern occurs cannot have it


MISTAKES = (
    Mistake(
        "no-bias-correction", "No bias correction: divide m by 1 − βᵗ, and n by 1 − γᵗ.",
        ((r" / \(1 - (beta|gamma)\*\*t\)", ""),),
    ),
    Mistake(
        "t-off-by-one", "t is off by one in the bias correction: the first step has t = 1.",
        ((r"(beta|gamma)\*\*t\b", r"\1**(t + 1)"),),
    ),
    Mistake(
        "t-from-zero", "t is off by one in the bias correction: the first step has t = 1.",
        ((r"(beta|gamma)\*\*t\b", r"\1**(t - 1)"),),
    ),
    Mistake(
        "t-lags", "t is off by one in the bias correction: the second step has t = 2.",
        ((r"(beta|gamma)\*\*t\b", r"\1**(t - (t > 1))"),),
    ),
    Mistake(
        "t-stuck", "t never advances: the bias correction uses βᵗ and γᵗ, not β and γ.",
        ((r"(beta|gamma)\*\*t\b", r"\1"),),
    ),
    Mistake(
        "eps-under-root", "ε is under the square root: it belongs outside, as √n + ε.",
        ((r"\(sqrt\((\w+)\) \+ eps\)", r"sqrt(\1 + eps)"),),
    ),
    Mistake(
        "damped-momentum", "There is a factor (1 − β) on g: plain momentum is m ← g + βm.",
        ((r"m = g \+ beta", "m = (1 - beta) * g + beta"),),
    ),
    Mistake(
        "other-nesterov", "This is the other form of Nesterov’s method, not the one that is set.",
        (
            (rf"(?s){_AHEAD}(.*)alpha \* m", r"grad(theta)\1alpha * (g + beta * m)"),
            (_NESTEROV, r"grad(theta - alpha * beta * m)\1alpha * m"),
        ),
    ),
    Mistake(
        "look-ahead-without-alpha", "The look-ahead has no α: it is θ − αβm, not θ − βm.",
        ((_AHEAD, "grad(theta - beta * m)"), (_NESTEROV, r"grad(theta - beta * m)\1alpha * m")),
    ),
    Mistake(
        "flipped-sign", "A sign is flipped: the step goes uphill. Subtract it from θ.",
        ((r"theta = theta - ", "theta = theta + "),),
    ),
    Mistake(
        "flipped-look-ahead", "A sign is flipped in the look-ahead: it is θ − αβm.",
        ((_AHEAD, "grad(theta + alpha * beta * m)"),),
    ),
)  # fmt: skip


@cache
def miswritten(optimizer: Optimizer) -> list[tuple[Mistake, Optimizer]]:
    source, found = inspect.getsource(optimizer.rule), []
    for mistake in MISTAKES:
        for pattern, replacement in mistake.edits:
            if (changed := re.sub(pattern, replacement, source)) != source:
                scope = dict(optimizer.rule.__globals__)
                exec(changed, scope)
                found.append((mistake, replace(optimizer, rule=scope[optimizer.rule.__name__])))
    return found
