"""An optimizer for somebody's own rule, with a slider and a first value that suit each knob."""

import ast
from dataclasses import replace

import numpy as np

from optim.knobs import ALPHA, BETA, DECAY, EPS, GAMMA, Knob
from optim.optimizer import Optimizer, Pace
from optim.recognition import twin_of
from optim.rule import STEP_NUMBER, THETA, Rule, RuleError
from optim.stepping import by_name, first_state, take_step

# These only choose first values and the ranges of sliders. No name changes what a rule does.
RATE_NAMES = ("alpha", "lr", "eta", "learning_rate", "step_size", "stepsize", "alpha_0", "eta_0")
_BY_NAME = {
    **dict.fromkeys(("beta", "beta_1", "momentum"), BETA),
    "beta_2": GAMMA,
    "eps": EPS,
    **dict.fromkeys(("decay", "lambda", "wd", "weight_decay"), DECAY),
}
KNOWN_NAMES = (*RATE_NAMES, *_BY_NAME)
_RESERVED = ("optimizer", "objective", "start", "steps", "effects", "pause")  # by optim.run

_ANY_NUMBER = (-1e30, 1e30)
_FADING = BETA.at(0.9, "a decay")
_OTHER = Knob("", "a number in the rule", 0.1, _ANY_NUMBER, (1e-4, 100.0), "log-or-off")
_STEEP = 1e4  # a gradient this many times larger shows whether the steps grow with it


def custom_optimizer(key: str, rule: Rule, text: str) -> Optimizer:
    for name in rule.knobs:
        if name in _RESERVED:
            raise RuleError("A knob cannot be called {name}.", name=name)
    if twin := twin_of(rule):
        known = twin.optimizer
        knobs = [replace(knob, name=twin.names[knob.name]) for knob in known.knobs]
        rate_knob, pace = twin.names[known.rate_knob], known.pace
        heavy_ball = known.heavy_ball and all(old == new for old, new in twin.names.items())
    else:
        rate_knob, knobs = _suited_knobs(rule)
        pace, heavy_ball = _pace(rule, knobs), False
    return Optimizer(
        key=key,
        label=key,
        rule=rule,
        knobs=tuple(k if k.name == rate_knob else replace(k, limits=_ANY_NUMBER) for k in knobs),
        pace=pace,
        rate_knob=rate_knob,
        heavy_ball=heavy_ball,
        text=text,
    )


def _suited_knobs(rule: Rule) -> tuple[str, list[Knob]]:
    """The learning rate's name, and every knob: that one first, and those folded away last."""
    kinds = {name: _BY_NAME.get(name) or _kind_by_use(rule, name) for name in rule.knobs}
    named = [name for name in RATE_NAMES if name in kinds]
    rate_knob = [*named, *(name for name, kind in kinds.items() if kind is _OTHER), ""][0]
    kinds |= {rate_knob: ALPHA} if rate_knob else {}
    knobs = [replace(kind, name=name) for name, kind in kinds.items()]
    return rate_knob, sorted(knobs, key=lambda k: (k.name != rate_knob, k.advanced, k.name))


def _kind_by_use(rule: Rule, knob: str) -> Knob:
    uses = ((line.name, node) for line in rule.lines for node in ast.walk(line.tree))
    if not any(_is_a_decay(knob, target, node) for target, node in uses):
        return _OTHER
    return GAMMA if knob == GAMMA.name and "sqrt" in rule.called else _FADING


def _is_a_decay(knob: str, target: str, node: ast.AST) -> bool:
    """A decay is subtracted from 1, or multiplies the state that is being assigned."""
    match node:
        case ast.BinOp(ast.Constant(1), ast.Sub(), ast.Name(name)):
            return name == knob
        case ast.BinOp(ast.Name(first), ast.Mult(), ast.Name(second)):
            return target != THETA and {first, second} == {knob, target}
    return False


@np.errstate(all="ignore")
def _pace(rule: Rule, knobs: list[Knob]) -> Pace:
    """α is a rate if steeper ground makes the first step longer, and otherwise a step length."""
    if {"loss", "search"} & {*rule.called}:
        return ("rate", 10) if "search" in rule.called else ("unit", 1)
    given = first_state(rule, np.zeros(2)) | {knob.name: knob.default for knob in knobs}

    def first_step(slope: float) -> float:
        results = take_step(rule, given | {STEP_NUMBER: 1.0}, {"grad": lambda at: 0 * at + slope})
        return float(np.abs(by_name(rule, results)[THETA]).max())

    if first_step(_STEEP) > np.sqrt(_STEEP) * first_step(1.0):
        return "rate", 0.5 if rule.state else 1
    return "stride", 1 if rule.state else 0.2
