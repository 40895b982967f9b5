"""A student's path, drawn over the true one."""

import numpy as np

from descent_lab.experiments.checking import Verdict
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.language import _


def overlay(verdict: Verdict) -> list[Json]:
    points, steps = verdict.reading.points, verdict.reading.steps.tolist()
    x, y = np.where(np.abs(points) < 1e30, points, np.nan).T
    name = _("Your path")
    path = {
        "type": "scatter",
        "mode": "lines+markers" if len(x) <= 300 else "lines",
        "name": name,
        "x": pack(x, "f8"),
        "y": pack(y, "f8"),
        "customdata": steps,
        "line": {"color": style.INK, "width": 1.2, "dash": "dot"},
        "marker": {"symbol": "circle-open", "size": 9},
        "hovertemplate": f"<b>{name}</b> %{{customdata}}<br>(%{{x}}, %{{y}})<extra></extra>",
    }
    if verdict.wrong is None:
        return [path]
    first = {
        "type": "scatter",
        "mode": "markers+text",
        "x": pack(x[[verdict.wrong]], "f8"),
        "y": pack(y[[verdict.wrong]], "f8"),
        "text": [_("step {step}", step=steps[verdict.wrong])],
        "textposition": "bottom center",
        "textfont": {"color": "var(--bad)"},
        "marker": {
            "symbol": "circle-open",
            "size": 22,
            "color": "var(--bad)",
            "line": {"width": 3},
        },
        "hoverinfo": "skip",
    }
    return [path, first]
