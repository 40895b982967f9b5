"""The names of runs, and what shapes them, in plain words."""

from typing import Any

from descent_lab.experiments.plane import Slice, plane
from descent_lab.language import _
from descent_lab.scene.model import Run, Scene
from descent_lab.scene.reading import show
from descent_lab.scene.runs import ANNEAL, BATCH_SIZE
from landscapes import Box, Disc, Surface
from landscapes.notation import letter
from optim import Optimizer


def run_names(scene: Scene) -> list[str]:
    """A name that appears twice is numbered."""
    names = list(map(_run_name, scene.runs))
    return [
        name + (f" {names[: i + 1].count(name)}" if names.count(name) > 1 else "")
        for i, name in enumerate(names)
    ]


def _run_name(run: Run) -> str:
    own = dict(run.effects)
    is_stochastic = run.key == "gd" and (own.get("noise") or own.get(BATCH_SIZE))
    return "SGD" if is_stochastic else optimizer_name(run.optimizer)


def optimizer_name(optimizer: Optimizer) -> str:
    return optimizer.label if optimizer.text else _(optimizer.label)


def run_labels(scene: Scene) -> list[str]:
    """For a figure that has no sliders beside it: each run by what sets it apart."""
    labels = []
    for run, numbered in zip(scene.runs, run_names(scene), strict=True):
        twins = [other for other in scene.runs if _run_name(other) == _run_name(run)]
        settings = [
            f"{letter(name)} = {show(value)}".replace("-", "−")
            for name, value in run.knobs
            if any(twin[name] != value for twin in twins)
        ]
        varied = dict.fromkeys(name for twin in twins for name, _value in twin.effects)
        usual = vars(scene.effects) | {
            BATCH_SIZE: scene.landscape.fit and scene.landscape.fit.batch
        }
        settings += [_effect_words(name, (usual | dict(run.effects))[name]) for name in varied]
        name = [_run_name(run)] if len(twins) < len(scene.runs) else []
        labels.append(", ".join([*name, *settings]) if settings else numbered)
    return labels


def short_number(value: float) -> str:
    return f"{value:.3g}".replace("e-0", "e-").replace("-", "−")


def scene_words(scene: Scene) -> list[str]:
    """What shapes every run, besides the formula: a constraint, a penalty, and effects."""
    surface, effects = scene.landscape, scene.effects
    on = [name for name in (ANNEAL, "warmup", "noise", "clip") if getattr(effects, name)]
    return [
        *([_region_words(surface)] if surface.region else []),
        *([f"+ {show(surface.l1)} ‖θ‖₁"] if surface.l1 else []),
        *(
            _effect_words(name, getattr(effects, name))
            for name in on
            if getattr(effects, name) != "none"
        ),
    ]


def _region_words(surface: Surface) -> str:
    region, names = surface.region, list(map(letter, surface.formula.variables))
    assert region
    if isinstance(region, Box):
        pairs = zip(names, region.bounds, strict=True)
        text = ", ".join(f"{show(low)} ≤ {name} ≤ {show(high)}" for name, (low, high) in pairs)
        return text.replace("-", "−")
    size = "‖θ‖" if isinstance(region, Disc) else " + ".join(f"|{name}|" for name in names)
    return f"{size} ≤ {show(region.numbers[0])}"


def own_effect_words(run: Run) -> list[str]:
    return [_effect_words(name, value) for name, value in run.effects]


def _effect_words(name: str, value: Any) -> str:
    if name == ANNEAL:
        if callable(value):
            return _("α times {formula}", formula=value)
        return _("constant α") if value == "none" else _("annealing")
    on, off = {
        "floor": (_("down to {size}"), ""),
        "warmup": (_("warm-up"), _("no warm-up")),
        "noise": (_("noise {size}"), _("no noise")),
        "clip": (_("gradients clipped at {size}"), _("no clipping")),
        BATCH_SIZE: (_("batches of {size}"), _("all the data")),
    }[name]
    return on.format(size=show(value)) if value else off


def plane_words(scene: Scene) -> str:
    """Where the picture is a slice through more parameters."""
    if not isinstance(cut := plane(scene).loss, Slice):
        return ""
    return _(
        "This plane holds {share}% of the motion in {count} parameters",
        share=f"{100 * cut.share:.0f}",
        count=scene.landscape.size,
    )
