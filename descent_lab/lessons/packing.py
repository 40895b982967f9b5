"""One scene of a lesson, packed into a link's `question` field.

It is the lesson file's own text, compressed. That makes the QR code smaller, and keeps the answer
from being read off the address bar.
"""

import base64
import zlib

from descent_lab.language import _
from descent_lab.lessons.files import Lesson, Page, read_lesson, write_lesson
from descent_lab.scene import InputError
from descent_lab.scene.link import LONGEST_LINK

_MOST_BYTES = 20_000  # of text, so that a short link cannot unpack into a huge one


def pack(title: str, page: Page) -> str:
    """Empty if the scene would take more than half of a link."""
    text = write_lesson(Lesson(title, (page,))).encode(errors="replace")
    packed = base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    return packed if len(text) <= _MOST_BYTES and len(packed) <= LONGEST_LINK // 2 else ""


def unpack(packed: str) -> Lesson:
    damaged = InputError(_("question: this link is damaged or cut short. Copy all of it again."))
    stream = zlib.decompressobj()
    try:
        text = stream.decompress(base64.urlsafe_b64decode(f"{packed}=="), _MOST_BYTES)
    except ValueError, zlib.error:
        raise damaged from None
    if not stream.eof:
        raise damaged
    return read_lesson(text.decode(errors="replace"))
