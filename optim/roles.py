"""What the names in a rule are for, found from what they do and never from what they are called."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from optim.functions import LINEAR_ALGEBRA, NUMBER, QUERIES, VECTOR
from optim.objective import Array, Values
from optim.rule import STEP_NUMBER, THETA, Rule, function_of, names_read, operands
from optim.stepping import UNCONSTRAINED, by_name, first_state, on_a_slope, take_step, trial_steps

# Any numbers will do for a trial step, so long as none is special.
_THETA, _STATE = np.array([0.83, -1.27]), np.array([0.37, 0.61])
_KNOB, _LATER_STEP = 0.71, 9.0
_NO_MOVE = 1e-12

CORRECTIONS = {"prox": "penalty", "project": "projection"}  # the part of a move that each makes


@dataclass(frozen=True)
class Roles:
    momentum: tuple[str, ...]  # the state that keeps θ moving where there is no gradient
    positions: tuple[str, ...]  # the state that holds an earlier θ
    has_decay: bool  # θ moves with neither gradient nor momentum
    decay_knobs: tuple[str, ...]  # those that switch it off at 0, and leave the rest of a step
    direction: str  # for a rule that rescales each axis: the quantity that it rescales

    def at_rest(self, name: str, theta: Array) -> Array:
        return theta if name in self.positions else np.zeros_like(theta)


def parts_of(rule: Rule) -> list[str]:
    """Of a move, in the order in which they are shown."""
    roles = roles_of(rule)
    has = {"momentum": roles.momentum, "gradient": True, "decay": roles.has_decay}
    has |= {part: query in rule.called for query, part in CORRECTIONS.items()}
    return [part for part, is_there in has.items() if is_there]


@lru_cache(maxsize=256)
@np.errstate(all="ignore")
def roles_of(rule: Rule) -> Roles:
    if {*rule.called} & {*QUERIES, *LINEAR_ALGEBRA} - {"grad", *UNCONSTRAINED}:
        # A search or a solve cannot be taken again with a part left out.
        direction = "" if {"argmin", "vertex"} & {*rule.called} else _direction(rule)
        return Roles((), (), has_decay=False, decay_knobs=(), direction=direction)

    def without_gradient(state: Values, t: float) -> Values:
        given = dict.fromkeys(rule.knobs, _KNOB) | state | {STEP_NUMBER: t}
        return by_name(rule, take_step(rule, given, {"grad": np.zeros_like, **UNCONSTRAINED}))

    resting = first_state(rule, _THETA)
    after_one = without_gradient(resting, t=1.0)
    vectors = [name for name in rule.state if rule.shapes[name] == VECTOR]
    # Before the first step such a state is 0 and not θ, which may throw θ off.
    places = (_THETA, after_one[THETA])
    positions = [n for n in vectors if any(np.array_equal(after_one[n], at) for at in places)]
    resting |= {name: _KNOB for name in rule.state if rule.shapes[name] == NUMBER}
    resting |= dict.fromkeys(positions, _THETA)

    def move(changes: Values) -> Any:
        return np.nan_to_num(without_gradient(resting | changes, _LATER_STEP)[THETA] - _THETA)

    decay = move({})
    # State that only scales the steps, as a mean square does, may change a decay too.
    momentum = [
        name
        for name in vectors
        if np.abs(move({name: _STATE}) - decay).max() > _NO_MOVE and name in _directed(rule)
    ]
    has_decay = bool(np.abs(decay).max() > _NO_MOVE)
    # With the learning rate at 0 there is no decay either, but then momentum does nothing too.
    pushed = dict.fromkeys(momentum, _STATE)
    decay_knobs = [
        knob
        for knob in (rule.knobs if has_decay and momentum else ())
        if not move({knob: 0.0}).any() and move(pushed | {knob: 0.0}).any()
    ]
    return Roles(
        momentum=tuple(momentum),
        positions=tuple(positions),
        has_decay=has_decay,
        decay_knobs=tuple(decay_knobs),
        direction=_direction(rule),
    )


def _directed(rule: Rule) -> set[str]:
    """The state that turns round when θ and every gradient do, which a mean square does not."""

    def after_a_few_steps(sign: float) -> Values:
        given = first_state(rule, sign * _THETA) | dict.fromkeys(rule.knobs, _KNOB)
        return trial_steps(rule, given, [on_a_slope(sign * _STATE)] * 3)[-1]

    forwards, backwards = after_a_few_steps(1), after_a_few_steps(-1)
    return {name for name in rule.state if not np.array_equal(forwards[name], backwards[name])}


def _direction(rule: Rule) -> str:
    """The last weighted sum of gradients before θ's update, unless that update is itself one."""
    linear = {THETA, *(name for name in rule.state if rule.shapes[name] == VECTOR)}
    factors = {name for name, shape in rule.shapes.items() if shape == NUMBER}
    direction = ""
    for _round in range(len(rule.state) + 1):  # what is found of one state bears on the others
        latest, places, direction = "", {THETA}, ""
        now = linear | {THETA}
        for line in rule.lines:
            is_linear = _is_linear(line.tree, now, factors)
            if line.name == THETA:
                direction = direction if is_linear else latest
                continue
            now = now | {line.name} if is_linear else now - {line.name}
            if not _is_factor(line.tree, factors):
                factors.discard(line.name)
            if places & _summed(line.tree):
                places.add(line.name)
            elif is_linear:
                latest = line.name
        linear &= now
    return direction


def _is_factor(node: ast.expr, factors: set[str]) -> bool:
    """Whether it is a number that is known without running the rule."""
    return factors.issuperset(names_read(node))


def _is_linear(node: ast.expr, linear: set[str], factors: set[str]) -> bool:
    match node:
        case ast.Name(name):
            return name in linear
        case ast.Call() if function_of(node) == "grad":
            return True
        case ast.Call(args=[point, *_rest]) if function_of(node) in CORRECTIONS:
            return _is_linear(point, linear, factors)  # what it corrects is a part of its own
        case ast.UnaryOp() | ast.BinOp(op=ast.Add() | ast.Sub()):
            return all(_is_linear(operand, linear, factors) for operand in operands(node))
        case ast.BinOp(left, ast.Mult() | ast.Div(), right) if _is_factor(right, factors):
            return _is_linear(left, linear, factors)
        case ast.BinOp(left, ast.Mult(), right) if _is_factor(left, factors):
            return _is_linear(right, linear, factors)
    return False


def _summed(node: ast.expr) -> set[str]:
    """The names that are terms of this sum, as θ is in θ + βm."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        return _summed(node.left) | _summed(node.right)
    return {node.id} if isinstance(node, ast.Name) else set()
