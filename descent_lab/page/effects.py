"""The controls of noise, clipping and schedules: for every run, and for each by itself."""

from dataclasses import dataclass

from descent_lab.figures.words import run_names, short_number
from descent_lab.page.sliders import Slider
from descent_lab.scene import Scene
from descent_lab.scene.model import Setup
from descent_lab.scene.runs import ANNEAL, BATCH_SIZE
from descent_lab.scene.stops import Control, stops
from descent_lab.scene.training import FIRST_FORMULA, TRAINING
from landscapes.regression import BATCH
from optim import Effects

_OUTLINE_POINTS = 120


@dataclass(frozen=True)
class EffectControls:
    """A control that does not apply is None, or empty."""

    anneal_edit: str
    anneal: str  # the picker's value
    formula: str  # what the picker's last choice stands for
    floor: Slider | None
    warmup: Slider | None
    noise: Slider | None
    clip: Slider | None
    batch: Slider | None
    outline: str  # α's share over the steps, as the points of an SVG line in a unit square
    shares: str  # its first and its last
    slot: int | None = None  # of the one run that they are for
    name: str = ""
    is_in_use: bool = False


def effect_controls(scene: Scene) -> tuple[EffectControls, ...]:
    """The scene's come first."""
    own = (_controls(scene, index) for index in range(len(scene.runs)))
    return _controls(scene, None), *own


def _controls(scene: Scene, index: int | None) -> EffectControls:
    setup: Setup = scene.setup
    slot, prefix, left_out = None, "", {BATCH_SIZE}
    if index is not None:
        run, slot = scene.runs[index], scene.slots[index]
        setup, prefix, left_out = setup.of(run), f"knob.{slot}.", set(dict(run.knobs))
        left_out |= set() if run.optimizer.rate_knob else {ANNEAL, "floor", "warmup"}
    effects, fit = setup.effects, setup.landscape.fit

    def slider(control: Control, value: float) -> Slider | None:
        if control.name in left_out:
            return None
        return Slider(prefix + control.name, control, value, stops(scene, control), slot=slot)

    sliders = {name: slider(knob, getattr(effects, name)) for name, knob in TRAINING.items()}
    is_typed = callable(effects.anneal)
    outline, shares = _schedule(effects, scene.steps)
    return EffectControls(
        anneal_edit="" if ANNEAL in left_out else prefix + ANNEAL,
        anneal=str(effects.anneal),
        formula=str(effects.anneal) if is_typed else FIRST_FORMULA,
        floor=None if is_typed or effects.anneal == "none" else sliders["floor"],
        warmup=sliders["warmup"],
        noise=sliders["noise"],
        clip=sliders["clip"],
        batch=slider(BATCH, fit.batch) if fit else None,
        outline=outline,
        shares=shares,
        slot=slot,
        name="" if index is None else run_names(scene)[index],
        is_in_use=index is not None and bool(scene.runs[index].effects),
    )


def _schedule(effects: Effects, steps: int) -> tuple[str, str]:
    if not effects.varies_alpha:
        return "", ""
    shares = effects.shares(steps).tolist()
    rows, highest = range(0, steps, max(steps // _OUTLINE_POINTS, 1)), max(shares) or 1
    points = (f"{row / max(steps - 1, 1):.3f},{1 - shares[row] / highest:.3f}" for row in rows)
    return " ".join(points), f"{short_number(shares[0])}α → {short_number(shares[-1])}α"
