"""The curve as the main view, with each run's rate of convergence."""

from descent_lab.experiments.convergence import rate_in_theory, tends_to_zero
from descent_lab.figures.curve import curve_names
from descent_lab.figures.curve_panel import draw_curve
from descent_lab.figures.drawing import Box, Drawing
from descent_lab.figures.panels import add_key
from descent_lab.figures.parts import Part
from descent_lab.figures.slopes import curve_notes, factor_words, measured_rates, rate_words
from descent_lab.figures.words import run_names
from descent_lab.language import _
from descent_lab.scene import Scene
from descent_lab.scene.model import Run, curves_for
from descent_lab.views.view import Card, Showing, View, any_surface
from landscapes.notation import letter


def _draw(showing: Showing, drawing: Drawing, box: Box) -> None:
    scene = showing.scene
    draw_curve(scene, drawing, box)
    rates = dict(zip(scene.slots, _labelled_rates(scene), strict=True))
    for drawn in drawing.paths:
        rate = rates.get(drawn.slot) if drawn.run else ""
        add_key(drawing, drawn, words=f"{drawn.label}: {rate}" if rate else drawn.label)


def _labelled_rates(scene: Scene) -> list[str]:
    """On the picture, they stand beside the reference slopes."""
    return list(map(rate_words, measured_rates(scene))) if scene.slopes else [""] * len(scene.runs)


def _parts(showing: Showing) -> dict[str, Part]:
    scene = showing.scene
    words = {"title": curve_names()[scene.curve], "rates": _labelled_rates(scene)}
    return {"captions": Part.of(words | {"seconds": [_dotted(scene, run) for run in scene.runs]})}


def _dotted(scene: Scene, run: Run) -> str:
    """The name of a run's second line, if it has one."""
    if scene.curve == "rate":
        return letter(scene.landscape.formula.variables[-1])
    return "(2 + 2β)/α" if dict(run.knobs).get("beta") else "2/α"


def _card(showing: Showing) -> Card:
    scene, has_rates = showing.scene, tends_to_zero(showing.scene)
    theory = [rate_in_theory(scene, run) if has_rates else None for run in scene.runs]
    rates = measured_rates(scene)
    scales = [("auto", _("auto")), ("linear", _("linear")), ("log", _("log"))]
    values = {
        "scene": scene,
        "curves": [(key, curve_names()[key]) for key in curves_for(scene.landscape)],
        "choices": [
            ("yscale", _("y axis"), scales),
            ("xscale", _("x axis"), scales),
            ("across", _("Count"), [("steps", _("steps")), ("evaluations", _("evaluations"))]),
        ],
        "notes": curve_notes(scene),
        "has_rates": has_rates,
        "rows": list(
            zip(
                scene.slots,
                run_names(scene),
                map(rate_words, rates),
                [rate.steps for rate in rates],
                ["" if factor is None else factor_words(factor) for factor in theory],
                strict=True,
            )
        ),
    }
    return Card("views/curve/card.html", values)


CURVE = View(
    key="curve",
    label="How fast?",
    line="The curve, large, with each run’s rate of convergence.",
    folder="curve",
    applies=any_surface,
    draw=_draw,
    parts=_parts,
    card=_card,
    layout="no-curve",
    shows_rule=False,
    shows_model=False,
    shows_arrows=False,
)
