"""The built-in surfaces. Each is one formula; SymPy derives the rest."""

from landscapes.parts import Parameter
from landscapes.problems import PROBLEMS
from landscapes.program import written
from landscapes.surface import Surface, from_its_formula

_CATALOGUE = (
    Surface(
        key="rosenbrock",
        label="Rosenbrock",
        group="Valleys",
        why="A curved valley: easy to find, and slow to follow to its end.",
        formula=written("(1 - x)**2 + 100*(y - x**2)**2"),
        recipe=from_its_formula(
            view=(-2, 2, -1, 3), start=(-1.4, -0.6), steps=1500, rate=0.0016, stride=0.5
        ),
    ),
    Surface(
        key="beale",
        label="Beale",
        group="Valleys",
        why="A flat basin between steep walls, and a valley that leads the wrong way.",
        formula=written("(1.5 - x + x*y)**2 + (2.25 - x + x*y**2)**2 + (2.625 - x + x*y**3)**2"),
        recipe=from_its_formula(
            view=(-1.5, 4.5, -2.5, 2.5), start=(1, 1.5), steps=600, rate=0.01, stride=0.15
        ),
    ),
    Surface(
        key="bowl",
        label="Bowl",
        group="Valleys",
        why="The simplest case: every gradient points straight away from the minimum.",
        formula=written("x**2 + y**2"),
        recipe=from_its_formula(
            view=(-2, 2, -2, 2), start=(-1.6, 1.2), steps=200, rate=0.1, stride=0.1
        ),
    ),
    Surface(
        key="ravine",
        label="Ravine",
        group="Valleys",
        why="Steep across and shallow along, so descent zigzags.",
        formula=written(
            "(u**2 + kappa*v**2)/2",
            "u = x*cos(radians(phi)) + y*sin(radians(phi))",
            "v = y*cos(radians(phi)) - x*sin(radians(phi))",
            parameters=("kappa", "phi"),
        ),
        parameters=(
            Parameter("kappa", "condition number", 25, (1, 1e6), (1, 1000), "log"),
            Parameter("phi", "rotation in degrees", 0, (-360, 360), (-90, 90)),
        ),
        recipe=from_its_formula(
            view=(-5, 2, -2, 2), start=(-4.5, 1), steps=200, rate=0.075, stride=0.2, inertia=0.6
        ),
    ),
    Surface(
        key="booth",
        label="Booth",
        group="Valleys",
        why="A tilted quadratic: the axes are no help here.",
        formula=written("(x + 2*y - 7)**2 + (2*x + y - 5)**2"),
        recipe=from_its_formula(
            view=(-10, 10, -10, 10), start=(-8, 3), steps=200, rate=0.08, stride=0.5
        ),
    ),
    Surface(
        key="matyas",
        label="Matyas",
        group="Valleys",
        why="A shallow diagonal valley that needs a large α.",
        formula=written("0.26*(x**2 + y**2) - 0.48*x*y"),
        recipe=from_its_formula(
            view=(-10, 10, -10, 10), start=(-9, -2), steps=300, rate=1, stride=0.5
        ),
    ),
    Surface(
        key="goldstein-price",
        label="Goldstein–Price",
        group="Valleys",
        why="Slopes that differ a millionfold, so that no single α suits them all.",
        formula=written(
            "(1 + (x + y + 1)**2*u)*(30 + (2*x - 3*y)**2*v)",
            "u = 19 - 14*x + 3*x**2 - 14*y + 6*x*y + 3*y**2",
            "v = 18 - 32*x + 12*x**2 + 48*y - 36*x*y + 27*y**2",
        ),
        recipe=from_its_formula(
            view=(-2, 2, -2, 2), start=(0.9, -1.4), steps=500, rate=2e-5, stride=0.2
        ),
    ),
    Surface(
        key="mccormick",
        label="McCormick",
        group="Valleys",
        why="A valley with dips along its floor.",
        formula=written("sin(x + y) + (x - y)**2 - 1.5*x + 2.5*y + 1"),
        recipe=from_its_formula(
            view=(-3, 4, -3, 4), start=(-2.4, 2.6), steps=200, rate=0.1, stride=0.2
        ),
    ),
    Surface(
        key="saddle",
        label="Saddle",
        group="Saddles",
        why="The gradient vanishes at a point that is no minimum. Who gets away first?",
        formula=written("x**2 - y**2"),
        recipe=from_its_formula(
            view=(-2, 2, -2, 2), start=(-1.7, 0.001), steps=100, rate=0.05, stride=0.05
        ),
    ),
    Surface(
        key="monkey-saddle",
        label="Monkey saddle",
        group="Saddles",
        why="Three ways down from a point where even the curvature is zero.",
        formula=written("x**3 - 3*x*y**2"),
        recipe=from_its_formula(
            view=(-2, 2, -2, 2), start=(1.6, 0.02), steps=100, rate=0.02, stride=0.05
        ),
    ),
    Surface(
        key="double-well",
        label="Double well",
        group="Saddles",
        why="A saddle between two minima: the path slows down there before it picks a side.",
        formula=written("x**2 + (y**2 - 1)**2"),
        recipe=from_its_formula(
            view=(-2, 2, -2, 2), start=(-1.7, 0.001), steps=300, rate=0.04, stride=0.05
        ),
    ),
    Surface(
        key="two-pits",
        label="Two pits",
        group="Many minima",
        why="A shallow pit lies on the way to the deep one. Who rolls through it?",
        formula=written("(x**2 - 1)**2 - 0.5*x + y**2"),
        recipe=from_its_formula(
            view=(-2.2, 2.2, -2, 2), start=(-1.9, 1), steps=300, rate=0.02, stride=0.1
        ),
    ),
    Surface(
        key="himmelblau",
        label="Himmelblau",
        group="Many minima",
        why="Four equally good minima: the start and the optimizer decide between them.",
        formula=written("(x**2 + y - 11)**2 + (x + y**2 - 7)**2"),
        recipe=from_its_formula(
            view=(-5, 5, -5, 5), start=(-0.5, -4.5), steps=200, rate=0.005, stride=0.3
        ),
    ),
    Surface(
        key="six-hump-camel",
        label="Six-hump camel",
        group="Many minima",
        why="Six minima, of which only two are the lowest.",
        formula=written("(4 - 2.1*x**2 + x**4/3)*x**2 + x*y + (-4 + 4*y**2)*y**2"),
        recipe=from_its_formula(
            view=(-2.2, 2.2, -1.5, 1.5), start=(-1.9, -1.2), steps=300, rate=0.02, stride=0.1
        ),
    ),
    Surface(
        key="three-hump-camel",
        label="Three-hump camel",
        group="Many minima",
        why="The lowest minimum sits between two that catch slow paths.",
        formula=written("2*x**2 - 1.05*x**4 + x**6/6 + x*y + y**2"),
        recipe=from_its_formula(
            view=(-2.5, 2.5, -2.5, 2.5), start=(-2.3, -1.5), steps=300, rate=0.03, stride=0.1
        ),
    ),
    Surface(
        key="branin",
        label="Branin",
        group="Many minima",
        why="Three equal minima along one winding valley.",
        formula=written("(y - 5.1*x**2/(4*pi**2) + 5*x/pi - 6)**2 + 10*(1 - 1/(8*pi))*cos(x) + 10"),
        recipe=from_its_formula(
            view=(-5, 10, 0, 15), start=(5, 13.5), steps=400, rate=0.04, stride=0.4
        ),
    ),
    Surface(
        key="styblinski-tang",
        label="Styblinski–Tang",
        group="Many minima",
        why="Each axis has its own good and bad well, which makes four minima.",
        formula=written("(x**4 - 16*x**2 + 5*x)/2 + (y**4 - 16*y**2 + 5*y)/2"),
        recipe=from_its_formula(
            view=(-5, 5, -5, 5), start=(4.8, 4.5), steps=300, rate=0.012, stride=0.2
        ),
    ),
    Surface(
        key="mueller-brown",
        label="Müller–Brown",
        group="Many minima",
        why="An energy surface from chemistry: three minima joined by two passes.",
        formula=written(
            "-200*exp(a) - 100*exp(b) - 170*exp(c) + 15*exp(d)",
            "a = -(x - 1)**2 - 10*y**2",
            "b = -x**2 - 10*(y - 0.5)**2",
            "c = -6.5*(x + 0.5)**2 + 11*(x + 0.5)*(y - 1.5) - 6.5*(y - 1.5)**2",
            "d = 0.7*(x + 1)**2 + 0.6*(x + 1)*(y - 1) + 0.7*(y - 1)**2",
        ),
        recipe=from_its_formula(
            view=(-1.5, 1.2, -0.5, 2.1), start=(0.5, 1.3), steps=300, rate=0.0002, stride=0.05
        ),
    ),
    Surface(
        key="rastrigin",
        label="Rastrigin",
        group="Many minima",
        why="A bowl covered in dimples, where the slope says nothing about the way to the middle.",
        formula=written("20 + x**2 - 10*cos(2*pi*x) + y**2 - 10*cos(2*pi*y)"),
        recipe=from_its_formula(
            view=(-3.2, 3.2, -3.2, 3.2), start=(-2.53, 2.46), steps=200, rate=0.002, stride=0.15
        ),
    ),
    Surface(
        key="ackley",
        label="Ackley",
        group="Many minima",
        why="A bumpy plain around one sharp funnel.",
        formula=written(
            "-20*exp(-0.2*sqrt((x**2 + y**2)/2)) - exp((cos(2*pi*x) + cos(2*pi*y))/2) + e + 20"
        ),
        recipe=from_its_formula(
            view=(-4, 4, -4, 4), start=(-2.55, 1.6), steps=200, rate=0.02, stride=0.15
        ),
    ),
    Surface(
        key="griewank",
        label="Griewank",
        group="Many minima",
        why="Minima so nearly equal that the lowest is hard to tell from the rest.",
        formula=written("1 + (x**2 + y**2)/4000 - cos(x)*cos(y/sqrt(2))"),
        recipe=from_its_formula(
            view=(-10, 10, -10, 10), start=(-3.4, 8.4), steps=300, rate=0.5, stride=0.4
        ),
    ),
    Surface(
        key="plateau",
        label="Plateau",
        group="Plateaus",
        why="Far from the pit the gradient all but vanishes, and plain descent with it.",
        formula=written("1 - exp(-(x**2 + 2*y**2)/2)"),
        recipe=from_its_formula(
            view=(-4, 4, -4, 4), start=(-3, 1.2), steps=500, rate=0.5, stride=0.1
        ),
    ),
    Surface(
        key="easom",
        label="Easom",
        group="Plateaus",
        why="One narrow hole in a plain that gives almost no hint of it.",
        formula=written("-cos(x)*cos(y)*exp(-(x - pi)**2 - (y - pi)**2)"),
        recipe=from_its_formula(
            view=(0, 6.3, 0, 6.3), start=(1.9, 4.1), steps=300, rate=0.3, stride=0.1
        ),
    ),
    Surface(
        key="quartic",
        label="Flat-bottomed bowl",
        group="Plateaus",
        why="The gradient fades faster than the distance, so the last stretch takes for ever.",
        formula=written("x**4 + y**4"),
        recipe=from_its_formula(
            view=(-2, 2, -2, 2), start=(-1.6, 1.1), steps=500, rate=0.02, stride=0.1
        ),
    ),
    Surface(
        key="cliff",
        label="Cliff",
        group="Cliffs",
        why="One step onto the cliff face throws a path far away. Try gradient clipping.",
        formula=written("(x**2 + y**2)/10 + 2*sigmoid(-20*(x + 1.5))"),
        recipe=from_its_formula(
            view=(-4.5, 3.5, -4, 4), start=(-4, 2.5), steps=300, rate=0.3, stride=0.15
        ),
    ),
    Surface(
        key="wall",
        label="Wall",
        group="Cliffs",
        why="The minimum lies at the foot of a wall, and whatever overshoots is thrown back.",
        formula=written("exp(4*x) - x + y**2/2"),
        recipe=from_its_formula(
            view=(-5, 2, -3.5, 3.5), start=(-4.5, 2.5), steps=300, rate=0.1, stride=0.15
        ),
    ),
    Surface(
        key="pyramid",
        label="Pyramid",
        group="Kinks",
        why="The gradient never shrinks, so only tiny steps settle. Raise α, and try annealing.",
        formula=written("abs(x) + 2*abs(y)"),
        recipe=from_its_formula(
            view=(-2, 2, -2, 2), start=(-1.73, 1.11), steps=1300, rate=0.0003, stride=0.0015
        ),
    ),
    Surface(
        key="cone",
        label="Cone",
        group="Kinks",
        why="Equally steep everywhere, right down to its tip.",
        formula=written("sqrt(x**2 + y**2)"),
        recipe=from_its_formula(
            view=(-2, 2, -2, 2), start=(-1.6, 1.1), steps=600, rate=0.001, stride=0.008
        ),
    ),
    Surface(
        key="crease",
        label="Crease",
        group="Kinks",
        why="Rosenbrock’s valley with a sharp floor, where a line search grinds to a halt.",
        formula=written("(1 - x)**2 + 5*abs(y - x**2)"),
        recipe=from_its_formula(
            view=(-2, 2, -1, 3), start=(-1.5, 0), steps=500, rate=0.005, stride=0.1
        ),
    ),
)

SURFACES = {surface.key: surface for surface in (*_CATALOGUE, *PROBLEMS)}
