"""From the grammar's trees to a rule's, where operations are element-wise unless they say not."""

import ast
import math

from landscapes import FormulaError
from landscapes.reader.nodes import Caret, Dot, place_of
from optim import Rule
from optim.functions import VECTOR
from optim.rewriting import changed
from optim.rule import GRADIENT, THETA, Assignment, call, function_of, names_read, shape_of
from optim.searches import USUAL_SHRINK, USUAL_SUFFICIENT


def rule_tree(tree: ast.expr) -> ast.expr:
    found = changed(tree, lambda node: ast.copy_location(_meaning(node), node))
    for node in ast.walk(found):
        if isinstance(node, ast.Constant) and node.value == math.inf:
            raise FormulaError("This holds a number that is too large.", place_of(found))
    return found


def _meaning(node: ast.expr) -> ast.expr:
    match node:
        case ast.Call(ast.Name("bars"), [inner]):
            return call("abs", inner)
        case ast.Call(ast.Name("max" | "min" as name), [vector], []):
            return call("largest" if name == "max" else "least", vector)
        case ast.Call(ast.Name("search"), [_, _, _, _] as given):
            return call("search", *given, *map(ast.Constant, (USUAL_SUFFICIENT, USUAL_SHRINK)))
        case ast.Call(ast.Name("norm"), [vector, ast.Constant(2)]):
            return call("norm", vector)
        case ast.Call(ast.Name("norm"), [vector, ast.Constant(1 | math.inf as order)]):
            return call("sum" if order == 1 else "largest", call("abs", vector))
        case ast.Call(ast.Name("T"), [vector]) | ast.BinOp(vector, Caret(), ast.Name("T")):
            return call("transpose", vector)
        case ast.BinOp(left, ast.MatMult(), right):
            return call("dot", _untransposed(left) or left, right)
        case ast.BinOp(left, ast.Mult(), right) if row := _untransposed(left):
            return call("dot", row, right)
        case ast.BinOp(ast.BinOp(factor, ast.Mult(), left), ast.Mult(), right) if row := (
            _untransposed(left)
        ):
            return ast.BinOp(factor, ast.Mult(), call("dot", row, right))
    return node


def _untransposed(node: ast.expr) -> ast.expr | None:
    is_transposed = isinstance(node, ast.Call) and function_of(node) == "transpose"
    return node.args[0] if isinstance(node, ast.Call) and is_transposed else None


def with_one_gradient(lines: list[Assignment]) -> list[Assignment]:
    """∇L(θ), written twice, means the same gradient with the same noise. That is g."""
    names = [line.name for line in lines]
    if GRADIENT in names or THETA not in names:
        return lines
    uses = sum(names_read(line.tree).count(GRADIENT) for line in lines)

    def as_g(node: ast.expr) -> ast.expr:
        nonlocal uses
        match node:
            case ast.Call(ast.Name("grad"), [ast.Name("theta")]):
                uses += 1
                return ast.Name(GRADIENT)
        return node

    moved = names.index(THETA) + 1  # after that line, θ is another point
    merged = [Assignment(line.name, changed(line.tree, as_g)) for line in lines[:moved]]
    return [*merged, *lines[moved:]] if uses > 1 else lines


def with_plain_operators(rule: Rule) -> Rule:
    """The grammar tells the signs of a product apart. Here they all mean the same."""

    def plain(node: ast.expr) -> ast.expr:
        if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Pow)):
            return node
        sides = (shape_of(side, rule.shapes, checked=False) for side in (node.left, node.right))
        if isinstance(node.op, Dot) and all(shape == VECTOR for shape in sides):
            raise FormulaError(
                "Between two vectors, · could mean either product. Write a * b for each element, "
                "or dot(a, b).",
                place_of(node),
            )
        node.op = ast.Mult() if isinstance(node.op, ast.Mult) else ast.Pow()
        return node

    return Rule(tuple(Assignment(line.name, changed(line.tree, plain)) for line in rule.lines))
