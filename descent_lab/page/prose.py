"""A lesson's text as HTML. Maths between dollar signs is typeset, and all the rest stays text."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from descent_lab import engine

_LONGEST_MATHS = 400  # characters
# As in Pandoc, a space inside either sign, or a digit after the second, makes them prices.
_MATHS = re.compile(rf"(?<![\\$])(\$\$?)(?!\s)([^$]{{1,{_LONGEST_MATHS}}}?)(?<![\s\\])\1(?![\d$])")
# A macro could grow without bound as it is expanded.
_DEFINES = re.compile(r"\\(def|[a-z]*command|[a-z]*environment|Declare)")
# The others can hold a link, a style or a size.
_ATTRIBUTES = {"accent", "columnalign", "fence", "form", "linethickness", "mathvariant", "stretchy"}


@engine.remembered()
def prose(text: str) -> Markup:
    pieces, done = [], 0
    for maths in _MATHS.finditer(text):
        if typeset := _typeset(maths[2]):
            pieces += [_plain(text[done : maths.start()]), typeset]
            done = maths.end()
    return Markup().join([*pieces, _plain(text[done:])])


def _plain(text: str) -> Markup:
    unbroken = text.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
    return Markup("<br>").join(unbroken.replace("\\$", "$").split("\n"))


def _typeset(latex: str) -> Markup | None:
    if _DEFINES.search(latex):
        return None
    try:
        return _written(convert_to_element(latex))
    except Exception:  # it has many kinds, with no common base; the text is then shown as typed
        return None


def _written(element: Element) -> Markup:
    """The converter's own writer would let tags in the visitor's text through."""
    kept = ((name, value) for name, value in element.items() if name in _ATTRIBUTES)
    attributes = Markup().join(Markup(' {}="{}"').format(*pair) for pair in kept)
    inside = escape(html.unescape(element.text or "")) + Markup().join(map(_written, element))
    return Markup("<{0}{1}>{2}</{0}>").format(element.tag, attributes, inside)
