"""What the lesson editor's controls do."""

from dataclasses import replace

from descent_lab import lessons
from descent_lab.language import _
from descent_lab.lessons import OWN, read_lesson
from descent_lab.lessons.editor import BLANK, Editor, Entry
from descent_lab.lessons.files import LONGEST, MOST_PAGES
from descent_lab.scene import InputError, Scene, write_link
from descent_lab.visit.files import Files, text_of


def open_file(scene: Scene, files: Files, sent: str) -> Scene:
    """The file replaces the lesson only once it has been read."""
    text = text_of(sent)
    if not text.strip():
        raise InputError(_("That file is empty, so it was not opened."))
    files.keep_editor(files.editor.opened(read_lesson(text)))
    return lessons.turn(scene, OWN, 0, files.lesson)


def act(scene: Scene, files: Files, control: list[str], text: str) -> Scene:
    """`control` is the rest of the edit's name, after "own-lesson"."""
    before = files.editor
    if control == ["show"]:
        entry = before.find(text)
        if not entry or entry.removed:
            return scene
        return lessons.turn(scene, OWN, before.scenes.index(entry), files.lesson)

    after = _changed(before, control, text, scene)
    _check_size(before, after)
    if after.lesson != before.lesson:
        after = replace(after, replaced=None)  # going back now would lose this change
    files.keep_editor(after)
    return _following(scene, before, after)


def _changed(editor: Editor, control: list[str], text: str, scene: Scene) -> Editor:
    match control:
        case ["title"]:
            return replace(editor, title=text)
        case ["write", "new", "title" | "predict" | "why" as part]:
            return replace(editor, draft=replace(editor.draft, **{part: text}))
        case ["write", scene_id, "title" | "predict" | "why" as part]:
            if entry := editor.find(scene_id):
                return editor.with_entry(replace(entry, page=replace(entry.page, **{part: text})))
            return editor
        case ["add"]:
            # The button names the id that the scene will get, so a repeated click is out of date.
            return _added(editor, _link_of(scene)) if text == str(editor.next_id) else editor
        case ["saved"]:
            return editor.saved_as(text)
        case ["reopen"]:
            return editor.with_opening_undone()
    # The rest are one scene's buttons. That scene may have gone while the click was on its way.
    entry = editor.find(text)
    return _scene_changed(editor, entry, control, scene) if entry else editor


def _scene_changed(editor: Editor, entry: Entry, control: list[str], scene: Scene) -> Editor:
    match control:
        case ["remove"]:
            return editor.without(entry)
        case ["restore"]:
            return editor.with_entry(replace(entry, removed=False))
        case ["above" | "below" as side, neighbour_id]:
            neighbour = editor.find(neighbour_id) or entry
            return editor.moved(entry, neighbour, below=side == "below")
        case ["picture"]:
            page = replace(entry.page, link=_link_of(scene))
            if page == entry.page:
                return editor
            return editor.with_entry(replace(entry, page=page, earlier_link=entry.page.link))
        case ["earlier-picture"]:
            page = replace(entry.page, link=entry.earlier_link or entry.page.link)
            return editor.with_entry(replace(entry, page=page, earlier_link=""))
    raise InputError(_("There is no control named {name}.", name=".".join(control)[:40]))


def _added(editor: Editor, link: str) -> Editor:
    # The same picture again, with no words, comes from a second tap or a held Enter key.
    if editor.draft == BLANK and editor.scenes and editor.scenes[-1].page.link == link:
        raise InputError(_("This scene has just been added. To add it again, give it a title."))
    return editor.with_draft_added(link)


def _link_of(scene: Scene) -> str:
    """The picture alone, without how this visitor likes things shown."""
    if scene.columns:
        raise InputError(_("A lesson cannot hold a scene with uploaded data."))
    return write_link(replace(scene, lesson="", page=0, theme="auto", lang="auto", present=False))


def _check_size(before: Editor, after: Editor) -> None:
    """So that whatever is downloaded can be opened again."""
    if len(after.scenes) > MOST_PAGES:
        raise InputError(_("A lesson holds at most {most} scenes.", most=MOST_PAGES))
    if len(after.file_text) > max(LONGEST, len(before.file_text)):
        raise InputError(_("A lesson file can be at most {most} characters long.", most=LONGEST))


def _following(scene: Scene, before: Editor, after: Editor) -> Scene:
    """The scene on screen keeps its own words when it moves, and leaves the lesson when it goes."""
    if scene.lesson != OWN:
        return scene
    shown, ids = before.scenes[scene.page].id, [entry.id for entry in after.scenes]
    if shown in ids:
        return replace(scene, page=ids.index(shown))
    return replace(scene, lesson="", page=0)
