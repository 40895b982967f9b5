import ast
from math import cos, e, exp, log, pi, sin, sqrt, tanh

import numpy as np
import pytest
from numpy.testing import assert_allclose

from landscapes import FormulaError, from_formula
from optim import run

x, y = 0.7, -1.3


@pytest.mark.parametrize(
    ("text", "value", "variables"),
    [
        ("f(x,y) = 3x^2 - 2xy + 5(y-1)^2", 3 * x * x - 2 * x * y + 5 * (y - 1) ** 2, "x y"),
        ("z = |x| + sin x cos y", x + sin(x) * cos(y), "x y"),
        ("ye^(-x^2)", y * exp(-x * x), "x y"),
        ("ln(1+x^2)", log(1 + x * x), "x y"),
        ("cos^2 x", cos(x) ** 2, "x y"),
        ("sin²(x) + sin(y)^2 + sin y^2", sin(x) ** 2 + sin(y) ** 2 + sin(y * y), "x y"),
        ("xsiny + sin2x + cos 2πx", x * sin(y) + sin(2 * x) + cos(2 * pi * x), "x y"),
        ("-x^2y + 2^-x + e^-y^2", -x * x * y + 2**-x + exp(-y * y), "x y"),
        ("||x| - 2| + |x||y|", 2 - x - x * y, "x y"),
        ("0,5x^2 + max(0,y) + min(0,5; x)", 0.5 * x * x + 0.5, "x y"),
        ("1e-3x + 2e^x + 2e-y", 1e-3 * x + 2 * exp(x) + 2 * e - y, "x y"),
        ("½x + 𝑦", x / 2 + y, "x y"),
        ("x₁² − 3x₁x₂ + √(1+x₂⁴)", x * x - 3 * x * y + sqrt(1 + y**4), "x_1 x_2"),
        ("π·θ₁ × θ₂⁻¹", pi * x / y, "theta_1 theta_2"),
        ("x1^2 + x1x2", x * x + x * y, "x_1 x_2"),
        ("lambda u, v: np.exp(u)*v**2", exp(x) * y * y, "u v"),
        ("lambda v, u: v - u", x - y, "v u"),
        ("return w[0]**2 + math.sin(w[1])", x * x + sin(y), "w_0 w_1"),
        (
            "def f(x, y, b=100):\n    u = y - x  # across\n    return b*u**2",
            100 * (y - x) ** 2,
            "x y",
        ),
        ("np.power(x, 2) + np.log1p(x) + np.log2(x)", x * x + log(1 + x) + log(x, 2), "x y"),
        ("Z = X.^2 .* Y;", x * x * y, "x y"),
        ("f = @(p) p(1)^2 + p(2)^4", x * x + y**4, "p_1 p_2"),
        ("f <- function(x) { x[1]^2 + 2.*x[2] }", x * x + 2 * y, "x_1 x_2"),
        ("Cos[x] Exp[y]", cos(x) * exp(y), "x y"),
        ("f[x_, y_] := E^x + Pi Abs[y]", exp(x) - pi * y, "x y"),
        (
            r"\frac{1}{2}\left(w_1^{2} + \sqrt{1+w_2^2}\right)",
            (x * x + sqrt(1 + y * y)) / 2,
            "w_1 w_2",
        ),
        (r"$\frac12 x \cdot \sqrt[3]{y^3} + \log_{10} x$", x * y / 2 + log(x, 10), "x y"),
        (r"L(\theta_0, \theta_1) = \max\{\theta_0, \lvert\theta_1\rvert\}", -y, "theta_0 theta_1"),
        ("relu(x) + sigmoid(y) + softplus(x)", x + 1 / (1 + exp(-y)) + log(1 + exp(x)), "x y"),
        ("SIGN(y) + Tanh(x) + max(x, y, 1)", tanh(x), "x y"),
        ("v^2 + 3u", y * y + 3 * x, "u v"),
        ("t^2", x * x, "t y"),
        ("y^2", y * y, "x y"),
        ("a x^2 + b x", x * x + x, "x y"),
        ("(x - x0)^2 + k y", (x - 1) ** 2 + y, "x y"),
    ],
)
def test_formulas_as_people_write_them(text, value, variables):
    surface = from_formula(text)
    assert surface.value((x, y)) == pytest.approx(value, rel=1e-12)
    assert surface.formula.variables == tuple(variables.split())


def test_other_letters_are_sliders_that_start_at_one():
    surface = from_formula("(a - x)^2 + b(y - x^2)^2")
    assert [(p.name, p.value) for p in surface.parameters] == [("a", 1), ("b", 1)]
    assert surface.having(b=100).value((-1.2, 1)) == pytest.approx(24.2)


