"""A Surface from a typed formula, with a view, a start and rates that suit it."""

from dataclasses import replace

import numpy as np

from landscapes.framing import sample_points, suited_preset
from landscapes.graph_framing import graph_preset
from landscapes.parts import Parameter, Parts
from landscapes.program import Formula, spell
from landscapes.surface import Surface, formula_loss
lazy from landscapes.reader import read_formula  # a first visit need not wait for the grammar

_LARGEST_PARAMETER = 1e9


def from_formula(text: str, *, as_graph: bool = False) -> Surface:
    """Raises FormulaError, which names the fault and its place in the text.

    A formula in one variable is level along a second one, unless it is wanted `as_graph`.
    """
    formula, given = read_formula(text)
    if as_graph and formula.lone_variable:
        formula = replace(formula, variables=(formula.lone_variable,))
    return Surface(
        key="",
        label="Your formula",
        formula=formula,
        recipe=_framed,
        parameters=tuple(_parameter(name, given.get(name, 1.0)) for name in formula.parameters),
        text=text,
    )


def _framed(surface: Surface) -> Parts:
    """The preset follows the sliders: x² + 7y² needs another α than x² + y²."""
    loss = formula_loss(surface)
    suited = graph_preset if loss.size == 1 else suited_preset
    return Parts(loss, suited(loss, [*surface.formula.numbers, *loss.values]))


@np.errstate(all="ignore")
def is_constant(surface: Surface) -> bool:
    """Whether the loss is the same all over its home view, as that of 7 or of x − x is."""
    points = sample_points(surface.view)[: surface.size]
    losses, slopes = surface.value(points), surface.gradient(points)
    return bool(np.ptp(losses) == 0 and not slopes.any())


def as_text(formula: Formula) -> str:
    """Text that reads back as this formula."""
    lines = [f"{name} = {spell(tree)}" for name, tree in formula.definitions]
    return "; ".join([*lines, spell(formula.tree)])


def _parameter(name: str, value: float) -> Parameter:
    limits = (-_LARGEST_PARAMETER, _LARGEST_PARAMETER)
    value = min(max(value, limits[0]), limits[1])
    reach = max(5, 2 * abs(value))
    return Parameter(name, "a number in the formula", value, limits, (-reach, reach))
