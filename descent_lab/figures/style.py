"""What the figures share. Colours are CSS variables, which the browser fills in for its theme."""

from descent_lab.figures.arrays import Json

INK, MUTED, PAPER, LINE = "var(--ink)", "var(--muted)", "var(--paper)", "var(--line)"
MAP_INK, ON_A_MAP = "#10151f", "rgba(16,21,31,0.19)"  # a map's colours are the same in both themes
FAINT_LINE = "#999999"
DOTTED = "2px,3px"
STRIPED_ROWS, _STRIPE = 400, 9  # steps that get stripes, which are slow to draw; and px for each
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot", "solid", "dot")

# A shape for each run, for those who cannot tell the colours apart: Plotly's name for it, and the
# same outline at unit radius for the run's card and its moving ball.
SHAPES = (
    ("circle", "M1,0A1,1 0 1,1 -1,0A1,1 0 1,1 1,0Z"),
    ("square", "M1,1H-1V-1H1Z"),
    ("diamond", "M1.3,0L0,1.3L-1.3,0L0,-1.3Z"),
    ("triangle-up", "M-1.15,.5H1.15L0,-1Z"),
    ("cross", "M1.2,.4H.4V1.2H-.4V.4H-1.2V-.4H-.4V-1.2H.4V-.4H1.2Z"),
    ("triangle-down", "M-1.15,-.5H1.15L0,1Z"),
    (
        "x",
        "M0,.57l.57,.57l.57,-.57l-.57,-.57l.57,-.57l-.57,-.57l-.57,.57l-.57,-.57l-.57,.57"
        "l.57,.57l-.57,.57l.57,.57Z",
    ),
    ("pentagon", "M.95,-.31L.59,.81H-.59L-.95,-.31L0,-1Z"),
)


def looks(slot: int, *, lines_only: bool = False, colour: str = "") -> tuple[Json, Json]:
    """A run's line and marker. Without colour, dashes and shapes tell the runs apart."""
    edge = "#ffffff" if colour else PAPER
    colour = INK if lines_only else colour or f"var(--run-{slot})"
    line = {"color": colour, "width": "var(--stroke)"}
    marker = {"symbol": SHAPES[slot][0], "color": colour, "opacity": 1}
    dashes = {"dash": _DASHES[slot], "width": 1.6} if lines_only else {}
    return line | dashes, marker | {"line": {"color": edge, "width": 1}}


def halo(*, on_a_map: bool = False) -> Json:
    """The line under a path, which sets it off from any ground."""
    return {"color": "#ffffff" if on_a_map else "var(--halo)", "width": "var(--halo-stroke)"}


def band(colour: str) -> Json:
    """A trace, without its points, for the spread of a curve."""
    look = {"fill": "toself", "fillcolor": colour, "opacity": 0.2}
    return {"type": "scatter", "mode": "none", "hoverinfo": "skip"} | look


def cloud(colour: str) -> Json:
    """Likewise for the places at which a run ends under other seeds."""
    marker = {"color": colour, "size": "var(--cloud)", "line": {"color": INK, "width": 1}}
    return {"type": "scatter", "mode": "markers", "hoverinfo": "skip", "marker": marker}


def stripes(place: int, count: int) -> str:
    """The dashes in which a path is drawn again, over the later ones.

    Alone, it looks the same. Where paths coincide, they take turns.
    """
    before, after = _STRIPE * place, _STRIPE * (count - 1 - place)
    return f"0px,{before}px,{_STRIPE}px,{after}px"


def axis(title: str, type_size: str = "var(--type)", **more: object) -> Json:
    return {
        "title": {"text": title, "standoff": 4, "font": {"size": type_size}},
        "showgrid": False,
        "zeroline": False,
        "ticks": "outside",
        "ticklen": 3,
        "tickcolor": LINE,
        "exponentformat": "power",
        **more,
    }


def layout(**more: object) -> Json:
    return {
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": "var(--font)", "color": MUTED, "size": "var(--type)"},
        "showlegend": False,
        "hovermode": "closest",
        "hoverlabel": {
            "bgcolor": PAPER,
            "bordercolor": LINE,
            "font": {"color": INK, "family": "var(--font)", "size": "var(--type)"},
        },
        **more,
    }


def margin(right: int) -> Json:
    """The least margins. The browser widens them to fit, and so knows where each point falls."""
    return {"l": "var(--left)", "r": right, "t": 8, "b": "var(--below)", "autoexpand": False}
