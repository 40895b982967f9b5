"""Which names are the two axes, and which become sliders."""

import ast
import re
from dataclasses import replace
from itertools import groupby

from landscapes.errors import FormulaError, Place
from landscapes.notation import GREEK
from landscapes.operations import CONSTANTS
from landscapes.program import Formula
from landscapes.reader.arrays import Expanded
from landscapes.reader.nodes import names_in
from landscapes.reader.statements import Source

MOST_PARAMETERS = 12


def assign_roles(expanded: Expanded, source: Source, places: dict[str, Place]) -> Formula:
    statements, declared = expanded.statements, list(expanded.axes or source.declared)
    *definitions, (target, loss) = statements
    defined: set[str] = set()
    free: set[str] = set()
    given = {*declared, *(name for name, _tree in definitions)}
    for name, tree in statements:
        for node in names_in(tree):
            node.id = _folded(node.id, given, places)
            if node.id not in defined and (node.id not in CONSTANTS or node.id in declared):
                free.add(node.id)
        if name in free or (name in declared and tree is not loss):
            raise FormulaError(
                "{name} is used before it is defined, or in its own definition.",
                places.get(name),
                name=name,
            )
        defined.add(name)
    taken = defined - {target}
    variables = _variables(sorted(free), declared, taken)
    needed = _needed(statements) & free
    ignores_axes = bool(needed) and not needed & set(variables)
    if len(declared) == 1 and (ignores_axes or source.declares_vector):
        variables = _spelled_out(needed) or variables
    if needed and not needed & set(variables):
        raise FormulaError(
            "This loss depends on {names}, but not on its variables {variables}. Name the two "
            "that it depends on, as in f(x, y) = x^2 + y^2, or write f(w) = w_1^2 + w_2^2.",
            names=", ".join(sorted(needed)[:8]),
            variables=", ".join(source.declared or variables),
        )
    parameters = tuple(sorted(free - set(variables)))
    if len(parameters) > MOST_PARAMETERS:
        raise FormulaError("A formula can have at most {most} sliders.", most=MOST_PARAMETERS)
    used = [name for name in variables if name in free]
    is_of_a_pair = len(declared) > 1 or source.declares_vector or "_" in "".join(variables)
    lone = used[0] if len(used) == 1 and not is_of_a_pair else ""
    formula = Formula(loss, variables, parameters, tuple(definitions), lone)
    return _with_aliases(formula, expanded.aliases)


def _needed(statements: list[tuple[str, ast.expr]]) -> set[str]:
    """The names that the loss uses, itself or through definitions."""
    *definitions, (_target, loss) = statements
    names = {node.id for node in names_in(loss)}
    for name, tree in reversed(definitions):
        if name in names:
            names |= {node.id for node in names_in(tree)}
    return names


def _spelled_out(names: set[str]) -> tuple[str, str] | None:
    """The two elements of a declared vector under other names, as in f(w) = x^2 + y^2."""
    if {"x", "y"} <= names:
        return None if any(len(m) > 1 for m in _families(sorted(names)).values()) else ("x", "y")
    pairs = [members for members in _families(sorted(names)).values() if len(members) == 2]
    return (pairs[0][0], pairs[0][1]) if len(pairs) == 1 else None


def _with_aliases(formula: Formula, aliases: dict[str, str]) -> Formula:
    """After x, y = w, the axes are called x and y, and not w_0 and w_1."""
    names = [aliases.get(name, "") for name in formula.variables]
    taken = {*formula.parameters, *CONSTANTS, *(name for name, _tree in formula.definitions)}
    if not all(names) or taken & set(names) or names[0] == names[1]:
        return formula
    # Written out without its head, the formula must still have the same axes in the same order.
    indexed = len(_families(sorted(names))) == 1 and all("_" in name for name in names)
    plain = all(re.fullmatch(r"[a-z]|" + "|".join(GREEK), n.partition("_")[0]) for n in names)
    if not (plain and (names == ["x", "y"] or indexed or not formula.parameters)):
        return formula
    if list(_variables(sorted(names), [], set())) != names:
        return formula
    trees = [formula.tree, *(tree for _name, tree in formula.definitions)]
    for node in {node for tree in trees for node in names_in(tree)}:
        node.id = aliases.get(node.id, node.id)
    return replace(formula, variables=tuple(names))


def _folded(name: str, given: set[str], places: dict[str, Place]) -> str:
    """MATLAB's X is x, and Wolfram's E is e."""
    other = name.swapcase()
    if name in given:
        return name
    if other in given or name == "E":
        return other
    if name[0] in "XY" and len(name.partition("_")[0]) == 1:
        if other in places:
            raise FormulaError(
                "Both {name} and {other} appear. Use one of them throughout.",
                places.get(name),
                name=name,
                other=other,
            )
        return other
    return name


def _families(names: list[str]) -> dict[str, list[str]]:
    """The numbered names among these sorted ones, under the letter that they share."""
    return {
        base: sorted(members, key=lambda name: int(name.partition("_")[2]))
        for base, members in groupby((n for n in names if "_" in n), lambda n: n.partition("_")[0])
    }


def _variables(free: list[str], declared: list[str], taken: set[str]) -> tuple[str, str]:
    families = _families(free)
    pairs = [members for members in families.values() if len(members) == 2]
    if declared:
        vector = len(declared) == 1 and declared[0] not in free and declared[0] in families
        chosen = families[declared[0]] if vector else declared
    elif "x" in free and "y" in free:
        chosen = ["x", "y"]
    elif len(pairs) == 1 and not (pairs[0][0][0] not in "xw" and {"x", "y"} & {*free}):
        chosen = pairs[0]
    elif len(free) <= 2:
        chosen = sorted(free, key=lambda name: (name != "x", name == "y"))
    else:
        usual = [families[base] for base in ("x", "w", "theta") if base in families]
        chosen = [name for name in free if name in ("x", "y")] or (usual[0] if usual else free)
    if len(chosen) > 2:
        raise FormulaError(
            "A surface has two variables, and this has {names}. Name two, as in f(u, v) = …, and "
            "the rest become sliders.",
            names=", ".join(chosen[:8]),
        )
    if len(chosen) == 2:
        return chosen[0], chosen[1]
    # With fewer than two, the other axis is one along which the surface is level.
    name = chosen[0] if chosen else "x"
    base, _bar, index = name.partition("_")
    partners = [f"{base}_{1 if index in ('0', '2') else 2}"] if index else []
    unused = (
        n for n in (*partners, *"yxzuvwabcdfghijklmnopqrst") if n not in {name, *free, *taken}
    )
    partner = next(unused, "y_0")
    return (partner, name) if name == "y" or index == "2" else (name, partner)
