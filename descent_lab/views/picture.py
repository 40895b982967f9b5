"""Any view as one finished Plotly figure: for the page's pictures, for files and for notebooks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from descent_lab.experiments.paths import traces
from descent_lab.exports import image
from descent_lab.figures.arrays import Json
from descent_lab.figures.curve_panel import draw_curve
from descent_lab.figures.drawing import Drawing, Drawn
from descent_lab.figures.model import draw_model
from descent_lab.figures.theme import painted
from descent_lab.figures.words import run_labels
from descent_lab.language import _
from descent_lab.scene import InputError, Scene
from descent_lab.scene.reading import whole
from descent_lab.views import view_of
from descent_lab.views.view import Showing

SIZES = (200, 8000)  # px, for each side
_CURVE_COLUMN = 0.62  # of the view's width


@dataclass(frozen=True, kw_only=True)
class PictureOptions:
    size: tuple[int, int] | None = None
    with_curve: bool = False
    lines_only: bool = False
    shows_the_rest: bool = False  # of paths that are paused, faintly
    is_still: bool = True  # nobody can turn or zoom it


def drawn_runs(scene: Scene) -> list[Drawn]:
    found = zip(run_labels(scene), scene.slots, traces(scene), scene.runs, strict=True)
    return [Drawn(*each) for each in found]


def size_around(scene: Scene, view_size: tuple[int, int], *, with_curve: bool) -> tuple[int, int]:
    """Of a picture in which the view itself has about this size."""
    width, height = view_size
    return round(width * (1 + _column(scene, with_curve=with_curve))), height


def _column(scene: Scene, *, with_curve: bool) -> float:
    """The width beside the view, as a share of its own. A model is as large as its landscape."""
    return 1 if _has_model(scene) else _CURVE_COLUMN if with_curve else 0


def picture(
    showing: Showing, options: PictureOptions, paths: Sequence[Drawn] | None = None
) -> Json:
    """`paths` take the place of the scene's runs."""
    scene = showing.scene
    view, shown = view_of(scene), list(drawn_runs(scene) if paths is None else paths)
    showing = replace(showing, tile=view.tiles(scene) - 1)
    width, height = options.size or size_around(scene, view.size, with_curve=options.with_curve)
    beside = [
        *([draw_model] if _has_model(scene) else []),
        *([draw_curve] if options.with_curve else []),
    ]

    def drawn(legend_room: int) -> Drawing:
        drawing = Drawing(
            width,
            height,
            shown,
            step=scene.at,
            shows_the_rest=options.shows_the_rest,
            lines_only=options.lines_only,
            is_still=options.is_still,
            legend_room=legend_room,
        )
        stage, column = drawing.whole.columns(1, _column(scene, with_curve=options.with_curve))
        view.draw(showing, drawing, stage)
        for draw, box in zip(
            beside, column.rows(*[1] * len(beside)) if beside else [], strict=True
        ):
            draw(scene, drawing, box)
        return drawing

    # Only a first drawing shows how much room the legend takes.
    return painted(drawn(drawn(0).legend_height).figure(), dark=scene.theme == "dark")


def _has_model(scene: Scene) -> bool:
    return bool(scene.landscape.model) and view_of(scene).shows_model


def image_of(
    showing: Showing, kind: str, options: PictureOptions, paths: Sequence[Drawn] | None = None
) -> bytes:
    """A PNG has exactly the size in pixels. Without a size, it has twice the usual."""
    scale = 1
    if kind == "png" and options.size:
        size, scale = image.layout_and_scale(options.size)
        options = replace(options, size=size)
    elif kind == "png":
        scale = 2
    return image.image(picture(showing, options, paths), kind, scale)


def read_size(text: str) -> tuple[int, int]:
    if len(sides := re.split(r"[xX×*,;]", text.strip().removesuffix("px"))) != 2:
        raise InputError(_("size needs a width and a height, such as 800x600."))
    return whole(sides[0], "size", SIZES), whole(sides[1], "size", SIZES)
