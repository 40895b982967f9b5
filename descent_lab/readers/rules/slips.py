"""Refusing what people type by mistake, in words that name the mistake."""

import ast
import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from landscapes import FormulaError
from landscapes.notation import GREEK, letter
from landscapes.reader.nodes import place_of
from optim import Rule
from optim.custom import KNOWN_NAMES
from optim.first_values import stuck_at_zero
from optim.functions import OF_CONSTRAINTS, QUERIES
from optim.rule import STEP_NUMBER, THETA, calls, in_order, names_read, operands

_ALIKE = 0.85  # of two names' letters; one slip in a word of seven
_COUNTERS_OR_KNOBS = {"k", "n", "count", "step", "step_num", "num_steps", "timestep"}
# Other books' signs for a name's next value, as in x⁺ = and w(t + 1) =.
_A_PLUS = r"\+ +|\^\{?\+\}?\s*|⁺\s*"
_A_BRACKETED_STEP = r"\s*[(\[][tkn](?:\s*[-+]\s*1)?[)\]]\s*"


def refuse_unreadable(text: str) -> None:
    """Before the grammar, whose own words for these would not help."""
    if found := re.search(r"(?<![\w\\])[θxw][tk][-+−]1\b", text):
        raise FormulaError(
            "A subscript seems to have been lost in copying. Write it as in {example}.",
            found.span(),
            example="θ_{t+1}",
        )
    if found := re.search(r"(\w+)_([tk])([-+−]1)(?=[\s)=;,]|$)", text):
        name, step, offset = found.groups()
        raise FormulaError(
            "{text} could mean {first} or {second}. Type the one you mean.",
            found.span(),
            text=f"“{found[0]}”",
            first=f"{name}_{{{step}{offset}}}",
            second=f"{name}_{step} {offset[0]} 1",
        )
    for pattern, error in _unreadable().items():
        if found := re.search(pattern, text, re.MULTILINE):
            raise FormulaError(error.template, found.span(), **error.values)


def _unreadable() -> dict[str, FormulaError]:
    return {
        r"\(\s*(?:i|it|iter|iteration|epoch)\s*\+\s*1\s*\)": FormulaError(
            "This may count from 0. Write t, which counts from 1."
        ),
        r"\b[fL𝑓](?:\^\{?(?:\*|\\star|\\ast)|\*(?=\s*\)))": FormulaError(
            "Write the least loss as f_star."
        ),
        r"\bif\b": FormulaError("In place of “if”, write where(condition, then, otherwise)."),
        r"\b(?:for|while)\b|\\(?:For|While)\b": FormulaError(
            "Leave out the loop, and type only the lines of one step."
        ),
        r"(?:∇|\\nabla)\s*(?:²|\^\{?2)": _a_matrix(None),
        rf"\w(?:{_A_PLUS}|{_A_BRACKETED_STEP})(?::?=(?!=)|←)": FormulaError(
            "Write the step as a subscript, as in {example}.", example="θ_{t+1} = θ_t − α g"
        ),
        r"(?:²|\^\{?2\}?)\s*=(?!=)(?![^()]*\))": FormulaError(
            "Only a name can be assigned. For a square, write b = sqrt(b^2 + …)."
        ),
        r"^\s*\w+(?:\s*,\s*\w+)+\s*=": FormulaError("Assign one name on each line."),
        r"\.\w+_\(": FormulaError("Write a call such as m.mul_(b) as an assignment: m = m * b."),
        r"//": FormulaError("Write a // b as floor(a / b)."),
        r"(?:\\sum|[∑Σ])\s*_": FormulaError(
            "For a sum over the steps, keep a running total, as in r = r + g^2."
        ),
        r"/\s*(?:∂|\\partial\s|d)\s*y\b": FormulaError(
            "θ holds all the parameters, so one line moves them all, as in θ ← θ − α g."
        ),
        r"/\s*(?:∂|\\partial|d(?:θ|theta|[xw])\b)": FormulaError(
            "Write the gradient as g, or as ∇L(…) at another point."
        ),
    }


