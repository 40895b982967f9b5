"""The runs for a slider's neighbouring stops, sent ahead of the hand that drags it."""

from collections.abc import Sequence

from descent_lab.experiments.least_loss import least_loss
from descent_lab.experiments.paths import batch
from descent_lab.figures import paths
from descent_lab.figures.arrays import Json
from descent_lab.scene import InputError, Scene, edit
from descent_lab.scene.model import Run, Setup
from descent_lab.views import view_of
from optim import Trace

MOST_BYTES = 800_000
MOST_STOPS = 40
_ROW = 22  # bytes, as a rule, for a step's position and loss
_MODEL = 45_000  # and for a run's model view


def ahead(scene: Scene, name: str, texts: Sequence[str]) -> dict[str, Json]:
    """For as many of the values as fit, from the first on: each run that the slider changes.

    They come from the same loop as any other run, so they are exact.
    """
    if scene.landscape.size > 2 or scene.curve == "rate":
        return {}
    if scene.curve == "gap" and least_loss(scene).source == "runs":  # one run changes every gap
        return {}
    try:
        scenes = [edit(scene, name, text) for text in texts[:MOST_STOPS]]
    except InputError:  # the run has been changed since the browser asked
        return {}
    optimizers = [run.optimizer for run in scene.runs]
    if any([run.optimizer for run in other.runs] != optimizers for other in scenes):
        return {}
    changed = [i for i, run in enumerate(scene.runs) if any(s.runs[i] != run for s in scenes)]
    if not changed:
        return {}

    setup, lens = scene.setup, paths.Lens.of(scene, view_of(scene).lift(scene))
    is_plain = lens == paths.Lens(lens.plane) and scene.landscape.size == 2
    columns = 1 if is_plain else 2  # heights, slopes or another curve double it
    each = _ROW * (scene.steps + 1) * columns + (_MODEL if scene.landscape.model else 0)
    scenes = scenes[: MOST_BYTES // (each * len(changed))]
    found: dict[str, Json] = {text: {} for text in texts[: len(scenes)]}
    for index in changed if scenes else ():
        runs = [other.runs[index] for other in scenes]
        for text, run, trace in zip(texts, runs, _traces(setup, runs), strict=False):
            found[text][str(index)] = paths.run_data(setup, run, trace, lens)[0]
    return found


def _traces(setup: Setup, runs: list[Run]) -> list[Trace]:
    """As one batch, if they differ only in their knobs."""
    if len(runs) == 1 or any(run.effects != runs[0].effects for run in runs):
        return [batch(setup, run, setup.start)[()] for run in runs]
    values = {knob: [run[knob] for run in runs] for knob, _value in runs[0].knobs}
    varied = {knob: row for knob, row in values.items() if len(set(row)) > 1}
    together = batch(setup, runs[0], setup.start, varied)
    return [together[column if varied else ()] for column in range(len(runs))]
