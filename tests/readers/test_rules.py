"""Typed update rules, against plain NumPy loops and against the built-in rules."""

import random
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from descent_lab.readers.rules import as_text, read_optimizer
from landscapes import SURFACES, FormulaError
from landscapes.regions import Disc
from optim import OPTIMIZERS, Effects, dissect, run, run_batch
from optim.recognition import twin_of

BEALE, START, STEPS = SURFACES["beale"], (1.0, 1.5), 60
grad = BEALE.gradient


def path_of(text, steps=STEPS, **knobs):
    return run(read_optimizer("mine", text), BEALE, START, steps, **knobs).path


def looped(step, **state):
    """`step` takes θ, t and the state, and gives θ and the new state."""
    path = [np.array(START)]
    for t in range(1, STEPS + 1):
        theta, *values = step(path[-1], t, **state)
        state = dict(zip(state, values, strict=True))
        path.append(theta)
    return np.array(path)


def yogi(theta, t, m, v):
    g = grad(theta)
    m = 0.9 * m + 0.1 * g
    v = v - 0.001 * np.sign(v - g * g) * g * g
    return theta - 0.05 * m / (np.sqrt(v) + 1e-3), m, v


def sam(theta, t):
    g = grad(theta)
    return (theta - 0.01 * grad(theta + 0.05 * g / np.linalg.norm(g)),)


def normalised(theta, t):
    return (theta - 0.05 * grad(theta) / (np.linalg.norm(grad(theta)) + 1e-8),)


def extragradient(theta, t):
    return (theta - 0.004 * grad(theta - 0.004 * grad(theta)),)


def nesterov(theta, t, before):
    y = theta + (t - 1) / (t + 2) * (theta - before)
    return y - 0.004 * grad(y), theta


def nesterov_one_step_on(theta, t, before):
    y = theta + max(t - 2, 0) / (t + 1) * (theta - before)
    return y - 0.004 * grad(y), theta


def optimistic(theta, t, before):
    return theta - 0.002 * (2 * grad(theta) - before), grad(theta)


def heavy_ball(theta, t, before):
    return theta - 0.004 * grad(theta) + 0.9 * (theta - before), theta


def ahead_of_descent(theta, t, before):
    descended = theta - 0.004 * grad(theta)
    return descended + 0.9 * (descended - before), descended


def fista(theta, t, y, s):
    x, following = y - grad(y) / 250, (1 + np.sqrt(1 + 4 * s * s)) / 2
    return x, x + (s - 1) / following * (x - theta), following


def anchored(theta, t):
    return ((np.array(START) + t * (theta - 0.004 * grad(theta))) / (t + 1),)


def adagrad_from_one(theta, t, total):
    total = total + grad(theta) ** 2
    return theta - 0.1 * grad(theta) / np.sqrt(total), total


def polyak(theta, t):
    g = grad(theta)
    return (theta - 0.1 * BEALE.value(theta) / (g @ g) * g,)


