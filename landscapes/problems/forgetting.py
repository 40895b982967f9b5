"""Training on one task and then on another, with elastic weight consolidation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from landscapes.arrays import Seeds
from landscapes.landscape import Array, Landscape
from landscapes.losses import ArrayLoss
from landscapes.parts import Parameter, Parts, Preset
from landscapes.picture import Mark, Picture
from landscapes.program import written
from landscapes.surface import REAL_PROBLEMS, Surface


@dataclass(frozen=True, eq=False)
class Task:
    """The loss ½ (θ − centre)ᵀ hessian (θ − centre)."""

    name: str
    centre: Array
    hessian: Array

    def slopes(self, points: Array) -> Array:
        offset = points - self.centre[:, None]
        return np.asarray(self.hessian[:, :1] * offset[0] + self.hessian[:, 1:] * offset[1])

    def losses(self, points: Array) -> Array:
        return np.asarray(((points - self.centre[:, None]) * self.slopes(points)).sum(axis=0) / 2)

    def contour(self, loss: float) -> Array:
        turns = 2 + np.linspace(0, 2 * np.pi, 81)
        circle = np.sqrt(2 * loss) * np.array([np.cos(turns), np.sin(turns)])
        return self.centre[:, None] + np.linalg.solve(np.linalg.cholesky(self.hessian).T, circle)


# A depends mostly on x, and B mostly on y, so there is room to serve both.
A = Task("A", np.array([-1.0, -0.8]), np.array([[6.0, 0.2], [0.2, 0.3]]))
B = Task("B", np.array([1.2, 1.0]), np.array([[0.4, -0.3], [-0.3, 5.0]]))
# For a quadratic, the Fisher information is the Hessian. EWC keeps its diagonal.
_PENALTY = Task("", A.centre, np.diag(np.diag(A.hessian)))


class _FirstTask(Landscape):
    def value(self, points: ArrayLike) -> Array:
        return A.losses(np.reshape(points, (2, -1))).reshape(np.shape(points)[1:])

    def gradient(self, points: ArrayLike) -> Array:
        return A.slopes(np.reshape(points, (2, -1))).reshape(np.shape(points))


def _steps_on_a(steps: int) -> range:
    return range(steps // 2)


@dataclass(frozen=True)
class Forgetting(ArrayLoss):
    """The surface is what the second half of training minimises."""

    strength: float  # of the pull back to task A

    @property
    def cost(self) -> int:
        return 16

    def losses(self, points: Array) -> Array:
        return B.losses(points) + self.strength * _PENALTY.losses(points)

    def slopes(self, points: Array) -> Array:
        return B.slopes(points) + self.strength * _PENALTY.slopes(points)

    @property
    def is_steady(self) -> bool:
        return False

    def training(self, seed: Seeds, steps: int, calls_a_step: int = 1) -> Callable[[Array], Array]:
        calls, on_a = count(), _steps_on_a(steps)

        def gradient(points: Array) -> Array:
            step = next(calls) // calls_a_step
            return (_FirstTask() if step in on_a else self).gradient(points)

        return gradient

    def tasks(self, steps: int) -> Sequence[tuple[str, range, Landscape]]:
        on_a = _steps_on_a(steps)
        second = f"{B.name} + EWC" if self.strength else B.name
        return [(A.name, on_a, _FirstTask()), (second, range(on_a.stop, steps), self)]

    def picture(self) -> Picture:
        axes = ("loss on task A", "loss on task B")
        # Where training ends, for every strength of the pull.
        pulls = np.geomspace(1e-3, 1e3, 60)[:, None, None] * _PENALTY.hessian
        targets = B.hessian @ B.centre + pulls @ A.centre
        ends = np.linalg.solve(B.hessian + pulls, targets[..., None]).astype(float)
        x, y = self.shapes(ends[..., 0].T)[:, 0]
        return Picture(
            "Both tasks’ losses", (-0.8, 18, -0.5, 10), (Mark("line", x, y),), "dots", axes
        )

    def shapes(self, path: Array) -> Array:
        return np.array([[A.losses(path)], [B.losses(path)]])


_GUIDES = tuple(
    Mark("line", x, y, "first" if task is A else "second", label=task.name if loss == 0.5 else "")
    for task in (A, B)
    for loss in (0.1, 0.5, 1.5)
    for x, y in [task.contour(loss)]
)


def _parts(surface: Surface) -> Parts:
    loss = Forgetting(surface.setting("lambda"))
    view = (-2.6, 2.6, -2.6, 2.6)
    preset = Preset(view=view, start=(1.8, -2), steps=600, rate=0.1, stride=0.1, inertia=0.7)
    return Parts(loss, preset, model=loss, guides=_GUIDES)


FORGETTING = Surface(
    key="forgetting",
    label="Forgetting a task",
    group=REAL_PROBLEMS,
    why="The first half of the steps trains on task A. The rest trains on this: task B, and a pull "
    "back to A’s minimum a, weighted by how much A depends on each parameter.",
    formula=written("L_B + lambda_*sum(F_i*(theta_i - a_i)**2)/2"),
    recipe=_parts,
    parameters=(Parameter("lambda", "strength of the pull back to task A", 0, (0, 1e6), (0, 2)),),
)
