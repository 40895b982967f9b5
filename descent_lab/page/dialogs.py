"""What the dialog shows: a gallery, the lesson editor, or the ways to share."""

from dataclasses import dataclass, replace

lazy import segno  # only this dialog needs it

from descent_lab import lessons
from descent_lab.language import _
from descent_lab.lessons.editor import Editor, Entry
from descent_lab.page.galleries import lesson_gallery, surface_gallery
from descent_lab.scene import Scene
from descent_lab.views import view_of
from descent_lab.views.view import Showing
from descent_lab.visit.visit import Visit

Values = dict[str, object]

_LONGEST_CODE = 1200  # characters; a denser QR code cannot be read off a projector


@dataclass(frozen=True)
class Row:
    """A scene in the editor."""

    entry: Entry
    name: str = ""
    above: Entry | None = None
    below: Entry | None = None


def dialog_values(showing: Showing) -> Values:
    visit = showing.visit
    match visit.dialog:
        case "surfaces":
            values: Values = {"title": _("Choose a surface"), "groups": surface_gallery()}
            values |= {"edit": "surface", "chosen": showing.scene.landscape.key}
        case "lessons":
            values = {"title": _("Lessons"), "groups": lesson_gallery()}
            values |= {"edit": "lesson", "chosen": showing.scene.lesson}
        case "editor":
            values = {"title": _("Your own lesson")} | _editor(visit.files.editor)
        case "share":
            values = {"title": _("Share and export")} | _share(showing.scene, visit)
        case _:
            return {"dialog": ""}
    return values | {
        "dialog": visit.dialog,
        "template": "gallery" if "groups" in values else visit.dialog,
    }


def _editor(editor: Editor) -> Values:
    around = [None, *editor.scenes, None]
    rows = {
        entry.id: Row(
            entry,
            name=entry.page.title.strip() or _("Scene {number}", number=number),
            above=around[number - 1],
            below=around[number + 1],
        )
        for number, entry in enumerate(editor.scenes, 1)
    }
    listed = [rows.get(entry.id, Row(entry)) for entry in editor.entries]
    return {"editor": editor, "rows": listed, "own": lessons.OWN}


def _share(scene: Scene, visit: Visit) -> Values:
    link, page = visit.link_for_others(scene), visit.page(scene)
    return {
        "link": link,
        "private": visit.private,
        "code": "" if visit.private else _qr_code(link),
        "loses_words": scene.lesson == lessons.OWN and not scene.question,
        "asks": bool(page and page.predict),
        "loses_data": bool(scene.columns),
        "in_lesson": bool(scene.lesson),
        "animates": view_of(scene).animates,
        "iframe": iframe(scene, visit),
    }


def iframe(scene: Scene, visit: Visit) -> str:
    # A view's own card cannot be done without, and a lesson may go on to a view that has one.
    needs_card = scene.lesson or view_of(scene).card
    hide = scene.hide or (("top",) if needs_card else ("top", "formulas"))
    link = visit.link_for_others(replace(scene, hide=hide))
    return (
        f'<iframe src="{link}&embed=true" width="100%" height="600" allow="fullscreen" '
        'title="Descent Lab"></iframe>'
    )


def _qr_code(link: str) -> str:
    if len(link) > _LONGEST_CODE:
        return ""
    return segno.make_qr(link, error="L").svg_inline(omitsize=True, border=3, light="#fff")
