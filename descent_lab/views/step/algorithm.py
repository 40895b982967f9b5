"""A rule line by line, with a blank for each number, which the browser fills in for any step."""

import ast
from dataclasses import dataclass

from descent_lab import engine
from descent_lab.figures import typeset
from descent_lab.language import _
from descent_lab.scene.model import Setup
from descent_lab.views.step.arrows import part_names
from optim import Optimizer
from optim.constraints import rule_on
from optim.functions import CONSTANTS, SIGNATURES
from optim.rewriting import is_gradient, renamed, with_gradients_named
from optim.roles import parts_of, roles_of
from optim.rule import Assignment, function_of, in_order, operands


@dataclass(frozen=True)
class Line:
    """MathML, in which the browser fills each element that has a data-number."""

    rule: str
    working: str
    result: str
    effect: str = ""  # the name of the effect, on a line that is not the rule's own


@dataclass(frozen=True)
class Algorithm:
    lines: list[Line]
    parts: list[tuple[str, str]]  # of the move, each with its name in words
    rescales: bool  # each axis by its own factor


@engine.remembered(has_words=True)
def algorithm(setup: Setup, optimizer: Optimizer) -> Algorithm:
    """The setup has the run's own effects."""
    rule = with_gradients_named(rule_on(optimizer.rule, setup.landscape))
    roles = roles_of(optimizer.rule)
    # What each name holds so far: where its numbers are, and the part whose colour it takes.
    sources: dict[str, str] = {}
    parts = dict.fromkeys(roles.momentum, "momentum") | dict.fromkeys(roles.decay_knobs, "decay")

    def coloured(name: str) -> str:
        return f'<mrow class="{parts.get(name, "")}">{typeset.symbol(name)}</mrow>'

    def filled(name: str) -> str:
        if name in CONSTANTS and name not in rule.assigned:
            return typeset.symbol(name)
        source = sources.get(name, f"before.{name}")
        return f'<mn class="{parts.get(name, "")}" data-number="{source}"></mn>'

    lines, calls = [], 0
    for number, line in enumerate(rule.lines):
        shown, result = typeset.assignment(rule, number, coloured), f"line.{number}"
        if is_gradient(line.tree):
            lines += _gradient_lines(
                setup, line, shown, call=calls, gradient=typeset.gradient_name(rule), result=result
            )
            calls += 1
        elif isinstance(line.tree, ast.Name) or _takes_whole_vectors(line.tree):
            lines.append(Line(shown, "", result))
        else:
            lines.append(Line(shown, _math(typeset.expression(line.tree, filled)), result))
        sources[line.name], parts[line.name] = result, "gradient" if is_gradient(line.tree) else ""
    named_parts = [(part, part_names()[part]) for part in parts_of(rule)]
    return Algorithm(lines, named_parts, rescales=bool(roles_of(rule).direction))


def _gradient_lines(
    setup: Setup, line: Assignment, shown: str, *, call: int, gradient: str, result: str
) -> list[Line]:
    """The rule's g = ∇L(…), and then a line for each effect that changes g, in their order."""
    point = [f'<mn data-number="at.{call}" data-axis="{axis}"></mn>' for axis in (0, 1)]
    lines = [Line(shown, _math(typeset.call(gradient, point)), f"true.{call}")]
    # In the texts below G is the gradient, X its point, and N and S are numbers of this call.
    names = {"G": ast.Name(line.name), "X": operands(line.tree)[0], "N": ast.Name("xi")}

    def coloured(name: str) -> str:
        return (
            f'<mrow class="{"gradient" if name == line.name else ""}">{typeset.symbol(name)}</mrow>'
        )

    def replacing(text: str) -> str:
        tree = renamed(ast.parse(text, mode="eval").body, names)
        return typeset.equation(typeset.symbol(line.name), "←", tree, coloured)

    def working(text: str) -> str:
        sources = {"G": lines[-1].result, "N": f"noise.{call}", "S": f"length.{call}"}

        def filled(name: str) -> str:
            part = "gradient" if name == "G" else ""
            return f'<mn class="{part}" data-number="{sources[name]}"></mn>'

        return _math(typeset.expression(ast.parse(text, mode="eval").body, filled))

    if (fit := setup.landscape.fit) and fit.uses_batches:
        numbers = _math(typeset.call("batch_grad", point))
        lines.append(Line(replacing("batch_grad(X)"), numbers, f"batch.{call}", _("mini-batch")))
    if setup.effects.noise:
        lines.append(Line(replacing("G + N"), working("G + N"), f"noisy.{call}", _("noise")))
    if limit := setup.effects.clip:
        shown, numbers = replacing(f"G * min(1, {limit} / norm(G))"), f"G * min(1, {limit} / S)"
        lines.append(Line(shown, working(numbers), result, _("clipping")))
    return lines


def _takes_whole_vectors(tree: ast.expr) -> bool:
    """Then the numbers of one axis do not give the result."""
    calls = (node for node in in_order(tree) if isinstance(node, ast.Call))
    return any(function_of(call) in SIGNATURES for call in calls)


def _math(element: str) -> str:
    return f'<math displaystyle="true">{element}</math>'
