"""The plane on which a scene is drawn. For many parameters, the paths' two main directions."""

from dataclasses import dataclass, replace

import numpy as np

from descent_lab import engine
from descent_lab.experiments.paths import trace, traces
from descent_lab.scene import Scene
from descent_lab.scene.model import Run, Setup
from landscapes import Formula, Surface
from landscapes.landscape import Array
from landscapes.losses import ArrayLoss, Loss
from landscapes.parts import Parts
from optim import Outcome


@dataclass(frozen=True, eq=False)
class Slice(ArrayLoss):
    """A loss of many parameters, cut by a plane that is scaled so that the paths fit in ±1."""

    whole: Loss
    origin: Array
    axes: Array
    share: float  # of the paths' variance

    @property
    def cost(self) -> int:
        return self.whole.cost

    def project(self, path: Array) -> Array:
        return np.asarray((path - self.origin) @ self.axes / (self.axes**2).sum(axis=0))

    def losses(self, points: Array) -> Array:
        return self.whole.value(self.origin[:, None] + self.axes @ points)

    def slopes(self, points: Array) -> Array:
        gradients = self.whole.gradient(self.origin[:, None] + self.axes @ points)
        return np.asarray(self.axes.T @ gradients)


def plane(scene: Scene) -> Surface:
    """It leaves out any constraint, so that resizing one leaves the ground as it is."""
    if scene.landscape.size <= 2:
        return scene.landscape.unconstrained
    traces(scene)  # all at once, so that the engine knows the whole cost
    return _slice(scene.setup, scene.runs)


@engine.remembered()
def _slice(setup: Setup, runs: tuple[Run, ...]) -> Surface:
    found = [trace(setup, run) for run in runs]
    # A run that blows up would take the whole plane for itself.
    calm = [t.path for t in found if t.outcome != Outcome.DIVERGED] or [t.path[:2] for t in found]
    points = np.vstack([path[:: len(path) // 100 + 1] for path in calm] + [p[-1] for p in calm])
    offsets = points - points.mean(axis=0)
    # The small Gram matrix has the same eigenvalues as the covariance.
    spreads, mixes = np.linalg.eigh(offsets @ offsets.T)
    # Where the paths span less than a plane, any further direction will do.
    main = offsets.T @ mixes[:, :-3:-1] + 1e-9 * np.eye(points.shape[1], 2)
    axes = np.linalg.qr(main)[0]
    axes *= np.where(offsets[0] @ axes > 0, -1, 1)  # the start is always at the lower left
    flat = offsets @ axes
    middle, half = (flat.min(axis=0) + flat.max(axis=0)) / 2, np.ptp(flat, axis=0).max() / 2 or 1
    whole = setup.landscape
    share = float(spreads[-2:].sum() / spreads.sum()) if spreads[-1] > 0 else 1.0
    cut = Slice(whole.loss, points.mean(axis=0) + axes @ middle, axes=axes * half, share=share)
    # A minimum of the cut is no minimum of the loss.
    parts = Parts(cut, whole.preset, has_landmarks=False)
    renamed = Formula(whole.formula.tree, ("PC_1", "PC_2"))
    return replace(whole, formula=renamed, recipe=lambda _surface: parts)


def axis_names(surface: Surface) -> tuple[str, ...]:
    """Of a plane. The second axis of a graph is the loss."""
    return (*surface.formula.variables, "L")[:2]


@np.errstate(all="ignore")
def projected(plane: Surface, points: Array) -> Array:
    """Where points (…, parameter) fall on the plane. With one, that is on its graph."""
    if plane.size == 1:
        return np.stack([points[..., 0], plane.value(np.moveaxis(points, -1, 0))], axis=-1)
    return np.nan_to_num(plane.loss.project(points)) if isinstance(plane.loss, Slice) else points
