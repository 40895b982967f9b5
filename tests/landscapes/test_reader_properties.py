"""Random trees, printed in each style and read back, against complex-step differentiation."""

import cmath
import random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from landscapes import FormulaError, from_formula

UNARY = ("sin", "cos", "tanh", "exp", "root", "abs", "neg", "square")
STYLES = {
    "school": {"head": "f(x,y) = ", "x": "x", "y": "y", "*": "({})({})", "abs": "|({})|"},
    "unicode": {"x": "x₁", "y": "x₂", "*": "({})·({})", "-": "({}) − ({})", "square": "({})²",
                "root": "√(1+({})²)", "tail": " + 0x₁x₂"},
    "python": {"head": "lambda w: ", "x": "w[0]", "y": "w[1]", "square": "({})**2",
               "call": "np.{name}({})", "tail": " + 0*w[0]*w[1]"},
    "matlab": {"head": "Z = ", "x": "X", "y": "Y", "*": "({}).*({})", "/": "({})./(2+({}).^2)",
               "square": "({}).^2", "tail": ";"},
    "wolfram": {"x": "x", "y": "y", "*": "({}) ({})", "call": "{Name}[{}]", "exp": "E^({})"},
    "latex": {"head": r"$L(\theta_1,\theta_2)=", "x": r"\theta_1", "y": r"\theta_{2}", "tail": "$",
              "/": r"\frac{{{}}}{{2+({})^2}}", "call": r"\{name}\left({}\right)", "exp": "e^{{{}}}",
              "abs": r"\left|({})\right|", "root": r"\sqrt{{1+({})^{{2}}}}"},
}  # fmt: skip
PLAIN = {
    "+": "({}) + ({})", "-": "({}) - ({})", "*": "({})*({})", "/": "({})/(2+({})^2)",
    "neg": "-({})", "square": "({})^2", "root": "sqrt(1+({})^2)", "call": "{name}({})",
}  # fmt: skip
MEANING = {
    "+": lambda a, b: a + b, "-": lambda a, b: a - b, "*": lambda a, b: a * b,
    "/": lambda a, b: a / (2 + b * b), "neg": lambda a: -a, "square": lambda a: a * a,
    "root": lambda a: cmath.sqrt(1 + a * a), "abs": lambda a: a if a.real > 0 else -a,
    "sin": cmath.sin, "cos": cmath.cos, "tanh": cmath.tanh, "exp": cmath.exp,
}  # fmt: skip


def grow(rng, depth):
    if not depth:
        return rng.choice(["x", "y", "x", "y", 2, 0.25])
    operation = rng.choice([*UNARY, *"+-*/+-*"])
    return (
        operation,
        *(grow(rng, rng.randrange(depth)) for _ in range(1 + (operation not in UNARY))),
    )


def write(tree, style):
    if not isinstance(tree, tuple):
        return style.get(tree, str(tree))
    name, *children = tree
    form = (PLAIN | style).get(name, (PLAIN | style)["call"])
    return form.format(*(write(child, style) for child in children), name=name, Name=name.title())


def evaluate(tree, **at):
    if not isinstance(tree, tuple):
        return complex(at.get(tree, tree))
    return MEANING[tree[0]](*(evaluate(child, **at) for child in tree[1:]))


@pytest.mark.parametrize("name", STYLES)
def test_a_printed_tree_reads_back_with_its_value_and_gradient(name):
    rng, style = random.Random(name), STYLES[name]
    for _ in range(40):
        tree, (x, y) = grow(rng, 5), (rng.uniform(-1, 1), rng.uniform(-1, 1))
        text = style.get("head", "") + write(tree, style) + style.get("tail", "")
        surface = from_formula(text)
        slopes = [evaluate(tree, x=x + dx, y=y + dy).imag * 1e30 for dx, dy in 1e-30j * np.eye(2)]
        assert surface.value((x, y)) == pytest.approx(evaluate(tree, x=x, y=y).real), text
        assert_allclose(surface.gradient((x, y)), slopes, rtol=1e-8, atol=1e-10, err_msg=text)


SCRAPS = [
    *"xyxyeab0129+-*/^()()[]{}|,;=_ .:@²₁√π", "sin", "log", "max", "lambda ", "return ", "f(x)=",
    r"\frac", r"\sqrt", r"\left", "1e308", "**", "\n", "w[0]", "u=", "def ", "atan2", "½",
]  # fmt: skip


def scrambles(seed, count):
    rng = random.Random(seed)
    return ["".join(rng.choices(SCRAPS, k=rng.randint(1, 9))) for _ in range(count)]


def test_any_text_is_read_or_refused():
    outcomes = set()
    for text in scrambles(0, 3000):
        try:
            outcomes.add(len(from_formula(text).formula.variables))
        except FormulaError as error:
            assert not error.place or 0 <= error.place[0] <= error.place[1] <= len(text) + 1, text
            outcomes.add("refused")
    assert outcomes == {2, "refused"}
