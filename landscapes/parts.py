"""What a surface is put together from."""

from collections.abc import Callable
from dataclasses import dataclass

from landscapes.arrays import View
from landscapes.losses import Loss
from landscapes.picture import Mark, Model


@dataclass(frozen=True)
class Parameter:
    """A number in a loss that gets a slider."""

    name: str
    meaning: str
    value: float
    limits: tuple[float, float]  # what may be typed
    slider: tuple[float, float]  # what may be dragged
    scale: str = "linear"  # or "log"; "count" and "switch" take whole numbers
    word: str = ""  # its label, if that is not its letter
    needs: str = ""  # the switch that has to be on for this one to count


@dataclass(frozen=True, kw_only=True)
class Preset:
    """A scene that is worth seeing on a loss."""

    view: View
    start: tuple[float, ...]
    steps: int
    rate: float  # a learning rate that suits gradient descent
    stride: float  # a step length that suits the adaptive methods
    inertia: float = 0.9  # a momentum decay that suits the heavy-ball methods


@dataclass(frozen=True)
class Parts:
    loss: Loss
    preset: Preset
    model: Model | None = None  # if the points stand for something that can be seen
    guides: tuple[Mark, ...] = ()  # lines to draw over the contours
    # From a seed to a start, where there are too many parameters for a hand to pick one.
    seeded_start: Callable[[int], tuple[float, ...]] | None = None
    has_landmarks: bool = True  # its critical points mean something
