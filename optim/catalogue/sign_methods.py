"""Rules that use only the signs of the gradient."""

from optim.knobs import ALPHA, BETA, DECAY, GAMMA
from optim.optimizer import Optimizer
from optim.rule import Rule

_GROUP = "Sign methods"

SIGN_METHODS = (
    Optimizer(
        key="sign",
        label="Sign descent",
        rule=Rule.written("""
            g = grad(theta)
            theta = theta - alpha * sign(g)
        """),
        knobs=(ALPHA,),
        pace=("stride", 0.2),
        citation="Bernstein et al., 2018",
        note="Each axis moves by α, however steep it is.",
        group=_GROUP,
    ),
    Optimizer(
        key="lion",
        label="Lion",
        rule=Rule.written("""
            g = grad(theta)
            c = (1 - beta) * g + beta * m
            theta = theta - alpha * decay * theta - alpha * sign(c)
            m = (1 - gamma) * g + gamma * m
        """),
        knobs=(ALPHA, BETA, GAMMA.at(0.99, "decay of the stored momentum"), DECAY.at(0)),
        pace=("stride", 0.2),
        citation="Chen et al., 2023",
        note="β and γ are often called β₁ and β₂.",
        group=_GROUP,
    ),
    Optimizer(
        key="rprop",
        label="Rprop",
        rule=Rule.written("""
            g = grad(theta)
            k = where(g * p > 0, 1.2, where(g * p < 0, 0.5, 1))
            s = clip(where(t > 1, k * s, alpha), 1e-6, 50)
            p = where(g * p < 0, 0, g)
            theta = theta - s * sign(p)
        """),
        knobs=(ALPHA.at(0.01, "first step length"),),
        pace=("stride", 0.5),
        citation="Riedmiller & Braun, 1993; Igel & Hüsken, 2000",
        note="This is iRprop⁻. Each axis’s step grows while its sign holds. When the sign flips,"
        " the step halves and that axis waits one turn.",
        group=_GROUP,
        torch="Rprop(p, {alpha})",
    ),
)
