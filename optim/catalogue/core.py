"""The seven rules that every course teaches."""

from optim.knobs import ALPHA, BETA, EPS, GAMMA, MOMENTS
from optim.optimizer import Optimizer
from optim.rule import Rule

CORE = (
    Optimizer(
        key="gd",
        label="Gradient descent",
        rule=Rule.written("""
            g = grad(theta)
            theta = theta - alpha * g
        """),
        knobs=(ALPHA,),
        pace=("rate", 1),
        citation="Cauchy, 1847",
        torch="SGD(p, {alpha})",
        heavy_ball=True,
    ),
    Optimizer(
        key="momentum",
        label="Momentum",
        rule=Rule.written("""
            g = grad(theta)
            m = g + beta * m
            theta = theta - alpha * m
        """),
        knobs=(ALPHA, BETA),
        pace=("rate", 0.5),
        citation="Polyak, 1964",
        note="With β = 0 this is gradient descent.",
        torch="SGD(p, {alpha}, momentum={beta})",
        heavy_ball=True,
    ),
    Optimizer(
        key="nag-lookahead",
        label="Nesterov (look-ahead)",
        rule=Rule.written("""
            g = grad(theta - alpha * beta * m)
            m = g + beta * m
            theta = theta - alpha * m
        """),
        knobs=(ALPHA, BETA),
        pace=("rate", 0.5),
        citation="Nesterov, 1983; Sutskever et al., 2013",
        note="The gradient is taken where the momentum is about to lead.",
    ),
    Optimizer(
        key="nag",
        label="Nesterov (PyTorch)",
        rule=Rule.written("""
            g = grad(theta)
            m = g + beta * m
            theta = theta - alpha * (g + beta * m)
        """),
        knobs=(ALPHA, BETA),
        pace=("rate", 0.5),
        citation="Nesterov, 1983; Bengio et al., 2013",
        note="This θ is the look-ahead point of the other form.",
        torch="SGD(p, {alpha}, momentum={beta}, nesterov={beta} > 0)",
    ),
    Optimizer(
        key="adagrad",
        label="AdaGrad",
        rule=Rule.written("""
            g = grad(theta)
            n = n + g**2
            theta = theta - alpha * g / (sqrt(n) + eps)
        """),
        knobs=(ALPHA, EPS),
        pace=("stride", 3),
        citation="Duchi, Hazan & Singer, 2011",
        note="n only grows, so the steps only shrink.",
        torch="Adagrad(p, {alpha}, eps={eps})",
    ),
    Optimizer(
        key="rmsprop",
        label="RMSProp",
        rule=Rule.written("""
            g = grad(theta)
            n = (1 - gamma) * g**2 + gamma * n
            theta = theta - alpha * g / (sqrt(n) + eps)
        """),
        knobs=(ALPHA, GAMMA.at(0.9), EPS),
        pace=("stride", 0.2),
        citation="Tieleman & Hinton, 2012",
        note="Unlike AdaGrad, n forgets old gradients.",
        torch="RMSprop(p, {alpha}, alpha={gamma}, eps={eps})",
    ),
    Optimizer(
        key="adam",
        label="Adam",
        rule=Rule.written("""
            g = grad(theta)
            m = (1 - beta) * g + beta * m
            n = (1 - gamma) * g**2 + gamma * n
            m_hat = m / (1 - beta**t)
            n_hat = n / (1 - gamma**t)
            theta = theta - alpha * m_hat / (sqrt(n_hat) + eps)
        """),
        knobs=MOMENTS,
        pace=("stride", 1),
        citation="Kingma & Ba, 2015",
        note="β and γ are often called β₁ and β₂.",
        torch="Adam(p, {alpha}, ({beta}, {gamma}), {eps})",
    ),
)
