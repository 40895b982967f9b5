"""A fitted line or curve as an equation, in the data's own units and names."""

import numpy as np

from descent_lab.figures.arrays import Json, pack
from descent_lab.language import _
from landscapes.landscape import Array
from landscapes.problems.logistic import Logistic
from landscapes.regression import Regression
from optim import Trace

_DIGITS = 6


def _equation(problem: Regression) -> list[str]:
    """Its words before w, between w and the sign of b, and after b."""
    x, y = problem.data.names
    factor = f" × ({x}) " if " − " in x or " = " in x else f" × {x} "
    if not isinstance(problem, Logistic):
        return [f"{y} = ", factor, ""]
    event = y if " = " in y else f"{y} = {problem.data.y.max():g}"
    return [f"P({event}) = σ(", factor, ")"]


@np.errstate(all="ignore")
def equation(problem: Regression, point: Array) -> str:
    (w, b), (before, between, after) = problem.in_own_units(point).tolist(), _equation(problem)
    return f"{before}{_number(w)}{between}{'−' if b < 0 else '+'} {_number(abs(b))}{after}"


def exact_words(problem: Regression) -> str:
    if problem.exact is None:
        return _("There is no exact fit: the classes do not overlap, so steeper is always better.")
    return _("Exact fit: {equation}", equation=equation(problem, problem.exact))


@np.errstate(all="ignore")
def along_the_path(problem: Regression, trace: Trace) -> Json:
    """For the browser to write the equation at any step."""
    w, b = problem.in_own_units(trace.path.T)
    return {"words": _equation(problem), "w": pack(w, "f8"), "b": pack(b, "f8")}


def run_words(problem: Regression, trace: Trace) -> str:
    if not len(trace.path):
        return ""
    step = len(trace.path) - 1
    return _("Step {step}: {equation}", step=step, equation=equation(problem, trace.path[-1]))


def _number(value: float) -> str:
    """Whole amounts are written out, as people write prices."""
    text = f"{value:.0f}" if 10**_DIGITS <= abs(value) < 1e15 else f"{value + 0.0:.{_DIGITS}g}"
    return text.replace("e-0", "e-").replace("-", "−")
