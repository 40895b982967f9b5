"""The curve as one panel of a finished figure."""

import math

import numpy as np

from descent_lab.experiments.curves import Quantity, series
from descent_lab.experiments.spread import has_a_spread, spread
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.curve import Axes, Extent, curve_axes, curve_names, leaving_words
from descent_lab.figures.drawing import Box, Drawing, Drawn, escaped
from descent_lab.figures.panels import ABOVE, BELOW
from descent_lab.figures.slopes import curve_notes, reference_traces
from descent_lab.figures.words import scene_words
from descent_lab.scene import Scene
from landscapes.arrays import Array

_LABEL_ROOM, _REMARK_HEIGHT = 72, 16  # px
_DASHES = ("6px,4px", "2px,3px", "14px,4px", "10px,3px,2px,3px", "2px,8px")


def draw_curve(scene: Scene, drawing: Drawing, box: Box) -> None:
    setup, quantity = scene.setup, Quantity.of(scene)
    curves = [series(setup, drawn.run, drawn.trace, quantity) for drawn in drawing.paths]
    spreads = [
        spread(setup, drawn.run, quantity)
        if scene.spread and drawn.run and has_a_spread(setup, drawn.run)
        else None
        for drawn in drawing.paths
    ]
    extents = [
        Extent.of(setup, drawn.trace, np.array(own), found.band.ravel().tolist() if found else ())
        for drawn, own, found in zip(drawing.paths, curves, spreads, strict=True)
    ]
    axes = curve_axes(scene, [drawn.run for drawn in drawing.paths], extents)
    yaxis = axes.layout["yaxis"] | {"title": {"text": curve_names()[scene.curve], "standoff": 4}}
    remarks = [*scene_words(scene), *curve_notes(scene)]
    whole = box.inset(left=_LABEL_ROOM, right=18, top=ABOVE, bottom=BELOW)
    area = whole.inset(top=_REMARK_HEIGHT * len(remarks))
    panel = drawing.panel(area, axes.layout["xaxis"], yaxis)
    # In the legend, and told apart by their dashes: words on the picture could collide.
    for reference, dash in zip(reference_traces(scene, axes), _DASHES, strict=False):
        line = reference["line"] | {"dash": dash}
        drawing.add([reference | {"line": line}], panel)
        drawing.key(reference["name"], {"mode": "lines", "line": line})

    notes: list[Json] = []
    last = None if drawing.step is None else drawing.step + 1
    for drawn, own, found, stride in zip(drawing.paths, curves, spreads, axes.strides, strict=True):
        line, _marker = style.looks(drawn.slot, lines_only=drawing.lines_only)
        if found:
            x = axes.shift + stride * np.concatenate([found.rows, found.rows[::-1]])
            y = np.clip(np.concatenate([found.band[0], found.band[1, ::-1]]), *axes.bounds)
            drawing.add(
                [style.band(line["color"]) | {"x": pack(x, "f8"), "y": pack(y, "f8")}], panel
            )
        for values, dashes in zip(own, ({}, {"dash": style.DOTTED}), strict=False):
            x, y = axes.shift + stride * np.arange(len(values))[:last], values[:last]
            trace = {"type": "scatter", "mode": "lines", "name": escaped(drawn.label)}
            drawing.add(
                [trace | {"x": pack(x, "f8"), "y": pack(y, "f8"), "line": line | dashes}], panel
            )
        notes += _leaving(axes, drawn, axes.shift + stride * np.arange(len(own[0])), own[0][:last])
    on_panel = {"xref": panel["xaxis"], "yref": panel["yaxis"]}
    drawing.layout["annotations"] += [note | on_panel for note in notes]
    drawing.note(whole, remarks)


def _leaving(axes: Axes, drawn: Drawn, x: Array, values: Array) -> list[Json]:
    """Words at the edge, where a curve that ends out of sight left the plot."""
    low, high = axes.bounds
    (seen,) = np.nonzero((low <= values) & (values <= high))
    if not len(seen) or seen[-1] == len(values) - 1 or np.isnan(values[-1]):
        return []
    row, is_above = seen[-1] + 1, values[-1] > high
    words = leaving_words()["above" if is_above else "zero" if values[row] == 0 else "below"]
    note = _note(axes, x[row], high if is_above else low, f"{'↑' if is_above else '↓'} {words}")
    colour = style.looks(drawn.slot)[0]["color"]
    return [
        note | {"yanchor": "top" if is_above else "bottom", "font": {"color": colour, "size": 11}}
    ]


def _note(axes: Axes, x: float, y: float, text: str) -> Json:
    """Plotly places a note on a logarithmic axis by the logarithm."""
    left, right = axes.layout["xaxis"]["range"]
    across, up = math.log10(x) if axes.shift else x, math.log10(y) if axes.is_log else y
    side = "right" if across > (left + right) / 2 else "left"
    look = {"showarrow": False, "xanchor": side, "yanchor": "bottom", "font": {"size": 11}}
    return look | {"x": float(across), "y": float(up), "text": escaped(text)}
