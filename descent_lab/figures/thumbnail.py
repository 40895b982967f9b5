"""A scene as a small picture: its terrain and its runs."""

import numpy as np
from PIL import Image, ImageDraw

from descent_lab import engine
from descent_lab.experiments.paths import traces
from descent_lab.experiments.plane import plane, projected
from descent_lab.experiments.terrain import fit_heights
from descent_lab.figures.clipping import line_in_view
from descent_lab.figures.drawing import Box
from descent_lab.figures.panels import shown_in
from descent_lab.figures.region import outline
from descent_lab.figures.shading import data_url, lighting, shaded
from descent_lab.figures.theme import colour_of
from descent_lab.scene import Scene
from landscapes import Surface
from landscapes.arrays import Array, View

_SIZE = (168, 112)  # px
_OVERSAMPLING = 2  # Pillow's lines are jagged, so they are drawn larger and then shrunk
_DEAR, _COARSE = 100, 4  # a loss of more operations gets one sample for so many px
_LINE, _HALO, _START, _EDGE = 4, 8, 7, 2  # px, before shrinking
_BANDS, _BAND_LIGHT = 12, 0.45  # faint stripes of height, in place of contours
_QUALITY = 72


def thumbnail(scene: Scene) -> tuple[str, str]:
    """For the light theme and for the dark one, each as a data URL."""
    surface = plane(scene)
    view = shown_in(Box(0, 0, *_SIZE), scene)
    height, light = (_graph if surface.size == 1 else _terrain)(surface, view)
    paths = [projected(surface, trace.path) for trace in traces(scene)]
    lines = [_pixels(path, view) for path in paths]
    edge = _pixels(outline(scene.landscape, view).T, view) if scene.landscape.region else []
    engine.checkpoint()

    def picture(dark: bool) -> str:
        large = (_OVERSAMPLING * _SIZE[0], _OVERSAMPLING * _SIZE[1])
        image = shaded(height, light, dark=dark).resize(large, Image.Resampling.BILINEAR)
        pen, halo = ImageDraw.Draw(image), colour_of("var(--halo)", dark=dark)
        strokes = [(line, halo, _HALO) for line in lines] + [
            (line, colour_of(f"var(--run-{slot})", dark=dark), _LINE)
            for line, slot in zip(lines, scene.slots, strict=True)
        ]
        for stretches, colour, width in [
            (edge, colour_of("var(--ink)", dark=dark), _EDGE),
            *strokes,
        ]:
            for stretch in stretches:
                pen.line(stretch, colour, width)
        for start in _pixels(paths[0][:1], view):
            pen.circle(start, _START, halo, colour_of("var(--ink)", dark=dark), _LINE - 1)
        return data_url(image.reduce(_OVERSAMPLING), _QUALITY)

    return picture(dark=False), picture(dark=True)


@np.errstate(all="ignore")
def _terrain(surface: Surface, view: View) -> tuple[Array, Array]:
    """The height and the light of each sample."""
    every = _COARSE if surface.loss.cost > _DEAR else 1
    x, y = np.linspace(*view[:2], _SIZE[0] // every), np.linspace(*view[2:], _SIZE[1] // every)
    loss = surface.value(np.meshgrid(x, y))
    height = np.nan_to_num(np.clip(fit_heights(loss)(loss), 0, 2))
    light = lighting(x, y, height, view[3] - view[2])
    if every == 1:
        light = np.clip(light - _BAND_LIGHT * np.cos(np.pi * _BANDS * height) ** 8, -1, 1)
    return height, light


@np.errstate(all="ignore")
def _graph(surface: Surface, view: View) -> tuple[Array, Array]:
    """Ground under the graph, and above it the colour of the highest ground."""
    shares = np.linspace(0, 1, _OVERSAMPLING * _SIZE[1])[:, None]
    loss = surface.value([np.linspace(*view[:2], _OVERSAMPLING * _SIZE[0])])
    height = np.where(view[2] + shares * (view[3] - view[2]) < loss, shares / 2, 2.0)
    return height, np.zeros_like(height)


def _pixels(path: Array, view: View) -> list[list[float]]:
    """Each stretch of the path that is in view, as x, y, x, y and so on."""
    left, right, bottom, top = view
    corners = (line_in_view(view, path)[0] - (left, top)) / (right - left, bottom - top)
    corners *= _OVERSAMPLING * np.array(_SIZE)
    stretches = np.split(corners, np.flatnonzero(np.isnan(corners[:, 0])))
    return [found for each in stretches if (found := each[np.isfinite(each)].tolist())]
