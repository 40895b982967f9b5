"""With one knob the map is a curve, on which higher is worse.

Its upright axis runs from 0 to 1 through three zones: the steps of the runs that arrive, how far
short the others fall, and a row for those that fail.
"""

import numpy as np

from descent_lab import engine
from descent_lab.figures import style
from descent_lab.figures.arrays import Json
from descent_lab.figures.words import short_number
from descent_lab.language import _
from descent_lab.views.maps.chart import Chart, coarse
from descent_lab.views.maps.colours import PALETTE, colours, shortfall_title
from descent_lab.views.maps.fates import fates
from landscapes.arrays import Array

_PADDING, _FAILURES = 0.035, 0.1  # of the axis: at each end of a zone, and the whole top one
_TICKS = 4  # in a zone


@engine.remembered(has_words=True)
@np.errstate(all="ignore")
def one_knob(chart: Chart) -> Json:
    """Its `data`, its `yaxis`, and the `heights` of its points."""
    found = fates(chart, coarse(chart))
    is_short = found.falls_short & np.isfinite(found.shortfall)
    has_failed = ~(found.arrives | is_short)
    zones = [
        (_("Arrives, in this many steps"), found.arrives, found.steps),
        (shortfall_title(chart), is_short, found.shortfall),
    ]
    zones = [zone for zone in zones if zone[1].any()]
    room = 1 - _FAILURES if has_failed.any() else 1.0
    heights, ticks = np.full(len(chart.x), room + _FAILURES / 2), dict[float, str]()
    titles = [(room, _("Diverges or gets stuck"))] if has_failed.any() else []
    for place, (title, members, values) in enumerate(zones):
        bottom, height = room * place / len(zones), room / len(zones) - 2 * _PADDING
        shares, labels = _spread(values[members].astype(float))
        heights[members] = bottom + _PADDING + shares * height
        for share, label in labels.items():
            ticks[bottom + _PADDING + share * height] = label
        titles.append((bottom, title))

    fill = [PALETTE[place] for place in colours(chart, found)]
    curve = {
        "type": "scatter",
        "mode": "lines+markers",
        "name": _("How it ends"),
        "y": heights.tolist(),
        "line": {"color": style.MUTED, "width": "var(--thin)"},
        "marker": {
            "size": "var(--small-mark)",
            "color": fill,
            "line": {"color": style.MUTED, "width": 0.5},
        },
    }
    yaxis = style.axis("", range=[0, 1], tickvals=list(ticks), ticktext=list(ticks.values()))
    return {
        "data": [*(_zone(chart, bottom, title) for bottom, title in titles), curve],
        "heights": heights.tolist(),
        "yaxis": yaxis | {"fixedrange": True, "showgrid": True, "gridcolor": "var(--field)"},
    }


def _spread(values: Array) -> tuple[Array, dict[float, str]]:
    """Each as a share of their range on a logarithmic scale, and round numbers to label it with."""
    forth, back = (np.log, np.exp) if values.min() > 0 else (np.arcsinh, np.sinh)
    low, high = forth(values.min()), forth(values.max())
    if low == high:
        return np.full(len(values), 0.5), {0.5: short_number(values[0])}
    even = back(np.linspace(low, high, 2 * _TICKS + 1)[1::2])
    # As few digits as keep the labels apart, and within the range.
    for digits in range(1, 17):
        rounded = np.array([float(f"{value:.{digits}g}") for value in even])
        places = (forth(rounded) - low) / (high - low)
        if (np.diff([-0.1, *places, 1.1]) > 0.14).all():
            break
    labels = [
        f"{value:.{max(digits, 5)}g}".replace("e-0", "e-").replace("-", "−") for value in rounded
    ]
    return (forth(values) - low) / (high - low), dict(zip(places.tolist(), labels, strict=True))


def _zone(chart: Chart, bottom: float, title: str) -> Json:
    """The line along its bottom, with its title on it."""
    return {
        "type": "scatter",
        "mode": "lines+text",
        "x": [-0.5, len(chart.x) - 0.5],
        "y": [bottom, bottom],
        "text": [f" {title}", ""],
        "textposition": "top right",
        "textfont": {"color": style.INK},
        "line": {"color": style.LINE, "width": 2},
    }
