"""The Scene: everything that determines the picture."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from descent_lab.scene import surfaces
from descent_lab.scene.constraints import carried_over
from descent_lab.scene.data import Upload
from descent_lab.scene.modes import modes_for
from descent_lab.scene.runs import BATCH_SIZE
from descent_lab.scene.runs import Run as Run
from landscapes import SURFACES, Surface, View
from landscapes.regression import Dataset
from optim import OPTIMIZERS, Effects, Optimizer
from optim.constraints import needs_a_region
from optim.effects import PLAIN
from optim.knobs import ALPHA

MOST_RUNS = 8
MOST_STEPS = 10_000
CURVES = ("loss", "gap", "distance", "gradient", "step", "rate", "sharpness")
SCALES = ("auto", "log", "linear")
ACROSS = ("steps", "evaluations")
HEIGHTS = ("log", "linear")
PHASES = ("predict", "watch", "seen", "why")  # of a lesson's scene
THEMES = ("auto", "light", "dark")
HIDEABLE = ("top", "controls", "curve", "formulas", "playbar")
USUAL_RUNS = ("gd", "momentum", "adam")
_TO_COMPARE = (("momentum", "nag-lookahead"), ("momentum", "nag"))  # unless others are chosen


def curves_for(surface: Surface) -> tuple[str, ...]:
    """With many parameters, no minimum is known, and there are too many axes to draw."""
    return tuple(key for key in CURVES if surface.size <= 2 or key not in ("distance", "rate"))


@dataclass(frozen=True)
class Setup:
    """What all the runs of a scene share. With a Run, it determines a path."""

    landscape: Surface
    start: tuple[float, ...]
    steps: int
    effects: Effects
    start_seed: int = 0  # with many parameters, what picked the start

    def of(self, run: Run) -> Setup:
        """With that run's own effects in place of the scene's."""
        if not (own := dict(run.effects)):
            return self
        surface, batch = self.landscape, own.pop(BATCH_SIZE, None)
        if batch is not None:
            surface = surfaces.with_parameter(surface, BATCH_SIZE, batch)
        return replace(self, landscape=surface, effects=replace(self.effects, **own))

    @property
    def is_noisy(self) -> bool:
        """Whether another seed gives another path from the same start."""
        return bool(self.effects.noise or (self.landscape.fit and self.landscape.fit.uses_batches))

    def anywhere(self) -> Setup:
        """As a key for results that do not depend on the start."""
        return replace(self, start=self.landscape.preset.start)


@dataclass(frozen=True)
class Undo:
    """An offer to take back the edit that made a scene."""

    words: str
    link: str  # of the scene before
    fields: dict[str, list[str]]  # of the link after; the offer stands until one of them changes


@dataclass(frozen=True)
class Scene:
    landscape: Surface
    start: tuple[float, ...]
    steps: int
    view: View
    runs: tuple[Run, ...]
    # Who each run is, from 0. A slot picks the colour and shape, and edits name a run by it.
    slots: tuple[int, ...]
    rules: tuple[Optimizer, ...] = ()  # those that were typed, in use or not
    effects: Effects = PLAIN
    init: int | None = None  # with many parameters, picks the start in place of the seed
    share: bool = False
    own_alphas: tuple[float, ...] = ()  # while α is shared, what each run goes back to afterwards
    selected: int = 0
    mode: str = ""  # `plain` sets it
    curve: str = "loss"
    xscale: str = SCALES[0]  # of the curve
    yscale: str = SCALES[0]
    across: str = ACROSS[0]
    slopes: bool = False  # for reference, beside the curve
    spread: bool = False  # of noisy runs, over other seeds
    arrows: bool = False  # that point downhill
    height: str = "log"
    camera: tuple[float, ...] = ()  # the eye and the point it looks at; empty for the usual view
    compare: tuple[int, ...] = ()  # the runs whose step is taken apart; empty for the usual pair
    axes: tuple[str, ...] = ()  # the knobs of the map of rates; empty for the first two
    numbers: str = "x"  # the axis whose numbers are shown when a step is taken apart
    at: int | None = None  # the play bar's step; during a prediction, the step that is asked about
    lesson: str = ""
    page: int = 0
    phase: str = PHASES[0]
    question: str = ""  # the lesson's scene, packed for those who do not have the lesson
    present: bool = False
    hide: tuple[str, ...] = ()
    lang: str = "auto"
    theme: str = "auto"
    decimal: str = "auto"  # the decimal mark, where the upload leaves it open
    dates: str = "auto"  # and likewise the order of day and month
    awaited_data: str = ""  # what the link names, while that file has not been opened
    upload: Upload | None = field(default=None, compare=False)  # what `data` may draw on
    undo: Undo | None = field(default=None, compare=False)  # in no link; the browser keeps it

    @classmethod
    def plain(cls) -> Scene:
        """What a link means by the fields that it leaves out."""
        surface = SURFACES["rosenbrock"]
        runs = tuple(Run.suited(OPTIMIZERS[key], surface) for key in USUAL_RUNS)
        preset, slots = surface.preset, tuple(range(len(runs)))
        mode = modes_for(surface)[0]
        return cls(surface, preset.start, preset.steps, preset.view, runs, slots, mode=mode)

    @classmethod
    def opening(cls) -> Scene:
        """The first screen: from this start, the usual runs reach three different minima."""
        return replace(cls.plain().on(SURFACES["himmelblau"]), start=(0.2, -3.6))

    @property
    def optimizers(self) -> dict[str, Optimizer]:
        return OPTIMIZERS | {rule.key: rule for rule in self.rules}

    @cached_property
    def setup(self) -> Setup:
        if self.landscape.size <= 2:
            return Setup(self.landscape, self.start, self.steps, self.effects)
        seed = self.effects.seed if self.init is None else self.init
        start = self.landscape.initial(self.start, seed)
        return Setup(self.landscape, start, self.steps, self.effects, seed)

    @property
    def modes(self) -> tuple[str, ...]:
        return modes_for(self.landscape)

    @property
    def data(self) -> Dataset | None:
        return self.landscape.data

    @property
    def columns(self) -> tuple[int, ...]:
        """Which of the upload's columns are in use, from 0."""
        tag = self.data.tag if self.data else ""
        return tuple(int(n) - 1 for n in tag.partition(":")[2].split(",") if n)

    @property
    def own_runs(self) -> tuple[Run, ...]:
        """The runs as they are when α is not shared."""
        if not self.share:
            return self.runs
        pairs = zip(self.runs, self.own_alphas, strict=True)
        return tuple(run.with_alpha(alpha) for run, alpha in pairs)

    @property
    def compared(self) -> tuple[int, ...]:
        if self.compare and max(self.compare) < len(self.runs):
            return self.compare
        keys = [run.key for run in self.runs]
        for pair in _TO_COMPARE:
            if set(pair) <= set(keys):
                return tuple(map(keys.index, pair))
        return tuple(sorted({self.selected, (self.selected + 1) % len(keys)}))

    def on(self, surface: Surface) -> Scene:
        """The same runs on another surface. α suits it, and a race of two αs keeps their ratio."""
        keys = [run.key for run in self.runs]

        def carried(run: Run) -> Run:
            old, new = (Run.suited(run.optimizer, s) for s in (self.landscape, surface))
            moved = new.having({name: value for name, value in run.knobs if value != old[name]})
            moved = moved.with_effects_of(run, surface)
            if run.alpha == old.alpha or old.alpha == new.alpha:
                return moved
            alpha = float(f"{run.alpha * new.alpha / old.alpha:.2g}")
            alpha = alpha if keys.count(run.key) > 1 else new.alpha
            return moved.with_alpha(min(alpha, ALPHA.limits[1]))

        needs_region = any(needs_a_region(run.optimizer.rule) for run in self.runs)
        moved = replace(
            self,
            landscape=carried_over(self.landscape, surface, needs_region=needs_region),
            start=surface.preset.start,
            steps=surface.preset.steps,
            view=surface.view,
            awaited_data="",
        )
        moved = moved if moved.mode in moved.modes else replace(moved, mode=moved.modes[0])
        moved = moved.with_runs(tuple(map(carried, self.own_runs)))
        return moved.with_alpha(carried(self._setting_alpha).alpha)

    @property
    def _setting_alpha(self) -> Run:
        """The run whose α the others take: the selected one, unless its rule has none."""
        runs = [self.runs[self.selected], *self.runs]
        return next((run for run in runs if run.optimizer.rate_knob), runs[0])

    def with_effects(self, **changes: Any) -> Scene:
        return replace(self, effects=replace(self.effects, **changes))

    def with_runs(self, runs: tuple[Run, ...]) -> Scene:
        """These runs, each with its own α. A shared α stays as it is."""
        own_alphas = tuple(run.alpha for run in runs) if self.share else ()
        shared = next((run.alpha for run in (*self.runs, *runs) if run.optimizer.rate_knob), 0.0)
        return replace(self, runs=runs, own_alphas=own_alphas).with_alpha(shared)

    def with_alpha(self, shared: float) -> Scene:
        """Sets the shared α, if there is one."""
        if not self.share:
            return self
        return replace(self, runs=tuple(run.with_alpha(shared) for run in self.runs))

    def sharing(self, share: bool) -> Scene:
        """Gives every run the selected run's α, or its own again."""
        switched = replace(self, share=share).with_runs(self.own_runs)
        return switched.with_alpha(self._setting_alpha.alpha)

    def with_knobs(self, index: int, run: Run) -> Scene:
        """The run at this index after a change of its knobs, which selects it."""
        runs = (*self.runs[:index], run, *self.runs[index + 1 :])
        changed = replace(self, runs=runs, selected=index)
        return changed.with_alpha(changed._setting_alpha.alpha)

    def with_run(self, index: int, run: Run) -> Scene:
        """Another run at this index, with its own α, which selects it."""
        runs = (*self.own_runs[:index], run, *self.own_runs[index + 1 :])
        return replace(self, selected=index).with_runs(runs)

    def adding(self, run: Run) -> Scene:
        slots = (*self.slots, min(set(range(MOST_RUNS)) - set(self.slots)))
        return replace(self, slots=slots, selected=len(self.runs)).with_runs((*self.own_runs, run))

    def without(self, index: int) -> Scene:
        runs = self.own_runs[:index] + self.own_runs[index + 1 :]
        slots = self.slots[:index] + self.slots[index + 1 :]
        selected = min(self.selected - (index < self.selected), len(runs) - 1)
        return replace(self, slots=slots, selected=selected, compare=()).with_runs(runs)
