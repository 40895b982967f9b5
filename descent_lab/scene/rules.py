"""A scene's own update rules: defining, rewriting and renaming them."""

import re
from dataclasses import replace
from itertools import count

from descent_lab import engine
from descent_lab.errors import InputError, explained, quote
from descent_lab.language import _
from descent_lab.scene.model import MOST_RUNS, Scene
from descent_lab.scene.reading import squash
from optim import OPTIMIZERS, Optimizer
lazy from descent_lab.readers.rules import as_text, read_optimizer  # slow to import

NEW_RULE = "+"  # in the picker, where a key would stand
MOST_RULES = MOST_RUNS

# The colon of a pasted line, such as `if norm(g) > c:`, does not end a name.
_NAMED = re.compile(r"(?!\s*(?:if|for|while|with|def)\b[^:]*[(<>])\s*([^:=←;\n]*):(?!=)\s*")
_NAME = re.compile(r"[^\W_][\w -]{0,29}")
_FIRST_NAME = "mine"
_FIRST_TEXT = "θ = θ - α * g / (norm(g) + ε)"
_SECONDS = 0.03  # to read a rule, and to compare it with the built-in ones


def read_definition(definition: str) -> Optimizer:
    """From "NAME: TEXT", or from the text alone."""
    named = _NAMED.match(definition)
    name, text = (named[1], definition[named.end() :]) if named else (_FIRST_NAME, definition)
    return typed_rule(_checked_name(name), text)


def write_definition(optimizer: Optimizer) -> str:
    return f"{optimizer.key}: {optimizer.text}"


def typed_rule(name: str, text: str) -> Optimizer:
    # Spaces of any kind become plain ones, but a new line may end a statement.
    with explained(f"rule {name}"):
        return _read(name, re.sub(r"[^\S\n]", " ", text).rstrip())


@engine.remembered(lambda _name, _text: _SECONDS)
def _read(name: str, text: str) -> Optimizer:
    optimizer = read_optimizer(name, text)
    return replace(optimizer, text=text.strip())  # the blank lines only count in an error's place


def _checked_name(text: str) -> str:
    name = " ".join(text.split())
    if not _NAME.fullmatch(name):
        raise InputError(
            _(
                "rule: {name} cannot be a name. Use up to 30 letters, digits, spaces and hyphens.",
                name=quote(name),
            )
        )
    if squash(name) in map(squash, OPTIMIZERS):
        raise InputError(_("rule: {name} is built in. Pick another name.", name=quote(name)))
    return name


def defining(scene: Scene, rule: Optimizer, in_place_of: str = "") -> Scene:
    """With this rule too. The runs of the one that it replaces go on with it."""
    others = [each for each in scene.rules if each.key != in_place_of]
    if squash(rule.key) in (squash(each.key) for each in others):
        raise InputError(_("rule: two rules cannot both be called {name}.", name=quote(rule.key)))
    if len(others) >= MOST_RULES:
        raise InputError(_("rule: a scene holds at most {most} rules.", most=MOST_RULES))
    rules = [rule if each.key == in_place_of else each for each in scene.rules]
    runs = (
        run.rewritten_as(rule, scene.landscape) if run.key == in_place_of else run
        for run in scene.own_runs
    )
    return replace(scene, rules=tuple(dict.fromkeys([*rules, rule]))).with_runs(tuple(runs))


def with_new_rule(scene: Scene, name: str = _FIRST_NAME, text: str = _FIRST_TEXT) -> Scene:
    """It comes last, under a name that is free. The oldest rule that no run uses makes room."""
    used = {run.key for run in scene.runs}
    unused = [rule for rule in scene.rules if rule.key not in used]
    if len(scene.rules) >= MOST_RULES and unused:
        scene = replace(scene, rules=tuple(rule for rule in scene.rules if rule != unused[0]))
    taken = {squash(rule.key) for rule in scene.rules}
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return defining(scene, typed_rule(next(n for n in names if squash(n) not in taken), text))


def opened_for_editing(scene: Scene, index: int) -> Scene:
    """The run at this index, on the same path, with a copy of its built-in rule."""
    run = scene.own_runs[index]
    if run.optimizer.text:
        return replace(scene, selected=index)
    if run.optimizer.rule.holds_a_matrix:
        raise InputError(_("A rule that holds a matrix cannot be typed."))
    scene = with_new_rule(scene, f"my-{run.key}", as_text(run.optimizer.rule))
    return scene.with_run(index, run.rewritten_as(scene.rules[-1], scene.landscape))


def rewritten(scene: Scene, index: int, text: str) -> Scene:
    name = scene.runs[index].key
    return defining(replace(scene, selected=index), typed_rule(name, text), in_place_of=name)


def renamed(scene: Scene, index: int, name: str) -> Scene:
    rule = scene.runs[index].optimizer
    return defining(scene, typed_rule(_checked_name(name), rule.text), in_place_of=rule.key)
