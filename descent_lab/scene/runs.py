"""A run: an optimizer, the values of its knobs, and the effects that it has of its own."""

from dataclasses import dataclass, replace
from typing import Any

from descent_lab.scene.reading import write_assignments
from landscapes import Surface
from optim import Optimizer

ANNEAL, BATCH_SIZE = "anneal", "batch"


@dataclass(frozen=True)
class Run:
    optimizer: Optimizer
    knobs: tuple[tuple[str, float], ...]
    effects: tuple[tuple[str, Any], ...] = ()  # in place of the scene's, by the names of its fields

    @classmethod
    def suited(cls, optimizer: Optimizer, surface: Surface) -> Run:
        preset = surface.preset
        knobs = optimizer.suggest(preset.rate, preset.stride, preset.inertia)
        return cls(optimizer, tuple(knobs.items()))

    @property
    def key(self) -> str:
        return self.optimizer.key

    @property
    def alpha(self) -> float:
        """The learning rate, whatever the rule calls it. 0 for a rule without one."""
        return dict(self.knobs).get(self.optimizer.rate_knob, 0.0)

    def __getitem__(self, knob: str) -> float:
        return dict(self.knobs)[knob]

    def having(self, values: dict[str, float]) -> Run:
        return replace(self, knobs=tuple((dict(self.knobs) | values).items()))

    def with_alpha(self, alpha: float) -> Run:
        name = self.optimizer.rate_knob
        return self.having({name: alpha}) if name else self

    def with_effects_of(self, other: Run, surface: Surface) -> Run:
        """Those that still have a meaning. A rule's own knob goes before an effect of its name."""
        unusable = {*dict(self.knobs), *([] if surface.fit else [BATCH_SIZE])}
        return replace(self, effects=tuple(e for e in other.effects if e[0] not in unusable))

    def switched_to(self, optimizer: Optimizer, surface: Surface) -> Run:
        """Another optimizer, with the knobs that were set by hand and mean the same to it."""
        old, new = Run.suited(self.optimizer, surface), Run.suited(optimizer, surface)
        kinds = {knob.name: knob for knob in optimizer.knobs}
        if self.optimizer.pace[0] != optimizer.pace[0]:
            kinds.pop(optimizer.rate_knob, None)  # a rate for one, and a step length for the other
        kept = {
            knob.name: self[knob.name]
            for knob in self.optimizer.knobs
            if (kind := kinds.get(knob.name))
            and kind.meaning == knob.meaning
            and kind.allows(self[knob.name])
            and self[knob.name] != old[knob.name]
        }
        return new.having(kept).with_effects_of(self, surface)

    def rewritten_as(self, optimizer: Optimizer, surface: Surface) -> Run:
        """After a change to its text. A knob keeps its value, unless it has another role now."""
        values = dict(self.knobs)
        for rate_knob in (self.optimizer.rate_knob, optimizer.rate_knob):
            values.pop(rate_knob, None)
        # A first value that suited a step length would not suit a rate.
        is_set_by_hand = self.alpha != Run.suited(self.optimizer, surface).alpha
        changes_unit = {self.optimizer.pace[0], optimizer.pace[0]} == {"stride", "rate"}
        if self.optimizer.rate_knob and (is_set_by_hand or not changes_unit):
            values[optimizer.rate_knob] = self.alpha
        kept = (k.name for k in optimizer.knobs if k.name in values and k.allows(values[k.name]))
        new = Run.suited(optimizer, surface).having({name: values[name] for name in kept})
        return new.with_effects_of(self, surface)

    def __str__(self) -> str:
        settings = write_assignments([*self.knobs, *self.effects])
        return f"{self.key}:{settings}" if settings else self.key
