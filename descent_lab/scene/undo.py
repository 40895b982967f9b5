"""Taking back a change that one click makes and no click would restore: Remove, Reset and Tune."""

from dataclasses import replace

from descent_lab.scene.fields import FIELDS
from descent_lab.scene.link import read_link, write_link
from descent_lab.scene.model import Scene, Undo

# The link's fields that decide the paths.
_PATH_FIELDS = (
    "surface",
    "formula",
    "param",
    "data",
    "seed",
    "start",
    "within",
    "l1",
    "init",
    "steps",
    "rule",
    "opt",
    "share",
    "anneal",
    "warmup",
    "noise",
    "clip",
)


def undoable(before: Scene, after: Scene, words: str) -> Scene:
    """`after`, with an offer to go back."""
    if after == before:
        return after
    fields = {name: FIELDS[name].write(after) for name in _PATH_FIELDS}
    return replace(after, undo=Undo(words, write_link(before), fields))


def undone(scene: Scene, link: str) -> Scene:
    """The runs and settings of that link, shown in the way that the visitor has chosen since."""
    # The link's faults, such as data that is not here, were reported when it was first opened.
    before = read_link(link, lambda _fault: None, scene.upload)
    return replace(
        scene,
        landscape=before.landscape,
        runs=before.runs,
        rules=before.rules,
        slots=before.slots,
        selected=before.selected,
        compare=before.compare,
        share=before.share,
        own_alphas=before.own_alphas,
        start=before.start,
        init=before.init,
        steps=before.steps,
        effects=before.effects,
        view=before.view,
        awaited_data=before.awaited_data,
        undo=None,
    )