@pytest.mark.parametrize(
    ("text", "knobs", "expected"),
    [
        (
            "m ← βm + (1 − β)g; v ← v − (1 − γ) sign(v − g²) g²; θ ← θ − αm / (√v + ε)",
            {"alpha": 0.05, "eps": 1e-3},
            looped(yogi, m=0, v=0),
        ),
        ("θ ← θ − α ∇L(θ + ρ g / ‖g‖)", {"alpha": 0.01, "rho": 0.05}, looped(sam)),
        ("θ ← θ − α g / (norm(g) + ε)", {"alpha": 0.05}, looped(normalised)),
        ("theta -= lr * grad(theta - lr * g)", {"lr": 0.004}, looped(extragradient)),
        ("θ' = θ − η∇f(θ)\nθ = θ − η∇f(θ')", {"eta": 0.004}, looped(extragradient)),
        (
            "y = θ + (t − 1)/(t + 2) * (θ − p); p = θ; θ = y − α∇L(y)",
            {"alpha": 0.004},
            looped(nesterov, before=0),
        ),
        (
            r"y_k = \theta_k + \frac{k-1}{k+2}(\theta_k - \theta_{k-1}), \quad"
            r"\theta_{k+1} = y_k - \alpha \nabla f(y_k)",
            {"alpha": 0.004},
            looped(nesterov, before=0),
        ),
        (
            "x_k = y_{k-1} − s∇f(y_{k-1}); y_k = x_k + (k − 1)/(k + 2) * (x_k − x_{k-1})",
            {"s": 0.004},
            looped(nesterov_one_step_on, before=0),
        ),
        (
            "y_{t+1} = x_t − s∇f(x_t); x_{t+1} = y_{t+1} + β(y_{t+1} − y_t)",
            {"s": 0.004},
            looped(ahead_of_descent, before=START),
        ),
        (
            "p_0 = θ_0; d = θ − p; p = θ; θ += βd − αg",
            {"alpha": 0.004},
            looped(heavy_ball, before=START),
        ),
        (
            "s_1 = 1; y_1 = x_0; x_k = y_k − ∇f(y_k)/L; s_{k+1} = (1 + √(1 + 4s_k²))/2;"
            "y_{k+1} = x_k + (s_k − 1)/s_{k+1} * (x_k − x_{k-1})",
            {"L": 250},
            looped(fista, y=np.array(START), s=1),
        ),
        (
            "x_k = y_k − ∇f(y_k)/L; s_0 = 1; s_{k+1} = (1 + √(1 + 4s_k²))/2;"
            "y_{k+1} = x_k + (s_k − 1)/s_{k+1} * (x_k − x_{k-1})",
            {"L": 250},
            looped(fista, y=np.array(START), s=1),
        ),
        ("s_0 = 1; s += g²; θ -= αg/√s", {"alpha": 0.1}, looped(adagrad_from_one, total=1)),
        ("x_{k+1} = (x_0 + k(x_k − α∇f(x_k))) / (k + 1)", {"alpha": 0.004}, looped(anchored)),
        ("θ_{t+1} = θ_t − α(2g_t − g_{t−1})", {"alpha": 0.002}, looped(optimistic, before=0)),
        ("θ -= α L(θ) / (g^T g) * g", {"alpha": 0.1}, looped(polyak)),
    ],
)
def test_a_published_rule_gives_the_path_of_a_plain_loop(text, knobs, expected):
    assert_allclose(path_of(text, **knobs), expected, rtol=1e-9)


@pytest.mark.parametrize("key", [key for key, o in OPTIMIZERS.items() if not o.rule.holds_a_matrix])
def test_the_text_of_a_built_in_rule_is_that_rule(key):
    typed = read_optimizer("mine", as_text(OPTIMIZERS[key].rule))
    knobs = OPTIMIZERS[key].suggest(0.005, 0.1)
    assert twin_of(typed.rule).optimizer.key == key
    assert typed.suggest(0.005, 0.1) == knobs
    surface = BEALE.under(Disc((2.0,))) if key == "frank-wolfe" else BEALE
    ours, theirs = (run(each, surface, START, 40, **knobs).path for each in (typed, key))
    assert_array_equal(ours, theirs)


