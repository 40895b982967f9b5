"""Relatives of Adam."""

from optim.knobs import ALPHA, DECAY, EPS, GAMMA, MOMENTS
from optim.optimizer import Optimizer
from optim.rule import Rule

_GROUP = "Adam’s relatives"

ADAM_FAMILY = (
    Optimizer(
        key="adam-uncorrected",
        label="Adam, uncorrected",
        rule=Rule.written("""
            g = grad(theta)
            m = (1 - beta) * g + beta * m
            n = (1 - gamma) * g**2 + gamma * n
            theta = theta - alpha * m / (sqrt(n) + eps)
        """),
        knobs=MOMENTS,
        pace=("stride", 1),
        citation="Kingma & Ba, 2015, §6.4",
        note="Without bias correction, n starts far too small, and the first steps are too long.",
        group=_GROUP,
    ),
    Optimizer(
        key="adamw",
        label="AdamW",
        rule=Rule.written("""
            g = grad(theta)
            m = (1 - beta) * g + beta * m
            n = (1 - gamma) * g**2 + gamma * n
            m_hat = m / (1 - beta**t)
            n_hat = n / (1 - gamma**t)
            theta = theta - alpha * decay * theta - alpha * m_hat / (sqrt(n_hat) + eps)
        """),
        knobs=(*MOMENTS, DECAY),
        pace=("stride", 1),
        citation="Loshchilov & Hutter, 2019",
        note="The decay pulls θ towards 0, so it rests beside the minimum.",
        group=_GROUP,
        torch="AdamW(p, {alpha}, ({beta}, {gamma}), {eps}, weight_decay={decay})",
    ),
    Optimizer(
        key="amsgrad",
        label="AMSGrad",
        rule=Rule.written("""
            g = grad(theta)
            m = (1 - beta) * g + beta * m
            n = (1 - gamma) * g**2 + gamma * n
            u = max(u, n)
            m_hat = m / (1 - beta**t)
            theta = theta - alpha * m_hat / (sqrt(u / (1 - gamma**t)) + eps)
        """),
        knobs=MOMENTS,
        pace=("stride", 1),
        citation="Reddi, Kale & Kumar, 2018",
        note="u remembers the largest n so far.",
        group=_GROUP,
        torch="Adam(p, {alpha}, ({beta}, {gamma}), {eps}, amsgrad=True)",
    ),
    Optimizer(
        key="adamax",
        label="AdaMax",
        rule=Rule.written("""
            g = grad(theta)
            m = (1 - beta) * g + beta * m
            u = max(gamma * u, abs(g) + eps)
            m_hat = m / (1 - beta**t)
            theta = theta - alpha * m_hat / u
        """),
        knobs=MOMENTS,
        pace=("stride", 1),
        citation="Kingma & Ba, 2015, §7.1",
        note="A fading maximum takes the place of the root mean square.",
        group=_GROUP,
        torch="Adamax(p, {alpha}, ({beta}, {gamma}), {eps})",
    ),
    Optimizer(
        key="nadam",
        label="NAdam",
        rule=Rule.written("""
            g = grad(theta)
            m = (1 - beta) * g + beta * m
            n = (1 - gamma) * g**2 + gamma * n
            mu = beta * (1 - 0.5 * 0.96 ** (0.004 * t))
            nu = beta * (1 - 0.5 * 0.96 ** (0.004 * (t + 1)))
            p = where(t > 1, p * mu, mu)
            m_hat = (1 - mu) * g / (1 - p) + nu * m / (1 - p * nu)
            n_hat = n / (1 - gamma**t)
            theta = theta - alpha * m_hat / (sqrt(n_hat) + eps)
        """),
        knobs=MOMENTS,
        pace=("stride", 0.5),
        citation="Dozat, 2016",
        note="Adam with Nesterov’s momentum. p is the product of every μ so far.",
        group=_GROUP,
        torch="NAdam(p, {alpha}, ({beta}, {gamma}), {eps})",
    ),
    Optimizer(
        key="radam",
        label="RAdam",
        rule=Rule.written("""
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
        """),
        knobs=MOMENTS,
        pace=("least", 1),
        citation="Liu et al., 2020",
        note="It is plain momentum until ρ > 5: for five steps at γ = 0.999, for longer at a "
        "small γ, and for ever at γ ≤ 2/3.",
        group=_GROUP,
        torch="RAdam(p, {alpha}, ({beta}, {gamma}), {eps})",
    ),
    Optimizer(
        key="adabelief",
        label="AdaBelief",
        rule=Rule.written("""
            g = grad(theta)
            m = (1 - beta) * g + beta * m
            n = (1 - gamma) * (g - m) ** 2 + gamma * n + eps
            m_hat = m / (1 - beta**t)
            n_hat = n / (1 - gamma**t)
            theta = theta - alpha * m_hat / (sqrt(n_hat) + eps)
        """),
        knobs=MOMENTS,
        pace=("stride", 0.5),
        citation="Zhuang et al., 2020",
        note="Steps are long where the gradient is what m predicted.",
        group=_GROUP,
    ),
    Optimizer(
        key="adadelta",
        label="Adadelta",
        rule=Rule.written("""
            g = grad(theta)
            n = (1 - gamma) * g**2 + gamma * n
            d = sqrt(u + eps) / sqrt(n + eps) * g
            u = (1 - gamma) * d**2 + gamma * u
            theta = theta - alpha * d
        """),
        knobs=(ALPHA, GAMMA.at(0.9), EPS.at(1e-6)),
        pace=("stride", 20),
        citation="Zeiler, 2012",
        note="The paper has α = 1, and writes ρ for γ.",
        group=_GROUP,
        torch="Adadelta(p, {alpha}, rho={gamma}, eps={eps})",
    ),
)
