"""Rules that search along a line or use curvature, in the form that rules.py describes.

`loss` and `hess` are the loss and its Hessian as functions, and `I` is the identity matrix.
"""

from numpy import where

from optim.algebra import apply, dot, outer, sandwich, search, solve
from optim.objective import Array, Function, Values


def line_search(theta: Array, grad: Function, loss: Function, alpha: Array) -> Values:
    g = grad(theta)
    a = search(loss, theta, g, -g, alpha)
    theta = theta - a * g
    return locals()


def newton(theta: Array, grad: Function, hess: Function, alpha: Array) -> Values:
    g = grad(theta)
    H = hess(theta)
    theta = theta - alpha * solve(H, g)
    return locals()


def bfgs(
    theta: Array, grad: Function, loss: Function, I: Array, B: Array, s: Array, p: Array,
    alpha: Array,
) -> Values:  # fmt: skip
    g = grad(theta)
    u = g - p
    rho = where(dot(u, s) > 1e-100, 1 / dot(u, s), 0)
    V = I - rho * outer(u, s)
    B = sandwich(V, B) + rho * outer(s, s)
    d = -apply(B, g)
    a = search(loss, theta, g, d, alpha)
    s = a * d
    p = g
    theta = theta + s
    return locals()
