"""Templates to HTML. A template only lays out the values that it is given."""

from collections.abc import Callable, Hashable, Mapping, MutableMapping
from functools import lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from descent_lab.figures import style
from descent_lab.language import _, current
from descent_lab.scene.reading import show
from landscapes.notation import letter

WIDGETS = ("icon", "shape", "box", "slider", "switch", "thumbnail")  # the macros of widgets.html


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return self.globals  # Jinja's own ChainMap takes longer to copy than a region to render


templates = _Templates(
    loader=PackageLoader("descent_lab", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(template: str, values: Mapping[str, object]) -> Markup:
    """The template is named by its path from the package's folder."""
    return Markup(templates.get_template(template).render(values))


# Few widgets change with a move, so most of a page is put together from ones drawn before. This is
# under a megabyte, and a look-up in the engine's memory would cost as much as it saves.
@lru_cache(maxsize=1024, typed=True)
def _drawn(widget: str, _language: str, /, *arguments: Hashable, **options: Hashable) -> Markup:
    macros = templates.get_template("page/templates/widgets.html").module
    return Markup(getattr(macros, widget)(*arguments, **options))


def _widget(name: str) -> Callable[..., Markup]:
    return lambda *arguments, **options: _drawn(name, current.get(), *arguments, **options)


templates.globals.update({name: _widget(name) for name in WIDGETS})
templates.globals.update(_=_, show=show, letter=letter, shapes=style.SHAPES)
