"""The settings that rules take. Sliders, link checks and help texts are made from these."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Knob:
    name: str
    meaning: str
    default: float
    limits: tuple[float, float]  # what may be typed
    slider: tuple[float, float]  # what may be dragged
    scale: str  # "log", "linear", or "decay": linear, and finer towards 1
    advanced: bool = False

    def allows(self, value: float) -> bool:
        return self.limits[0] <= value <= self.limits[1]

    def at(self, default: float, meaning: str = "") -> Knob:
        return replace(self, default=default, meaning=meaning or self.meaning)


_DECAY = ((0.0, 0.999999), (0.0, 0.999), "decay")

ALPHA = Knob("alpha", "learning rate", 0.01, (0.0, 1e30), (1e-5, 10.0), "log")
BETA = Knob("beta", "momentum decay", 0.9, *_DECAY)
GAMMA = Knob("gamma", "decay of squared gradients", 0.999, *_DECAY)
EPS = Knob("eps", "guard against division by zero", 1e-8, (0.0, 1e3), (1e-12, 1.0), "log", True)
DECAY = Knob("decay", "weight decay", 0.01, (0.0, 1e3), (0.0, 1.0), "linear")

MOMENTS = (ALPHA, BETA, GAMMA, EPS)