ADAM_IN_THE_PAPER = r"""
\begin{aligned}
t &\leftarrow t + 1 \\
g_t &\leftarrow \nabla_\theta f_t(\theta_{t-1}) \\
m_t &\leftarrow \beta_1 \cdot m_{t-1} + (1-\beta_1) \cdot g_t \\
v_t &\leftarrow \beta_2 \cdot v_{t-1} + (1-\beta_2) \cdot g_t^2 \\
\hat{m}_t &\leftarrow m_t / (1-\beta_1^t) \\
\hat{v}_t &\leftarrow v_t / (1-\beta_2^t) \\
\theta_t &\leftarrow \theta_{t-1} - \alpha \cdot \hat{m}_t / (\sqrt{\hat{v}_t} + \epsilon)
\end{aligned}"""
ADAM_IN_PYTHON = """
m = beta1*m + (1-beta1)*g   # first moment
m_t = m / (1-beta1**t)
v = beta2*v + (1-beta2)*(g**2)
v_t = v / (1-beta2**t)
theta += - learning_rate * m_t / (np.sqrt(v_t) + eps)"""


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (ADAM_IN_THE_PAPER, "adam"),
        (ADAM_IN_PYTHON, "adam"),
        ("m=βm+(1−β)g; n=γn+(1−γ)g⊙g; m̂=m/(1−βᵗ); n̂=n/(1−γᵗ); θ−=αm̂/(√n̂+ε)", "adam"),
        ("m=βm+(1−β)g; n=γn+(1−γ)g²; θ−=αm/(√n+ε)", "adam-uncorrected"),
        ("v = mu*v - lr*g; THETA += v", "momentum"),
        ("v <- bv + g theta <- theta - av", "momentum"),
        ("θₜ₊₁ = θₜ − αgₜ + β(θₜ − θₜ₋₁)", "momentum"),
        ("s += g.^2; θ -= η ∇L ./ (sqrt(s) + ε);", "adagrad"),
        ("s += ∇L(θ)^2; θ -= η ∇L(θ) / (sqrt(s) + ε)", "adagrad"),
        ("θ := θ - γ g", "gd"),
        (r"x_{k+1} = x_k - \alpha \nabla f(x_k) + \beta (x_k - x_{k-1})", "momentum"),
        (r"w := w - \eta \nabla Q_i(w)", "gd"),
        ("v = mu * v - learning_rate * grad; w += v", "momentum"),
        ("cache += dx**2; x += - learning_rate * dx / (np.sqrt(cache) + eps)", "adagrad"),
        ("VdW = beta*VdW + dW; W = W - alpha*VdW", "momentum"),
        ("theta -= lr*dtheta", "gd"),
        ("params -= lr*grads", "gd"),
        ("theta -= lr * theta.grad", "gd"),
        ("θ_{n+1} = θ_n − γ ∇F(θ_n)", "gd"),
        ("wₙ₊₁ = wₙ − η ∂E/∂w", "gd"),
        (r"\theta^{(t+1)} = \theta^{(t)} - \eta \frac{\partial L}{\partial \theta}", "gd"),
        ("E[g^2]_t = γ E[g^2]_{t-1} + (1-γ) g_t^2; θ -= η g_t / (sqrt(E[g^2]_t) + ε)", "rmsprop"),
        (r"\Delta\theta = \mu\Delta\theta - \eta g; \theta = \theta + \Delta\theta", "momentum"),
        ("def step(x, v):\n    v = mu*v + g\n    x = x - lr*v\n    return x, v\n", "momentum"),
        (r"z^{k+1} = \beta z^k + \nabla f(w^k); w^{k+1} = w^k - \alpha z^{k+1}", "momentum"),
        (r"\mathbf{a}_{n+1}=\mathbf{a}_{n}-\gamma \nabla F(\mathbf{a}_{n})", "gd"),
        ("s_t = s_{t-1} + g^2_t; θ -= η g_t / (√s_t + ε)", "adagrad"),
        ("m_0 = 0; m = βm + g; θ -= αm  # if β > 0", "momentum"),
        ("x_{k+1} = x_k - a grad f(x_k) + b (x_k - x_{k-1})", "momentum"),
        ("w = w - lr gradient E(w)", "gd"),
        ("v := mu*v - alpha*dJ/dtheta\ntheta := theta + v", "momentum"),
        ("x = x - a df(x)/dx", "gd"),
        ("θ := θ − α ∂/∂θ J(θ)", "gd"),
        (r"w \gets w - \eta \frac{\mathrm{d}L}{\mathrm{d}w}", "gd"),
        ("z^{k+1} = βz^k + ∇f(w^k); w^{k+1} = w^k − αz^{k+1}", "momentum"),
        ("1. g = compute_gradient(x)\n2. x = x - lr*g", "gd"),
        (r"\State $\hat{m_t} \gets g_t$ \State $x_t \gets x_{t-1} - \eta \hat{m_t}$", "gd"),
        ("with torch.no_grad():\n  buf = mu * buf + p.grad\n  p -= lr * buf", "momentum"),
        ("y = x - lr*df(x) + beta*(x - x_old); x_old = x; x = y", "momentum"),
        ("v .= β .* v .- α .* gradf(x)\nx .+= v", "momentum"),
        ("G = G + grad.^2;  % add up\nx = x - eta*grad./(sqrt.(G) .+ eps);", "adagrad"),
        ("w.data -= lr * w.grad.data\nw.grad.zero_()", "gd"),
        ("beta = beta - eta * grad(beta)", "gd"),
        ("x = x - step * g.", "gd"),
        ("s += g^2; θ -= η g / sqrt(s + ε)", None),
        ("θ -= α clip(g, -1e6, 1e6)", None),
        ("θ -= α g where(t > 500; 0,1; 1)", None),
        ("v_{t+1} = β v_t + g_t; θ_{t+1} = θ_t − α v_t", None),
    ],
)
def test_a_rule_is_recognised_however_it_is_written(text, key):
    twin = twin_of(read_optimizer("mine", text).rule)
    assert (twin and twin.optimizer.key) == key


