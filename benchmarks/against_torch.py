"""The loop against torch.optim on one thread: `python -m benchmarks.against_torch`.

Needs PyTorch, which the project does not.
"""

import tracemalloc

import numpy as np
import torch

import optim
from benchmarks import measure
from descent_lab.experiments import maps
from descent_lab.scene import read_link
from landscapes import SURFACES

torch.set_num_threads(1)


def torch_adam(start, loss, steps):
    theta = torch.tensor(start, dtype=torch.float64, requires_grad=True)
    adam = torch.optim.Adam([theta], 0.1)
    for _ in range(steps):
        adam.zero_grad()
        loss(*theta).sum().backward()
        adam.step()
    return theta.detach()


def one_path():
    surface, start = SURFACES["rosenbrock"], (-1.5, 2.0)
    ours = measure.best(lambda: optim.run("adam", surface, start, 500, alpha=0.1))
    theirs = measure.best(
        lambda: torch_adam(start, lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2, 500)
    )
    return ["one path", f"{theirs:.0f}", f"{ours:.1f}", f"{theirs / ours:.1f}"]


def basin_map():
    scene = read_link("surface=himmelblau&steps=500&opt=adam:alpha=0.1")
    x, y = maps.cell_centres(scene.view, 256)
    starts = np.array(np.meshgrid(x, y)).reshape(2, -1)
    ours = measure.best(lambda: maps.basins(scene.setup, scene.runs[0], x, y), 3)
    theirs = measure.best(
        lambda: torch_adam(starts, lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2, 500), 3
    )
    tracemalloc.start()
    maps.basins(scene.setup, scene.runs[0], x, y)
    name = f"256 × 256 basin map, in {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
    return [name, f"{theirs:.0f}", f"{ours:.0f}", f"{theirs / ours:.1f}"]


if __name__ == "__main__":
    measure.table(
        ["500 Adam steps", "torch.optim, ms", "Descent Lab, ms", "Times faster"],
        one_path(),
        basin_map(),
    )
