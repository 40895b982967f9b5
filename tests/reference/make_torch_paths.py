"""Writes torch_paths.json: 100 float64 steps of torch.optim, with autograd's gradients.

Needs PyTorch, which the project does not: `python tests/reference/make_torch_paths.py`.
Nothing here imports the code under test.
"""

import json
from pathlib import Path

import torch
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
}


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
    text = f'{{"torch": "{torch.__version__}", "runs": [\n' + ",\n".join(runs) + "\n]}\n"
    Path(__file__).with_name("torch_paths.json").write_text(text)