@pytest.mark.parametrize(
    "text",
    [
        "θ -= α g / sqrt(i)",
        "θ -= α g / it^0.5",
        "θ_{n+1} = θ_n - α g / √n",
        "θ -= α g * e^(-ln(t^{(1)})/2)",
    ],
)
def test_the_step_may_have_another_letter(text):
    assert_allclose(
        path_of(text, alpha=0.01), looped(lambda at, t: (at - 0.01 * grad(at) / t**0.5,))
    )


def test_a_position_that_is_told_to_begin_at_zero_does():
    rule = read_optimizer("mine", "y_0 = 0; y_{t+1} = x_t − s g; x_{t+1} = 2y_{t+1} − y_t")
    assert_allclose(run(rule, SURFACES["bowl"], (1, 0), 1, s=0.1).path[1], [2 * 0.8 - 0, 0])


@pytest.mark.parametrize("gradient", ["p.grad", "grad", "dL/dp", "∇L"])
def test_a_gradient_without_a_point_stays_as_it_was_when_theta_moves(gradient):
    """On x² + y² from x = 1, the first step leaves m = 2, and the next gradient is 1.6."""
    rule = read_optimizer("mine", f"p -= lr * ({gradient} + m)\nm = {gradient}")
    path = run(rule, SURFACES["bowl"], (1, 0), 2, **{rule.knobs[0].name: 0.1}).path
    assert_allclose(path[:, 0], [1, 0.8, 0.8 - 0.1 * (1.6 + 2)])


def test_a_pasted_function_keeps_its_defaults():
    text = "def step(w, lr, b1=0.7, wd=0.25):\n m = b1*m + g\n w -= lr*(m + wd*w)"
    defaults = {knob.name: knob.default for knob in read_optimizer("mine", text).knobs}
    assert (defaults["b_1"], defaults["wd"]) == (0.7, 0.25)


def test_a_knob_is_suited_to_its_use():
    # Goodfellow, Bengio and Courville call the learning rate ε, and the guard δ.
    rule = read_optimizer("mine", "r ← ρr + (1 − ρ)g ⊙ g; θ ← θ − ε/√(δ + r) ⊙ g")
    assert rule.suggest(rate=0.004, stride=0.3) == {"eps": 0.3, "rho": 0.9, "delta": 1e-8}
    assert read_optimizer("mine", "θ -= g / L").suggest(rate=0.004, stride=0.3) == {"L": 250}
    late = read_optimizer("mine", "v_{t+1} = μ v_t + g_t; θ_{t+1} = θ_t − α (1 − t/T) v_t")
    assert late.suggest(rate=0.004, stride=0.3) == {"alpha": 0.002, "mu": 0.9, "T": 1000}
    assert read_optimizer("mine", "θ -= (L(θ) − f_star) / ‖g‖² * g").suggest(1, 1) == {"f_star": 0}


