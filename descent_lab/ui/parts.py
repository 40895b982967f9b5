"""A scene as named parts, each known by its contents, so that only changed ones travel."""

import hashlib
import json
from dataclasses import dataclass
from functools import lru_cache

from descent_lab.experiments.paths import trace
from descent_lab.figures import contour, paths
from descent_lab.scene.model import Run, Scene, Setup
from descent_lab.ui import panels
from landscapes import Surface, View


@dataclass(frozen=True)
class Part:
    key: str
    text: str

    @classmethod
    def of(cls, value: object) -> "Part":
        text = json.dumps(value, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
        return cls(hashlib.blake2b(text.encode(), digest_size=9).hexdigest(), text)


def page_parts(scene: Scene) -> dict[str, Part]:
    facts = {
        "start": list(map(float, scene.start)),
        "steps": scene.steps,
        "view": list(map(float, scene.view)),
        "mode": scene.mode,
        "theme": scene.theme,
        "share": scene.share,
    }
    return {
        "scene": Part.of(facts),
        "ground": _ground(scene.landscape, scene.view),
        "looks": Part.of(paths.looks(scene)),
        "curve": Part.of(paths.curve_layout(scene.steps)),
        "stops": Part.of(panels.slider_stops(scene)),
        **{f"run.{i}": _run(scene.setup, run) for i, run in enumerate(scene.runs)},
        **{f"html.{name}": Part.of(html) for name, html in panels.render(scene).items()},
    }


@lru_cache(maxsize=128)
def _ground(surface: Surface, view: View) -> Part:
    return Part.of(contour.ground(surface, view))


@lru_cache(maxsize=256)
def _run(setup: Setup, run: Run) -> Part:
    return Part.of(paths.run_data(setup, trace(setup, run)))
