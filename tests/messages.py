"""Finds every message that people can see. `python -m tests.messages` updates the catalogues."""

import ast

import jinja2
import polib
from jinja2.ext import extract_from_ast

from descent_lab import lessons, rule
from descent_lab.language import LANGUAGES, LOCALE
from descent_lab.scene.constraints import PENALTY
from descent_lab.scene.training import TRAINING
from descent_lab.views import VIEWS
from landscapes import SURFACES, from_formula, from_function
from landscapes.reader.words import LOST_SUPERSCRIPT
from optim import OPTIMIZERS
from optim.mistakes import MISTAKES
from tests.harness import ROOT


def messages():
    found = [LOST_SUPERSCRIPT]
    for file in sorted(
        [
            *ROOT.glob("descent_lab/**/*.py"),
            *ROOT.glob("landscapes/**/*.py"),
            *ROOT.glob("optim/**/*.py"),
        ]
    ):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in (
                "_",
                "FormulaError",
                "RuleError",
            ):
                found += [arg.value for arg in node.args[:1] if isinstance(arg, ast.Constant)]
    for file in sorted(ROOT.glob("descent_lab/**/*.html")):
        calls = extract_from_ast(jinja2.Environment().parse(file.read_text("utf-8")), ["_"], False)
        found += [strings[0] for _line, _name, strings in calls]
    for surface in [*SURFACES.values(), from_formula("a x y"), from_function(lambda x, y: x * y)]:
        found += [
            surface.label,
            surface.group,
            surface.why,
            *(p.meaning for p in surface.parameters),
        ]
        found += [p.word for p in surface.parameters]
        if picture := surface.model and surface.model.picture():
            found += [picture.title, *(name for name in picture.axes if len(name) > 1)]
    for optimizer in OPTIMIZERS.values():
        found += [optimizer.label, optimizer.group, optimizer.note]
        found += [knob.meaning for knob in optimizer.knobs]
    for text in ("m = a m + g; θ -= α b m", "θ -= g / L", "θ -= (1 - t/T) (L(θ) - f_star) g"):
        found += [knob.meaning for knob in rule(text).knobs]
    found += [text for view in VIEWS.values() for text in (view.label, view.line)]
    found += [knob.meaning for knob in (*TRAINING.values(), PENALTY)]
    found += [text for mistake in MISTAKES for text in (mistake.name, mistake.explanation)]
    for lesson in lessons.shipped().values():
        found += [lesson.title, *(t for p in lesson.pages for t in (p.title, p.predict, p.why))]
    return list(dict.fromkeys(filter(None, found)))


def catalogues():
    return [LOCALE / code / "LC_MESSAGES" / "messages.po" for code in LANGUAGES if code != "en"]


if __name__ == "__main__":
    for path in catalogues():
        catalogue = polib.pofile(path, wrapwidth=100)
        known = {entry.msgid: entry for entry in catalogue}
        catalogue[:] = [known.get(text, polib.POEntry(msgid=text)) for text in messages()]
        catalogue.save()
        print(f"{path.relative_to(ROOT)}: {len(catalogue.untranslated_entries())} to translate")
