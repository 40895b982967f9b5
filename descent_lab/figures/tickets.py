"""The lottery-ticket experiment, as far as it has come: accuracies, and the masks."""

import numpy as np

from descent_lab.experiments import lottery
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.language import _
from descent_lab.scene.model import Run, Setup
from landscapes.landscape import Array
from landscapes.problems.network import Network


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
            _("{level}% pruned: ticket {ticket}%, re-initialised {fresh}%. The ticket wins in "
              "{wins} of {count}.", level=level, ticket=f"{ticket[:, column].mean():.1f}",
              fresh=f"{fresh[:, column].mean():.1f}", count=count,
              wins=int((ticket > fresh)[:, column].sum()))
        )  # fmt: skip
    return lines


def figure(setup: Setup, run: Run, count: int) -> Json:
    names = (_("Dense"), _("Ticket"), _("Re-initialised"))
    looks = (
        (style.MUTED, "dot", "square"),
        ("var(--first)", "solid", "circle"),
        ("var(--second)", "dash", "diamond"),
    )
    data: list[Json] = []
    for name, (colour, dash, symbol), values in zip(
        names, looks, _accuracies(setup, run, count), strict=True
    ):
        data.append(
            {
                "name": name,
                "x": lottery.LEVELS,
                "y": values.mean(axis=0).tolist(),
                "mode": "lines+markers",
                "line": {"color": colour, "dash": dash, "width": "var(--stroke)"},
                "marker": {"symbol": symbol, "size": 9},
                "hovertemplate": "%{y:.1f}%",
            }
        )
        data.append(
            {
                "x": [level + (len(data) - 3) * 0.3 for level in lottery.LEVELS] * count,
                "y": values.ravel().tolist(),
                "mode": "markers",
                "showlegend": False,
                "hoverinfo": "skip",
                "marker": {"color": colour, "symbol": symbol, "size": 5, "opacity": 0.45},
            }
        )
    layout = style.layout(
        xaxis=style.axis(_("weights pruned, %"), tickvals=lottery.LEVELS, fixedrange=True),
        yaxis=style.axis(
            _("held-out accuracy, %"),
            domain=[0.48, 1],
            showgrid=True,
            gridcolor=style.LINE,
            fixedrange=True,
        ),
        margin=style.margin(right=14) | {"b": 8},
        showlegend=True,
        dragmode=False,
        annotations=[],
        legend={"x": 0.02, "y": 0.5, "yanchor": "bottom", "bgcolor": "var(--veil)"},
    )
    network = setup.landscape
    assert isinstance(network, Network)
    layers = network.layers(lottery.draw(setup, run, 0).masks.astype(float))
    for column, level in enumerate(lottery.LEVELS):
        first, middle, last = (layer[column, :-1] for layer in layers)
        gap = np.full((1, middle.shape[1]), np.nan)
        n, left = column + 2, column / len(lottery.LEVELS)
        data.append(
            {
                "type": "heatmap",
                "z": pack(np.vstack([first, gap, middle, gap, last.T])[::-1], "f4"),
                "colorscale": [[0, "var(--field)"], [1, "var(--first)"]],
                "zmin": 0,
                "zmax": 1,
                "showscale": False,
                "hoverinfo": "skip",
                "xaxis": f"x{n}",
                "yaxis": f"y{n}",
            }
        )
        hidden = {"visible": False, "fixedrange": True}
        layout[f"xaxis{n}"] = hidden | {"domain": [left + 0.02, left + 0.23], "anchor": f"y{n}"}
        layout[f"yaxis{n}"] = hidden | {"domain": [0, 0.26], "anchor": f"x{n}"}
        layout["annotations"].append(
            {
                "text": _("Mask, {level}%", level=level),
                "x": left + 0.125,
                "y": 0.26,
                "xref": "paper",
                "yref": "paper",
                "xanchor": "center",
                "yanchor": "bottom",
                "showarrow": False,
            }
        )
    return {"data": data, "layout": layout, "done": count, "of": lottery.SEEDS}
