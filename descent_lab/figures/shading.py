"""The ground as lit terrain: a colour for each height, under a soft light from the upper left."""

import base64
import io
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from descent_lab.experiments.terrain import Terrain
from descent_lab.figures.arrays import Json
from descent_lab.figures.theme import colour_of, themed
from landscapes.arrays import Array

# From the lowest ground to the highest. As on a map, the deep places are blue.
COLOURS = [
    [height, f"var(--terrain-{number})"] for number, height in enumerate((0, 0.25, 0.5, 0.75, 1))
]

_NEAR, _PIXELS, _FAR_PIXELS = 0.95, 380, 128  # the fine image reaches so many sides from the middle
_RELIEF = 0.5  # the height of the whole scale, as a share of the view's side
_QUALITY = 88  # of a JPEG; any lower, and its blocks show when it is enlarged
_HEIGHTS, _LIGHTS = 256, 128  # that have a colour of their own
_TOP = 1.25  # higher ground has the same colour
_SHADOW, _GLOW = 0.6, 0.4  # how far the steepest slopes go into shadow, and into the light
_DIMMING = 0.92  # of a shadow, beyond the deepening of its colour

Pixels = NDArray[np.uint8]


def terrain_images(terrain: Terrain, height: Array, side: float) -> list[Json]:
    """As Plotly takes them: a coarse one of all that was sampled, and a fine one of its middle."""
    light = lighting(terrain.x, terrain.y, height, side)
    middle = (terrain.x[0] + terrain.x[-1]) / 2, (terrain.y[0] + terrain.y[-1]) / 2
    images = []
    for reach, size in ((terrain.x[-1] - middle[0], _FAR_PIXELS), (_NEAR * side, _PIXELS)):
        x, y = (centre + reach * (2 * np.arange(size) + 1 - size) / size for centre in middle)
        fields = [_resampled(field, terrain, x, y) for field in (height, light)]
        sources = [data_url(shaded(*fields, dark=dark), _QUALITY) for dark in (False, True)]
        corner = {"x": float(middle[0] - reach), "y": float(middle[1] + reach)}
        extent = {"sizex": float(2 * reach), "sizey": float(2 * reach), "sizing": "stretch"}
        images.append({"source": themed(*sources), "layer": "below"} | corner | extent)
    return images


def lighting(x: Array, y: Array, height: Array, side: float) -> Array:
    """From −1 on a cliff that faces away from the light, through 0 on level ground, to 1."""
    northwards, eastwards = np.gradient(_RELIEF * height, (y - y[0]) / side, (x - x[0]) / side)
    facing = (eastwards - northwards) / np.sqrt(2)
    return np.asarray(facing / np.sqrt(1 + eastwards**2 + northwards**2))


def shaded(height: Array, light: Array, *, dark: bool) -> Image.Image:
    """For grids whose first row is the lowest y."""
    rows = np.clip(height / _TOP, 0, 1) * (_HEIGHTS - 1)
    columns = (light + 1) / 2 * (_LIGHTS - 1)
    places = rows.round().astype(np.intp) * _LIGHTS + columns.round().astype(np.intp)
    return Image.fromarray(_palette(dark).take(places[::-1], axis=0))


def data_url(image: Image.Image, quality: int) -> str:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality, subsampling="4:4:4")
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


@cache
def _palette(dark: bool) -> Pixels:
    """The colour of each height in each light, so that a pixel takes one look-up."""

    def rgb(variable: str) -> Array:
        return np.array(ImageColor.getrgb(colour_of(variable, dark=dark)), dtype=float)

    stops = [*COLOURS, [_TOP, "var(--terrain-top)"]]
    heights, channels = [stop[0] for stop in stops], np.transpose([rgb(str(s[1])) for s in stops])
    levels = np.linspace(0, _TOP, _HEIGHTS)
    ramp = np.transpose([np.interp(levels, np.array(heights), each) for each in channels])[:, None]
    light = np.linspace(-1, 1, _LIGHTS)[:, None]
    # A shadow deepens the ground's own colour, because grey would make it muddy.
    in_shadow = ramp * (1 + _SHADOW * np.minimum(light, 0) * (1 - _DIMMING * (ramp / 255) ** 2.5))
    lit = in_shadow + _GLOW * np.maximum(light, 0) * (rgb("var(--glow)") - ramp)
    return np.asarray(lit.round().reshape(-1, 3), dtype=np.uint8)


def _resampled(field: Array, terrain: Terrain, x: Array, y: Array) -> Array:
    """Linearly, from the terrain's uneven grid."""
    for known, wanted in ((terrain.y, y), (terrain.x, x)):
        place = np.interp(wanted, known, np.arange(len(known)))
        below = np.minimum(place.astype(np.intp), len(known) - 2)
        share = (place - below)[:, None]
        field = (field[below] * (1 - share) + field[below + 1] * share).T
    return field
