"""The axes of the map of rates, which count cells, and what theory says about it."""

import math

from descent_lab.experiments.theory import curvature
from descent_lab.figures import style
from descent_lab.figures.arrays import Json
from descent_lab.figures.drawing import escaped
from descent_lab.language import _
from descent_lab.scene.reading import show
from descent_lab.scene.stops import place_among
from descent_lab.views.maps.chart import Chart
from landscapes.notation import letter

_DECAY_TICKS = (0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.99)
_THEORY, _THEORY_TEXT = "#ffb627", "#ffd27a"

_Point = tuple[float, float]


def rates_figure(chart: Chart) -> Json:
    """With one knob, the upright axis is free for the number of steps."""
    is_flat = len(chart.names) < 2
    steps = style.axis(
        _("steps to a minimum"), range=[0, 1.05 * chart.setup.steps], fixedrange=True
    )
    layout = style.layout(
        xaxis=_axis([*chart.names, ""][0], chart.x),
        yaxis=steps if is_flat else _axis(chart.names[1], chart.y),
        margin=style.margin(right=10),
        dragmode=False,
        hovermode=False,
    )
    return {"layout": layout, "data": _theory(chart), "curve": steps_curve() if is_flat else None}


def steps_curve() -> Json:
    """Without its numbers, which come with the tiles."""
    line = {"color": style.MAP_INK}
    return {"type": "scatter", "mode": "lines+markers", "line": line, "marker": {"size": 5}}


def _axis(name: str, values: tuple[float, ...]) -> Json:
    decades = [v for v in values if v > 0 and float(f"1e{round(math.log10(v))}") == v]
    is_even = values[0] == 0 and values[-1] <= 1
    ticks = [tick for tick in _DECAY_TICKS if tick <= values[-1]] if is_even else decades
    return style.axis(
        f"<i>{escaped(letter(name))}</i>",
        range=[-0.5, len(values) - 0.5],
        fixedrange=True,
        tickvals=[place_among(values, tick) for tick in ticks],
        ticktext=list(map(show, ticks)),
    )


def _theory(chart: Chart) -> list[Json]:
    """On a quadratic: the edge past which a run diverges, and the best setting."""
    known, effects = curvature(chart.setup.landscape), chart.setup.effects
    is_plain = chart.run.optimizer.heavy_ball and not (effects.varies_alpha or effects.clip)
    if not (known and known.everywhere and is_plain):
        return []
    if len(chart.run.knobs) == 1:
        top = chart.setup.steps
        edge = [(place_among(chart.x, known.limit(0)), y) for y in (0, 0.9 * top, 2 * top)]
        best = place_among(chart.x, known.best_descent), 0.03 * top
        return [_boundary(edge, "αλ<sub>max</sub> = 2"), _optimum(best, "top right")]
    if set(chart.names) != {"alpha", "beta"}:
        return []
    order = 1 if chart.names[0] == "alpha" else -1

    def place(alpha: float, beta: float) -> _Point:
        x, y = (alpha, beta)[::order]
        return place_among(chart.x, x), place_among(chart.y, y)

    edge = [place(known.limit(beta), beta) for beta in (chart.x, chart.y)[::order][1]]
    best = place(*known.best_momentum)
    return [_boundary(edge, "αλ<sub>max</sub> = 2 + 2β"), _optimum(best, "bottom right")]


def _boundary(edge: list[_Point], name: str) -> Json:
    labels = [""] * len(edge)
    labels[len(edge) * 3 // 5] = f"  {name}"
    return {
        "type": "scatter",
        "mode": "lines+text",
        "name": "boundary",
        "x": [x for x, _y in edge],
        "y": [y for _x, y in edge],
        "line": {"color": _THEORY, "width": 2.5, "dash": "dash"},
        "text": labels,
        "textposition": "middle right",
        "textfont": {"color": _THEORY_TEXT},
    }


def _optimum(best: _Point, text_position: str) -> Json:
    return {
        "type": "scatter",
        "mode": "markers+text",
        "name": "optimum",
        "x": best[:1],
        "y": best[1:],
        "marker": {"symbol": "star", "size": 15, "color": _THEORY, "line": {"width": 1}},
        "text": ["  " + _("best in theory")],
        "textposition": text_position,
        "textfont": {"color": _THEORY_TEXT},
    }
