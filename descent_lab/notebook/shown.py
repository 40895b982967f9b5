"""A scene with its paths, ready to be drawn."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

lazy from plotly.graph_objects import Figure  # slow to import

from descent_lab.errors import InputError
from descent_lab.exports import image
from descent_lab.figures.arrays import mapped, unpack
from descent_lab.figures.drawing import Drawn
from descent_lab.figures.outcomes import outcome_words
from descent_lab.language import _, speaking
from descent_lab.scene import Scene, write_link
from descent_lab.views.picture import PictureOptions, image_of, picture, read_size
from descent_lab.views.view import Showing
from descent_lab.visit.visit import Visit
from optim import Trace

Size = tuple[int, int] | str


@dataclass(frozen=True, eq=False, repr=False)
class Shown:
    scene: Scene
    paths: tuple[Drawn, ...]
    visit: Visit

    @property
    def traces(self) -> list[Trace]:
        """Of each run and recorded path, in the order in which they were given."""
        return [drawn.trace for drawn in self.paths]

    @property
    def link(self) -> str:
        """It holds no recorded path. It is empty for a function that no formula can spell."""
        surface = self.scene.landscape
        return write_link(self.scene) if surface.key or surface.text else ""

    @property
    def derivatives(self) -> str:
        """Either "exact derivatives" or "finite differences"."""
        return self.scene.landscape.derivatives

    def figure(
        self, size: Size | None = None, *, with_curve: bool = False, lines_only: bool = False
    ) -> Figure:
        """The scene's view, at its step `at` or else at the end. The size is in pixels."""
        options = PictureOptions(
            size=_size(size), with_curve=with_curve, lines_only=lines_only, is_still=False
        )
        with speaking([self.scene.lang]):
            found = picture(Showing(self.scene, self.visit), options, self.paths)
        found = mapped(found, lambda value: unpack(value) if isinstance(value, dict) else value)
        return Figure(found["data"], found["layout"] | {"template": "none"})

    def save(
        self,
        file: str | PathLike[str],
        size: Size | None = None,
        *,
        with_curve: bool = False,
        lines_only: bool = False,
    ) -> None:
        """Writes the figure as PNG, SVG or PDF, by the file's ending. That needs Kaleido."""
        target = Path(file)
        if (kind := target.suffix.lower()[1:]) not in image.FORMATS:
            raise InputError(_("The file’s name must end in .png, .svg or .pdf."))
        options = PictureOptions(size=_size(size), with_curve=with_curve, lines_only=lines_only)
        with speaking([self.scene.lang]):
            contents = image_of(Showing(self.scene, self.visit), kind, options, self.paths)
        target.write_bytes(contents)

    def __repr__(self) -> str:
        surface = self.scene.landscape
        lines = [f"{surface.text or surface.label}, with {self.derivatives}"]
        lines += [f"  {each.label}: {outcome_words(surface, each.trace)}" for each in self.paths]
        return "\n".join(lines)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """A notebook shows the figure."""
        return self.figure()._repr_mimebundle_(**options)


def _size(size: Size | None) -> tuple[int, int] | None:
    if size is None:
        return None
    return read_size(size if isinstance(size, str) else "x".join(map(str, size)))
