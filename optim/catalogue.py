"""Every optimizer, in the order of the picker."""

from optim import rules
from optim.knobs import ALPHA, BETA, EPS, GAMMA
from optim.optimizer import Optimizer

_CATALOGUE = (
    Optimizer("gd", "Gradient descent", rules.gd, (ALPHA,), "Cauchy, 1847", ("rate", 1)),
    Optimizer(
        "momentum", "Momentum", rules.momentum, (ALPHA, BETA), "Polyak, 1964", ("rate", 0.5),
        "With β = 0 this is gradient descent.",
    ),
    Optimizer(
        "nag-lookahead", "Nesterov (look-ahead)", rules.nag_lookahead, (ALPHA, BETA),
        "Nesterov, 1983; Sutskever et al., 2013", ("rate", 0.5),
        "The gradient is taken where the momentum is about to lead.",
    ),
    Optimizer(
        "nag", "Nesterov (PyTorch)", rules.nag, (ALPHA, BETA),
        "Nesterov, 1983; Bengio et al., 2013", ("rate", 0.5),
        "This θ is the look-ahead point of the other form.",
    ),
    Optimizer(
        "adagrad", "AdaGrad", rules.adagrad, (ALPHA, EPS), "Duchi, Hazan and Singer, 2011",
        ("stride", 3), "n only grows, so the steps only shrink.",
    ),
    Optimizer(
        "rmsprop", "RMSProp", rules.rmsprop, (ALPHA, GAMMA.at(0.9), EPS),
        "Tieleman and Hinton, 2012", ("stride", 0.2), "Unlike AdaGrad, n forgets old gradients.",
    ),
    Optimizer(
        "adam", "Adam", rules.adam, (ALPHA, BETA, GAMMA, EPS), "Kingma and Ba, 2015",
        ("stride", 1), "β and γ are often called β₁ and β₂.",
    ),
)  # fmt: skip

OPTIMIZERS = {optimizer.key: optimizer for optimizer in _CATALOGUE}
