"""A visitor's own files, as the server holds them."""

import base64
import binascii
from dataclasses import dataclass, field

from descent_lab.errors import InputError
from descent_lab.experiments.checking import Choice
from descent_lab.language import _
from descent_lab.lessons import Lesson
from descent_lab.lessons.editor import Editor, read_editor, write_editor
from descent_lab.readers.printed import PrintedPath, read_path
from descent_lab.readers.text import decode
from descent_lab.scene.data import Pair, Upload, read_upload

_BYTES = "data:application/octet-stream;base64,"  # how the browser sends a file


@dataclass
class Files:
    """Kept for the session. The browser holds copies, for after a restart."""

    lesson: Lesson | None = None  # the editor's, or on the command line a file's
    editor: Editor = field(default_factory=Editor)
    path: PrintedPath | None = None
    path_choice: Choice = field(default_factory=Choice)
    # The latest comes last. The one before it stays for as long as a scene is fitting it.
    uploads: list[Upload] = field(default_factory=list)
    # For each problem that was left, the columns of the latest upload that it was fitting.
    last_columns: dict[str, Pair] = field(default_factory=dict)
    # What the browser is to hold from now on: a text, none, or (True) the file that it just sent.
    copies: dict[str, str | bool] = field(default_factory=dict)

    @property
    def data(self) -> Upload | None:
        return self.uploads[-1] if self.uploads else None

    @staticmethod
    def is_large(use: str) -> bool:
        """Whether a file of this use counts against the server's budget. A lesson is small."""
        return use != "lesson"

    def upload_for(self, link: str) -> Upload | None:
        return next((upload for upload in self.uploads if upload.digest in link), self.data)

    def take(self, kind: str, sent: str) -> None:
        """A lesson or a data set replaces the one before only once it has been read."""
        if kind == "lesson":
            self.keep_editor(read_editor(sent))
        elif kind == "path":
            # An old verdict must not stand under a path that could not be read.
            self.path, self.path_choice, self.copies[kind] = None, Choice(), ""
            if (text := text_of(sent)).strip():
                self.path, self.copies[kind] = read_path(text), True
        elif kind.partition(".")[0] == "data":
            self.open_data(_contents(sent))

    def open_data(self, contents: bytes) -> Upload:
        upload = read_upload(contents)
        self.uploads = [*(u for u in self.uploads if u.digest != upload.digest), upload]
        self.copies[f"data.{upload.digest}"] = True
        return upload

    def keep_editor(self, editor: Editor) -> None:
        self.editor, self.lesson = editor, editor.lesson
        self.copies["lesson"] = write_editor(editor)

    def drop_uploads(self, keeping: Upload | None) -> None:
        """All but the latest and this one."""
        for upload in self.uploads[:-1]:
            if upload is not keeping:
                self.uploads.remove(upload)
                self.copies[f"data.{upload.digest}"] = ""


def _contents(sent: str) -> bytes:
    if not sent.startswith(_BYTES):
        return sent.encode(errors="replace")
    try:
        return base64.b64decode(sent[len(_BYTES) :])
    except binascii.Error:
        raise InputError(_("The file did not arrive whole. Open it again.")) from None


def text_of(sent: str) -> str:
    return decode(_contents(sent)) if sent.startswith(_BYTES) else sent
