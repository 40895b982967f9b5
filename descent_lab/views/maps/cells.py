"""A map's cells: tile by tile for the page, and whole for a finished figure."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from descent_lab import engine
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.drawing import Drawing
from descent_lab.figures.parts import Part, shared_part
from descent_lab.language import _
from descent_lab.scene.reading import show
from descent_lab.views.maps.chart import Chart, coarse
from descent_lab.views.maps.colours import PALETTE, SHADES, colours, key_of
from descent_lab.views.maps.fates import fates
from landscapes import View
from landscapes.notation import letter
from optim import Outcome

_OUTCOMES = list(Outcome)


@dataclass(frozen=True, eq=False)
class Cells:
    """Each as (row, column)."""

    colours: NDArray[np.uint8]
    outcomes: NDArray[np.uint8]
    steps: NDArray[np.uint16]  # to a minimum, or 0


@engine.remembered()
def _cells(chart: Chart, tile: int) -> Cells:
    ends = chart.ends(chart.x, chart.y[chart.rows(tile)]) if tile else coarse(chart)
    columns = len(chart.x if tile else chart.x[:: chart.stride])
    outcomes = np.select([ends.outcome == name for name in _OUTCOMES], range(len(_OUTCOMES)))
    return Cells(
        colours(chart, fates(chart, ends)).astype(np.uint8).reshape(-1, columns),
        outcomes.astype(np.uint8).reshape(-1, columns),
        np.maximum(ends.steps, 0).astype(np.uint16).reshape(-1, columns),
    )


def whole_map(chart: Chart) -> Cells:
    tiles = [_cells(chart, tile) for tile in range(chart.tiles - 1, 0, -1) or [0]]
    return Cells(
        np.vstack([tile.colours for tile in tiles]),
        np.vstack([tile.outcomes for tile in tiles]),
        np.vstack([tile.steps for tile in tiles]),
    )


def map_parts(chart: Chart, tile: int) -> dict[str, Part]:
    wanted = min(max(tile, 0), chart.tiles - 1)
    return {"chart": shared_part(_frame, chart), "tile": Part.of(_tile(chart, wanted))}


def _tile(chart: Chart, number: int) -> Json:
    cells = _cells(chart, number)
    return {
        "number": number,
        "row": chart.rows(number).start if number else 0,
        "stride": 1 if number else chart.stride,
        "colours": pack(cells.colours, "u1"),
        "outcomes": pack(cells.outcomes, "u1"),
        "steps": pack(cells.steps, "u2"),
    }


def _frame(chart: Chart) -> Json:
    """All of a map but its cells."""
    words = {
        Outcome.MINIMUM: _("reaches a minimum at step {step}"),
        Outcome.SADDLE: _("stuck at a saddle"),
        Outcome.MAXIMUM: _("stuck on a maximum"),
        Outcome.FLAT: _("stuck on flat ground"),
        Outcome.DIVERGED: _("diverges"),
        Outcome.UNDEFINED: _("leaves the domain"),
        Outcome.OSCILLATING: _("oscillates"),
        Outcome.UNFINISHED: _("runs out of steps"),
        Outcome.SINGULAR: _("finds no curvature to divide by"),
    }
    setup, run = chart.setup, chart.run
    names = setup.landscape.formula.variables if chart.view else chart.names
    causes = setup.start, setup.steps, setup.effects, str(run), run.optimizer.text
    return {
        "identity": repr((*causes, hash(setup.landscape))),  # another map must be another part
        "x": list(map(show, chart.x)),
        "y": list(map(show, chart.y)),
        "names": names,
        "letters": list(map(letter, names)),
        "tiles": chart.tiles,
        "palette": PALETTE,
        "words": [words[outcome] for outcome in _OUTCOMES],
        "view": chart.view,
    }


def cell_traces(cells: Cells, region: View, *, lines_only: bool) -> list[Json]:
    """The cells spread over this region. Without colour, only the borders between their kinds."""
    rows, columns = cells.colours.shape
    x, y = np.linspace(*region[:2], columns + 1), np.linspace(*region[2:], rows + 1)
    if lines_only:
        return [_borders(cells.colours // SHADES * len(_OUTCOMES) + cells.outcomes, x, y)]
    heatmap = {
        "type": "heatmap",
        "x": pack(x, "f8"),
        "y": pack(y, "f8"),
        "z": pack(cells.colours, "u1"),
        "zmin": 0,
        "zmax": len(PALETTE) - 1,
        "colorscale": [
            [place / (len(PALETTE) - 1), colour] for place, colour in enumerate(PALETTE)
        ],
        "showscale": False,
        "hoverinfo": "skip",
    }
    return [heatmap]


def _borders(kinds: NDArray[np.uint8], x: NDArray[np.float64], y: NDArray[np.float64]) -> Json:
    rows, columns = np.nonzero(kinds[:, 1:] != kinds[:, :-1])
    upright = [x[columns + 1], x[columns + 1], y[rows], y[rows + 1]]
    rows, columns = np.nonzero(kinds[1:] != kinds[:-1])
    level = [x[columns], x[columns + 1], y[rows + 1], y[rows + 1]]
    ends = np.hstack([upright, level])
    gaps = np.full(ends.shape[1], np.nan)  # NaN lifts the pen
    across, up = (np.column_stack([*pair, gaps]).ravel() for pair in (ends[:2], ends[2:]))
    line = {"color": style.INK, "width": 1}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": pack(across, "f8"),
        "y": pack(up, "f8"),
        "line": line,
    }


def draw_key(chart: Chart, drawing: Drawing) -> None:
    if drawing.lines_only:
        look = {"mode": "lines", "line": {"color": style.INK, "width": 1}}
        drawing.key(_("Border between different ends"), look)
        return
    key = key_of(chart)

    def swatch(words: str, colour: str, **more: object) -> None:
        marker = {"symbol": "square", "size": 14, "color": colour, **more}
        drawing.key(words, {"mode": "markers", "marker": marker})

    for bar in key.bars:
        strong, *_between, pale = bar.ramps[0]
        words = f"{bar.title}: {bar.ticks[0]} … {bar.ticks[-1]}"
        swatch(words, pale, gradient={"type": "horizontal", "color": strong})
    for colour, words in [*key.hues, *key.others]:
        swatch(words, colour)
