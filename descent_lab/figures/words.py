"""Runs and their outcomes in plain words."""

import math

import numpy as np

from descent_lab.experiments.paths import traces
from descent_lab.experiments.plane import Slice, plane
from descent_lab.experiments.terrain import SAME_DEPTH, exceeds, landmarks
from descent_lab.language import _
from descent_lab.scene.model import Scene
from descent_lab.scene.reading import show
from landscapes import Surface
from landscapes.notation import letter
from landscapes.typed import is_constant
from optim import Effects, Optimizer, Outcome, Trace, arrival_radius
from optim.first_values import stray_positions

_ABOUT_SAME_DEPTH = 1e-2  # in place of SAME_DEPTH, for a run that is at no known minimum
_FROZEN, _STILL_STEEP = 0.01, 0.2  # of the longest step, and of the first slope
_LAST_STEPS, _NOWHERE = 40, 0.2  # and the share of their length that they may add up to


def run_names(scene: Scene) -> list[str]:
    """An optimizer that appears twice is numbered."""
    keys = [run.key for run in scene.runs]
    return [
        optimizer_name(run.optimizer)
        + (f" {keys[: i + 1].count(run.key)}" if keys.count(run.key) > 1 else "")
        for i, run in enumerate(scene.runs)
    ]


def optimizer_name(optimizer: Optimizer) -> str:
    return optimizer.label if optimizer.text else _(optimizer.label)


def run_labels(scene: Scene) -> list[str]:
    """For a figure that has no sliders beside it: each run by what sets it apart."""
    labels = []
    for run, numbered in zip(scene.runs, run_names(scene), strict=True):
        twins = [other for other in scene.runs if other.key == run.key]
        settings = [
            f"{letter(name)} = {show(value)}".replace("-", "−")
            for name, value in run.knobs
            if any(twin[name] != value for twin in twins)
        ]
        name = [optimizer_name(run.optimizer)] if len(twins) < len(scene.runs) else []
        labels.append(", ".join([*name, *settings]) if settings else numbered)
    return labels


def short_number(value: float) -> str:
    return f"{value:.3g}".replace("e-0", "e-").replace("-", "−")


def effect_words(effects: Effects) -> list[str]:
    """The training effects that are switched on."""
    on = [
        (effects.anneal != "none", _("annealing")),
        (effects.warmup, _("warm-up")),
        (effects.noise, _("noise {size}", size=show(effects.noise))),
        (effects.clip, _("gradients clipped at {size}", size=show(effects.clip))),
    ]
    return [words for active, words in on if active]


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
        x, y = map(letter, surface.formula.variables)
        return _("This loss depends on neither {x} nor {y}, so no run can move.", x=x, y=y)
    return ""


def is_local(landscape: Surface, trace: Trace) -> bool:
    """Whether this is a minimum other than the lowest in the surface's home view."""
    if trace.outcome != Outcome.MINIMUM:
        return False
    known = [p for p in landmarks(landscape, landscape.view) if p.kind == "minimum"]
    if not known:
        return False
    # Where a run has arrived its loss is still above the minimum's, so compare the minima.
    nearest = min(known, key=lambda p: math.dist((p.x, p.y), trace.path[-1]))
    radius = arrival_radius(trace.path[0], trace.path[-1])
    there = math.dist((nearest.x, nearest.y), trace.path[-1]) < 5 * radius
    loss, share = (nearest.loss, SAME_DEPTH) if there else (trace.loss[-1], _ABOUT_SAME_DEPTH)
    lowest = known[0].loss
    return exceeds(loss, lowest, share * (trace.loss[0] - lowest))


def _is_lowest(landscape: Surface, loss: float) -> bool:
    known = [p.loss for p in landmarks(landscape, landscape.view) if p.kind == "minimum"]
    return bool(known) and loss <= known[0]


@np.errstate(all="ignore")
def _has_frozen(landscape: Surface, trace: Trace) -> bool:
    """Whether its steps have shrunk to next to nothing, although the ground is still steep."""
    if len(trace.path) < 3:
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
    x, y = (f"{value:.4g}" for value in scene.setup.start[:2])
    sentences = [
        _(
            "{surface}, from ({x}, {y}), over {steps} steps.",
            surface=_(scene.landscape.label),
            x=x,
            y=y,
            steps=scene.steps,
        )
    ]
    for name, trace in zip(run_names(scene), traces(scene), strict=True):
        sentences.append(f"{name}: {outcome_words(scene.landscape, trace)}.")
        if len(trace.path):
            x, y = (f"{value:.4g}" for value in trace.path[-1][:2])
            first, last = (f"{value:.3g}" for value in trace.loss[[0, -1]])
            sentences.append(
                _(
                    "It ends at ({x}, {y}), and its loss goes from {first} to {last}.",
                    x=x,
                    y=y,
                    first=first,
                    last=last,
                )
            )
    return " ".join(sentences)
