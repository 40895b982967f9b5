"""Every run on one contour map."""

from descent_lab.experiments.framing import showing_the_paths
from descent_lab.figures.drawing import Box, Drawing
from descent_lab.figures.panels import draw_contour
from descent_lab.views.view import Showing, View, has_a_map


def draw(showing: Showing, drawing: Drawing, box: Box) -> None:
    draw_contour(showing.scene, drawing, box, drawing.paths)


CONTOUR = View(
    key="contour",
    label="Paths",
    line="Every run on one map of the ground.",
    is_a_tab=True,
    folder="contour",
    applies=has_a_map,
    actions={"show-paths": lambda scene, _files, _control, _text: showing_the_paths(scene)},
    draw=draw,
)