def test_no_name_decides_what_is_momentum():
    for text in ("v = g + β v; θ -= α v", "p = where(t>1, q, θ); q = θ; θ += β(θ − p) − α g"):
        found = dissect(read_optimizer("mine", text), SURFACES["bowl"], (1, 0), 2, alpha=0.1)
        second = {name: part[0, 1] for name, part in found.parts.items()}
        assert second == pytest.approx({"momentum": -0.18, "gradient": -0.16})


def test_each_gradient_of_a_step_has_its_own_point_and_noise():
    rule = read_optimizer("mine", "θ -= α ∇L(θ − α g)")
    found = dissect(rule, SURFACES["bowl"], (1, 0), 3, Effects(noise=0.5, seed=3), alpha=0.1)
    noise = 0.5 * np.random.RandomState(3).standard_normal((3, 2, 2))
    first, second = found.evaluations
    assert_allclose(second.at, first.at - 0.1 * (2 * first.at + noise[:, 0].T))
    assert_allclose(found.parts["gradient"], -0.1 * (2 * second.at + noise[:, 1].T))


def test_both_gradients_of_a_step_see_the_same_batch_and_task():
    twice = read_optimizer("mine", "θ -= α (g + ∇L(1θ)) / 2")
    for problem in (SURFACES["line-fit"].having(batch=4), SURFACES["forgetting"]):
        ours, theirs = (run(o, problem, (1, 1), 30, alpha=0.01).path for o in (twice, "gd"))
        assert_allclose(ours, theirs)


