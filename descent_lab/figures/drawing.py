"""A finished figure in the making: panels at known places, their traces, and a legend."""

import html
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from descent_lab.figures import style
from descent_lab.figures.arrays import Json
from descent_lab.scene.model import Run
from landscapes import View
from optim import Trace

CHARACTER_WIDTH = 7.2  # px, about, at the figures' size of type
FADED = 0.25  # the opacity of what is still to come
_KEY_WIDTH, _KEY_HEIGHT, _LEGEND_GAP = 46, 19, 14  # px
_SMALLEST = 10.0  # px; a panel is squeezed, and never turned inside out


@dataclass(frozen=True)
class Box:
    """In px, from the top left."""

    left: float
    top: float
    width: float
    height: float

    def inset(self, *, left: float = 0, right: float = 0, top: float = 0, bottom: float = 0) -> Box:
        width, height = self.width - left - right, self.height - top - bottom
        return Box(self.left + left, self.top + top, max(width, _SMALLEST), max(height, _SMALLEST))

    def columns(self, *shares: float) -> list[Box]:
        unit = self.width / sum(shares)
        return [
            replace(self, left=self.left + unit * sum(shares[:place]), width=unit * share)
            for place, share in enumerate(shares)
        ]

    def rows(self, *shares: float) -> list[Box]:
        unit = self.height / sum(shares)
        return [
            replace(self, top=self.top + unit * sum(shares[:place]), height=unit * share)
            for place, share in enumerate(shares)
        ]

    def filled_by(self, view: View) -> View:
        """The view, widened so that both axes have one scale."""
        left, right, bottom, top = view
        unit = max((right - left) / self.width, (top - bottom) / self.height)
        x, y = (left + right) / 2, (bottom + top) / 2
        across, up = unit * self.width / 2, unit * self.height / 2
        return x - across, x + across, y - up, y + up

    def shrunk_to(self, view: View) -> Box:
        """The largest box in this one that has the view's shape."""
        across, up = view[1] - view[0], view[3] - view[2]
        scale = min(self.width / across, self.height / up)
        sides, ends = (self.width - scale * across) / 2, (self.height - scale * up) / 2
        return self.inset(left=sides, right=sides, top=ends, bottom=ends)


@dataclass(frozen=True, eq=False)
class Drawn:
    """A path to draw: one of the scene's runs, or one that was recorded elsewhere."""

    label: str
    slot: int
    trace: Trace
    run: Run | None = None


@dataclass(eq=False)
class Drawing:
    width: int
    height: int
    paths: list[Drawn] = field(default_factory=list)
    step: int | None = None  # up to which the paths are drawn; None is the end
    shows_the_rest: bool = False  # faintly, as the screen does
    lines_only: bool = False
    is_still: bool = True  # nobody can turn or zoom it
    legend_room: int = 0  # px above the panels
    data: list[Json] = field(default_factory=list)
    layout: Json = field(default_factory=lambda: {"annotations": []})
    _panels: int = 0

    @property
    def whole(self) -> Box:
        return Box(0, 0, self.width, max(self.height - self.legend_room, _SMALLEST))

    def share(self, across: float, down: float) -> tuple[float, float]:
        """A pixel in Plotly's paper coordinates."""
        x, y = across / self.whole.width, 1 - down / self.whole.height
        return min(max(x, 0), 1), min(max(y, 0), 1)

    def domain(self, box: Box) -> Json:
        left, top = self.share(box.left, box.top)
        right, bottom = self.share(box.left + box.width, box.top + box.height)
        return {"x": [left, right], "y": [bottom, top]}

    def panel(self, box: Box, xaxis: Json, yaxis: Json, *, equal: bool = False) -> Json:
        """Adds a pair of axes, and gives what a trace needs in order to lie on them."""
        self._panels += 1
        number, domain = str(self._panels) if self._panels > 1 else "", self.domain(box)
        x, y = f"x{number}", f"y{number}"
        scale = {"scaleanchor": x, "scaleratio": 1} if equal else {}
        frame = (
            {"showline": True, "mirror": True, "linecolor": style.INK} if self.lines_only else {}
        )
        self.layout[f"xaxis{number}"] = xaxis | frame | {"domain": domain["x"], "anchor": y}
        self.layout[f"yaxis{number}"] = yaxis | frame | {"domain": domain["y"], "anchor": x} | scale
        return {"xaxis": x, "yaxis": y}

    def add(self, traces: Iterable[Json], axes: Json) -> None:
        self.data += [{"showlegend": False} | trace | axes for trace in traces]

    def key(self, name: str, look: Json) -> None:
        """An entry of the legend that stands for no one trace."""
        nowhere = {"type": "scatter", "x": [None], "y": [None], "showlegend": True}
        self.data.append(nowhere | look | {"name": escaped(name)})

    def title(self, box: Box, text: str, colour: str = style.INK) -> None:
        x, y = self.share(box.left, box.top)
        place = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        words = {"text": f"<b>{escaped(text)}</b>", "font": {"color": colour}, "showarrow": False}
        self.layout["annotations"].append(place | words | {"x": x, "y": y})

    def note(self, box: Box, lines: list[str]) -> None:
        """Small words within the box, at its top right."""
        x, y = self.share(box.left + box.width, box.top)
        place = {"xref": "paper", "yref": "paper", "xanchor": "right", "yanchor": "top"}
        look = {"bgcolor": style.PAPER, "font": {"size": 11}, "showarrow": False, "align": "right"}
        text = "<br>".join(map(escaped, lines))
        self.layout["annotations"] += (
            [place | look | {"x": x, "y": y, "text": text}] if text else []
        )

    @property
    def legend_height(self) -> int:
        """Plotly sets the entries in one row, or else in columns as wide as the widest."""
        names = [trace["name"] for trace in self.data if trace["showlegend"]]
        widths = [_KEY_WIDTH + CHARACTER_WIDTH * len(name) for name in names]
        if not widths:
            return 0
        columns = len(widths) if sum(widths) < self.width else max(self.width // max(widths), 1)
        return _LEGEND_GAP + _KEY_HEIGHT * math.ceil(len(widths) / columns)

    def figure(self) -> Json:
        legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
        layout = style.layout(
            width=self.width,
            height=self.height,
            margin={"l": 0, "r": 0, "t": self.legend_room, "b": 0},
            paper_bgcolor=style.PAPER,
            showlegend=self.legend_height > 0,
            legend=legend | {"font": {"color": style.INK}},
        )
        return {"data": self.data, "layout": layout | self.layout}


def escaped(text: str) -> str:
    """Plotly would read tags in a visitor's text."""
    return html.escape(text, quote=False)
