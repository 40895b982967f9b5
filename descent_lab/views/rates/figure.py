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
_THEORY = "#f5a300"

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
    marks, notes = _theory(chart)
    data = [*(curve["data"] if curve else []), *marks]
    return {"layout": layout | {"annotations": notes}, "data": data, "isCurve": bool(curve)}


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


def _theory(chart: Chart) -> tuple[list[Json], list[Json]]:
    """On a quadratic: the edge past which a run diverges, the best setting, and their key."""
    known, effects = curvature(chart.setup.landscape), chart.setup.of(chart.run).effects
    is_plain = chart.run.optimizer.heavy_ball and not (effects.varies_alpha or effects.clip)
    if not (known and known.everywhere and is_plain):
        return [], []
    if len(chart.run.knobs) == 1:
        edge = [(place_among(chart.x, known.limit(0)), float(y)) for y in (0, 1)]
        best = place_among(chart.x, known.best_descent), 0.03
        return [_boundary(edge), _optimum(best)], [
            _key("2") | {"x": 0, "y": 0.1, "xanchor": "left", "xshift": 4}
        ]
    if set(chart.names) != {"alpha", "beta"}:
        return [], []
    order = 1 if chart.names[0] == "alpha" else -1

    def place(alpha: float, beta: float) -> _Point:
        x, y = (alpha, beta)[::order]
        return place_among(chart.x, x), place_among(chart.y, y)

    edge = [place(known.limit(beta), beta) for beta in (chart.x, chart.y)[::order][1]]
    best = place(*known.best_momentum)
    return [_boundary(edge), _optimum(best)], [_key("2 + 2β")]


def _boundary(edge: list[_Point]) -> Json:
    x, y = map(list, zip(*edge, strict=True))
    line = {"color": _THEORY, "width": "var(--stroke)", "dash": "dash"}
    return {"type": "scatter", "mode": "lines", "name": "boundary", "x": x, "y": y, "line": line}


def _optimum(best: _Point) -> Json:
    star = {"symbol": "star", "size": "var(--star)", "color": _THEORY, "line": {"width": 1}}
    place = {"x": best[:1], "y": best[1:]}
    return {"type": "scatter", "mode": "markers", "name": "optimum", "marker": star} | place


def _key(limit: str) -> Json:
    """At the lower right of a map, where every run diverges. A curve leaves the left free."""
    entries = {"- -": f"αλ<sub>max</sub> = {limit}", "★": _("best in theory")}
    lines = (
        f'<span style="color:{_THEORY}"><b>{mark}</b></span> {words}'
        for mark, words in entries.items()
    )
    corner = {
        "x": 1,
        "y": 0,
        "xref": "x domain",
        "yref": "y domain",
        "xanchor": "right",
        "yanchor": "bottom",
    }
    look = {
        "bgcolor": style.PAPER,
        "font": {"color": style.INK},
        "align": "left",
        "showarrow": False,
    }
    return corner | look | {"text": "<br>".join(lines), "xshift": -4, "yshift": 4}
