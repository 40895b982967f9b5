"""The loop against torch.optim on one thread: `python -m benchmarks.against_torch`.

Needs PyTorch, which the project does not.
"""

from functools import partial

import numpy as np
import torch

import optim
from benchmarks import measure
from descent_lab.experiments import maps
from descent_lab.scene import read_link

torch.set_num_threads(1)

STEPS, CELLS, TURNS = 500, 256, 3
TYPED_ADAMW = (
    "rule=mine: u = b u + (1 - b) g; s = c s + (1 - c) g^2;"
    " θ = θ (1 - η w) - η (u / (1 - b^t)) / (sqrt(s / (1 - c^t)) + ε)"
    "&opt=mine:eta=0.05,b=0.9,c=0.999,w=0.01"
)
# A name, the scene, its loss for PyTorch, and PyTorch's optimizer.
CASES = [
    (
        "Adam on Rosenbrock",
        "surface=rosenbrock&start=-1.5,2&opt=adam:alpha=0.1",
        lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
        partial(torch.optim.Adam, lr=0.1),
    ),
    (
        "Adam on Himmelblau",
        "surface=himmelblau&opt=adam:alpha=0.1",
        lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
        partial(torch.optim.Adam, lr=0.1),
    ),
    (
        "Nesterov on a typed quartic",
        "formula=x^4 - 4x^2 + y^4 - 3y^2 + x y&opt=nag:alpha=0.004,beta=0.9",
        lambda x, y: x**4 - 4 * x**2 + y**4 - 3 * y**2 + x * y,
        partial(torch.optim.SGD, lr=0.004, momentum=0.9, nesterov=True),
    ),
    (
        "typed AdamW on a typed wave",
        f"formula=sin(2x) cos(y) + (x^2 + y^2)/8&{TYPED_ADAMW}",
        lambda x, y: torch.sin(2 * x) * torch.cos(y) + (x**2 + y**2) / 8,
        partial(torch.optim.AdamW, lr=0.05),
    ),
]


def in_torch(start, loss, make_optimizer):
    theta = torch.tensor(start, dtype=torch.float64, requires_grad=True)
    optimizer = make_optimizer([theta])
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss(*theta).sum().backward()
        optimizer.step()
    return theta.detach().numpy()


def compared(ours, theirs, in_a_row):
    """The best of each, in turns, so that a slow spell of the machine falls on both."""
    turns = [(measure.best(ours, in_a_row), measure.best(theirs, in_a_row)) for _ in range(TURNS)]
    our_time, their_time = np.min(turns, axis=0)
    return [f"{their_time:.0f}", f"{our_time:.2f}", f"{their_time / our_time:.1f}"]


def row(name, link, loss, make_optimizer):
    scene = read_link(f"{link}&steps={STEPS}")
    (run,), x_and_y = scene.runs, maps.cell_centres(scene.view, CELLS)
    starts = np.array(np.meshgrid(*x_and_y)).reshape(2, -1)

    def path():
        return optim.run(run.optimizer, scene.landscape, scene.start, STEPS, **dict(run.knobs))

    their_path = partial(in_torch, scene.start, loss, make_optimizer)
    np.testing.assert_allclose(path().path[-1], their_path(), atol=1e-3)
    our_map = partial(maps.basins, scene.setup, run, *x_and_y)
    their_map = partial(in_torch, starts, loss, make_optimizer)
    return [name, *compared(path, their_path, 5), *compared(our_map, their_map, 1)]


if __name__ == "__main__":
    columns = ["torch.optim, ms", "ours, ms", "times faster"]
    measure.table(
        [f"{STEPS} steps", *(f"{job}: {each}" for job in ("Path", "Map") for each in columns)],
        *(row(*case) for case in CASES),
    )
