"""Surfaces that take time to make, remembered because every request reads its link anew."""

from descent_lab import engine
from landscapes import Dataset, Surface, from_formula

_SECONDS, _SECONDS_A_CHARACTER = 0.05, 1e-3  # to read a formula, and to find its first view


@engine.remembered(lambda text: _SECONDS + _SECONDS_A_CHARACTER * len(text))
def typed(text: str) -> Surface:
    return from_formula(text)


@engine.remembered(lambda surface, *_change: _SECONDS_A_CHARACTER * len(surface.text))
def with_parameter(surface: Surface, name: str, value: float) -> Surface:
    unchanged = any(p.name == name and p.value == value for p in surface.parameters)
    return surface if unchanged else surface.having(**{name: value})


@engine.remembered()
def with_dataset(problem: Surface, data: Dataset) -> Surface:
    return problem.fitted_to(data)
