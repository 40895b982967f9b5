"""The views. Each has a folder with its Python, template, script and style, and a line here."""

from descent_lab.scene import Scene
from descent_lab.scene.modes import MODES
from descent_lab.views.basins import BASINS
from descent_lab.views.check import CHECK
from descent_lab.views.contour import CONTOUR
from descent_lab.views.curve import CURVE
from descent_lab.views.graph import GRAPH
from descent_lab.views.lottery import LOTTERY
from descent_lab.views.race import RACE
from descent_lab.views.rates import RATES
from descent_lab.views.side import SIDE
from descent_lab.views.solid import SOLID
from descent_lab.views.step import STEP
from descent_lab.views.swarm import SWARM
from descent_lab.views.view import View

_IN_ORDER = (CONTOUR, GRAPH, SOLID, SWARM, CURVE, STEP, RATES, BASINS, RACE, SIDE, CHECK, LOTTERY)

VIEWS = {view.key: view for view in _IN_ORDER}
MODES.update(VIEWS)


def view_of(scene: Scene) -> View:
    return VIEWS[scene.mode]
