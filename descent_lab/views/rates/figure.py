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
from descent_lab.views.rates.curve import one_knob
from landscapes.notation import letter

_DECAY_TICKS = (0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.99)
_THEORY, _THEORY_TEXT = "#ffb627", "#ffd27a"

_Point = tuple[float, float]


def rates_figure(chart: Chart) -> Json:
    curve = one_knob(chart) if len(chart.names) < 2 else None
    layout = style.layout(
        xaxis=_axis(chart, 0),
        yaxis=curve["yaxis"] if curve else _axis(chart, 1),
        margin=style.margin(right=10),
        dragmode=False,
        hovermode=False,
    )
    data = [*(curve["data"] if curve else []), *_theory(chart)]
    return {"layout": layout, "data": data, "isCurve": bool(curve)}


def _axis(chart: Chart, place: int) -> Json:
    values, names = (chart.x, chart.y)[place], chart.names[place : place + 1]
    knobs = [knob for knob in chart.run.optimizer.knobs if knob.name in names]
    title = "".join(f"{_(knob.meaning)} <i>{escaped(letter(knob.name))}</i>" for knob in knobs)
    decades = [v for v in values if v > 0 and float(f"1e{round(math.log10(v))}") == v]
    is_even = values[0] == 0 and values[-1] <= 1
    ticks = [tick for tick in _DECAY_TICKS if tick <= values[-1]] if is_even else decades
    return style.axis(
        title,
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
        edge = [(place_among(chart.x, known.limit(0)), y) for y in (0, 0.45, 1)]
        best = place_among(chart.x, known.best_descent), 0.03
        plain = {"textfont": {"color": style.INK}}  # there is no dark map under these words
        return [
            _boundary(edge, "αλ<sub>max</sub> = 2") | plain,
            _optimum(best, "middle right") | plain,
        ]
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
