"""A formula typed over another. After a small change, what was set by hand stays."""

from dataclasses import replace

import numpy as np

from descent_lab.scene.fields.of_landscape import read_formula
from descent_lab.scene.model import Run, Scene
from descent_lab.scene.starts import showing_the_start
from landscapes import Surface
from landscapes.graph_framing import graph_view

_SIMILAR = 4  # times; by more than this, the views or the usual rates of two formulas differ


def retyped(before: Scene, text: str) -> Scene:
    after = read_formula(before, text)
    old, new = before.landscape, after.landscape
    if old.key or not _is_similar(old, new, before.start):
        return after

    def with_its_rate(own: Run, suited: Run) -> Run:
        is_set_by_hand = own.alpha != Run.suited(own.optimizer, old).alpha
        return suited.with_alpha(own.alpha) if is_set_by_hand else suited

    runs = tuple(map(with_its_rate, before.own_runs, after.own_runs, strict=True))
    view = graph_view(new, *before.view[:2]) if new.size == 1 else before.view
    kept = replace(
        after.with_runs(runs).with_alpha(max(run.alpha for run in before.runs)),  # if it is shared
        start=after.start if before.start == old.preset.start else before.start,
        steps=after.steps if before.steps == old.preset.steps else before.steps,
        view=after.view if before.view == old.view else view,
    )
    return showing_the_start(kept)


@np.errstate(all="ignore")
def _is_similar(old: Surface, new: Surface, start: tuple[float, ...]) -> bool:
    """Whether the old start and rates still make sense."""
    if old.size != new.size or not np.isfinite(new.value(start)):
        return False
    (old_low, old_high), (low, high) = (np.reshape(s.view, (2, 2))[: s.size].T for s in (old, new))
    ratios = np.array([*(high - low) / (old_high - old_low), new.preset.rate / old.preset.rate])
    do_views_meet = ((low < old_high) & (old_low < high)).all()
    return bool(do_views_meet and (np.maximum(ratios, 1 / ratios) <= _SIMILAR).all())