@pytest.mark.parametrize(
    ("text", "message", "at_fault"),
    [
        ("y + 1/3x^2", "(1/3)x^2 or 1/(3x^2)", "1/3x^2"),
        ("sin x/2", "sin(x)/2 or sin(x/2)", "sin x/2"),
        ("e^2x", "e^(2)x or e^(2x)", "e^2x"),
        ("√2x", "√(2)x or √(2x)", "√2x"),
        ("sin x (1+y)", "could mean", "sin x (1+y)"),
        ("sin^-1 x", "inverse or the reciprocal", "sin^-1"),
        ("(x-1)2 + y2", "lost its superscripts", ")2"),
        ("x2 + y2", "lost its superscripts", "x2"),
        ("x12 + x22", "lost its superscripts", "x12"),
        ("sin2(x)", "lost its superscripts", "sin2"),
        ("1,000x", "decimal comma", ","),
        ("max(x,0,5)", "decimal comma", ","),
        ("erf(x)", "not a known function", "erf"),
        ("sinc(x)", "not a known function", "sinc"),
        (r"\int x", "not a known function", r"\int"),
        ("log(x, 2)", "one argument", "log"),
        ("x + X", "Both", "X"),
        ("(x + y", "never closed", "("),
        ("x + y)", "no opening partner", ")"),
        ("x² + * y", "not expected", "*"),
        ("x +", "missing", "+"),
        ("x + y = 1", "equation", "="),
        ("x % 2", "cannot be used", "%"),
        ("__import__('os').system('true')", "cannot be used", "'"),
        ("x.__class__", "cannot be used", "."),
        ("u + v + w", "two variables", None),
        ("", "Type a formula", None),
        ("x/0", "no value", None),
        ("9**9**9", "no value", None),
        ("sin(3+exp(exp(exp(3))))", "no value", None),
        ("1e999x", "no value", None),
        ("sqrt(-1 - x^2)", "no value anywhere", None),
        ("x+" * 600 + "y", "at most 1000 characters", None),
        ("x+" * 300 + "y", "at most 200 operations", None),
        ("-" * 900 + "x", "at most 200 operations", None),
        ("(" * 400 + "x" + ")" * 400, "deep", "("),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause_and_the_place(text, message, at_fault):
    with pytest.raises(FormulaError) as caught:
        from_formula(text)
    assert message in str(caught.value)
    assert (text[slice(*caught.value.place)] if caught.value.place else None) == at_fault


@pytest.mark.parametrize(
    "text", ["exp(log(x))", "sqrt(x)^2", "0 log(x)", "log(x) - log(x)", "x^1.5"]
)
def test_nothing_simplifies_an_undefined_region_away(text):
    with np.errstate(all="ignore"):
        assert np.isnan(from_formula(text).value((-0.5, 1)))
        assert np.isnan(from_formula(text).gradient((-0.5, 1))).all()


@pytest.mark.parametrize(
    ("text", "slope"),
    [
        ("abs(x)+y^2", (0, 0)),
        ("sqrt(x^2+y^2)+5x", (5, 0)),
        ("max(x,y)", (0.5, 0.5)),
        ("relu(x)", (0, 0)),
    ],
)
def test_the_slope_at_a_kink(text, slope):
    with np.errstate(all="ignore"):
        assert_allclose(from_formula(text).gradient((0, 0)), slope, atol=1e-8)
        assert_allclose(from_formula(text).gradient(np.zeros((2, 3)))[:, 1], slope, atol=1e-8)


@pytest.mark.parametrize(
    ("text", "minimum"),
    [
        ("(x-100)^2+(y+300)^2", (100, -300)),
        ("1e6(x^2+3y^2)", (0, 0)),
        ("1e-6(x^2+(y-1)^2)", (0, 1)),
    ],
)
def test_the_first_view_and_rate_suit_the_formula(text, minimum):
    surface = from_formula(text)
    left, right, bottom, top = surface.view
    assert left < minimum[0] < right
    assert bottom < minimum[1] < top
    trace = run(
        "gd", surface, surface.preset.start, surface.preset.steps, alpha=surface.preset.rate
    )
    assert_allclose(trace.path[-1], minimum, atol=1e-3)


def test_the_work_of_differentiating_stays_in_line_with_the_formula():
    surface = from_formula("*".join(f"(x+{n}y)" for n in range(1, 60)))
    source = surface.formula.program.hessian.__code__
    assert len(source.co_varnames) < 12 * sum(1 for _ in ast.walk(surface.formula.tree))
