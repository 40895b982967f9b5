"""The equation shown is the one run: the MathML is read back and evaluated, as a student would."""

import html
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

from descent_lab.figures.typeset import formula_lines, rule_lines
from descent_lab.scene.rules import read_definition
from landscapes import SURFACES
from optim import OPTIMIZERS, run
from tests.landscapes.test_catalogue import each_surface

SIGNS = {"−": "-", "\u2062": "*", "⋅": "*", "×": "*", "\u2061": "", "←": "=", "°": "*pi/180"}
SIGNS |= {"\u2063": "@"}


def search(theta, g, d, a, loss=SURFACES["beale"].value):
    while loss(theta + a * d) > loss(theta) + 0.0001 * a * (g.T @ d):
        a /= 2
    return a


MEANINGS = vars(np) | {"max": np.maximum, "ln": np.log, "search": search, "inv": np.linalg.inv}
MEANINGS["sigmoid"] = lambda a: 1 / (1 + np.exp(-a))


def read(node):
    parts = [read(child) for child in node]
    match node.tag:
        case "mi":
            return node.text.replace("∇", "grad")
        case "mn" | "mo":
            return SIGNS.get(node.text, node.text.replace("−", "-"))
        case "mfrac":
            return f"(({parts[0]})/({parts[1]}))"
        case "msup" if parts[1] == "⊤":
            return f"{parts[0]}.T"
        case "msup" if parts[0] == "grad":
            return "hess"
        case "msup" if parts == ["H", "-1"]:
            return "inv(H)"
        case "mtext":
            return ""
        case "mtr":
            return f"where({parts[1]}, {parts[0]}, " if parts[1] else parts[0]
        case "mtable":
            return "".join(parts) + ")" * (len(parts) - 1)
        case "mrow" if parts[0] == "{":
            return parts[1]
        case "msup":
            return f"{parts[0]}**({parts[1]})"
        case "msqrt":
            return f"sqrt({parts[0]})"
        case "mover":
            return f"{parts[0]}_hat"
        case "msub":
            return f"{parts[0]}_{parts[1]}"
    return f"abs({parts[1]})" if parts[0] == "|" else "".join(parts)


def as_python(line):
    return read(ElementTree.fromstring(f"<mrow>{line.replace('<wbr>', '')}</mrow>"))


@pytest.mark.parametrize("key", OPTIMIZERS)
def test_evaluating_the_displayed_rule_gives_the_path(key):
    surface, optimizer = SURFACES["beale"], OPTIMIZERS[key]
    knobs = optimizer.suggest(surface.preset.rate, surface.preset.stride)
    letters = {"alpha": "α", "beta": "β", "gamma": "γ", "eps": "ε", "decay": "λ"}
    lines = [as_python(line) for line in rule_lines(optimizer)]
    state = {re.match(r"\w+", line)[0]: np.zeros((2, 1)) for line in lines}
    state |= {letters[name]: value for name, value in knobs.items()}
    state |= {"θ": np.array([surface.preset.start], dtype=float).T, "gradL": surface.gradient}
    state |= {"L": surface.value, "hessL": lambda theta: surface.hessian(theta)[..., 0]}
    state |= {"I": np.eye(2), "B": np.zeros((2, 2))}
    path = [state["θ"]]
    for t in range(1, 13):
        with np.errstate(all="ignore"):  # the branch that a condition passes over
            exec("\n".join(lines), MEANINGS | {"t": t}, state)
        path.append(state["θ"])
    expected = run(key, surface, surface.preset.start, 12, **knobs).path
    assert_allclose(np.array(path)[..., 0], expected, atol=1e-9)


@each_surface
def test_evaluating_the_displayed_formula_gives_the_surface(surface):
    loss, *definitions = map(as_python, formula_lines(surface.formula))
    letters = {"kappa": "κ", "phi": "φ"}
    state = {letters[p.name]: p.value for p in surface.parameters}
    state |= {"x": 0.7, "y": -0.4, "π": np.pi}
    exec("\n".join(definitions), MEANINGS.copy(), state)
    assert eval(loss.partition("=")[2], MEANINGS | state) == pytest.approx(
        surface.value((0.7, -0.4))
    )


@pytest.mark.parametrize(
    ("typed", "shown"), [("<", "<"), ("<=", "≤"), (">", ">"), (">=", "≥"), ("==", "="), ("!=", "≠")]
)
def test_a_comparison_and_an_update_in_place_are_shown_as_they_run(typed, shown):
    *_, update, step = rule_lines(read_definition(f"m += g; θ -= α where(g {typed} 0, m, 0)"))
    assert as_python(update).replace(" ", "") == "m=m+g"
    signs = [html.unescape(sign) for sign in re.findall(r"<mo[^>]*>([^<]+)</mo>", step)]
    assert [sign for sign in signs if sign in "<≤>≥=≠"] == [shown]
