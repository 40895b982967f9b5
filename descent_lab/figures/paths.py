"""The runs: how each one looks, and the numbers that the browser puts into those traces."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from descent_lab.experiments.curves import series
from descent_lab.experiments.plane import plane, projected
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack, pack_short
from descent_lab.figures.curve import span
from descent_lab.figures.model import frames
from descent_lab.figures.parts import Part, shared_part
from descent_lab.figures.words import is_local, outcome_words, run_names
from descent_lab.language import _
from descent_lab.scene.model import Run, Scene, Setup
from landscapes import Surface
from landscapes.landscape import Array, View
from optim import Trace

_ROUNDING = 1e-5  # of the view's width: how far a point may move by being sent in 32 bits


Lift = Callable[[Trace], Array]  # the height of each row of a path; it has to be hashable


def looks_part(scene: Scene, colour: str = "") -> Part:
    return shared_part(looks, scene.slots, tuple(run_names(scene)), colour)


def looks(slots: tuple[int, ...], names: tuple[str, ...], colour: str = "") -> list[Json]:
    """For each run, its traces without their points."""
    where = _("step %{pointNumber}<br>(%{x:.5~g}, %{y:.5~g})<br>loss %{customdata:.5~g}")
    when = _("step %{x}<br>%{y:.5~g}")
    found = []
    for place, (slot, name) in enumerate(zip(slots, names, strict=True)):
        line, marker = style.looks(slot, colour=colour)
        stroke = {"type": "scatter", "mode": "lines", "name": name, "line": line}
        unnamed = {"type": "scatter", "mode": "lines", "hoverinfo": "skip"}
        dots = {"type": "scatter", "mode": "markers", "hoverinfo": "skip"}
        found.append(
            {
                "name": name,
                "slot": slot,
                "colour": line["color"],
                "nameColour": style.looks(slot)[0]["color"],  # which suits the theme, on a map too
                "outline": style.SHAPES[slot][1],
                "halo": unnamed | {"line": style.halo(on_a_map=bool(colour))},
                "stripes": unnamed | {"line": line | {"dash": style.stripes(place, len(slots))}},
                "stripedRows": style.STRIPED_ROWS,
                "line": stroke | {"hovertemplate": f"<b>{name}</b><br>{where}<extra></extra>"},
                "curve": stroke
                | {"line": line | {"width": "var(--curve-stroke)"}}
                | {"hovertemplate": f"<b>{name}</b><br>{when}<extra></extra>"},
                "dots": dots | {"marker": marker},
                "exits": dots | {"marker": marker | {"symbol": "arrow-wide", "size": 15}},
            }
        )
    return found


@dataclass(frozen=True)
class Lens:
    """What, besides the path, the page needs of a run."""

    plane: Surface
    curve: str = "loss"
    lift: Lift | None = None
    zoom: int = 0  # from the plane's own view, in powers of ten, so that it seldom changes

    @classmethod
    def of(cls, scene: Scene, lift: Lift | None = None) -> "Lens":
        surface = plane(scene)
        zoom = int(math.log10(_width(surface.view) / _width(scene.view)))
        return cls(surface, scene.curve, lift=lift, zoom=zoom)


def _width(view: View) -> float:
    return view[1] - view[0]


def run_data(setup: Setup, run: Run, trace: Trace, lens: Lens) -> Json:
    words, local = outcome_words(setup.landscape, trace), is_local(setup.landscape, trace)
    curves = series(setup, run, trace, lens.curve)
    model = {"model": frames(setup.landscape, trace)} if setup.landscape.model else {}
    # Only the positions are projected. The losses stay those of the true points.
    trace = replace(trace, path=projected(lens.plane, trace.path))
    x, y = trace.path.T
    dtype = _precision(trace.path, lens)
    data: Json = model | {
        "x": pack(x, dtype),
        "y": pack(y, dtype),
        "loss": pack_short(trace.loss),
        "outcome": "local" if local else trace.outcome.value,
        "words": words,
        "knownAt": len(trace.loss) - 1 if trace.settled is None else trace.settled,
        "span": span(setup, trace, np.array(curves)),
    }
    data |= {"curves": list(map(pack_short, curves))} if lens.curve != "loss" else {}
    return data | ({"z": pack(lens.lift(trace), "f4")} if lens.lift else {})


@np.errstate(over="ignore")
def _precision(path: Array, lens: Lens) -> str:
    """32 bits, unless their rounding could be seen.

    Rounding a point that is far off screen moves the whole line that leads to it.
    """
    unseen = _ROUNDING * _width(lens.plane.view) / 10**lens.zoom
    return "f4" if (np.abs(path.astype(np.float32) - path) <= unseen).all() else "f8"
