"""What the page and the server say to each other. Each message is tagged by its `kind`.

scripts/messages/messages.d.ts holds the same types for the browser. `python -m tests.message_types`
writes it from these.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import dacite

from descent_lab.figures.arrays import Json

# What a request may ask for.


@dataclass(frozen=True)
class Open:
    """The link comes from the address bar, so its faults are news."""

    kind: Literal["open"] = "open"


@dataclass(frozen=True)
class Edit:
    name: str
    text: str
    kind: Literal["edit"] = "edit"


@dataclass(frozen=True)
class File:
    use: Literal["data", "path", "lesson"]
    contents: str  # its text, or its bytes as a data URL
    kind: Literal["file"] = "file"


@dataclass(frozen=True)
class Restore:
    """The browser's copies of its files, for a server that may have lost them."""

    files: dict[str, str]
    kind: Literal["restore"] = "restore"


@dataclass(frozen=True)
class Tile:
    """The next piece of a map or a sweep."""

    number: int
    kind: Literal["tile"] = "tile"


@dataclass(frozen=True)
class Ahead:
    """The runs for the values that a slider may come to."""

    name: str
    texts: list[str]
    kind: Literal["ahead"] = "ahead"


@dataclass(frozen=True)
class Commit:
    """The gesture is over, so the scene goes into the address of the page around this one."""

    kind: Literal["commit"] = "commit"


@dataclass(frozen=True)
class Download:
    format: Literal["csv", "py", "html", "lesson-html", "lesson"]
    kind: Literal["download"] = "download"


@dataclass(frozen=True)
class Picture:
    """The view as a finished figure, for a stage of this size."""

    width: int
    height: int
    step: int
    format: Literal["png", "svg"]
    kind: Literal["picture"] = "picture"


@dataclass(frozen=True)
class Animation:
    """A GIF. Each picture is a PNG, as a data URL."""

    backdrop: str
    frames: list[str]
    kind: Literal["animation"] = "animation"


Ask = Open | Edit | File | Restore | Tile | Ahead | Commit | Download | Picture | Animation


# From the browser.


@dataclass(frozen=True)
class Browser:
    languages: list[str] = field(default_factory=list)
    address: str = ""  # of the app
    listens: bool = False  # it shows reports on a request that takes long


@dataclass(frozen=True)
class Request:
    link: str  # of the scene on screen
    asks: list[Ask] = field(default_factory=list)  # edits and files count in their order
    have: list[str] = field(default_factory=list)  # the keys of the parts that it holds
    dialog: str = ""  # that is open
    browser: Browser = field(default_factory=Browser)
    number: int = 0
    kind: Literal["request"] = "request"

    def asked[OneKind: Ask](self, kind: type[OneKind]) -> OneKind | None:
        return next((ask for ask in self.asks if isinstance(ask, kind)), None)

    @property
    def changes(self) -> list[Edit | File]:
        return [ask for ask in self.asks if isinstance(ask, Edit | File)]


@dataclass(frozen=True)
class Piece:
    """Of the JSON of a request that is too large for one message."""

    text: str
    at: int
    of: int
    browser: Browser
    number: int
    kind: Literal["piece"] = "piece"


Message = Request | Piece


# From the server.


@dataclass(frozen=True)
class Attachment:
    name: str
    base64: str


@dataclass(frozen=True)
class Parts:
    number: int
    link: str
    errors: list[str]
    place: tuple[int, int] | None  # the characters at fault, in a formula or a rule
    keys: dict[str, str]  # of every part, by its name; none if the page is to stay as it is
    # What the browser is to hold from now on: a text, none, or (true) the file that it just sent.
    keep: dict[str, str | bool]
    ahead: dict[str, Json]  # for each value, the runs that it changes, by their place
    download: Attachment | None
    picture: Json | None
    pause: int  # ms before the next move of a drag, while the server has a queue
    bodies: Json = field(default_factory=dict)  # of the parts that the browser lacks, by their key
    kind: Literal["parts"] = "parts"


@dataclass(frozen=True)
class NextPiece:
    number: int
    at: int
    kind: Literal["next-piece"] = "next-piece"


@dataclass(frozen=True)
class FilesWanted:
    """The server needed the room that the visitor's files took."""

    number: int
    kind: Literal["files-wanted"] = "files-wanted"


@dataclass(frozen=True)
class Refusal:
    number: int
    reason: str
    kind: Literal["refusal"] = "refusal"


Reply = Parts | NextPiece | FilesWanted | Refusal

_STRICT = dacite.Config(strict=True)


def read_message(fields: Any) -> Message:
    """Raises ValueError for anything but a whole message, with the right type in every field."""
    try:
        if fields["kind"] == "piece":
            return dacite.from_dict(Piece, fields, _STRICT)
        # Each by its tag: trying every kind in turn would take longer than the rest of a move.
        asks = [dacite.from_dict(_ASKS[ask["kind"]], ask, _STRICT) for ask in fields["asks"]]
        request = dacite.from_dict(Request, fields | {"asks": []}, _STRICT)
    except (dacite.DaciteError, KeyError, TypeError) as error:
        raise ValueError(f"not a message: {type(error).__name__}") from None
    request.asks.extend(asks)
    return request


_ASKS: dict[str, type[Ask]] = {ask.kind: ask for ask in get_args(Ask)}
