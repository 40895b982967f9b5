"""How a run ends, in plain words."""

import math
from collections.abc import Sequence

import numpy as np

from descent_lab.experiments.paths import traces
from descent_lab.experiments.terrain import SAME_DEPTH, exceeds, landmarks
from descent_lab.figures.words import run_names
from descent_lab.language import _
from descent_lab.scene.model import Scene
from landscapes import Surface
from optim import Outcome, Trace, arrival_radius

_ABOUT_SAME_DEPTH = 1e-2  # in place of SAME_DEPTH, for a run that is at no known minimum
_FROZEN, _STILL_STEEP = 0.01, 0.2  # of the longest step, and of the first slope
_FAR_ABOVE = 1000  # times the first loss
_LAST_STEPS, _NOWHERE = 40, 0.2  # and the share of their length that they may add up to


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
        case Outcome.OSCILLATING if trace.loss[-1] > _FAR_ABOVE * abs(trace.loss[0]) > 0:
            return _("Swinging wildly, far above its start")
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
