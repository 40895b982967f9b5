"""Rules that are made for a constraint, or for an ℓ₁ penalty."""

from optim.knobs import ALPHA
from optim.optimizer import Optimizer
from optim.rule import Rule

_GROUP = "Constraints and penalties"
_PROX = (
    "f is the loss without its ℓ₁ penalty. prox moves each coordinate αλ towards 0, and stops "
    "there."
)

CONSTRAINED = (
    Optimizer(
        key="frank-wolfe",
        label="Frank–Wolfe",
        rule=Rule.written("""
            g = grad(theta)
            s = vertex(g)
            theta = theta + 2 / (t + 1) * (s - theta)
        """),
        knobs=(),
        rate_knob="",
        pace=("unit", 1),
        citation="Frank & Wolfe, 1956; Jaggi, 2013",
        note="vertex gives the point s of the region with the least gᵀs. Nothing is projected.",
        group=_GROUP,
    ),
    Optimizer(
        key="ista",
        label="ISTA",
        rule=Rule.written("""
            g = grad(theta)
            theta = prox(theta - alpha * g, alpha)
        """),
        knobs=(ALPHA,),
        pace=("rate", 1),
        citation="Daubechies, Defrise & De Mol, 2004",
        note=_PROX,
        group=_GROUP,
    ),
    Optimizer(
        key="fista",
        label="FISTA",
        rule=Rule.written("""
            r = (1 + sqrt(1 + 4 * s**2)) / 2
            z = theta + (s - 1) / r * m
            g = grad(z)
            p = theta
            theta = prox(z - alpha * g, alpha)
            m = theta - p
            s = r
        """),
        knobs=(ALPHA,),
        pace=("rate", 0.5),
        citation="Beck & Teboulle, 2009",
        note=_PROX,
        group=_GROUP,
    ),
)
