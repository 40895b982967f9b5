"""The equation shown is the one run: the MathML is read back and evaluated, as a student would."""

import html
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

from descent_lab.figures.typeset import formula_lines, rule_lines
from descent_lab.scene.rules import read_definition
from landscapes import SURFACES, Disc
from optim import OPTIMIZERS, run
from optim.constraints import rule_on
from tests.landscapes.test_catalogue import each_surface

SIGNS = {"−": "-", "\u2062": "*", "⋅": "*", "×": "*", "\u2061": "", "←": "=", "°": "*pi/180"}
SIGNS |= {"\u2063": "@"}


def search(theta, g, d, a, c, rho, loss=SURFACES["beale"].value):
    while loss(theta + a * d) > loss(theta) + c * a * (g.T @ d):
        a *= rho
    return a


def argmin(point_at, gradient=SURFACES["beale"].gradient):
    """Short strides until the slope turns, and then bisection."""
    d = point_at(1) - point_at(0)
    low, stride = 0, 0.01 / np.linalg.norm(d)
    for _halving in range(40):  # further, a stride would be lost in rounding
        while d.T @ gradient(point_at(low + stride)) < 0:
            low += stride
        stride /= 2
    return low


RADIUS, STRENGTH = 2, 3  # for the rules that need a disc, or take a penalty
MEANINGS = vars(np) | {"max": np.maximum, "ln": np.log, "search": search, "inv": np.linalg.inv}
MEANINGS |= {"argmin": argmin, "vertex": lambda g: -RADIUS * g / np.linalg.norm(g)}
MEANINGS["project"] = lambda point: point * min(1, RADIUS / np.linalg.norm(point))
MEANINGS["prox"] = lambda point, a: point - np.clip(point, -a * STRENGTH, a * STRENGTH)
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
        case "mtext" | "mspace":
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
        case "mrow" if parts[0] == "argmin_τ":
            return f"argmin(lambda τ: {parts[-1].removeprefix('L')})"
        case "msub" if parts == ["e", "t"]:
            return "I[:, [(t - 1) % 2]]"
        case "msub":
            return f"{parts[0]}_{parts[1]}"
    return f"abs({parts[1]})" if parts[0] == "|" else "".join(parts)


def as_python(line):
    return read(ElementTree.fromstring(f"<mrow>{line.replace('<wbr>', '')}</mrow>"))


@pytest.mark.parametrize("key", OPTIMIZERS)
def test_evaluating_the_displayed_rule_gives_the_path(key):
    surface, optimizer = SURFACES["beale"], OPTIMIZERS[key]
    if key in ("frank-wolfe", "fista", "nag"):
        surface = surface.under(Disc((RADIUS,)))
    if key in ("ista", "fista"):
        surface = surface.under(surface.region, STRENGTH)
    knobs = optimizer.suggest(surface.preset.rate, surface.preset.stride)
    letters = {
        "alpha": "α",
        "beta": "β",
        "gamma": "γ",
        "eps": "ε",
        "decay": "λ",
        "c": "c",
        "rho": "ρ",
    }
    lines = [as_python(line) for line in rule_lines(rule_on(optimizer.rule, surface))]
    state = {re.match(r"\w+", line)[0]: np.zeros((2, 1)) for line in lines}
    state |= {letters[name]: value for name, value in knobs.items()}
    state |= {"θ": np.array([surface.preset.start], dtype=float).T, "gradL": surface.gradient}
    state |= {"L": surface.value, "hessL": lambda theta: surface.hessian(theta)[..., 0]}
    state |= {"I": np.eye(2), "B": np.zeros((2, 2)), "gradf": surface.smooth.gradient}
    state, steps = MEANINGS | state, 6 if key == "cg" else 12  # by then it has converged
    path = [state["θ"]]
    for t in range(1, steps + 1):
        with np.errstate(all="ignore"):  # the branch that a condition passes over
            exec("\n".join([f"t = {t}", *lines]), state)
        path.append(state["θ"])
    expected = run(key, surface, surface.preset.start, steps, **knobs).path
    assert_allclose(np.array(path)[..., 0], expected, atol=1e-9)


@each_surface
def test_evaluating_the_displayed_formula_gives_the_surface(surface):
    loss, *definitions = map(as_python, formula_lines(surface.formula, False))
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
    *_, update, step = rule_lines(read_definition(f"m += g; θ -= α where(g {typed} 0, m, 0)").rule)
    assert as_python(update).replace(" ", "") == "m=m+g"
    signs = [html.unescape(sign) for sign in re.findall(r"<mo[^>]*>([^<]+)</mo>", step)]
    assert [sign for sign in signs if sign in "<≤>≥=≠"] == [shown]
