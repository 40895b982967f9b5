"""Which names are the two axes, and which become sliders."""

import ast
from collections.abc import Iterator
from itertools import groupby

from landscapes.errors import FormulaError, Place
from landscapes.operations import CONSTANTS
from landscapes.program import Formula

MOST_PARAMETERS = 12


def _names(tree: ast.expr) -> Iterator[ast.Name]:
    nodes = list(ast.walk(tree))
    functions = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    return (node for node in nodes if isinstance(node, ast.Name) and id(node) not in functions)


def assign_roles(
    statements: list[tuple[str, ast.expr]], declared: list[str], places: dict[str, Place]
) -> Formula:
    *definitions, (target, loss) = statements
    defined: set[str] = set()
    free: set[str] = set()
    given = {*declared, *(name for name, _tree in definitions)}
    for name, tree in statements:
        for node in _names(tree):
            node.id = _folded(node.id, given, places)
            if node.id not in defined and (node.id not in CONSTANTS or node.id in declared):
                free.add(node.id)
        if name in free or (name in declared and tree is not loss):
            raise FormulaError("{name} is used before it is defined, or in its own definition.",
                               places.get(name), name=name)  # fmt: skip
        defined.add(name)
    variables = _variables(sorted(free), declared, defined - {target})
    parameters = tuple(sorted(free - set(variables)))
    if len(parameters) > MOST_PARAMETERS:
        raise FormulaError("A formula can have at most {most} sliders.", most=MOST_PARAMETERS)
    return Formula(loss, variables, parameters, tuple(definitions))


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
                "Both {name} and {other} appear. Use one of them throughout.", places[name],
                name=name, other=other,
            )  # fmt: skip
        return other
    return name


def _variables(free: list[str], declared: list[str], taken: set[str]) -> tuple[str, str]:
    families = {
        base: sorted(members, key=lambda name: int(name.partition("_")[2]))
        for base, members in groupby((n for n in free if "_" in n), lambda n: n.partition("_")[0])
    }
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
            "the rest become sliders.", names=", ".join(chosen[:8]),
        )  # fmt: skip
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
