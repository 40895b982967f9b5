"""Runs and their outcomes in plain words."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from descent_lab.experiments.paths import traces
from descent_lab.experiments.plane import Slice, plane
from descent_lab.experiments.terrain import SAME_DEPTH, exceeds, landmarks
from descent_lab.language import _
from descent_lab.scene.model import Run, Scene
from descent_lab.scene.reading import show
from descent_lab.scene.runs import ANNEAL, BATCH_SIZE
from landscapes import Box, Disc, Surface
from landscapes.notation import letter
from landscapes.typed import is_constant
from optim import Optimizer, Outcome, Trace, arrival_radius
from optim.constraints import needs_a_region
from optim.first_values import stray_positions
from optim.functions import SEARCHES
from optim.roles import roles_of

_ABOUT_SAME_DEPTH = 1e-2  # in place of SAME_DEPTH, for a run that is at no known minimum
_FROZEN, _STILL_STEEP = 0.01, 0.2  # of the longest step, and of the first slope
_LAST_STEPS, _NOWHERE = 40, 0.2  # and the share of their length that they may add up to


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
        settings += own_effect_words(run)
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


def misfit_words(surface: Surface, optimizer: Optimizer) -> str:
    """Where the method makes no sense under the surface's constraint or penalty."""
    rule, region = optimizer.rule, surface.region
    searches = not set(SEARCHES).isdisjoint(rule.called)
    if region and surface.size == 2 and not needs_a_region(rule):
        is_separable = isinstance(region, Box)
        if (searches or rule.holds_a_matrix) and not (is_separable and "axis" in rule.called):
            return _(
                "Not made for a constraint: it plans its step as if there were no boundary, so "
                "projecting can stop it short of the minimum."
            )
        if roles_of(rule).direction and not is_separable:
            return _("It rescales each axis, so this boundary can stall it beside the minimum.")
    if surface.l1 and (searches or rule.holds_a_matrix) and "axis" not in rule.called:
        return _("Not made for a penalty: it counts on a loss without kinks. Try ISTA.")
    return ""


def rule_warnings(optimizer: Optimizer) -> list[str]:
    """What a typed rule does that its author may not expect."""
    rule = optimizer.rule
    warnings = [
        _(
            "{name} is a position, yet it starts at 0. To begin it at the start, add: {line}",
            name=letter(name),
            line=f"{name}_0 = θ",
        )
        for name in stray_positions(rule)
    ]
    if idle := sorted(rule.assigned - rule.affecting_theta):
        warnings.append(_("Without effect on θ: {names}.", names=", ".join(map(letter, idle))))
    return warnings


def formula_note(surface: Surface) -> str:
    """What has to be said about a typed formula that was accepted, if anything."""
    if surface.text and is_constant(surface):
        x, *others = map(letter, surface.formula.variables)
        if not others:
            return _("This loss does not depend on {x}, so no run can move.", x=x)
        return _("This loss depends on neither {x} nor {y}, so no run can move.", x=x, y=others[0])
    return ""


def is_local(landscape: Surface, trace: Trace) -> bool:
    """Whether this is a minimum other than the lowest in the surface's home view."""
    if trace.outcome != Outcome.MINIMUM:
        return False
    known = [p for p in landmarks(landscape, landscape.view) if p.kind == "minimum"]
    if not known:
        return False
    # Where a run has arrived its loss is still above the minimum's, so compare the minima.
    nearest = min(known, key=lambda p: math.dist(p.coordinates(landscape.size), trace.path[-1]))
    radius = arrival_radius(trace.path[0], trace.path[-1])
    there = math.dist(nearest.coordinates(landscape.size), trace.path[-1]) < 5 * radius
    loss, share = (nearest.loss, SAME_DEPTH) if there else (trace.loss[-1], _ABOUT_SAME_DEPTH)
    lowest = known[0].loss
    return exceeds(loss, lowest, share * (trace.loss[0] - lowest))


def _is_lowest(landscape: Surface, loss: float) -> bool:
    known = [p.loss for p in landmarks(landscape, landscape.view) if p.kind == "minimum"]
    return bool(known) and loss <= known[0]


