"""The runs: how each one looks, and the numbers that the browser puts into those traces."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from descent_lab.experiments.curves import Quantity, series
from descent_lab.experiments.plane import plane, projected
from descent_lab.experiments.spread import Spread, has_a_spread, spread
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack, pack_short
from descent_lab.figures.curve import Extent
from descent_lab.figures.graph import ARCH_CORNERS, ARCHED_STEPS, hops, local_model
from descent_lab.figures.model import frames
from descent_lab.figures.outcomes import is_local, outcome_words
from descent_lab.figures.parts import Part, shared_part
from descent_lab.figures.words import run_names
from descent_lab.language import _
from descent_lab.scene.model import Run, Scene, Setup
from landscapes import Surface
from landscapes.landscape import Array, View
from optim import Trace

_ROUNDING = 1e-5  # of the view's width: how far a point may move by being sent in 32 bits


Lift = Callable[[Trace], Array]  # the height of each row of a path; it has to be hashable


def looks_part(scene: Scene, colour: str = "") -> Part:
    are_thin = (scene.spread and has_a_spread(scene.setup, run) for run in scene.runs)
    runs = tuple(zip(scene.slots, run_names(scene), are_thin, strict=True))
    return shared_part(looks, runs, colour, scene.landscape.size == 1)


def looks(runs: tuple[tuple[int, str, bool], ...], colour: str, is_graph: bool) -> list[Json]:
    """For each run, its traces without their points.

    A run is given by its slot, its name, and whether its line has to leave room for its spread.
    """
    where = _("step %{pointNumber}<br>(%{x:.5~g}, %{y:.5~g})<br>loss %{customdata:.5~g}")
    where = where.replace(", %{y:.5~g}", "") if is_graph else where
    when = _("step %{pointNumber}<br>%{y:.5~g}")
    found = []
    for place, (slot, name, is_thin) in enumerate(runs):
        line, marker = style.looks(slot, colour=colour)
        thin = {"width": "var(--thin)"} if is_thin else {}
        line |= thin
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
                "halo": unnamed | {"line": style.halo(on_a_map=bool(colour)) | thin},
                "stripes": unnamed | {"line": line | {"dash": style.stripes(place, len(runs))}},
                "stripedRows": style.STRIPED_ROWS,
                "line": stroke | {"hovertemplate": f"<b>{name}</b><br>{where}<extra></extra>"},
                "curve": stroke
                | {"line": line | {"width": "var(--curve-stroke)"} | thin}
                | {"hovertemplate": f"<b>{name}</b><br>{when}<extra></extra>"},
                "markScale": "var(--mark-scale)",
                "dotted": style.DOTTED,
                "band": style.band(line["color"]),
                "cloud": style.cloud(line["color"])["marker"],
                "dots": dots | {"marker": marker},
                "exits": dots | {"marker": marker | {"symbol": "arrow-wide", "size": 15}},
            }
        )
    return found


@dataclass(frozen=True)
class Lens:
    """What, besides the path, the page needs of a run."""

    plane: Surface
    curve: Quantity = field(default_factory=Quantity)
    has_spread: bool = False
    lift: Lift | None = None
    zoom: int = 0  # from the plane's own view, in powers of ten, so that it seldom changes
    graph_view: View | None = None  # for one variable, where it shapes the hops

    @classmethod
    def of(cls, scene: Scene, lift: Lift | None = None) -> Lens:
        surface = plane(scene)
        zoom = int(math.log10(_width(surface.view) / _width(scene.view)))
        return cls(
            surface,
            Quantity.of(scene),
            has_spread=scene.spread,
            lift=lift,
            zoom=zoom,
            graph_view=scene.view if surface.size == 1 else None,
        )


def _width(view: View) -> float:
    return view[1] - view[0]


def run_data(setup: Setup, run: Run, trace: Trace, lens: Lens) -> tuple[Json, Extent]:
    """As RunData in scripts/types.d.ts, and what the curve's axes have to hold for it."""
    surface, curves = setup.landscape, series(setup, run, trace, lens.curve)
    found = spread(setup, run, lens.curve) if lens.has_spread and has_a_spread(setup, run) else None
    extent = Extent.of(setup, trace, np.array(curves), found.band.ravel().tolist() if found else ())
    # Only the positions are projected. The losses stay those of the true points.
    flat = replace(trace, path=projected(lens.plane, trace.path))
    (x, y), dtype = flat.path.T, _precision(flat.path, lens)
    data: Json = {
        "x": pack(x, dtype),
        "y": pack(y, dtype),
        "loss": pack_short(trace.loss),
        "outcome": "local" if is_local(surface, trace) else trace.outcome.value,
        "words": outcome_words(surface, trace),
        "knownAt": extent.over_at,
    }
    if surface.model:
        data["model"] = frames(surface, trace)
    if lens.graph_view:
        x, y = hops(flat.path, lens.graph_view).T
        arches = {"steps": ARCHED_STEPS, "corners": ARCH_CORNERS}
        data["hops"] = {"x": pack(x, dtype), "y": pack(y, dtype)} | arches
        data |= {name: pack(v, "f8") for name, v in local_model(surface, run, trace.path).items()}
    if lens.curve.kind != "loss":
        data["curves"] = list(map(pack_short, curves))
    if found:
        data["spread"] = _spread_data(found, lens)
    if lens.lift:
        data["z"] = pack(lens.lift(flat), "f4")
    return data, extent


def _spread_data(found: Spread, lens: Lens) -> Json:
    (x, y), (low, high) = projected(lens.plane, found.ends).T, found.band
    band = {"rows": pack(found.rows, "u2"), "low": pack_short(low), "high": pack_short(high)}
    return {"x": pack(x, "f8"), "y": pack(y, "f8")} | band


@np.errstate(over="ignore")
def _precision(path: Array, lens: Lens) -> str:
    """32 bits, unless their rounding could be seen.

    Rounding a point that is far off screen moves the whole line that leads to it.
    """
    unseen = _ROUNDING * np.diff(lens.plane.view)[::2] / 10**lens.zoom
    return "f4" if (np.abs(path.astype(np.float32) - path) <= unseen).all() else "f8"
