"""The seven core rules.

A rule takes one step. Its parameters name what it needs: the point `theta`, the gradient function
`grad`, the step number `t` (from 1) and its knobs. Any other parameter is state, which starts at 0.
It returns its locals, which carry the state on and let the page show every term. The page typesets
these very lines, so keep a rule to plain assignments.
"""

from numpy import sqrt

from optim.objective import Array, Function, Values


def gd(theta: Array, grad: Function, alpha: Array) -> Values:
    g = grad(theta)
    theta = theta - alpha * g
    return locals()


def momentum(theta: Array, grad: Function, m: Array, alpha: Array, beta: Array) -> Values:
    g = grad(theta)
    m = g + beta * m
    theta = theta - alpha * m
    return locals()


def nag_lookahead(theta: Array, grad: Function, m: Array, alpha: Array, beta: Array) -> Values:
    g = grad(theta - alpha * beta * m)
    m = g + beta * m
    theta = theta - alpha * m
    return locals()


def nag(theta: Array, grad: Function, m: Array, alpha: Array, beta: Array) -> Values:
    g = grad(theta)
    m = g + beta * m
    theta = theta - alpha * (g + beta * m)
    return locals()


def adagrad(theta: Array, grad: Function, n: Array, alpha: Array, eps: Array) -> Values:
    g = grad(theta)
    n = n + g**2
    theta = theta - alpha * g / (sqrt(n) + eps)
    return locals()


def rmsprop(
    theta: Array, grad: Function, n: Array, alpha: Array, gamma: Array, eps: Array
) -> Values:
    g = grad(theta)
    n = (1 - gamma) * g**2 + gamma * n
    theta = theta - alpha * g / (sqrt(n) + eps)
    return locals()


def adam(
    theta: Array, grad: Function, t: Array, m: Array, n: Array,
    alpha: Array, beta: Array, gamma: Array, eps: Array,
) -> Values:  # fmt: skip
    g = grad(theta)
    m = (1 - beta) * g + beta * m
    n = (1 - gamma) * g**2 + gamma * n
    m_hat = m / (1 - beta**t)
    n_hat = n / (1 - gamma**t)
    theta = theta - alpha * m_hat / (sqrt(n_hat) + eps)
    return locals()
