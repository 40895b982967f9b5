"""Rules that search along a line, or use curvature."""

from optim.knobs import ALPHA
from optim.optimizer import Optimizer
from optim.rule import Rule

_GROUP = "Line search and curvature"

CURVATURE = (
    Optimizer(
        key="line-search",
        label="Line search",
        rule=Rule.written("""
            g = grad(theta)
            a = search(theta, g, -g, alpha)
            theta = theta - a * g
        """),
        knobs=(ALPHA.at(1, "first rate to try"),),
        pace=("rate", 10),
        citation="Armijo, 1966",
        note="search gives the first a of α, α/2, α/4, … with L(θ + ad) ≤ L(θ) + 0.0001 a gᵀd.",
        group=_GROUP,
    ),
    Optimizer(
        key="newton",
        label="Newton",
        rule=Rule.written("""
            g = grad(theta)
            H = hess(theta)
            theta = theta - alpha * solve(H, g)
        """),
        knobs=(ALPHA.at(1, "share of the Newton step"),),
        pace=("unit", 1),
        citation="Nocedal & Wright, 2006, §3.3",
        note="It seeks a point without slope, even a saddle or a maximum.",
        group=_GROUP,
    ),
    Optimizer(
        key="bfgs",
        label="BFGS",
        rule=Rule.written("""
            g = grad(theta)
            u = g - p
            rho = where(dot(u, s) > 1e-100, 1 / dot(u, s), 0)
            V = identity(theta) - rho * outer(u, s)
            B = where(t > 1, sandwich(V, B) + rho * outer(s, s), identity(theta))
            d = -apply(B, g)
            a = search(theta, g, d, alpha)
            s = a * d
            p = g
            theta = theta + s
        """),
        knobs=(ALPHA.at(1, "first rate to try"),),
        pace=("unit", 1),
        citation="Nocedal & Wright, 2006, §6.1",
        note="B starts as I and learns the inverse Hessian; search halves α until the loss falls.",
        group=_GROUP,
    ),
)
