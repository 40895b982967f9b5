"""The ground for a formula in one variable: its graph. The second axis of a view is the loss."""

import numpy as np

from descent_lab import engine
from descent_lab.experiments.terrain import Heights, landmarks
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.landmarks import landmark_names, landmark_traces
from descent_lab.figures.shading import COLOURS
from descent_lab.language import _
from descent_lab.scene.model import Run
from landscapes import Surface, View
from landscapes.arrays import Array
from landscapes.notation import letter

TANGENT_REACH = 0.25  # of the view's width, on each side of the point
ARCHED_STEPS, ARCH_CORNERS = 100, 12  # the steps that are drawn as hops; and the lines in each
_ARCH, _HIGHEST_ARCH = 0.3, 0.14  # of a hop's length; and of the view
_SAMPLES, _MARGIN_SAMPLES = 700, 150  # across the view, and on each side of it
_MARGIN = 1.5  # views, for the start of a pan
_FAR = 30  # views; higher and lower ground is drawn there


@np.errstate(all="ignore")
def samples(surface: Surface, view: View) -> tuple[Array, Array]:
    """With NaN where the pen has to lift: at a pole, and where there is no value."""
    left, right, bottom, top = view
    beyond = np.linspace(0, _MARGIN, _MARGIN_SAMPLES)
    shares = np.concatenate([-beyond, np.linspace(0, 1, _SAMPLES), 1 + beyond])
    turns = [point.x for point in landmarks(surface, view)]  # so that a kink is sharp
    x = np.unique([*(left + shares * (right - left)), *turns])
    loss, slope = surface.value([x]), surface.slope(x)
    rise, far = np.diff(loss), _FAR * (top - bottom)
    is_uphill = (slope[:-1] * rise < 0) & (slope[1:] * rise < 0)
    (poles,) = np.nonzero(is_uphill & (np.abs(rise) > top - bottom))
    loss = np.clip(loss, bottom - far, top + far)
    return np.insert(x, poles + 1, x[poles]), np.insert(loss, poles + 1, np.nan)


@engine.remembered(has_words=True)
def graph_ground(surface: Surface, view: View, ink: str) -> Json:
    """As `contour.ground`, and the `graph` itself. With `ink`, nothing is filled."""
    (x, loss), (bottom, top) = samples(surface, view), view[2:]
    graph = {"x": pack(x, "f8"), "y": pack(loss, "f8")}
    line = {"color": style.MAP_INK if ink else "var(--on-ground)", "width": "var(--curve-stroke)"}
    curve = {"type": "scatter", "mode": "lines", "line": line, "hoverinfo": "skip"} | graph
    marks = landmark_traces(surface, view, Heights(bottom, top, top - bottom))
    grid = {"showgrid": not ink, "gridcolor": "var(--field)"}
    of_the_start = {"tangent": _("first tangent"), "parabola": _("Newton’s first parabola")}
    words = {"ofAStep": model_words(), "ofTheStart": of_the_start}
    return {
        "data": [*([] if ink else [_fill(x, loss, view)]), curve, *marks],
        "layout": style.layout(
            xaxis=style.axis(f"<i>{letter(surface.formula.variables[0])}</i>") | grid,
            yaxis=style.axis(_("loss"), fixedrange=True) | grid,
            dragmode="pan",
        ),
        "images": [],
        "names": landmark_names(surface, view),
        "graph": graph | {"line": line, "reach": TANGENT_REACH, "words": words},
    }


def model_words() -> dict[str, str]:
    return {"tangent": _("tangent"), "parabola": _("Newton’s parabola")}


def _fill(x: Array, loss: Array, view: View) -> Json:
    """In the colours that a map gives those heights."""
    bottom, top = view[2:]
    floor = bottom - _FAR * (top - bottom)
    is_known = np.pad(np.isfinite(loss), 1)
    edges = np.flatnonzero(is_known[1:] != is_known[:-1]).reshape(-1, 2)
    corners = [np.empty((0, 2))]
    for first, end in edges:
        below = [[x[end - 1], floor], [x[first], floor], [np.nan, np.nan]]
        corners += [np.column_stack([x[first:end], loss[first:end]]), np.array(below)]
    across, up = np.vstack(corners).T
    return {
        "type": "scatter",
        "mode": "none",
        "x": pack(across, "f8"),
        "y": pack(up, "f8"),
        "fill": "toself",
        "fillgradient": {"type": "vertical", "colorscale": COLOURS, "start": bottom, "stop": top},
        "opacity": 0.6,
        "hoverinfo": "skip",
    }


@np.errstate(all="ignore")
def hops(points: Array, view: View) -> Array:
    """A path on a graph, with its first steps as arches. Straight ones would hug the curve."""
    size, count = np.diff(view)[::2], min(max(len(points) - 1, 0), ARCHED_STEPS)
    starts, moves = points[:count, None], np.diff(points[: count + 1], axis=0)[:, None]
    across, up = np.moveaxis(moves / size, -1, 0)
    bulge = np.minimum(_ARCH, _HIGHEST_ARCH / np.hypot(across, up)) * np.where(across < 0, -1, 1)
    skywards = np.nan_to_num(np.stack([-up, across], axis=-1) * bulge[..., None] * size)
    # One that leaves the view is straight, so that it leaves where its arrowhead is.
    ends, (low, high) = points[1 : count + 1], np.reshape(view, (2, 2)).T
    skywards[((ends < low) | (ends > high)).any(axis=1)] = 0
    # An arch that swung beyond either end would look like an overshoot.
    leeway = np.abs(moves[..., 0]) / 4
    skywards[..., 0] = np.clip(skywards[..., 0], -leeway, leeway)
    shares = (np.arange(ARCH_CORNERS) / ARCH_CORNERS)[:, None]
    arches = starts + shares * moves + 4 * shares * (1 - shares) * skywards
    return np.vstack([arches.reshape(-1, 2), points[count:]])


@np.errstate(all="ignore")
def local_model(surface: Surface, run: Run | None, path: Array) -> dict[str, Array]:
    """At each row: the slope, and for a rule that uses it, the curvature."""
    uses_curvature = run and "hess" in run.optimizer.rule.called
    curvature = {"curvature": surface.hessian(path.T)[0, 0]} if uses_curvature else {}
    return {"slope": surface.slope(path[:, 0])} | curvature


@np.errstate(all="ignore")
def model_trace(surface: Surface, run: Run | None, point: Array, view: View) -> Json:
    """The tangent or the parabola at a point, for a finished figure."""
    model = {name: values[0] for name, values in local_model(surface, run, point[None]).items()}
    is_parabola = "curvature" in model
    offsets = np.linspace(-1, 1, 201) * (1 if is_parabola else TANGENT_REACH) * (view[1] - view[0])
    rise = model["slope"] * offsets + model.get("curvature", 0) * offsets**2 / 2
    return {
        "type": "scatter",
        "mode": "lines",
        "name": model_words()["parabola" if is_parabola else "tangent"],
        "x": pack(point[0] + offsets, "f8"),
        "y": pack(surface.value(point) + rise, "f8"),
    }
