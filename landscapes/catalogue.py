"""The built-in surfaces. Each is one formula; SymPy derives the rest."""

import ast

from landscapes.program import Formula
from landscapes.surface import Parameter, Surface


def _formula(*lines: str, parameters: tuple[str, ...] = ()) -> Formula:
    """The loss in Python's notation, then any `name = ...` lines that it uses."""
    definitions = (line.split(" = ") for line in lines[1:])
    return Formula(
        ast.parse(lines[0], mode="eval").body,
        parameters=parameters,
        definitions=tuple((name, ast.parse(text, mode="eval").body) for name, text in definitions),
    )


_CATALOGUE = (
    Surface(
        "rosenbrock", "Rosenbrock", "Valleys",
        "A curved valley: easy to find, and slow to follow to its end.",
        _formula("(1 - x)**2 + 100*(y - x**2)**2"),
        view=(-2, 2, -1, 3), start=(-1.5, -0.5), steps=500, rate=0.001, stride=0.3,
    ),
    Surface(
        "beale", "Beale", "Valleys",
        "A flat basin between steep walls, and a valley that leads the wrong way.",
        _formula("(1.5 - x + x*y)**2 + (2.25 - x + x*y**2)**2 + (2.625 - x + x*y**3)**2"),
        view=(-1.5, 4.5, -2.5, 2.5), start=(1, 1.5), steps=500, rate=0.01, stride=0.1,
    ),
    Surface(
        "bowl", "Bowl", "Valleys",
        "The simplest case: every gradient points straight away from the minimum.",
        _formula("x**2 + y**2"),
        view=(-2, 2, -2, 2), start=(-1.6, 1.2), steps=200, rate=0.1, stride=0.1,
    ),
    Surface(
        "ravine", "Ravine", "Valleys",
        "Steep across and shallow along, so descent zigzags.",
        _formula(
            "(u**2 + kappa*v**2)/2",
            "u = x*cos(radians(phi)) + y*sin(radians(phi))",
            "v = y*cos(radians(phi)) - x*sin(radians(phi))",
            parameters=("kappa", "phi"),
        ),
        view=(-5, 2, -2, 2), start=(-4.5, 1), steps=200, rate=0.075, stride=0.2, inertia=0.6,
        parameters=(
            Parameter("kappa", "condition number", 25, (1, 1e6), (1, 1000), "log"),
            Parameter("phi", "rotation in degrees", 0, (-360, 360), (-90, 90)),
        ),
    ),
    Surface(
        "saddle", "Saddle", "Saddles",
        "The gradient vanishes at a point that is no minimum. Who gets away first?",
        _formula("x**2 - y**2"),
        view=(-2, 2, -2, 2), start=(-1.7, 0.001), steps=100, rate=0.05, stride=0.05,
    ),
)  # fmt: skip

SURFACES = {surface.key: surface for surface in _CATALOGUE}
