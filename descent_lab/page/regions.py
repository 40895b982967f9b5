"""What each region of the page shows. The browser only patches the HTML in, and reports input."""

from collections.abc import Hashable
from functools import lru_cache

from descent_lab import lessons
from descent_lab.experiments.spread import SEED_COUNT, has_a_spread
from descent_lab.figures import fit, outcomes, words
from descent_lab.figures.curve import curve_names
from descent_lab.figures.parts import Part
from descent_lab.figures.slopes import curve_notes
from descent_lab.language import LANGUAGES, _, current
from descent_lab.page import controls, galleries
from descent_lab.page.dialogs import dialog_values
from descent_lab.page.prose import prose
from descent_lab.page.rendering import render
from descent_lab.scene import Scene
from descent_lab.scene.model import curves_for
from descent_lab.views import VIEWS, view_of
from descent_lab.views.view import Card, Showing

Values = dict[str, object]


def regions(showing: Showing) -> dict[str, Part]:
    scene, visit = showing.scene, showing.visit
    model = scene.landscape.model
    has_arrows = view_of(scene).shows_arrows and scene.landscape.size > 1
    changing: dict[str, Values] = {
        "setup": controls.setup_values(showing),
        "runs": controls.runs_values(scene),
        "explain": {"cards": _cards(showing)},
        "badge": _badge(showing),
        "lesson": _lesson(showing),
        "dialog": dialog_values(showing),
        "summary": {"words": outcomes.summary(scene)},
        "fits": _fits(scene),
    }
    # These hold nothing of the visitor's files, and no knob changes them.
    steady: dict[str, dict[str, Hashable]] = {
        "shell": {"offline": visit.offline},
        "top": _top(showing),
        "more": controls.more_values(scene),
        "curve": _curve(scene),
        "tools": {"arrows": scene.arrows if has_arrows else None},
        "model": {"title": _(model.picture().title) if model else ""},
    }
    parts = {name: _part(name, values) for name, values in changing.items()}
    parts["surfaces"] = _surfaces(scene.landscape.key, scene.landscape.label, current.get())
    return parts | {name: _steady(name, current.get(), **values) for name, values in steady.items()}


def _part(region: str, values: Values) -> Part:
    return Part.of(render(f"page/templates/{region}.html", values).strip())  # so that :empty works


@lru_cache(maxsize=512)
def _steady(region: str, _language: str, /, **values: Hashable) -> Part:
    return _part(region, dict(values))


@lru_cache(maxsize=128)
def _surfaces(key: str, label: str, _language: str) -> Part:
    return _part("surfaces", galleries.picker_values(key, label))


def _top(showing: Showing) -> dict[str, Hashable]:
    scene, visit = showing.scene, showing.visit
    views = [VIEWS[key] for key in scene.modes]
    return {
        "tabs": tuple((view.key, _(view.label), _(view.line)) for view in views if view.is_a_tab),
        "others": tuple(
            (view.key, _(view.label), _(view.line)) for view in views if not view.is_a_tab
        ),
        "other_label": "" if view_of(scene).is_a_tab else _(view_of(scene).label),
        "mode": scene.mode,
        "unsaved": visit.files.editor.unsaved and not (scene.present or visit.offline),
        "present": scene.present,
        "other_languages": tuple(pair for pair in LANGUAGES.items() if pair[0] != current.get()),
    }


def _curve(scene: Scene) -> dict[str, Hashable]:
    return {
        "curves": tuple((key, curve_names()[key]) for key in curves_for(scene.landscape)),
        "chosen": scene.curve,
        "notes": " ".join(curve_notes(scene)),
    }


def _cards(showing: Showing) -> list[str]:
    view = view_of(showing.scene)
    cards = [view.card(showing)] if view.card else []
    if view.shows_rule:
        cards.append(Card("page/templates/rule.html", controls.rule_values(showing.scene)))
    return [render(card.template, card.values) for card in cards]


def _badge(showing: Showing) -> Values:
    scene, badge = showing.scene, view_of(showing.scene).badge
    card = badge(showing) if badge else None
    return {
        "plane": words.plane_words(scene),
        "effects": words.scene_words(scene),
        "spread": scene.spread
        if any(has_a_spread(scene.setup, run) for run in scene.runs)
        else None,
        "seeds": SEED_COUNT,
        "own": render(card.template, card.values) if card else "",
    }


def _lesson(showing: Showing) -> Values:
    scene, visit = showing.scene, showing.visit
    if not (lesson := visit.lesson(scene)):
        return {"lesson": None}
    page, keys = lesson.pages[scene.page], list(lessons.shipped())
    later = keys[keys.index(scene.lesson) + 1 :] if scene.lesson in keys else []
    return {
        "lesson": lesson,
        "page": {name: prose(getattr(page, name)) for name in ("title", "predict", "why")},
        "number": scene.page + 1,
        "count": len(lesson.pages),
        "strayed": visit.strayed(scene),
        "following": later[0] if later and not visit.offline else "",
    }


def _fits(scene: Scene) -> Values:
    problem = scene.landscape.fit
    return {
        "exact": fit.exact_words(problem) if problem else "",
        "slot": scene.slots[scene.selected],
        "index": scene.selected,
    }
