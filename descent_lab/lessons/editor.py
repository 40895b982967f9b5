"""The visitor's own lesson while it is being written: its scenes, and what can be undone.

Each scene has an id that no other scene ever gets. A click names a scene by it, so a click that
comes late or twice cannot reach another scene.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from descent_lab.errors import InputError
from descent_lab.language import _
from descent_lab.lessons.files import Lesson, Page, read_lesson, write_lesson

BLANK = Page(title="", link="")
MOST_REMOVED = 10  # each stays in the list, to be undone, so more would bury the lesson


@dataclass(frozen=True)
class Entry:
    """One scene in the editor's list."""

    id: int
    page: Page
    removed: bool = False
    earlier_link: str = ""  # from before its picture was replaced


@dataclass(frozen=True)
class Editor:
    title: str = ""
    entries: tuple[Entry, ...] = ()
    draft: Page = BLANK  # the words of the scene that will be added next
    next_id: int = 0
    saved_digest: str = ""  # of the lesson as it was last downloaded or opened
    replaced: Editor | None = None  # what was here before a file was opened

    @property
    def scenes(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.removed]

    @property
    def lesson(self) -> Lesson | None:
        pages = tuple(entry.page for entry in self.scenes)
        return Lesson(self.title, pages) if pages else None

    @property
    def file_text(self) -> str:
        return write_lesson(lesson) if (lesson := self.lesson) else ""

    @property
    def unsaved(self) -> bool:
        return bool(self.scenes) and _digest(self.file_text) != self.saved_digest

    def find(self, scene_id: str) -> Entry | None:
        return next((entry for entry in self.entries if str(entry.id) == scene_id), None)

    def with_entry(self, changed: Entry) -> Editor:
        entries = (changed if entry.id == changed.id else entry for entry in self.entries)
        return replace(self, entries=tuple(entries))

    def with_draft_added(self, link: str) -> Editor:
        title = self.draft.title.strip() or _("Scene {number}", number=len(self.scenes) + 1)
        added = Entry(self.next_id, replace(self.draft, title=title, link=link))
        return replace(
            self,
            title=self.title or _("My lesson"),
            entries=(*self.entries, added),
            draft=BLANK,
            next_id=self.next_id + 1,
        )

    def without(self, entry: Entry) -> Editor:
        others = [other.id for other in self.entries if other.removed and other.id != entry.id]
        forgotten = others[MOST_REMOVED - 1 :]
        kept = tuple(other for other in self.entries if other.id not in forgotten)
        return replace(self, entries=kept).with_entry(replace(entry, removed=True))

    def moved(self, entry: Entry, neighbour: Entry, *, below: bool) -> Editor:
        if entry == neighbour:
            return self
        entries = [other for other in self.entries if other != entry]
        place = entries.index(neighbour)
        entries.insert(place + 1 if below else place, entry)
        return replace(self, entries=tuple(entries))

    def saved_as(self, file_text: str) -> Editor:
        """Once the lesson is in a file, the offers to undo are tidied away."""
        saved = replace(self, saved_digest=_digest(file_text))
        if saved.unsaved:  # it was changed while the download was on its way
            return saved
        return replace(saved, entries=tuple(Entry(entry.id, entry.page) for entry in self.scenes))

    def opened(self, lesson: Lesson) -> Editor:
        entries = tuple(Entry(*numbered) for numbered in enumerate(lesson.pages, self.next_id))
        return Editor(
            title=lesson.title,
            entries=entries,
            draft=self.draft,
            next_id=self.next_id + len(entries),
            saved_digest=_digest(write_lesson(lesson)),
            replaced=replace(self, replaced=None) if self.scenes else None,
        )

    def with_opening_undone(self) -> Editor:
        if not self.replaced:
            return self
        return replace(self.replaced, draft=self.draft, next_id=self.next_id)


def write_editor(editor: Editor) -> str:
    """The copy that the browser keeps."""
    return json.dumps(asdict(editor))


def read_editor(stored: str) -> Editor:
    """From the browser's copy: JSON, or the text of a lesson file, which the first release kept."""
    if not stored:
        return Editor()
    if not stored.startswith("{"):
        # One link that cannot be read must not cost the whole lesson.
        lesson = read_lesson(stored, check_links=False)
        return replace(Editor().opened(lesson), saved_digest="")
    try:
        return _from_json(json.loads(stored))
    except ValueError, TypeError, KeyError:
        raise InputError(_("The lesson that this browser kept could not be read.")) from None


def _from_json(fields: dict[str, Any]) -> Editor:
    entries = (Entry(**entry | {"page": Page(**entry["page"])}) for entry in fields["entries"])
    return Editor(
        title=fields["title"],
        entries=tuple(entries),
        draft=Page(**fields["draft"]),
        next_id=fields["next_id"],
        saved_digest=fields["saved_digest"],
        replaced=_from_json(fields["replaced"]) if fields["replaced"] else None,
    )


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=9).hexdigest()
