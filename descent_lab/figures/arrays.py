"""Arrays in Plotly's compact form, which keeps NaN and costs no parsing."""

import base64
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Json = dict[str, Any]


def pack(values: ArrayLike, dtype: str) -> Json:
    array = np.ascontiguousarray(values, dtype=f"<{dtype}")
    packed = {"dtype": dtype, "bdata": base64.b64encode(array.tobytes()).decode()}
    return packed | ({"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else {})
