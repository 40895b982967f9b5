"""About how many bytes a value keeps alive."""

import sys

import numpy as np

from landscapes import Formula
from optim import Rule

_FORMULA, _EACH_OPERATION = 30_000, 6_000  # its trees, SymPy's expressions and the compiled code
_EACH_OBJECT = 200
_SAMPLE = 50  # items, from which a long list is judged


def size_of(value: object, seen: set[int] | None = None) -> int:
    seen = set() if seen is None else seen
    if isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray):
        value = value.base  # a view keeps all of it
    if id(value) in seen:
        return 0
    seen.add(id(value))
    match value:
        case np.ndarray():
            return value.nbytes + _EACH_OBJECT
        case Formula():
            return _FORMULA + _EACH_OPERATION * value.operations
        case Rule():
            return _EACH_OPERATION * value.operations
        case dict():
            # Not through a list of the values: once that is freed, the next would get its id.
            return sys.getsizeof(value) + sum(size_of(item, seen) for item in value.values())
        case list() | tuple() if value:
            sample = value[:: max(len(value) // _SAMPLE, 1)]
            share = len(value) / len(sample)
            return sys.getsizeof(value) + int(share * sum(size_of(item, seen) for item in sample))
        case _ if hasattr(value, "__dataclass_fields__"):
            return _EACH_OBJECT + sum(size_of(part, seen) for part in vars(value).values())
    return sys.getsizeof(value)
