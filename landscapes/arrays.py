"""The shapes of data that the whole package shares."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Gradient = Callable[[Array], Array]
Seeds = int | tuple[int, ...]  # one that every run of a batch shares, or one for each
View = tuple[float, float, float, float]  # left, right, bottom, top

# What a few dozen floating-point operations may lose, as a share of their operands' size.
ROUNDING = 32 * float(np.finfo(float).eps)
