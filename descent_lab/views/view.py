"""What a view is: when it applies, what it computes, its figure, its card, and what it can do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from descent_lab.experiments.plane import plane
from descent_lab.figures import contour
from descent_lab.figures.drawing import Box, Drawing, Drawn
from descent_lab.figures.parts import Part, shared_part
from descent_lab.figures.paths import Lift
from descent_lab.figures.region import region_part
from descent_lab.scene import Scene
from descent_lab.visit.files import Files
from descent_lab.visit.visit import Visit
from landscapes import Surface


@dataclass(frozen=True)
class Showing:
    scene: Scene
    visit: Visit = field(default_factory=Visit)
    tile: int = 0  # the piece of long work that is wanted


@dataclass(frozen=True)
class Card:
    """A template, by its path from the package's folder, and all that it shows."""

    template: str
    values: Mapping[str, object]


# From the rest of an edit's name, and its text.
Action = Callable[[Scene, Files, list[str], str], Scene]


def any_surface(_surface: Surface) -> bool:
    return True


def two_parameters(surface: Surface) -> bool:
    return surface.size == 2


def one_or_two_parameters(surface: Surface) -> bool:
    return surface.size <= 2


def has_a_map(surface: Surface) -> bool:
    return surface.size >= 2


def ground_parts(showing: Showing, ink: str = "") -> dict[str, Part]:
    scene = showing.scene
    ground = shared_part(contour.stage_ground, plane(scene), scene.view, scene.arrows, ink)
    return {"ground": ground, "region": shared_part(region_part, scene.landscape, scene.view)}


def focused(scene: Scene, drawing: Drawing) -> list[Drawn]:
    """The selected run, and any recorded paths."""
    slot = scene.slots[scene.selected]
    return [drawn for drawn in drawing.paths if drawn.slot == slot or not drawn.run]


@dataclass(frozen=True, kw_only=True)
class View:
    key: str  # its `mode` in a link
    label: str  # the question that it answers, where its picture does not say so
    line: str  # what it shows, in a few words
    folder: str  # its stage.js shows it in the page, with its style.css if it has one
    applies: Callable[[Surface], bool]
    draw: Callable[[Showing, Drawing, Box], object]  # its finished figure
    parts: Callable[[Showing], dict[str, Part]] = ground_parts  # for stage.js
    card: Callable[[Showing], Card] | None = None
    badge: Callable[[Showing], Card] | None = None  # lies over the stage
    actions: Mapping[str, Action] = field(default_factory=dict)  # by the first word of an edit
    tiles: Callable[[Scene], int] = lambda _scene: 1
    lift: Callable[[Scene], Lift | None] = lambda _scene: None
    size: tuple[int, int] = (720, 540)  # px, of its finished figure, unless another is asked for
    layout: str = ""  # words of page/styles/layouts.css
    shows_rule: bool = True  # beside its card
    shows_model: bool = True
    plays: bool = True  # its lessons are watched; otherwise the picture is simply revealed
    animates: bool = True  # as a GIF
    # A knob changes only the runs on its stage, so those can be sent before the hand gets there.
    sends_ahead: bool = True
    is_of_one_step: bool = False
    is_a_tab: bool = False  # the others share a menu
    shows_arrows: bool = True
