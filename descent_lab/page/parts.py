"""A scene as named parts, each known by its contents, so that only changed ones travel."""

from dataclasses import asdict

import numpy as np

from descent_lab import engine
from descent_lab.experiments.paths import trace, traces
from descent_lab.experiments.plane import projected
from descent_lab.figures import model, paths
from descent_lab.figures.arrays import Json
from descent_lab.figures.curve import Extent, curve_axes, leaving_words
from descent_lab.figures.parts import Part, shared_part
from descent_lab.figures.slopes import reference_traces
from descent_lab.language import current
from descent_lab.page import sliders
from descent_lab.page.regions import regions
from descent_lab.scene.model import Run, Scene, Setup
from descent_lab.views import view_of
from descent_lab.views.view import Showing, View
from landscapes.notation import letter


def page_parts(showing: Showing) -> dict[str, Part]:
    scene, view = showing.scene, view_of(showing.scene)
    traces(scene)  # first and all at once, so that the engine knows their whole cost
    lens = paths.Lens.of(scene, view.lift(scene))
    runs = [_run_part(scene.setup, run, lens) for run in scene.runs]
    parts = {
        "scene": Part.of(_facts(showing, lens)),
        "looks": paths.looks_part(scene),
        "curve": Part.of(_curve(scene, [extent for _part, extent in runs])),
        "stops": sliders.stops_part(scene),
        **{f"run.{index}": part for index, (part, _extent) in enumerate(runs)},
        **{f"html.{name}": part for name, part in regions(showing).items()},
        **view.parts(showing),
    }
    if scene.landscape.model:
        parts["model"] = shared_part(model.backdrop, scene.landscape)
    return parts


def _curve(scene: Scene, extents: list[Extent]) -> Json:
    axes = curve_axes(scene, scene.runs, extents)
    own = {"layout": axes.layout, "strides": axes.strides, "shift": axes.shift}
    return own | {"references": reference_traces(scene, axes), "words": leaving_words()}


def _facts(showing: Showing, lens: paths.Lens) -> Json:
    """As Facts in scripts/types.d.ts."""
    scene, view = showing.scene, view_of(showing.scene)
    return {
        "start": np.nan_to_num(projected(lens.plane, np.array(scene.setup.start, float))).tolist(),
        "variable": letter(scene.landscape.formula.variables[0])
        if scene.landscape.size == 1
        else "",
        "fixed": scene.landscape.size > 2,
        "steps": scene.steps,
        "view": list(map(float, scene.view)),
        "mode": scene.mode,
        "traits": {
            "folder": view.folder,
            "layout": " ".join(_layout(scene, view)),
            "plays": view.plays,
            "sendsAhead": view.sends_ahead and scene.landscape.size <= 2,
            "isOfOneStep": view.is_of_one_step,
        },
        "theme": scene.theme,
        "selected": scene.selected,
        "at": scene.at,
        "present": scene.present,
        "hide": " ".join(scene.hide),
        "lang": current.get(),
        "page": showing.visit.lesson_facts(scene),
        "numbers": scene.numbers,
        "undo": scene.undo and asdict(scene.undo),
    }


def _layout(scene: Scene, view: View) -> list[str]:
    """Words of styles/layouts.css."""
    words = view.layout.split()
    words += ["model"] if scene.landscape.model and view.shows_model else []
    words += ["lesson"] if scene.lesson else []
    return words + (["own-card"] if view.card else [])


@engine.remembered(has_words=True)
def _run_part(setup: Setup, run: Run, lens: paths.Lens) -> tuple[Part, Extent]:
    data, extent = paths.run_data(setup, run, trace(setup, run), lens)
    return Part.of(data), extent
