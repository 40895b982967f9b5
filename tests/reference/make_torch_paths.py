"""Writes torch_paths.json: 100 float64 steps of torch.optim, with autograd's gradients.

Lion and AdaBelief come from the packages lion-pytorch and adabelief-pytorch, and BFGS's update from
SciPy. The project needs none of these. Install them with torch, and run
`python tests/reference/make_torch_paths.py`.
Nothing here imports the code under test.
"""

import json
from pathlib import Path

import torch
from adabelief_pytorch import AdaBelief
from lion_pytorch import Lion
from scipy.optimize import BFGS
from torch import optim

LOSSES = {
    "rosenbrock": lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
    "beale": lambda x, y: sum(
        (c - x + x * y**k) ** 2 for k, c in [(1, 1.5), (2, 2.25), (3, 2.625)]
    ),
}
STARTS = {"rosenbrock": (-1.5, 2.0), "beale": (1.0, 1.5)}
MOMENTS = {"alpha": 0.02, "beta": 0.85, "gamma": 0.99, "eps": 1e-6}


def adam_like(make, **fixed):
    return lambda p, alpha, beta, gamma, eps: make(p, alpha, (beta, gamma), eps, **fixed)


class Uncorrected(optim.Adam):
    """Adam with α and ε rescaled at each step so that its bias correction cancels."""

    def step(self):
        group, self.t = self.param_groups[0], getattr(self, "t", 0) + 1
        first, second = (1 - decay**self.t for decay in group["betas"])
        group["lr"] = self.defaults["lr"] * first / second**0.5
        group["eps"] = self.defaults["eps"] / second**0.5
        super().step()


CASES = {
    "gd": ({"alpha": 5e-4}, lambda p, alpha: optim.SGD(p, alpha)),
    "momentum": ({"alpha": 3e-4, "beta": 0.85}, lambda p, alpha, beta: optim.SGD(p, alpha, beta)),
    "nag": (
        {"alpha": 3e-4, "beta": 0.85},
        lambda p, alpha, beta: optim.SGD(p, alpha, beta, nesterov=True),
    ),
    "adagrad": (
        {"alpha": 0.1, "eps": 1e-6},
        lambda p, alpha, eps: optim.Adagrad(p, alpha, eps=eps),
    ),
    "rmsprop": (
        {"alpha": 0.001, "gamma": 0.95, "eps": 1e-6},
        lambda p, alpha, gamma, eps: optim.RMSprop(p, alpha, gamma, eps),
    ),
    "adam": (MOMENTS, adam_like(optim.Adam)),
    "adamw": (
        MOMENTS | {"decay": 0.1},
        lambda p, decay, **knobs: adam_like(optim.AdamW, weight_decay=decay)(p, **knobs),
    ),
    "amsgrad": (MOMENTS, adam_like(optim.Adam, amsgrad=True)),
    "adamax": (MOMENTS, adam_like(optim.Adamax)),
    "nadam": (MOMENTS | {"alpha": 0.005}, adam_like(optim.NAdam)),
    "radam": (MOMENTS | {"alpha": 0.002}, adam_like(optim.RAdam)),
    "adadelta": (
        {"alpha": 0.3, "gamma": 0.8, "eps": 1e-6},
        lambda p, alpha, gamma, eps: optim.Adadelta(p, alpha, gamma, eps),
    ),
    "rprop": ({"alpha": 0.02}, lambda p, alpha: optim.Rprop(p, alpha)),
    "adam-uncorrected": (MOMENTS, adam_like(Uncorrected)),
    "adabelief": (
        MOMENTS,
        adam_like(AdaBelief, rectify=False, weight_decouple=False, print_change_log=False),
    ),
    "lion": (
        {"alpha": 0.01, "beta": 0.85, "gamma": 0.98, "decay": 0.1},
        lambda p, alpha, beta, gamma, decay: Lion(p, alpha, (beta, gamma), decay),
    ),
    "sign": ({"alpha": 0.01}, lambda p, alpha: Lion(p, alpha, (0.0, 0.0))),
}


def armijo(f, theta, g, d, a):
    while f(theta + a * d) > f(theta) + 1e-4 * a * g @ d and a > 1e-9:
        a /= 2
    return a


def curved_path(surface, key, alpha, steps):
    """Algorithms 3.1 and 6.1 of Nocedal and Wright, and Newton's method."""

    def f(theta):
        return LOSSES[surface](*theta)

    rows, inverse = [torch.tensor(STARTS[surface])], BFGS(init_scale=1.0, min_curvature=0)
    inverse.initialize(2, "inv_hess")
    for _ in range(steps):
        theta = rows[-1]
        g = torch.func.grad(f)(theta)
        if key == "newton":
            rows.append(theta - alpha * torch.linalg.solve(torch.func.hessian(f)(theta), g))
            continue
        d = -torch.tensor(inverse.get_matrix()) @ g
        rows.append(theta + armijo(f, theta, g, d, alpha) * d)
        if key == "bfgs":
            inverse.update((rows[-1] - theta).numpy(), (torch.func.grad(f)(rows[-1]) - g).numpy())
    return [row.tolist() for row in rows]


def path(surface, make, knobs):
    theta = torch.tensor(STARTS[surface], dtype=torch.float64, requires_grad=True)
    optimizer, rows = make([theta], **knobs), [theta.tolist()]
    for _ in range(100):
        optimizer.zero_grad()
        LOSSES[surface](*theta).backward()
        optimizer.step()
        rows.append(theta.tolist())
    return rows


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)  # some optimizers keep scalars in the default type
    runs = [
        json.dumps({"opt": key, "surface": name, "knobs": knobs, "path": path(name, make, knobs)})
        for key, (knobs, make) in CASES.items()
        for name in LOSSES
    ]
    for key, alpha, steps in [("line-search", 0.1, 100), ("newton", 0.5, 30), ("bfgs", 1.0, 12)]:
        for name in LOSSES:
            rows = curved_path(name, key, alpha, steps)
            runs.append(
                json.dumps({"opt": key, "surface": name, "knobs": {"alpha": alpha}, "path": rows})
            )
    text = f'{{"torch": "{torch.__version__}", "runs": [\n' + ",\n".join(runs) + "\n]}\n"
    Path(__file__).with_name("torch_paths.json").write_text(text)
