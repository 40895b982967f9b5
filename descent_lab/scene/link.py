"""A Scene as the query string of a link."""

import re
from collections.abc import Iterable
from dataclasses import replace
from urllib import parse

from descent_lab.errors import InputError, Report, quote, refuse
from descent_lab.language import _
from descent_lab.scene.data import Upload
from descent_lab.scene.fields import FIELDS
from descent_lab.scene.fields.of_constraints import missing_region
from descent_lab.scene.model import MOST_RUNS, Run, Scene
from descent_lab.scene.reading import choice
from descent_lab.scene.starts import showing_the_start
from descent_lab.scene.training import schedule_fault, without_typed_schedules
from descent_lab.scene.work import excess_work, most_steps
from landscapes import Surface

VERSION = "1"
LONGEST_LINK = 16_000
# Added by Streamlit, or by the mail and chat programs that pass a link on.
_NOT_OURS = ("embed", "utm_", "fbclid", "gclid")
# A link with only these fields asks for no scene of its own, and gets the first screen's.
_ONLY_DISPLAY = {
    *("mode", "curve", "arrows", "height", "select", "compare", "axes", "numbers", "at"),
    *("xscale", "yscale", "across", "slopes", "spread"),
    *("present", "hide", "lang", "theme"),
}
# The + of 1e+05 is no space. A digit that ends a name or an escape, as in %20e+1, starts no number.
_EXPONENT = re.compile(
    r"(?i)((?:%[0-9a-f]{2}|(?<![\w.%]))(?:[0-9]+\.?[0-9]*|\.[0-9]+)e)\+(?=[0-9])"
)
_HOLDS_A_FORMULA = re.compile(r"(?i)(?<![^&])(formula|rule|anneal|opt(?=[^&]*anneal))=[^&]*")

Pairs = list[tuple[str, str]]


def split_link(link: str) -> Pairs:
    """The fields of a whole address, or of its query string alone."""
    if len(link) > LONGEST_LINK:
        raise InputError(_("A link can be at most {most} characters long.", most=LONGEST_LINK))
    address, mark, query = link.strip().partition("#")[0].replace("&amp;", "&").partition("?")
    if not mark and "://" not in address:
        query = address
    query = _HOLDS_A_FORMULA.sub(lambda field: _keep_plus(field[0]), query)
    query = _EXPONENT.sub(r"\1%2B", query)
    return parse.parse_qsl(query, keep_blank_values=True)


def overridden(pairs: Pairs, given: Pairs) -> Pairs:
    """A link's fields, with these in the place of their like. Rules are added to the link's own."""
    replaced = {name for name, _text in given} - {"rule"}
    if replaced & {"surface", "formula"}:
        replaced |= {"surface", "formula", "param"}
    return [*(pair for pair in pairs if pair[0] not in replaced), *given]


def language_of(link: str) -> str:
    """Needed before the link is read, to say what is wrong with it."""
    return ["", *re.findall(r"(?i)(?:^|[?&])lang=([\w-]+)", link)][-1]


def _keep_plus(field: str) -> str:
    """A typed x+y is a sum. Only in a link that a program form-encoded is + a space."""
    escapes = re.search(r"(?i)%(2[89abcf]|3[abd])", field)
    spaced = re.search(r"\+[*/^=]|[-*/^=:;]\+|(sin|cos|tan|exp|log|ln)h?\+", field)
    return (
        field
        if (escapes or spaced) and not re.search("%20| ", field)
        else field.replace("+", "%2B")
    )


def read_fields(
    pairs: Iterable[tuple[str, str]],
    report: Report = refuse,
    upload: Upload | None = None,
    surface: Surface | None = None,
) -> Scene:
    """The scene that the fields describe, on `surface` unless they name another.

    Each bad field is reported, and the rest still count.
    """
    given: dict[str, list[str]] = {}
    for name, text in pairs:
        try:
            if name.lower() == "v":
                if text != VERSION:
                    raise InputError(
                        _(
                            "v: this release reads links of version {known}, not {text}.",
                            known=VERSION,
                            text=quote(text),
                        )
                    )
            elif not name.startswith(_NOT_OURS):
                given.setdefault(choice(name, _("Link field"), FIELDS), []).append(text)
        except InputError as error:
            report(error)
    if "surface" in given and "formula" in given:
        report(InputError(_("surface: give either a surface or a formula, not both.")))
        del given["surface"]
    is_first_screen = not surface and given.keys() <= _ONLY_DISPLAY
    scene = replace(Scene.opening() if is_first_screen else Scene.plain(), upload=upload)
    scene = scene.on(surface) if surface else scene
    for name, field in FIELDS.items():
        try:
            scene = field.read(scene, given[name], report) if name in given else scene
        except InputError as error:
            report(error)
    if "opt" not in given:
        scene = _running_its_rules(scene, report)
    if "view" not in given:
        region = scene.landscape.region
        scene = showing_the_start(scene, *([region.corners.T] if region else []))
    if error_found := schedule_fault(scene):
        report(error_found)
        scene = without_typed_schedules(scene)
    if error_found := excess_work(scene):
        report(error_found)
        scene = replace(scene, steps=most_steps(scene))
    return scene


def _running_its_rules(scene: Scene, report: Report) -> Scene:
    """A link that defines rules and names no runs is meant to show them."""
    for rule in scene.rules[: MOST_RUNS - len(scene.runs)]:
        if fault := missing_region(scene, run := Run.suited(rule, scene.landscape)):
            report(fault)
        else:
            scene = scene.adding(run)
    return scene


def read_link(link: str, report: Report = refuse, upload: Upload | None = None) -> Scene:
    try:
        pairs = split_link(link)
    except InputError as error:
        report(error)
        pairs = []
    return read_fields(pairs, report, upload)


def write_link(scene: Scene) -> str:
    pairs = [(name, text) for name, field in FIELDS.items() for text in field.write(scene)]
    return "?" + parse.urlencode([("v", VERSION), *pairs], safe=",:=()*/^", quote_via=parse.quote)
