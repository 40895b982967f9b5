"""What a problem supplies to show the model behind a point. It names no colours and no library."""

from dataclasses import dataclass
from typing import Literal, Protocol

from landscapes.landscape import Array, View


@dataclass(frozen=True, eq=False)
class Mark:
    """Something that stays still. An image has its rows in `z`."""

    kind: Literal["dots", "bars", "line", "image"]
    x: Array
    y: Array
    tone: Literal["plain", "first", "second", "exact"] = "plain"
    z: Array | None = None
    label: str = ""


@dataclass(frozen=True, eq=False)
class Picture:
    """`moving` says how to draw what `Model.shapes` gives for each point of a path.

    Shapes are x and y as (2, points of the shape, rows). A boundary is the zero level of a square
    grid over the view, as (1, cells, rows).
    """

    title: str
    view: View
    marks: tuple[Mark, ...]
    moving: Literal["line", "loop", "dots", "boundary"]
    axes: tuple[str, str] = ("", "")
    equal: bool = False


class Model(Protocol):
    """What a point of a landscape stands for."""

    def picture(self) -> Picture: ...

    def shapes(self, path: Array) -> Array:
        """What moves in the picture, for points (parameter, row)."""
