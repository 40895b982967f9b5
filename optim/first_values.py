"""State starts at 0. This gives it other first values, and finds the positions that need one."""

import ast
from functools import lru_cache
from itertools import combinations

import numpy as np

from optim.functions import NUMBER, VECTOR
from optim.objective import Array, Values
from optim.rewriting import renamed
from optim.rule import THETA, Assignment, Rule, names_read
from optim.stepping import first_state, on_a_slope, trial_steps

_AFTER_STEP_1 = ast.parse("where(t > 1, kept, first)", mode="eval").body

# For a trial on the side of a bowl. Any numbers will do, so long as none is special.
_SHIFT, _SLOPE = np.array([0.83, -1.27]), np.array([0.37, 0.61])
_CURVATURE, _KNOB = 0.43, 0.71
_TRIAL_STEPS = 4
_MOST_POSITIONS, _MOST_CANDIDATES = 3, 6  # which bound the number of trials


def beginning_at(lines: list[Assignment], name: str, first: ast.expr) -> list[Assignment]:
    """With a line that gives the state this value in step 1, before anything reads it."""
    place = next(place for place, line in enumerate(lines) if name in names_read(line.tree))
    # θ means the start, which it no longer is after the line that moves it.
    targets = [line.name for line in lines]
    place = min(place, targets.index(THETA)) if THETA in targets else place
    tree = renamed(_AFTER_STEP_1, {"kept": ast.Name(name), "first": first})
    return [*lines[:place], Assignment(name, tree), *lines[place:]]


@lru_cache(maxsize=256)
def starting_at_zero(rule: Rule) -> tuple[str, ...]:
    """The state whose 0 is ever used, and not replaced by a first value."""
    usual = _trial(rule, _SHIFT)[-1]

    def matters(name: str) -> bool:
        other = _trial(rule, _SHIFT, **{name: first_state(rule, _SHIFT)[name] + _KNOB})[-1]
        return not all(np.array_equal(usual[each], other[each], equal_nan=True) for each in usual)

    return tuple(filter(matters, rule.state))


def stuck_at_zero(rule: Rule) -> list[str]:
    """If θ does not move: the numbers that never leave 0, as lr does in lr = 0.99 lr."""
    last = _trial(rule, _SHIFT)[-1]
    if not np.array_equal(last[THETA], _SHIFT):
        return []
    return [name for name in rule.state if rule.shapes[name] == NUMBER and last[name] == 0]


@lru_cache(maxsize=256)
def stray_positions(rule: Rule) -> tuple[str, ...]:
    """The state that holds a position, and throws θ off by starting at 0 and not at the start.

    Moving the start and the ground together should only move the path. These are the fewest names
    that have to move with them for that to hold.
    """

    def way(start: Array, names: tuple[str, ...]) -> list[Array]:
        states = _trial(rule, start, **dict.fromkeys(names, start))
        return [state[THETA] - start for state in states]

    from_the_origin = way(np.zeros(2), ())
    candidates = [name for name in rule.state if rule.shapes[name] == VECTOR]
    for count in range(_MOST_POSITIONS + 1):
        for names in combinations(candidates[:_MOST_CANDIDATES], count):
            if np.allclose(way(_SHIFT, names), from_the_origin):
                return names
    return ()


def _trial(rule: Rule, start: Array, /, **firsts: Array) -> list[Values]:
    queries = {**on_a_slope(_SLOPE), "grad": lambda at: _SLOPE + _CURVATURE * (at - start)}
    given = first_state(rule, start) | firsts | dict.fromkeys(rule.knobs, _KNOB)
    return trial_steps(rule, given, [queries] * _TRIAL_STEPS)
