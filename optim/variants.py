"""Relatives of Adam and the sign methods, in the form that rules.py describes."""

from numpy import abs, clip, maximum, sign, sqrt, where

from optim.objective import Array, Function, Values


def adam_uncorrected(
    theta: Array, grad: Function, m: Array, n: Array,
    alpha: Array, beta: Array, gamma: Array, eps: Array,
) -> Values:  # fmt: skip
    g = grad(theta)
    m = (1 - beta) * g + beta * m
    n = (1 - gamma) * g**2 + gamma * n
    theta = theta - alpha * m / (sqrt(n) + eps)
    return locals()


def adamw(
    theta: Array, grad: Function, t: Array, m: Array, n: Array,
    alpha: Array, beta: Array, gamma: Array, eps: Array, decay: Array,
) -> Values:  # fmt: skip
    g = grad(theta)
    m = (1 - beta) * g + beta * m
    n = (1 - gamma) * g**2 + gamma * n
    m_hat = m / (1 - beta**t)
    n_hat = n / (1 - gamma**t)
    theta = theta - alpha * decay * theta - alpha * m_hat / (sqrt(n_hat) + eps)
    return locals()


def amsgrad(
    theta: Array, grad: Function, t: Array, m: Array, n: Array, u: Array,
    alpha: Array, beta: Array, gamma: Array, eps: Array,
) -> Values:  # fmt: skip
    g = grad(theta)
    m = (1 - beta) * g + beta * m
    n = (1 - gamma) * g**2 + gamma * n
    u = maximum(u, n)
    m_hat = m / (1 - beta**t)
    theta = theta - alpha * m_hat / (sqrt(u / (1 - gamma**t)) + eps)
    return locals()


def adamax(
    theta: Array, grad: Function, t: Array, m: Array, u: Array,
    alpha: Array, beta: Array, gamma: Array, eps: Array,
) -> Values:  # fmt: skip
    g = grad(theta)
    m = (1 - beta) * g + beta * m
    u = maximum(gamma * u, abs(g) + eps)
    m_hat = m / (1 - beta**t)
    theta = theta - alpha * m_hat / u
    return locals()


def nadam(
    theta: Array, grad: Function, t: Array, m: Array, n: Array, p: Array,
    alpha: Array, beta: Array, gamma: Array, eps: Array,
) -> Values:  # fmt: skip
    g = grad(theta)
    m = (1 - beta) * g + beta * m
    n = (1 - gamma) * g**2 + gamma * n
    mu = beta * (1 - 0.5 * 0.96 ** (0.004 * t))
    nu = beta * (1 - 0.5 * 0.96 ** (0.004 * (t + 1)))
    p = p * mu
    m_hat = (1 - mu) * g / (1 - p) + nu * m / (1 - p * nu)
    n_hat = n / (1 - gamma**t)
    theta = theta - alpha * m_hat / (sqrt(n_hat) + eps)
    return locals()


def radam(
    theta: Array, grad: Function, t: Array, m: Array, n: Array,
    alpha: Array, beta: Array, gamma: Array, eps: Array,
) -> Values:  # fmt: skip
    g = grad(theta)
    m = (1 - beta) * g + beta * m
    n = (1 - gamma) * g**2 + gamma * n
    m_hat = m / (1 - beta**t)
    c = 1 - gamma**t
    q = 2 / (1 - gamma) - 1
    rho = q - 2 * t * gamma**t / c
    r = (rho - 4) * (rho - 2) * q / ((q - 4) * (q - 2) * rho)
    s = where(rho > 5, sqrt(r * c) / (sqrt(n) + eps), 1)
    theta = theta - alpha * s * m_hat
    return locals()


def adabelief(
    theta: Array, grad: Function, t: Array, m: Array, n: Array,
    alpha: Array, beta: Array, gamma: Array, eps: Array,
) -> Values:  # fmt: skip
    g = grad(theta)
    m = (1 - beta) * g + beta * m
    n = (1 - gamma) * (g - m) ** 2 + gamma * n + eps
    m_hat = m / (1 - beta**t)
    n_hat = n / (1 - gamma**t)
    theta = theta - alpha * m_hat / (sqrt(n_hat) + eps)
    return locals()


def adadelta(
    theta: Array, grad: Function, n: Array, u: Array, alpha: Array, gamma: Array, eps: Array
) -> Values:
    g = grad(theta)
    n = (1 - gamma) * g**2 + gamma * n
    d = sqrt(u + eps) / sqrt(n + eps) * g
    u = (1 - gamma) * d**2 + gamma * u
    theta = theta - alpha * d
    return locals()


def sign_descent(theta: Array, grad: Function, alpha: Array) -> Values:
    g = grad(theta)
    theta = theta - alpha * sign(g)
    return locals()


def lion(
    theta: Array, grad: Function, m: Array, alpha: Array, beta: Array, gamma: Array, decay: Array
) -> Values:
    g = grad(theta)
    c = (1 - beta) * g + beta * m
    theta = theta - alpha * decay * theta - alpha * sign(c)
    m = (1 - gamma) * g + gamma * m
    return locals()


def rprop(theta: Array, grad: Function, t: Array, p: Array, s: Array, alpha: Array) -> Values:
    g = grad(theta)
    k = where(g * p > 0, 1.2, where(g * p < 0, 0.5, 1))
    s = clip(where(t > 1, k * s, alpha), 1e-6, 50)
    p = where(g * p < 0, 0, g)
    theta = theta - s * sign(p)
    return locals()
