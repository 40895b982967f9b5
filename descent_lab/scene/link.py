"""A Scene as the query string of a link."""

from collections.abc import Iterable
from urllib.parse import parse_qsl, urlencode

from descent_lab.language import _
from descent_lab.scene.fields import FIELDS
from descent_lab.scene.model import Scene
from descent_lab.scene.reading import InputError, Report, choice, quote, refuse

VERSION = "1"
LONGEST_LINK = 16_000
# Added by Streamlit, or by the mail and chat programs that pass a link on.
_NOT_OURS = ("embed", "utm_", "fbclid", "gclid")

Pairs = list[tuple[str, str]]


def split_link(link: str) -> Pairs:
    """The fields of a whole address, or of its query string alone."""
    if len(link) > LONGEST_LINK:
        raise InputError(_("A link can be at most {most} characters long.", most=LONGEST_LINK))
    address, mark, query = link.strip().partition("#")[0].replace("&amp;", "&").partition("?")
    if not mark and "://" not in address:
        query = address
    return parse_qsl(query, keep_blank_values=True)


def read_fields(pairs: Iterable[tuple[str, str]], report: Report = refuse) -> Scene:
    """The scene that the fields describe. Each bad one is reported, and the rest still count."""
    given: dict[str, list[str]] = {}
    for name, text in pairs:
        try:
            if name.lower() == "v":
                if text != VERSION:
                    raise InputError(
                        _("v: this release reads links of version {known}, not {text}.",
                          known=VERSION, text=quote(text))
                    )  # fmt: skip
            elif not name.startswith(_NOT_OURS):
                given.setdefault(choice(name, _("Link field"), FIELDS), []).append(text)
        except InputError as error:
            report(error)
    scene = Scene.opening()
    for name, field in FIELDS.items():
        try:
            scene = field.read(scene, given[name], report) if name in given else scene
        except InputError as error:
            report(error)
    return scene


def read_link(link: str, report: Report = refuse) -> Scene:
    try:
        pairs = split_link(link)
    except InputError as error:
        report(error)
        pairs = []
    return read_fields(pairs, report)


def write_link(scene: Scene) -> str:
    pairs = [(name, text) for name, field in FIELDS.items() for text in field.write(scene)]
    return "?" + urlencode([("v", VERSION), *pairs], safe=",:=()*/")
