"""A finished figure as a PNG, SVG or PDF file, drawn by Kaleido in the machine's own Chrome."""

from descent_lab.errors import InputError
from descent_lab.figures.arrays import Json
from descent_lab.language import _

FORMATS = ("png", "svg", "pdf")
_NARROWEST_LAYOUT = 700  # px


def layout_and_scale(size: tuple[int, int]) -> tuple[tuple[int, int], int]:
    """A large PNG is a smaller layout with more pixels to it, so that its text stays readable."""
    width, height = size
    scales = range(max(min(width, 2 * height) // _NARROWEST_LAYOUT, 1), 0, -1)
    scale = next(each for each in scales if width % each == height % each == 0)
    return (width // scale, height // scale), scale


def image(figure: Json, kind: str, scale: int = 1) -> bytes:
    try:
        import kaleido
        from kaleido.errors import ChromeNotFoundError
    except ImportError:
        raise InputError(
            _('PNG, SVG and PDF need Kaleido. In a clone, run: pip install ".[images]"')
        ) from None
    size = {side: figure["layout"][side] for side in ("width", "height")}
    try:
        # MathJax would be fetched from the network.
        made = kaleido.calc_fig_sync(
            figure, size | {"format": kind, "scale": scale}, kopts={"mathjax": False}
        )
    except ChromeNotFoundError:
        raise InputError(
            _("Kaleido needs Chrome or Chromium. Install one, or run: kaleido_get_chrome")
        ) from None
    return bytes(made)
