"""Landscapes from real problems. Each supplies a loss, its gradient and a picture of the model."""

from landscapes.problems.alignment import RIGID_ALIGN
from landscapes.problems.divergence import KL_FORWARD, KL_REVERSE
from landscapes.problems.forgetting import FORGETTING
from landscapes.problems.line_fit import LINE_FIT
from landscapes.problems.logistic import LOGISTIC
from landscapes.problems.network import TINY_NETWORK
from landscapes.problems.snake import SNAKE

PROBLEMS = (
    LINE_FIT,
    LOGISTIC,
    KL_FORWARD,
    KL_REVERSE,
    RIGID_ALIGN,
    FORGETTING,
    SNAKE,
    TINY_NETWORK,
)
