"""A view that holds the scene's paths."""

from dataclasses import replace

import numpy as np

from descent_lab.experiments.paths import traces
from descent_lab.scene import Scene
from descent_lab.scene.starts import showing_the_start

_FARTHEST = 30  # usual views from the start; a run that blows up is followed only so far


def showing_the_paths(scene: Scene) -> Scene:
    """The surface's usual view, widened as far as they need."""
    surface = scene.landscape
    points = np.vstack([scene.setup.start, *(trace.path for trace in traces(scene))])
    reach = _FARTHEST * (surface.view[1] - surface.view[0])
    near = points[np.abs(points - points[0]).max(axis=1) <= reach]
    return showing_the_start(replace(scene, view=surface.view), near)
