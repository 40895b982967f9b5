"""The values at which a slider stops: round numbers, so that links stay readable."""

import math
from bisect import bisect
from functools import lru_cache

from descent_lab.scene.model import Scene
from landscapes import Parameter
from optim import Knob

_DECADE = (
    1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.3, 3.6, 4, 4.5, 5, 5.5, 6, 6.5, 7,
    7.5, 8, 9,
)  # fmt: skip
_NEAR_ONE = (0.982, 0.984, 0.986, 0.988, *(n / 1000 for n in range(990, 1000)))


def stops(scene: Scene, control: Knob | Parameter) -> tuple[float, ...]:
    low, high = control.slider
    if isinstance(control, Knob) and control.name == "alpha":
        # One range for every run, so that thumbs can be compared, and wide enough for the surface.
        suited = (scene.landscape.rate, scene.landscape.stride)
        low, high = min(low, min(suited) / 100), max(high, max(suited) * 10)
        low, high = max(low, 1e-300), min(high, control.limits[1])
    return _stops(control.scale, low, high)


@lru_cache(maxsize=256)
def _stops(scale: str, low: float, high: float) -> tuple[float, ...]:
    if scale == "decay":
        return (*(n / 100 for n in range(99)), *_NEAR_ONE)
    if scale == "count":
        return (0, *(2**n for n in range(int(math.log2(high)) + 1)))
    if scale == "log-or-off":
        return (0, *_stops("log", low, high))
    if scale == "log":
        first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
        decade = _DECADE if last - first <= 10 else (1, 2, 5)
        return (
            *(float(f"{m}e{e}") for e in range(first, last) for m in decade),
            float(f"1e{last}"),
        )
    step = 10.0 ** math.floor(math.log10((high - low) / 50))
    return tuple(round(n * step, 12) for n in range(round(low / step), round(high / step) + 1))


def nearest(values: tuple[float, ...], value: float) -> int:
    above = min(max(bisect(values, value), 1), len(values) - 1)
    return above - (value - values[above - 1] < values[above] - value)
