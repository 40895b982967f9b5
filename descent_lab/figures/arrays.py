"""Arrays in Plotly's compact form, which keeps NaN and costs no parsing."""

import base64
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Json = dict[str, Any]


def pack(values: ArrayLike, dtype: str) -> Json:
    array = np.ascontiguousarray(values, dtype=f"<{dtype}")
    packed = {"dtype": dtype, "bdata": base64.b64encode(array.tobytes()).decode()}
    return packed | ({"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else {})


def pack_short(values: NDArray[np.float64]) -> Json:
    """In 32 bits, unless that would lose a value or flatten a small variation on a large one."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    low, high = (sizes.min(), sizes.max()) if sizes.size else (1, 2)
    return pack(values, "f4" if 1e-37 < low < 0.999 * high < 1e38 else "f8")


def unpack(packed: Json) -> NDArray[Any]:
    values = np.frombuffer(base64.b64decode(packed["bdata"]), f"<{packed['dtype']}")
    return values.reshape([int(size) for size in packed.get("shape", "-1").split(",")])


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of a figure, with `change` applied to each text, number, packed array and image."""
    if isinstance(value, list | tuple):
        return [mapped(each, change) for each in value]
    if isinstance(value, dict) and not value.keys() & {"bdata", "themed"}:
        return {key: mapped(each, change) for key, each in value.items()}
    return change(value)
