"""The page's controls and text, as HTML. The browser only patches it in and reports input."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, permutations

from jinja2 import Environment, PackageLoader, StrictUndefined

from descent_lab.experiments import race
from descent_lab.experiments.theory import curvature
from descent_lab.figures import anatomy, charts, style, typeset, words
from descent_lab.language import _
from descent_lab.scene.model import MOST_RUNS, Scene
from descent_lab.scene.reading import show
from descent_lab.scene.stops import nearest, stops
from descent_lab.scene.training import TRAINING
from landscapes import SURFACES, Parameter
from optim import OPTIMIZERS, Knob

_REGIONS = ("shell", "top", "setup", "runs", "more", "explain", "badge", "curve")


@dataclass(frozen=True)
class Slider:
    edit: str
    control: Knob | Parameter
    value: float
    stops: tuple[float, ...]
    limit: float | None = None  # past which the run cannot settle

    @property
    def scale(self) -> str:
        return f"{self.control.scale}:{self.stops[0]}:{self.stops[-1]}"

    @property
    def limit_share(self) -> float | None:
        """How far along the track the limit lies, if it is on it."""
        share = charts.cell(self.stops, self.limit) / (len(self.stops) - 1) if self.limit else -1
        return share if 0 <= share <= 1 else None

    @property
    def position(self) -> int:
        return nearest(self.stops, self.value)


def knob_sliders(scene: Scene, index: int) -> list[Slider]:
    run = scene.runs[index]
    bend = curvature(scene.landscape) if run.optimizer.heavy_ball else None
    limits = {"alpha": bend.limit(dict(run.knobs).get("beta", 0))} if bend else {}
    return [
        Slider(f"knob.{index}.{k.name}", k, run[k.name], stops(scene, k), limits.get(k.name))
        for k in run.optimizer.knobs
    ]


def parameter_sliders(scene: Scene) -> list[Slider]:
    return [
        Slider(f"param.{p.name}", p, p.value, stops(scene, p)) for p in scene.landscape.parameters
    ]


def training_sliders(scene: Scene) -> dict[str, Slider]:
    return {
        name: Slider(name, knob, getattr(scene.effects, name), stops(scene, knob))
        for name, knob in TRAINING.items()
    }


def schedule_outline(scene: Scene) -> str:
    """α's share over the steps, as the points of an SVG line in a unit square."""
    shares = scene.effects.shares(scene.steps).tolist()
    rows = range(0, scene.steps, max(scene.steps // 120, 1))
    return " ".join(f"{row / max(scene.steps - 1, 1):.3f},{1 - shares[row]:.3f}" for row in rows)


def slider_stops(scene: Scene) -> dict[str, str]:
    sliders = [*parameter_sliders(scene), *training_sliders(scene).values()]
    sliders += [slider for index in range(len(scene.runs)) for slider in knob_sliders(scene, index)]
    return {slider.scale: _listed(slider.stops) for slider in sliders}


@lru_cache(maxsize=256)
def _listed(values: tuple[float, ...]) -> str:
    return " ".join(map(show, values))


_templates = Environment(
    loader=PackageLoader("descent_lab.ui"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(
    _=_,
    show=show,
    typeset=typeset,
    anatomy=anatomy,
    charts=charts,
    race=race,
    permutations=permutations,
    run_names=words.run_names,
    knob_sliders=knob_sliders,
    parameter_sliders=parameter_sliders,
    shapes=style.SHAPES,
    training_sliders=training_sliders,
    schedule_outline=schedule_outline,
    effect_words=words.effect_words,
    optimizer_groups=[(g, list(o)) for g, o in groupby(OPTIMIZERS.values(), lambda o: o.group)],
    surface_groups=[(g, list(s)) for g, s in groupby(SURFACES.values(), lambda s: s.group)],
    most_runs=MOST_RUNS,
)


def render(scene: Scene) -> dict[str, str]:
    return {name: _templates.get_template(f"{name}.html").render(scene=scene) for name in _REGIONS}
