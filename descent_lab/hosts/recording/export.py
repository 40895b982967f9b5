"""One HTML file that plays a scene or a lesson from disk, with the app's own player."""

import base64
import json
from dataclasses import replace

from descent_lab import lessons
from descent_lab.language import current
from descent_lab.page import assets
from descent_lab.page.parts import page_parts
from descent_lab.page.rendering import render
from descent_lab.scene import Scene
from descent_lab.views import view_of
from descent_lab.views.view import Showing
from descent_lab.visit.visit import Visit


def offline_page(scene: Scene, visit: Visit, *, whole_lesson: bool) -> str:
    visit = replace(visit, dialog="", offline=True)
    lesson = visit.lesson(scene) if whole_lesson else None
    scenes = [visit.alone(scene)]
    if lesson:
        pages = range(len(lesson.pages))
        scenes = [lessons.turn(scene, scene.lesson, page, visit.files.lesson) for page in pages]
    modules = {
        assets.PREFIX + path: _data_url("text/javascript", source.encode())
        for path, source in assets.modules("recording").items()
    }
    font = _data_url("font/woff2", (assets.PACKAGE / assets.FONT).read_bytes())
    values = {
        "language": current.get(),
        "title": lesson.title if lesson else "Descent Lab",
        "styles": assets.stylesheet(font),
        "plotly": assets.PLOTLY.read_text("utf-8"),
        "modules": json.dumps({"imports": modules}),
        "recording": _recording(scenes, visit).replace("<", "\\u003c"),
    }
    return str(render("hosts/recording/page.html", values))


def _recording(scenes: list[Scene], visit: Visit) -> str:
    """As JSON: the keys of the parts for each scene and tile, and each part once."""
    bodies: dict[str, str] = {}
    keys = []
    for scene in scenes:
        tiles = range(view_of(scene).tiles(scene))
        replies = [page_parts(Showing(scene, visit, tile)) for tile in tiles]
        bodies |= {part.key: part.text for parts in replies for part in parts.values()}
        keys.append([{name: part.key for name, part in parts.items()} for parts in replies])
    recorded = ",".join(f'"{key}":{text}' for key, text in bodies.items())
    folders = json.dumps(assets.VIEW_FOLDERS)
    return f'{{"folders":{folders},"keys":{json.dumps(keys)},"bodies":{{{recorded}}}}}'


def _data_url(kind: str, contents: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(contents).decode()}"
