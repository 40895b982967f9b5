"""The lottery-ticket experiment, as far as it has come: accuracies, and the masks."""

import numpy as np

from descent_lab.experiments import lottery
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.drawing import Box, Drawing
from descent_lab.language import _
from descent_lab.scene.model import Run, Setup
from landscapes.landscape import Array
from landscapes.problems.network import Network

_NOMINAL_SIZE = (600, 500)  # px
_MASK_GAP = 12  # px on each side
_DOTS_APART = 0.6  # per cent, so that the three kinds do not cover each other


def _accuracies(setup: Setup, run: Run, count: int) -> tuple[Array, Array, Array]:
    """Per cent, as (seed, level): dense, ticket, and re-initialised."""
    draws = [lottery.draw(setup, run, number) for number in range(count)]
    dense, ticket, fresh = 100 * np.array(
        [[d.dense + 0 * d.ticket, d.ticket, d.fresh] for d in draws]
    ).swapaxes(0, 1)
    return dense, ticket, fresh


def findings(setup: Setup, run: Run, count: int) -> list[str]:
    dense, ticket, fresh = _accuracies(setup, run, count)
    lines = [_("Dense: {accuracy}%.", accuracy=f"{dense.mean():.1f}")]
    for column, level in enumerate(lottery.LEVELS):
        lines.append(
            _(
                "{level}% pruned: ticket {ticket}%, re-initialised {fresh}%. The ticket wins in "
                "{wins} of {count}.",
                level=level,
                ticket=f"{ticket[:, column].mean():.1f}",
                fresh=f"{fresh[:, column].mean():.1f}",
                count=count,
                wins=int((ticket > fresh)[:, column].sum()),
            )
        )
    return lines


def figure(setup: Setup, run: Run, count: int) -> Json:
    """For the page, which stretches it to the stage and adds the margins."""
    drawing = Drawing(*_NOMINAL_SIZE)
    _draw_panels(setup, run, count, drawing, drawing.whole)
    layout = style.layout(
        margin=style.margin(right=14) | {"b": 8},
        showlegend=True,
        dragmode=False,
        legend={"x": 0.02, "y": 0.5, "yanchor": "bottom", "bgcolor": "var(--veil)"},
    )
    return {
        "data": drawing.data,
        "layout": layout | drawing.layout,
        "done": count,
        "of": lottery.SEEDS,
    }


def draw(setup: Setup, run: Run, count: int, drawing: Drawing, box: Box) -> None:
    _draw_panels(setup, run, count, drawing, box.inset(left=56, right=14, top=6, bottom=8))


def _draw_panels(setup: Setup, run: Run, count: int, drawing: Drawing, box: Box) -> None:
    above, _labels, below = box.rows(52, 22, 26)
    xaxis = style.axis(_("weights pruned, %"), tickvals=lottery.LEVELS, fixedrange=True)
    yaxis = style.axis(
        _("held-out accuracy, %"), showgrid=True, gridcolor=style.LINE, fixedrange=True
    )
    drawing.add(_accuracy_traces(setup, run, count, drawing), drawing.panel(above, xaxis, yaxis))

    network = setup.landscape.loss
    assert isinstance(network, Network)
    layers = network.layers(lottery.draw(setup, run, 0).masks.astype(float))
    hidden = {"visible": False, "fixedrange": True}
    for place, column in enumerate(below.columns(*[1] * len(lottery.LEVELS))):
        first, middle, last = (layer[place, :-1] for layer in layers)
        gap = np.full((1, middle.shape[1]), np.nan)
        mask = {
            "type": "heatmap",
            "z": pack(np.vstack([first, gap, middle, gap, last.T])[::-1], "f4"),
            "colorscale": [
                [0, "var(--field)"],
                [1, style.INK if drawing.lines_only else "var(--first)"],
            ],
            "zmin": 0,
            "zmax": 1,
            "showscale": False,
            "hoverinfo": "skip",
        }
        area = column.inset(left=_MASK_GAP, right=_MASK_GAP)
        drawing.add([mask], drawing.panel(area, hidden, hidden))
        drawing.title(area, _("Mask, {level}%", level=lottery.LEVELS[place]), style.MUTED)


def _accuracy_traces(setup: Setup, run: Run, count: int, drawing: Drawing) -> list[Json]:
    """For each kind of network, the mean as a line, and a dot for each seed."""
    kinds = (
        (_("Dense"), style.MUTED, "dot", "square"),
        (_("Ticket"), "var(--first)", "solid", "circle"),
        (_("Re-initialised"), "var(--second)", "dash", "diamond"),
    )
    traces: list[Json] = []
    for place, values in enumerate(_accuracies(setup, run, count)):
        name, colour, dash, symbol = kinds[place]
        colour = style.INK if drawing.lines_only else colour
        mean = {
            "name": name,
            "showlegend": True,
            "x": lottery.LEVELS,
            "y": values.mean(axis=0).tolist(),
            "mode": "lines+markers",
            "line": {"color": colour, "dash": dash, "width": "var(--stroke)"},
            "marker": {"symbol": symbol, "size": 9},
            "hovertemplate": "%{y:.1f}%",
        }
        seeds = {
            "x": [level + (place - 1) * _DOTS_APART for level in lottery.LEVELS] * count,
            "y": values.ravel().tolist(),
            "mode": "markers",
            "hoverinfo": "skip",
            "marker": {"color": colour, "symbol": symbol, "size": 5, "opacity": 0.45},
        }
        traces += [mean, seeds]
    return traces