@np.errstate(all="ignore")
def _has_frozen(landscape: Surface, trace: Trace) -> bool:
    """Whether its steps have shrunk to next to nothing, although the ground is still steep."""
    if len(trace.path) < 3 or landscape.region or landscape.l1:  # steep even at the minimum
        return False
    moves = np.abs(np.diff(trace.path, axis=0)).max(axis=1)
    slopes = np.abs(landscape.gradient(trace.path[[0, -1]].T)).max(axis=0)
    return bool(moves[-2:].max() < _FROZEN * moves.max() and slopes[1] > _STILL_STEEP * slopes[0])


@np.errstate(all="ignore")
def _is_jittering(trace: Trace) -> bool:
    """Whether its last steps, taken together, have led nowhere."""
    moves = np.diff(trace.path[-_LAST_STEPS - 1 :], axis=0)
    return bool(np.abs(moves.sum(axis=0)).sum() < _NOWHERE * np.abs(moves).sum())


def outcome_words(landscape: Surface, trace: Trace) -> str:
    if not len(trace.loss):
        return _("The loss cannot be computed at the start")
    step, last = trace.settled, len(trace.loss) - 1
    match trace.outcome:
        case Outcome.MINIMUM if is_local(landscape, trace):
            return _("Caught in a local minimum at step {step}", step=step)
        case Outcome.MINIMUM if landscape.region:
            return _("Reached the constrained minimum at step {step}", step=step)
        case Outcome.MINIMUM:
            return _("Reached a minimum at step {step}", step=step)
        case Outcome.SADDLE:
            return _("Stuck at a saddle from step {step}", step=step)
        case Outcome.MAXIMUM:
            return _("Stuck on a maximum: no slope to follow")
        case Outcome.FLAT if _is_lowest(landscape, trace.loss[-1]):
            return _("Reached a flat region of minima at step {step}", step=step)
        case Outcome.FLAT:
            return _("Stuck on flat ground: no slope to follow")
        case Outcome.SINGULAR if last and (trace.path[1] == trace.path[0]).all():
            return _("Cannot move: there is no curvature to divide by")
        case Outcome.SINGULAR:
            return _(
                "Stopped: with almost no curvature, step {step} leaps to where the loss overflows",
                step=last + 1,
            )
        case Outcome.DIVERGED if not last:
            return _("Diverged: step 1 leaps to where the loss overflows")
        case Outcome.DIVERGED if trace.loss[-1] < trace.loss[0]:
            return _("Diverged: runs away downhill")
        case Outcome.DIVERGED:
            return _("Diverged: the loss blows up")
        case Outcome.UNDEFINED:
            return _("Left the formula’s domain at step {step}", step=last + 1)
        case Outcome.OSCILLATING:
            return _("Oscillating without settling")
        case Outcome.UNFINISHED if last and (trace.path[-1] == trace.path[-2]).all():
            return _("Stalled, and not at a minimum")
        case Outcome.UNFINISHED if _has_frozen(landscape, trace):
            return _("Frozen on the slope: its steps have died away")
        case Outcome.UNFINISHED if _is_jittering(trace):
            return _("Out of steps, still going to and fro")
        case Outcome.UNFINISHED if last and trace.loss[-1] < trace.loss[-2]:
            return _("Out of steps, still going downhill")
        case Outcome.UNFINISHED:
            return _("Out of steps, still moving")


def plane_words(scene: Scene) -> str:
    """Where the picture is a slice through more parameters."""
    if not isinstance(cut := plane(scene).loss, Slice):
        return ""
    return _(
        "This plane holds {share}% of the motion in {count} parameters",
        share=f"{100 * cut.share:.0f}",
        count=scene.landscape.size,
    )


def summary(scene: Scene) -> str:
    """What the stage shows, for those who cannot see it."""
    sentences = [
        _(
            "{surface}, from ({place}), over {steps} steps.",
            surface=_(scene.landscape.label),
            place=_place(scene.setup.start),
            steps=scene.steps,
        )
    ]
    for name, trace in zip(run_names(scene), traces(scene), strict=True):
        sentences.append(f"{name}: {outcome_words(scene.landscape, trace)}.")
        if len(trace.path):
            first, last = (f"{value:.3g}" for value in trace.loss[[0, -1]])
            sentences.append(
                _(
                    "It ends at ({place}), and its loss goes from {first} to {last}.",
                    place=_place(trace.path[-1].tolist()),
                    first=first,
                    last=last,
                )
            )
    return " ".join(sentences)


def _place(point: Sequence[float]) -> str:
    return ", ".join(f"{value:.4g}" for value in point[:2])
