"""Rules that search along a line, or use curvature."""

from dataclasses import replace

from optim.knobs import ALPHA, Knob
from optim.optimizer import Optimizer
from optim.rule import Rule
from optim.searches import USUAL_SHRINK, USUAL_SUFFICIENT

_GROUP = "Line search and curvature"
_BACKTRACKING = (
    Knob("c", "share of the promised fall", USUAL_SUFFICIENT, (0.0, 1.0), (1e-4, 1.0), "log"),
    Knob("rho", "factor for each retry", USUAL_SHRINK, (0.01, 0.95), (0.1, 0.9), "linear"),
)

CURVATURE = (
    Optimizer(
        key="line-search",
        label="Backtracking",
        rule=Rule.written("""
            g = grad(theta)
            a = search(theta, g, -g, alpha, c, rho)
            theta = theta - a * g
        """),
        knobs=(ALPHA.at(1, "first rate to try"), *_BACKTRACKING),
        pace=("rate", 10),
        citation="Armijo, 1966",
        note="search gives the first a of α, ρα, ρ²α, … with L(θ + ad) ≤ L(θ) + c a gᵀd.",
        group=_GROUP,
    ),
    Optimizer(
        key="exact-line-search",
        label="Exact line search",
        rule=Rule.written("""
            g = grad(theta)
            a = argmin(theta, -g)
            theta = theta - a * g
        """),
        knobs=(),
        rate_knob="",
        pace=("unit", 1),
        citation="Cauchy, 1847; Boyd & Vandenberghe, 2004, §9.3",
        note="Each step ends where the loss stops falling, so the next is at right angles to it.",
        group=_GROUP,
    ),
    Optimizer(
        key="cg",
        label="Conjugate gradient",
        rule=Rule.written("""
            g = grad(theta)
            beta = where(dot(p, p) > 0, max(dot(g, g - p) / dot(p, p), 0), 0)
            d = -g + beta * d
            a = argmin(theta, d)
            theta = theta + a * d
            p = g
        """),
        knobs=(),
        rate_knob="",
        pace=("unit", 1),
        citation="Polak & Ribière, 1969; Nocedal & Wright, 2006, §5.2",
        note="Polak–Ribière+, with an exact search. It solves a quadratic in n parameters in n "
        "steps.",
        group=_GROUP,
    ),
    Optimizer(
        key="coordinate",
        label="Coordinate descent",
        rule=Rule.written("""
            g = grad(theta)
            d = -g * axis(theta, t)
            a = argmin(theta, d)
            theta = theta + alpha * a * d
        """),
        knobs=(ALPHA.at(1, "share of the exact step"),),
        pace=("unit", 1),
        citation="Nocedal & Wright, 2006, §9.3",
        note="The axes take turns, x first. With α = 1, each step ends at the lowest point along "
        "its axis.",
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
            r = where(dot(u, s) > 1e-100, 1 / dot(u, s), 0)
            V = identity(theta) - r * outer(u, s)
            B = where(t > 1, sandwich(V, B) + r * outer(s, s), identity(theta))
            d = -apply(B, g)
            a = search(theta, g, d, alpha, c, rho)
            s = a * d
            p = g
            theta = theta + s
        """),
        knobs=(
            ALPHA.at(1, "first rate to try"),
            *(replace(knob, advanced=True) for knob in _BACKTRACKING),
        ),
        pace=("unit", 1),
        citation="Nocedal & Wright, 2006, §6.1",
        note="B starts as I and learns the inverse Hessian; search shrinks α until the loss falls.",
        group=_GROUP,
    ),
)
