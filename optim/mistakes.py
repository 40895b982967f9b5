"""Rules as they are often miswritten, made by making that very slip in the right rule's tree."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from optim.functions import VECTOR
from optim.optimizer import Optimizer
from optim.rewriting import renamed, rewritten
from optim.rule import THETA, Assignment, Rule, names_read

Slip = Callable[[Rule], Rule | None]  # None for a rule that cannot have it

# In these patterns A and B are knobs, M is state, N is any name, and other capitals are anything.
_CORRECTED, _DECAYED = "X / (1 - B**t)", "B**t"
_LOOK_AHEAD = "(G := grad(theta - A * B * M))"
_NESTEROV_STEP, _PLAIN_STEP = "theta - A * (G + B * M)", "theta - A * M"


def _slip(pattern: str, replacement: str, then: tuple[str, str] | None = None) -> Slip:
    return lambda rule: rewritten(rule, (pattern, replacement), *([then] if then else []))


def _one_correction_left_out(place: int) -> Slip:
    def slip(rule: Rule) -> Rule | None:
        has_two = rewritten(rule, (_CORRECTED, "X"), only=1)
        return has_two and rewritten(rule, (_CORRECTED, "X"), only=place)

    return slip


def _state_not_kept(rule: Rule) -> Rule | None:
    running = [line.name for line in rule.lines if line.name in names_read(line.tree)]
    lost = [name for name in running if name in rule.state and rule.shapes[name] == VECTOR]
    zero = ast.BinOp(ast.Constant(0), ast.Mult(), ast.Name(THETA))
    return Rule((*(Assignment(name, zero) for name in lost), *rule.lines)) if lost else None


def _one_axis_after_the_other(rule: Rule) -> Rule | None:
    """A trial step finds how far x moves, and the slope for y is then taken there."""
    trial, names = [], dict[str, ast.expr]()
    for line in rule.lines:
        trial.append(Assignment(f"{line.name}_trial", renamed(line.tree, names)))
        names[line.name] = ast.Name(trial[-1].name)
    x_move = ast.parse("axis(theta, 1) * (theta_trial - theta)", mode="eval").body
    slipped = rewritten(rule, ("grad(X)", "where(axis(X, 1), grad(X), grad(X + x_move))"))
    return slipped and Rule((*trial, Assignment("x_move", x_move), *slipped.lines))


def with_scaled_gradient(optimizer: Optimizer, factor: float) -> Optimizer:
    scaled = rewritten(optimizer.rule, ("grad(X)", f"{float(factor)!r} * grad(X)"))
    return replace(optimizer, rule=scaled or optimizer.rule)


@dataclass(frozen=True)
class Mistake:
    name: str  # to follow "a path with"
    explanation: str
    slips: tuple[Slip, ...]


MISTAKES = (
    Mistake(
        "no bias correction",
        "No bias correction: divide m by 1 − βᵗ, and n by 1 − γᵗ.",
        (_slip(_CORRECTED, "X"),),
    ),
    Mistake(
        "no bias correction",
        "Only one moment is corrected: divide m by 1 − βᵗ, and also n by 1 − γᵗ.",
        (_one_correction_left_out(0), _one_correction_left_out(1)),
    ),
    Mistake(
        "t off by one",
        "t is off by one in the bias correction: the first step has t = 1.",
        (_slip(_DECAYED, "B**(t + 1)"), _slip(_DECAYED, "B**(t - 1)")),
    ),
    Mistake(
        "t off by one",
        "t is off by one in the bias correction: the second step has t = 2.",
        (_slip(_DECAYED, "B**(t - (t > 1))"),),
    ),
    Mistake(
        "t stuck at 1",
        "t never advances: the bias correction uses βᵗ and γᵗ, not β and γ.",
        (_slip(_DECAYED, "B"),),
    ),
    Mistake(
        "corrected moments stored",
        "The corrected moments are stored back: keep m̂ and n̂ apart from m and n.",
        (_slip("(Y := M / X)", "(Y := M / X), (M := Y)"),),
    ),
    Mistake(
        "ε under the root",
        "ε is under the square root: it belongs outside, as √n + ε.",
        (_slip("sqrt(X) + A", "sqrt(X + A)"),),
    ),
    Mistake(
        "a factor (1 − β) on g",
        "There is a factor (1 − β) on g: plain momentum is m ← g + βm.",
        (_slip("(M := N + B * M)", "(M := (1 - B) * N + B * M)"),),
    ),
    Mistake(
        "no factor (1 − β)",
        "A factor (1 − β) is missing: an average is βm + (1 − β)g, and not βm + g.",
        (_slip("(M := B * M + (1 - B) * N)", "(M := B * M + N)"),),
    ),
    Mistake(
        "a state that is not kept",
        "The state starts at 0 in every step: keep m and n from one step to the next.",
        (_state_not_kept,),
    ),
    Mistake(
        "plain momentum",
        "This is plain momentum, not Nesterov’s: nothing looks ahead.",
        (_slip(_LOOK_AHEAD, "(G := grad(theta))"), _slip(_NESTEROV_STEP, _PLAIN_STEP)),
    ),
    Mistake(
        "the other form of Nesterov’s method",
        "This is the other form of Nesterov’s method, not the one that is set.",
        (
            _slip(_LOOK_AHEAD, "(G := grad(theta))", then=(_PLAIN_STEP, _NESTEROV_STEP)),
            _slip(_NESTEROV_STEP, _PLAIN_STEP, then=("grad(theta)", "grad(theta - A * B * M)")),
        ),
    ),
    Mistake(
        "no α in the look-ahead",
        "The look-ahead has no α: it is θ − αβm, not θ − βm.",
        (
            _slip(_LOOK_AHEAD, "(G := grad(theta - B * M))"),
            _slip(_NESTEROV_STEP, _PLAIN_STEP, then=("grad(theta)", "grad(theta - B * M)")),
        ),
    ),
    Mistake(
        "a flipped sign",
        "A sign is flipped: the step goes uphill. Subtract it from θ.",
        (_slip("(theta := X - Y)", "(theta := X + Y)"),),
    ),
    Mistake(
        "a flipped sign",
        "A sign is flipped in the look-ahead: it is θ − αβm.",
        (_slip(_LOOK_AHEAD, "(G := grad(theta + A * B * M))"),),
    ),
    Mistake(
        "y updated with the new x",
        "y is updated with the new x: take the whole gradient before moving either.",
        (_one_axis_after_the_other,),
    ),
    Mistake(
        "a gradient that is never reset",
        "The gradient accumulates, as it is never reset: call zero_grad() before each step.",
        (_slip("(G := grad(X))", "(G := G + grad(X))"),),
    ),
)


def miswritten(optimizer: Optimizer) -> list[tuple[Mistake, Optimizer]]:
    return [(mistake, replace(optimizer, rule=rule)) for mistake, rule in _slipped(optimizer.rule)]


@lru_cache(maxsize=32)
def _slipped(rule: Rule) -> list[tuple[Mistake, Rule]]:
    made = ((mistake, slip(rule)) for mistake in MISTAKES for slip in mistake.slips)
    # A slip that drops a knob has made some other method.
    return [(mistake, slip) for mistake, slip in made if slip and {*slip.knobs} == {*rule.knobs}]
