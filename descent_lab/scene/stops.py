"""The values at which a slider stops: round numbers, so that links stay readable."""

import math
from bisect import bisect
from functools import lru_cache
from typing import Protocol

import numpy as np

from descent_lab.scene.model import Scene
from optim.knobs import ALPHA

_DECADE = (
    1,
    1.1,
    1.2,
    1.3,
    1.4,
    1.5,
    1.6,
    1.8,
    2,
    2.2,
    2.5,
    2.8,
    3,
    3.3,
    3.6,
    4,
    4.5,
    5,
    5.5,
    6,
    6.5,
    7,
    7.5,
    8,
    9,
)
_WELL_OFF = 9
_NEAR_ONE = (0.982, 0.984, 0.986, 0.988, *(n / 1000 for n in range(990, 1000)))


class Control(Protocol):
    """A number with a slider: a rule's knob, a surface's parameter, or a training effect."""

    @property
    def name(self) -> str: ...

    @property
    def meaning(self) -> str: ...

    @property
    def limits(self) -> tuple[float, float]: ...

    @property
    def slider(self) -> tuple[float, float]: ...

    @property
    def scale(self) -> str: ...


def stops(scene: Scene, control: Control) -> tuple[float, ...]:
    low, high = control.slider
    if (control.slider, control.scale) == (ALPHA.slider, ALPHA.scale):
        # One range for every run, so that thumbs can be compared, and wide enough for the surface.
        suited = (scene.landscape.preset.rate, scene.landscape.preset.stride)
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


def place_among(values: tuple[float, ...], value: float) -> float:
    """Where a value falls on an axis that counts these, or well off its end if it is outside."""
    off = len(values) + _WELL_OFF
    return float(np.interp(value, values, range(len(values)), left=-_WELL_OFF, right=off))
