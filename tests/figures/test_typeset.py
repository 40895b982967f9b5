"""The equation shown is the one run: the MathML is read back and evaluated, as a student would."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

from descent_lab.figures.typeset import formula_lines, rule_lines
from landscapes import SURFACES
from optim import OPTIMIZERS, run

SIGNS = {"−": "-", "\u2062": "*", "⋅": "*", "×": "*", "\u2061": "", "←": "=", "°": "*pi/180"}
MEANINGS = vars(np) | {"max": np.maximum, "min": np.minimum}


def read(node):
    parts = [read(child) for child in node]
    match node.tag:
        case "mi":
            return node.text.replace("∇", "grad")
        case "mn" | "mo":
            return SIGNS.get(node.text, node.text.replace("−", "-"))
        case "mfrac":
            return f"(({parts[0]})/({parts[1]}))"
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
    knobs = optimizer.suggest(surface.rate, surface.stride)
    letters = {"alpha": "α", "beta": "β", "gamma": "γ", "eps": "ε", "decay": "λ"}
    lines = [as_python(line) for line in rule_lines(optimizer)]
    state = {re.match(r"\w+", line)[0]: np.zeros(2) for line in lines}
    state |= {letters[name]: value for name, value in knobs.items()}
    state |= {"θ": np.array(surface.start, dtype=float), "gradL": surface.gradient}
    path = [state["θ"]]
    for t in range(1, 21):
        exec("\n".join(lines), MEANINGS | {"t": t}, state)
        path.append(state["θ"])
    assert_allclose(path, run(key, surface, surface.start, 20, **knobs).path, rtol=1e-9)


@pytest.mark.parametrize("surface", SURFACES.values(), ids=SURFACES)
def test_evaluating_the_displayed_formula_gives_the_surface(surface):
    loss, *definitions = map(as_python, formula_lines(surface.formula))
    letters = {"kappa": "κ", "phi": "φ"}
    state = {letters[p.name]: p.value for p in surface.parameters}
    state |= {"x": 0.7, "y": -0.4, "π": np.pi}
    exec("\n".join(definitions), MEANINGS.copy(), state)
    assert eval(loss.partition("=")[2], MEANINGS | state) == pytest.approx(
        surface.value((0.7, -0.4))
    )
