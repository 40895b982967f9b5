"""What a region and an ℓ₁ penalty add to a rule: a projection, and functions that it may call."""

import ast
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from optim.objective import Objective, Region, Values
from optim.rule import THETA, Assignment, Rule, call


def rule_on(rule: Rule, objective: Objective) -> Rule:
    """The rule as it is run there."""
    if objective.region is None and needs_a_region(rule):
        raise ValueError("this rule calls vertex, which needs a constraint")
    return rule if objective.region is None else _projected(rule)


def needs_a_region(rule: Rule) -> bool:
    return "vertex" in rule.called


def is_proximal(rule: Rule) -> bool:
    """Then its gradient leaves out the penalty, which it takes by `prox`."""
    return "prox" in rule.called


@lru_cache(maxsize=256)
def _projected(rule: Rule) -> Rule:
    """Right after θ has moved, so that later lines see where it really went."""
    if "project" in rule.called or needs_a_region(rule):  # it sees to the region itself
        return rule
    moved = max(place for place, line in enumerate(rule.lines) if line.name == THETA) + 1
    projection = Assignment(THETA, call("project", ast.Name(THETA)))
    return Rule((*rule.lines[:moved], projection, *rule.lines[moved:]))


def constraint_queries(
    region: Region | None, l1: float, vector: Callable[[Sequence[Any]], Any] = np.array
) -> Values:
    """`vector` makes one of its coordinates."""

    def prox(point: Any, rate: Any) -> Any:
        """Soft thresholding. Adding 0 turns −0 into 0."""
        return np.sign(point) * np.maximum(np.abs(point) - rate * l1, 0.0) + 0.0

    if region is None:
        return {"prox": prox, "project": lambda point: point}
    return {
        "prox": prox,
        "project": lambda point: vector(region.project(*point)),
        "vertex": lambda gradient: vector(region.vertex(*gradient)),
    }
