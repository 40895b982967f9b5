"""The functions that a formula may use, as SymPy expressions that SymPy can differentiate."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy

Expr = Any  # SymPy ships no type information

NUMERIC: dict[str, Callable[..., Any]] = {"power": np.power}
CONSTANTS = {"pi": np.pi, "e": np.e}

FUNCTIONS: dict[str, Callable[..., Expr]] = {
    "sin": sympy.sin,
    "cos": sympy.cos,
    "radians": lambda a: a * sympy.Float(np.pi / 180, 17),
}