@pytest.mark.parametrize(
    ("text", "words", "at_fault"),
    [
        ("y = y − α g", "has to assign θ", None),
        ("θ − α g", "has to assign a name", "θ"),
        ("m = g\nθ − α m", "has to assign a name", "θ"),
        ("θ = θ − α erf(g)", "not a known function", "erf"),
        ("θ = θ − α (g", "never closed", "("),
        ("θ = θ − α g +", "missing after", "+"),
        ("θ = θ − α g / 2n", "could mean", "α g / 2n"),
        ("θ = θ − α norm(α) g", "needs a vector", "norm"),
        ("θ = θ − α (g · g) g", "either product", "·"),
        ("n += g2; θ -= α g / √n", "Write a power", "g2"),
        ("θ = θ − where(g > 0, 1)", "has to be 3", "where"),
        ("θ_{t+1} = θ_t − α m_t; m_t = g", "used before", "m_t"),
        ("m = β m + g; θ -= α M", "does not depend on the gradient", None),
        ("θ -= α slope", "does not depend on the gradient", None),
        ("G += g^2; θ -= α g / (√G + e)", "could mean ε", "e"),
        ("v = β v + g; θ -= α vv", "never assigned", "vv"),
        ("velocity = β velocty + g; θ -= α velocity", "Did you mean “velocity”", "velocty"),
        ("m = 0; m = βm + g; θ -= αm", "to 0 in every step", "m"),
        ("v = np.zeros_like(x); v = b*v + dx; x -= lr*v", "to 0 in every step", "v"),
        ("x_0 = 3; x -= αg", "belongs to the scene", "x_0"),
        ("θ -= α H^{-1} g", "matrix", "H"),
        ("θ -= ∇²f(θ)^{-1} g", "matrix", "∇²"),
        ("θt+1 = θt − s∇f(θt)", "lost in copying", "θt+1"),
        ("if norm(g) > c:\n  g = c*g\nθ -= αg", "write where(", "if"),
        ("v_t = γ v_t-1 + η g; θ -= v_t", "v_{t-1} or v_t - 1", "v_t-1"),
        ("x_{k+1} = x_k − t_k ∇f(x_k)", "t counts the steps", "t_k"),
        ("x_{k+1} = x_k − t ∇f(x_k)", "t counts the steps", "t"),
        ("lr *= 0.99; w -= lr * g", "as in lr_0 = 0.01", None),
        ("V = β*v + g; θ -= α V", "Did you mean “V”", "v"),
        ("m = b*m + g; θ -= α m / (1 - b**(i+1))", "count from 0", "(i+1)"),
        ("x -= (f(x) - f^*) / ‖g‖² * g", "f_star", "f^*"),
        ("x+ = x - a ∇f(x)", "as in θ_{t+1} = θ_t", "x+ ="),
        ("w(t+1) = w(t) - a g", "as a subscript", "w(t+1) ="),
        ("x = x - t ∇f(x)", "use another letter", "t"),
        ("θ -= α dq(z)/dθ", "Write the gradient as g", "/dθ"),
        ("while True:\n θ -= α g", "Leave out the loop", "while"),
        ("a, b = g, g; θ -= α a b", "one name on each line", "a, b ="),
        ("p.add_(g, alpha=-lr)", "as an assignment", ".add_("),
        ("θ -= 0.5^(t // 10) g", "floor", "//"),
        ("b^2 = b^2 + g^2; θ -= α g / b", "For a square", "^2 ="),
        (r"θ -= α g / sqrt(\sum_{i} g^2)", "running total", r"\sum_"),
        ("m = b*m + g; θ -= lr/(1 - b**step) * m", "counts the steps, write t", "step"),
        ("x = x - a*g/sqrt(k)", "counts the steps, write t", "k"),
        ("x -= lr*g/(1 + decay*n)", "counts the steps, write t", "n"),
        ("g = 2*grad + m; p -= lr*g; m = gradient", "has moved by here", "gradient"),
        ("x = x - lr*df/dx; y = y - lr*df/dy", "one line moves them all", "/dy"),
        ("w_new = w_old - lr*g", "no index or ending", None),
        ("θ -= α Δ", "not expected", "Δ"),
        ("θ = α", "needs a vector", "α"),
        ("t = 2t; θ -= α g", "counts the steps", "2t"),
        ("θ -= __import__('os')", "cannot be used", "'"),
        ("θ -= g / steps", "cannot be called", None),
        ("θ -= g" + " + g" * 130, "at most 120 operations", None),
        ("θ -= g; " * 25, "at most 24 lines", None),
        ("θ -= a*b*c*d*h*q*j*k*p*g", "at most 8 knobs", None),
        ("θ -= ∇L(∇L(∇L(∇L(g))))", "at most 4 gradients", None),
        ("θ -= g" + " " * 1000, "at most 1000 characters", None),
    ],
)
def test_a_fault_is_named_and_placed(text, words, at_fault):
    with pytest.raises(FormulaError, match=re.escape(words)) as caught:
        read_optimizer("mine", text)
    assert (caught.value.place and text[slice(*caught.value.place)]) == at_fault


# Each form as it is typed, and as NumPy code.
FORMS = [
    ("({} + {})", "({} + {})"),
    ("({} − {})", "({} - {})"),
    ("({} * {})", "({} * {})"),
    (r"\frac{{{}}}{{2 + ({})²}}", "({} / (2 + ({})**2))"),
    ("tanh({})", "np.tanh({})"),
    ("sign({})", "np.sign({})"),
    ("√(1 + |({})|)", "np.sqrt(1 + abs({}))"),
    ("(1 + abs({}))^β", "(1 + abs({}))**beta"),
    ("max({}, {})", "np.maximum({}, {})"),
    ("where({} >= {}, {}, 0.5)", "np.where({} >= {}, {}, 0.5)"),
    ("({} ≤ {})", "(1.0 * ({} <= {}))"),
    ("‖g + {}‖", "np.linalg.norm(g + {})"),
    ("dot(θ, m + {})", "np.dot(theta, m + {})"),
]
LEAVES = [("g", "g"), ("m", "m"), ("θ", "theta"), ("β", "beta"), ("(β^t)", "beta**t"), ("2", "2")]


