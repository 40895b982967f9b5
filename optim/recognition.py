"""Telling which built-in rule another one is, however it is named, ordered or rearranged."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations

import numpy as np

from optim.catalogue import OPTIMIZERS
from optim.functions import PIECEWISE, QUERIES
from optim.objective import Array
from optim.optimizer import Optimizer
from optim.rule import THETA, Rule, function_of, in_order
from optim.stepping import Queries, first_state, trial_steps

# Two rules are the same if they take the same path from the same made-up gradients, at knob values
# that are nothing special. Gradients of very different sizes show where ε stands.
_KNOB_VALUES = (0.113, 0.731, 0.877, 0.307, 0.057)
_SCALES = np.array([1e-3, 1.0, 1e3])[:, None]
_STEPS = 24
_SAME = 1e-8


@dataclass(frozen=True)
class Twin:
    optimizer: Optimizer
    names: dict[str, str]  # for each of its knobs, the other rule's


@lru_cache(maxsize=256)
def twin_of(rule: Rule) -> Twin | None:
    candidates = [each for each in OPTIMIZERS.values() if _outline(each.rule) == _outline(rule)]
    if not candidates:
        return None
    orders = list(permutations(rule.knobs))
    paths = _trial(rule, orders)
    for candidate in candidates:
        names = [knob.name for knob in candidate.knobs]
        same = np.isclose(paths, _built_in_trial(candidate), rtol=_SAME, atol=_SAME)
        fits = [order for n, order in enumerate(orders) if same[..., n].all()]
        if fits:
            return Twin(candidate, dict(zip(names, fits[0], strict=True)))
    return None


def _outline(rule: Rule) -> object:
    """What has to agree besides the paths, since a trial may never reach a threshold."""
    switches = [
        node
        for node in rule.nodes
        if (isinstance(node, ast.Compare) and not _is_passed_in_a_trial(node))
        or (isinstance(node, ast.Call) and function_of(node) in PIECEWISE)
    ]
    inside = (part for node in switches for part in in_order(node))
    thresholds = {part.value for part in inside if isinstance(part, ast.Constant)}
    return len(rule.knobs), thresholds, {*rule.called} & {*QUERIES}


def _is_passed_in_a_trial(comparison: ast.Compare) -> bool:
    match comparison:
        case ast.Compare(ast.Name("t"), _, [ast.Constant(int() | float() as step)]):
            return step < _STEPS - 1
    return False


@lru_cache(maxsize=len(OPTIMIZERS))
def _built_in_trial(optimizer: Optimizer) -> Array:
    return _trial(optimizer.rule, [tuple(knob.name for knob in optimizer.knobs)])


def _trial(rule: Rule, orders: list[tuple[str, ...]]) -> Array:
    """Paths as (step, coordinate, scale, order), with the knobs' values given in each order."""
    knobs = {
        name: np.array([_KNOB_VALUES[order.index(name)] for order in orders]) for name in rule.knobs
    }
    given = first_state(rule, np.ones((2, len(_SCALES), len(orders)))) | knobs
    pushes = np.random.RandomState(0).standard_normal((_STEPS, 2, 1, 1))
    return np.array([state[THETA] for state in trial_steps(rule, given, map(_made_up, pushes))])


def _made_up(push: Array) -> Queries:
    return {
        "grad": lambda at: _SCALES * push + np.minimum(_SCALES, 0.3) * np.sin(at),
        "search": lambda at, g, d, alpha, c, rho: alpha / (c + 2 * rho + _size(at + 2 * g + 3 * d)),
        "argmin": lambda at, d: 1 / (1 + _size(at + 3 * d)),
        "project": np.tanh,
        "vertex": np.cos,
        "prox": lambda at, rate: at / (1 + rate),
    }


def _size(vector: Array) -> Array:
    return np.asarray(np.abs(vector).sum(axis=0))