def refuse_slips(rule: Rule) -> None:
    """These could be run, but would not be what anybody meant."""
    _refuse_misspelled(rule)
    _refuse_resets(rule)
    _refuse_t_as_a_rate(rule)
    _refuse_counters_as_knobs(rule)
    trees = [line.tree for line in rule.lines if line.name in rule.affecting_theta]
    if not any(calls(tree, query) for tree in trees for query in QUERIES.keys() - OF_CONSTRAINTS):
        raise FormulaError("θ does not depend on the gradient, which is called g. Check each name.")
    for name in stuck_at_zero(rule):
        raise FormulaError(
            "{name} starts at 0 and stays there. Give it a first value, as in {line}.",
            name=letter(name),
            line=f"{name}_0 = 0.01",
        )
    powers = (n for n in rule.nodes if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Pow))
    bases = [power.left for power in powers]
    for node in (node for node in rule.nodes if isinstance(node, ast.Name)):
        if node.id == "e" and "e" not in rule.assigned and node not in bases:
            raise FormulaError("e could mean ε or 2.718. Write eps or exp(1).", place_of(node))
        if node.id == "H" and "H" in rule.knobs:
            raise _a_matrix(place_of(node))


def _a_matrix(place: tuple[int, int] | None) -> FormulaError:
    return FormulaError(
        "A rule cannot hold a matrix. Newton’s method and BFGS are built in.", place
    )


def _refuse_misspelled(rule: Rule) -> None:
    """A misspelled name would become a knob."""
    knobs = {*rule.knobs} - {*KNOWN_NAMES, *GREEK}
    for line in rule.lines:
        for node in in_order(line.tree):
            if isinstance(node, ast.Name) and node.id in knobs:
                in_other_case = [line.name] if line.name.lower() == node.id.lower() else []
                for meant in in_other_case or _alike(node.id, rule.assigned):
                    raise FormulaError(
                        "{text} is never assigned. Did you mean {name}?",
                        place_of(node),
                        text=f"“{node.id}”",
                        name=f"“{meant}”",
                    )


def _alike(word: str, names: Collection[str]) -> list[str]:
    """A name with another number or ending is no misspelling."""
    stem = word.rstrip("0123456789_")
    others = [n for n in names if not (n.startswith(f"{stem}_") or word.startswith(f"{n}_"))]
    return get_close_matches(word, others, n=1, cutoff=_ALIKE)


def _refuse_t_as_a_rate(rule: Rule) -> None:
    """Some books write x − t ∇f(x). Here that step would grow without end."""

    def factors(node: ast.expr) -> list[ast.expr]:
        is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        return [each for side in operands(node) for each in factors(side)] if is_product else [node]

    for line in rule.lines:
        is_sum = isinstance(line.tree, ast.BinOp) and isinstance(line.tree.op, ast.Add | ast.Sub)
        if line.name == THETA and is_sum and not rule.knobs:
            for factor in factors(operands(line.tree)[1]):
                if (
                    ast.unparse(factor) == STEP_NUMBER
                    and names_read(line.tree).count(STEP_NUMBER) == 1
                ):
                    raise FormulaError(
                        "t counts the steps. For a step size, use another letter.", place_of(factor)
                    )


def _refuse_counters_as_knobs(rule: Rule) -> None:
    """In x − step·g, step is a rate. In β^step or α/√k, it may well count the steps."""

    def non_factors(node: ast.expr) -> Iterator[ast.expr]:
        match node:
            case ast.BinOp(_, ast.Div(), divisor):
                yield divisor
            case ast.BinOp(_, ast.Pow()) | ast.Call(ast.Name("sqrt" | "exp" | "log" | "cos")):
                yield node

    doubtful = _COUNTERS_OR_KNOBS & set(rule.knobs)
    parts = (p for line in rule.lines for node in in_order(line.tree) for p in non_factors(node))
    for node in (node for part in parts for node in in_order(part)):
        if isinstance(node, ast.Name) and node.id in doubtful:
            raise FormulaError(
                "If “{name}” counts the steps, write t. For a knob, use another letter.",
                place_of(node),
                name=node.id,
            )


def _refuse_resets(rule: Rule) -> None:
    """A program's m = 0 stands before its loop, but every line here is within it."""
    for place, line in enumerate(rule.lines):
        later = (other for other in rule.lines[place + 1 :] if other.name == line.name)
        is_zero = isinstance(line.tree, ast.Constant) and line.tree.value == 0
        if is_zero and any(line.name in names_read(other.tree) for other in later):
            raise FormulaError(
                "This would set {name} to 0 in every step. Leave the line out: it starts at 0.",
                place_of(line.tree),
                name=letter(line.name),
            )
