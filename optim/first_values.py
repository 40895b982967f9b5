"""State starts at 0. This gives it other first values, and finds the positions that need one."""

import ast
from functools import lru_cache
from itertools import combinations

import numpy as np

from optim.functions import VECTOR
from optim.objective import Array
from optim.rewriting import renamed
from optim.rule import STEP_NUMBER, THETA, Assignment, Rule, names_read
from optim.stepping import by_name, first_state, on_a_slope, take_step

_AFTER_STEP_1 = ast.parse("where(t > 1, kept, first)", mode="eval").body

# For a trial on the side of a bowl. Any numbers will do, so long as none is special.
_SHIFT, _SLOPE, _KNOB = np.array([0.83, -1.27]), np.array([0.37, 0.61]), 0.71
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


def starting_at_zero(rule: Rule) -> list[str]:
    """The state that has no line from `beginning_at`, or one like it."""
    begun = set()
    for line in rule.lines:
        match line.tree:
            case ast.Call(ast.Name("where"), [condition, ast.Name(line.name), _first]):
                if ast.unparse(condition) in ("t > 1", "t > 1.0"):
                    begun.add(line.name)
    return [name for name in rule.state if name not in begun]


@lru_cache(maxsize=256)
@np.errstate(all="ignore")
def stray_positions(rule: Rule) -> tuple[str, ...]:
    """The state that holds a position, and throws θ off by starting at 0 and not at the start.

    Moving the start and the ground together should only move the path. These are the fewest names
    that have to move with them for that to hold.
    """
    path = _trial(rule, np.zeros(2), ())
    candidates = [name for name in rule.state if rule.shapes[name] == VECTOR]
    for count in range(_MOST_POSITIONS + 1):
        for names in combinations(candidates[:_MOST_CANDIDATES], count):
            if np.allclose(_trial(rule, _SHIFT, names), path + _SHIFT):
                return names
    return ()


def _trial(rule: Rule, start: Array, at_start: tuple[str, ...]) -> Array:
    """θ after each of a few steps."""
    queries = {**on_a_slope(_SLOPE), "grad": lambda at: _SLOPE + _KNOB * (at - start)}
    state, path = first_state(rule, start) | dict.fromkeys(at_start, start), []
    for t in range(1, _TRIAL_STEPS + 1):
        given = dict.fromkeys(rule.knobs, _KNOB) | state | {STEP_NUMBER: float(t)}
        after = by_name(rule, take_step(rule, given, queries))
        state = {name: after[name] for name in state}
        path.append(state[THETA])
    return np.array(path)
