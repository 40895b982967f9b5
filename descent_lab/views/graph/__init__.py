"""A formula in one variable: its graph, each run's hops, and the tangent at the point."""

from descent_lab.views import contour
from descent_lab.views.view import View

GRAPH = View(
    key="graph",
    label="Graph",
    line="Every run on the graph of the loss.",
    is_a_tab=True,
    folder="graph",
    applies=lambda surface: surface.size == 1,
    draw=contour.draw,
)
