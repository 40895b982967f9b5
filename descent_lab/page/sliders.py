"""The sliders of a scene: what each one edits, and where it stops."""

from dataclasses import dataclass
from functools import lru_cache

from descent_lab.experiments.theory import curvature
from descent_lab.figures.parts import Part
from descent_lab.scene.constraints import PENALTY
from descent_lab.scene.model import Scene
from descent_lab.scene.reading import show
from descent_lab.scene.stops import Control, nearest, place_among, stops
from descent_lab.scene.training import TRAINING


@dataclass(frozen=True)
class Slider:
    edit: str
    control: Control
    value: float
    stops: tuple[float, ...]
    limit: float | None = None  # past which the run cannot settle
    slot: int | None = None  # of the run that it changes, which can then be sent ahead
    is_advanced: bool = False
    is_shared: bool = False  # with the other runs' sliders

    @property
    def scale(self) -> str:
        return _scale_name(self.control.scale, self.stops)

    @property
    def limit_share(self) -> float | None:
        """How far along the track the limit lies, if it is on it."""
        share = place_among(self.stops, self.limit) / (len(self.stops) - 1) if self.limit else -1
        return share if 0 <= share <= 1 else None

    @property
    def position(self) -> int:
        return nearest(self.stops, self.value)


def knob_sliders(scene: Scene, index: int) -> list[Slider]:
    run, slot = scene.runs[index], scene.slots[index]
    # A mini-batch can be far more curved than the whole loss, so its run has no such limit.
    fit = scene.setup.of(run).landscape.fit
    has_a_limit = run.optimizer.heavy_ball and not (fit and fit.uses_batches)
    known = curvature(scene.landscape) if has_a_limit else None
    limits = {"alpha": known.limit(dict(run.knobs).get("beta", 0))} if known else {}
    return [
        Slider(
            f"knob.{slot}.{knob.name}",
            knob,
            run[knob.name],
            stops(scene, knob),
            limit=limits.get(knob.name),
            slot=slot,
            is_advanced=knob.advanced,
            is_shared=scene.share and knob.name == run.optimizer.rate_knob,
        )
        for knob in run.optimizer.knobs
    ]


def parameter_sliders(scene: Scene) -> list[Slider]:
    return [
        Slider(f"param.{p.name}", p, p.value, stops(scene, p)) for p in scene.landscape.parameters
    ]


def penalty_slider(scene: Scene) -> Slider:
    return Slider("l1", PENALTY, scene.landscape.l1, stops(scene, PENALTY))


def stops_part(scene: Scene) -> Part:
    """The values of each scale that some slider has."""
    knobs = (knob for run in scene.runs for knob in run.optimizer.knobs)
    controls: list[Control] = [*scene.landscape.parameters, *TRAINING.values(), PENALTY, *knobs]
    return _listed(tuple({(control.scale, stops(scene, control)): None for control in controls}))


def _scale_name(scale: str, values: tuple[float, ...]) -> str:
    return f"{scale}:{values[0]}:{values[-1]}:{len(values)}"


@lru_cache(maxsize=64)
def _listed(scales: tuple[tuple[str, tuple[float, ...]], ...]) -> Part:
    return Part.of({_scale_name(*scale): " ".join(map(show, scale[1])) for scale in scales})