def grow(rng, depth):
    if not depth:
        return rng.choice(LEAVES)
    typed, code = rng.choice(FORMS)
    parts = [grow(rng, rng.randrange(depth)) for _ in range(code.count("{}"))]
    return typed.format(*(p[0] for p in parts)), code.format(*(p[1] for p in parts))


@pytest.mark.parametrize("seed", range(40))
def test_a_random_rule_means_what_it_means_to_numpy_in_every_form_of_the_loop(seed):
    rng, surface = random.Random(seed), SURFACES[("bowl", "cone", "kl-forward")[seed % 3]]
    (m_typed, m_code), (step_typed, step_code) = grow(rng, 4), grow(rng, 4)
    rule = read_optimizer("mine", f"m = β m + tanh(g + {m_typed}); θ -= α tanh(m + {step_typed})")
    code = f"m = beta*m + np.tanh(g + {m_code}); theta = theta - 0.1*np.tanh(m + {step_code})"
    names = {"np": np, "theta": np.array([0.7, -0.4]), "m": np.zeros(2), "beta": 0.5}
    expected = [names["theta"]]
    for t in range(1, 9):
        names |= {"t": t, "g": surface.gradient(names["theta"])}
        exec(code, names)  # the test's own text, run as the oracle
        expected.append(names["theta"])
    assert_allclose(run(rule, surface, expected[0], 8, alpha=0.1, beta=0.5).path, expected, 1e-9)

    effects = Effects("cosine", noise=0.1, clip=1) if seed % 2 else Effects()
    betas = np.linspace(0.1, 0.5, 33)
    alone = run(rule, surface, expected[0], 70, effects, alpha=0.1, beta=0.5)
    batch = run_batch(rule, surface, expected[0], 70, effects, alpha=0.1, beta=betas)
    parts = dissect(rule, surface, expected[0], 70, effects, alpha=0.1, beta=0.5)
    assert_array_equal(batch[32].path, alone.path)
    assert_array_equal(parts.after["theta"].T, alone.path[1:])
    assert_allclose(sum(parts.parts.values()).T, np.diff(alone.path, axis=0), atol=1e-12)


SCRAPS = [
    *"θθθggmmαβt0129+-*/^(){}|,;_ .'<>=²₁ₜ√∇‖·\n\u0302",
    *["θ -= ", "θ = θ", "m ← ", "; m += ", "∇L(", "grad", "norm(g)", "where(", "dot(", "_{t-1}"],
    *["_t", "L(θ)", r"\frac", r"\hat ", "^T", "1e999", "lr", "max(g)", "[1]", ".sum()", "<-", ":"],
    *["_0", "m_0 = ", "θ_0", "^{k+1}", "^k", "/ L"],
]


def test_any_text_is_run_or_refused():
    rng, outcomes = random.Random(0), set()
    for _ in range(6000):
        text = rng.choice(["", "θ -= g ", "θ_t = "]) + "".join(
            rng.choices(SCRAPS, k=rng.randint(1, 7))
        )
        try:
            rule = read_optimizer("mine", text)
        except FormulaError as error:
            assert not error.place or 0 <= error.place[0] <= error.place[1] <= len(text) + 1, text
            outcomes.add("refused")
        else:
            found = dissect(rule, BEALE, START, 2)
            path = run(rule, BEALE, START, 2).path
            assert_array_equal(found.after["theta"].T[: len(path) - 1], path[1:], text)
            outcomes.add("run")
    assert outcomes == {"run", "refused"}
