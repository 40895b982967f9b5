"""Surfaces that take time to make, remembered because every request reads its link anew."""

from descent_lab import engine
from landscapes import Dataset, Surface, from_formula

_SECONDS, _SECONDS_A_CHARACTER = 0.05, 1e-3  # to read a formula, and to find its first view


@engine.remembered(lambda text, _as_graph: _SECONDS + _SECONDS_A_CHARACTER * len(text))
def typed(text: str, as_graph: bool) -> Surface:
    return from_formula(text, as_graph=as_graph)


def as_trough(graph: Surface) -> Surface:
    """A formula in one variable, as a surface that is level along a second one."""
    surface = typed(graph.text, False)
    for parameter in graph.parameters:
        surface = with_parameter(surface, parameter.name, parameter.value)
    return surface


@engine.remembered(lambda surface, *_change: _SECONDS_A_CHARACTER * len(surface.text))
def with_parameter(surface: Surface, name: str, value: float) -> Surface:
    unchanged = any(p.name == name and p.value == value for p in surface.parameters)
    return surface if unchanged else surface.having(**{name: value})


@engine.remembered()
def with_dataset(problem: Surface, data: Dataset) -> Surface:
    return problem.fitted_to(data)
