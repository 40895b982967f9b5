"""A grid of runs, computed first coarsely, and then band by band."""

import math
from dataclasses import dataclass

from descent_lab import engine
from descent_lab.experiments import maps
from descent_lab.experiments.cost import batch_seconds, batch_work
from descent_lab.scene.model import Run, Setup
from landscapes import View

# In the units of `batch_work`.
_PAGE_WORK = 2.6e9  # for a whole map; a dearer run gets fewer cells
_BAND_WORK = 7e7  # between chances to give way to the visitor's next change
_COARSE_WORK = 5e6  # little enough to follow a slider
_FEWEST_COARSE_CELLS = 144


def affordable_cells(setup: Setup, run: Run) -> float:
    return _PAGE_WORK / batch_work(setup, run, 1)


@dataclass(frozen=True)
class Chart:
    """Over the starts in `view`, or else over the knobs that `names` gives."""

    setup: Setup
    run: Run
    x: tuple[float, ...]
    y: tuple[float, ...]
    names: tuple[str, ...] = ()
    view: View | None = None

    @property
    def stride(self) -> int:
        """The coarse map has one in so many cells, along each axis. A single row is whole."""
        if len(self.y) == 1:
            return 1
        cells = max(_COARSE_WORK / batch_work(self.setup, self.run, 1), _FEWEST_COARSE_CELLS)
        return math.ceil(math.sqrt(len(self.x) * len(self.y) / cells))

    @property
    def band(self) -> int:
        """Rows in each tile."""
        return max(int(_BAND_WORK / batch_work(self.setup, self.run, len(self.x))), 2)

    @property
    def tiles(self) -> int:
        """The coarse map is tile 0. The bands follow it, from the top."""
        return 1 if self.stride == 1 else 1 + math.ceil(len(self.y) / self.band)

    def rows(self, tile: int) -> slice:
        top = len(self.y) - (tile - 1) * self.band
        return slice(max(top - self.band, 0), top)

    def ends(self, x: tuple[float, ...], y: tuple[float, ...]) -> maps.Ends:
        if self.view:
            return maps.basins(self.setup, self.run, x, y)
        return maps.rates(self.setup, self.run, dict(zip(self.names, (x, y), strict=False)))


def _coarse_seconds(chart: Chart) -> float:
    return batch_seconds(chart.setup, chart.run, len(chart.x) * len(chart.y) // chart.stride**2)


@engine.remembered(_coarse_seconds)
def coarse(chart: Chart) -> maps.Ends:
    return chart.ends(chart.x[:: chart.stride], chart.y[:: chart.stride])
