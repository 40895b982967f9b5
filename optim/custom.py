"""An optimizer for somebody's own rule, with a slider and a first value that suit each knob."""

import ast
from dataclasses import replace

import numpy as np

from optim.functions import SEARCHES
from optim.knobs import ALPHA, BETA, DECAY, EPS, GAMMA, Knob
from optim.optimizer import Optimizer, Pace
from optim.recognition import twin_of
from optim.rule import STEP_NUMBER, THETA, Rule, RuleError, in_order, names_read
from optim.stepping import first_state, on_a_slope, trial_steps

_ANY_NUMBER = (-1e30, 1e30)
_FADING = BETA.at(0.9, "a decay")
_OTHER = Knob("", "a number in the rule", 0.1, _ANY_NUMBER, (1e-4, 100.0), "log-or-off")
_SMOOTHNESS = Knob("", "1 over the learning rate", 100.0, _ANY_NUMBER, (0.1, 1e5), "log")
_HORIZON = Knob("", "a number of steps", 1000.0, _ANY_NUMBER, (1.0, 1e4), "log")

# These only choose first values and the ranges of sliders. No name changes what a rule does.
RATE_NAMES = ("alpha", "lr", "eta", "learning_rate", "step_size", "stepsize", "alpha_0", "eta_0")
_BY_NAME = {
    **dict.fromkeys(("beta", "beta_1", "momentum"), BETA),
    "beta_2": GAMMA,
    "eps": EPS,
    **dict.fromkeys(("f_star", "L_star"), _OTHER.at(0.0, "the least loss")),
    **dict.fromkeys(("decay", "lambda", "wd", "weight_decay"), DECAY),
}
KNOWN_NAMES = (*RATE_NAMES, *_BY_NAME)
_RESERVED = ("optimizer", "objective", "start", "steps", "effects", "pause")  # by optim.run

_STEEP = 1e4  # a gradient this many times larger shows whether the steps grow with it


def custom_optimizer(key: str, rule: Rule, text: str) -> Optimizer:
    for name in rule.knobs:
        if name in _RESERVED:
            raise RuleError("A knob cannot be called {name}.", name=name)
    if twin := twin_of(rule):
        known = twin.optimizer
        knobs = [replace(knob, name=twin.names[knob.name]) for knob in known.knobs]
        rate_knob, pace = twin.names.get(known.rate_knob, ""), known.pace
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
        smoothness_knob=next((k.name for k in knobs if k.meaning == _SMOOTHNESS.meaning), ""),
        heavy_ball=heavy_ball,
        text=text,
    )


def _suited_knobs(rule: Rule) -> tuple[str, list[Knob]]:
    """The learning rate's name, and every knob: that one first, and those folded away last."""
    kinds = {name: _BY_NAME.get(name) or _kind_by_use(rule, name) for name in rule.knobs}
    named = (name for name in RATE_NAMES if name in kinds and kinds[name] is not _HORIZON)
    if not (rate_knob := next(named, "")):
        # Some books call it ε.
        unknown = [name for kind in (_OTHER, EPS) for name in kinds if kinds[name] is kind]
        growth = {name: _growth(rule, kinds, name) for name in unknown}
        rates = [name for name in unknown if np.isclose(growth[name], 2)]
        divisors = [name for name in unknown if np.isclose(growth[name], 1 / 2)]
        if divisors and not rates:  # as in a step of 1/L
            kinds[divisors[0]] = _SMOOTHNESS
        else:
            rate_knob = [*rates, *(name for name in unknown if kinds[name] is _OTHER), ""][0]
    kinds |= {rate_knob: ALPHA} if rate_knob else {}
    knobs = [replace(kind, name=name) for name, kind in kinds.items()]
    return rate_knob, sorted(knobs, key=lambda k: (k.name != rate_knob, k.advanced, k.name))


def _growth(rule: Rule, kinds: dict[str, Knob], knob: str) -> float:
    """By what factor the first move grows when this knob doubles."""
    usual = {name: kind.default for name, kind in kinds.items()}
    single, double = (_first_move(rule, usual | {knob: value}) for value in (1.0, 2.0))
    return double / single if single else 0


def _kind_by_use(rule: Rule, knob: str) -> Knob:
    uses = ((line.name, node) for line in rule.lines for node in ast.walk(line.tree))
    if any(_is_a_decay(knob, target, node) for target, node in uses):
        return GAMMA if knob == GAMMA.name and "sqrt" in rule.called else _FADING
    if any(_is_a_horizon(rule, knob, node) for node in rule.nodes):
        return _HORIZON
    return EPS if _is_a_guard(rule, knob) else _OTHER


def _is_a_horizon(rule: Rule, knob: str, node: ast.AST) -> bool:
    """As T is in t / T."""
    match node:
        case ast.BinOp(above, ast.Div(), ast.Name(name)) if name == knob:
            return STEP_NUMBER in names_read(above) and rule.assigned.isdisjoint(names_read(above))
    return False


def _is_a_guard(rule: Rule, knob: str) -> bool:
    """A guard is added, in a denominator, to something that the rule computes."""
    fractions = (n for n in rule.nodes if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Div))
    for node in (part for fraction in fractions for part in in_order(fraction.right)):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            has_knob = knob in (ast.unparse(node.left), ast.unparse(node.right))
            if has_knob and not rule.assigned.isdisjoint(names_read(node)):
                return True
    return False


def _is_a_decay(knob: str, target: str, node: ast.AST) -> bool:
    """A decay is subtracted from 1, or multiplies the state that is being assigned."""
    match node:
        case ast.BinOp(ast.Constant(1), ast.Sub(), ast.Name(name)):
            return name == knob
        case ast.BinOp(ast.Name(first), ast.Mult(), ast.Name(second)):
            return target != THETA and {first, second} == {knob, target}
    return False


def _pace(rule: Rule, knobs: list[Knob]) -> Pace:
    """α is a rate if steeper ground makes the first move longer, and otherwise a step length."""
    if {"loss", "vertex", *SEARCHES} & {*rule.called}:
        return ("rate", 10) if "search" in rule.called else ("unit", 1)
    usual = {knob.name: knob.default for knob in knobs}
    if _first_move(rule, usual, slope=_STEEP) > np.sqrt(_STEEP) * _first_move(rule, usual):
        return "rate", 0.5 if rule.state else 1
    return "stride", 1 if rule.state else 0.2


def _first_move(rule: Rule, knobs: dict[str, float], slope: float = 1.0) -> float:
    """How far θ goes on a plain slope in two steps, as some rules stand still in the first."""
    given = first_state(rule, np.zeros(2)) | knobs
    _first, second = trial_steps(rule, given, [on_a_slope(np.full(2, slope))] * 2)
    return float(np.abs(second[THETA]).max())
