"""Expression trees as MathML, which browsers typeset themselves."""

import ast
import html
import re
from collections.abc import Callable
from functools import reduce

from descent_lab import engine
from descent_lab.language import _
from landscapes import Formula
from landscapes.notation import CHANGE, GREEK, SYMBOLS
from optim import Rule
from optim.constraints import is_proximal
from optim.rule import THETA

_COMPARISON, _SUM, _PRODUCT, _ATOM = range(4)
_COMPARISONS = {
    ast.Lt: "&lt;",
    ast.LtE: "≤",
    ast.Gt: "&gt;",
    ast.GtE: "≥",
    ast.Eq: "=",
    ast.NotEq: "≠",
}
_ACCENTS = {"hat": "ˆ", "bar": "¯", "tilde": "˜"}
_NABLA = '<mi mathvariant="normal">∇</mi>'
_FUNCTION_NAMES = {
    "grad": f"{_NABLA}<mi>L</mi>",
    "batch_grad": f"{_NABLA}<msub><mi>L</mi><mtext>batch</mtext></msub>",
    "smooth_grad": f"{_NABLA}<mi>f</mi>",
    "hess": f"<msup>{_NABLA}<mn>2</mn></msup><mi>L</mi>",
    "loss": "<mi>L</mi>",
    "largest": "<mi>max</mi>",
    "least": "<mi>min</mi>",
    "sum": '<mo largeop="false">∑</mo>',
    "log": "<mi>ln</mi>",
    "log2": "<msub><mi>log</mi><mn>2</mn></msub>",
    "log10": "<msub><mi>log</mi><mn>10</mn></msub>",
}
_TIMES = '<mo lspace="0" rspace="0.05em">\u2063</mo>'  # the unseen sign of a matrix product
_MATRIX_FORMS = {
    "dot": f"<msup>{{0}}<mo>⊤</mo></msup>{_TIMES}{{1}}",
    "outer": f"{{0}}{_TIMES}<msup>{{1}}<mo>⊤</mo></msup>",
    "apply": f"{{0}}{_TIMES}{{1}}",
    "sandwich": f"<msup>{{0}}<mo>⊤</mo></msup>{_TIMES}{{1}}{_TIMES}{{0}}",
    "solve": f"<msup>{{0}}<mn>−1</mn></msup>{_TIMES}{{1}}",
}
_SEARCHED = "tau"  # the variable of an exact search

Namer = Callable[[str], str]


def symbol(name: str) -> str:
    base, _bar, suffix = name.partition("_")
    if base == CHANGE and suffix:
        return f'<mrow><mi mathvariant="normal">Δ</mi>{symbol(suffix)}</mrow>'
    mark = f"<mi>{html.escape(SYMBOLS.get(base, base))}</mi>"
    accent, _bar, rest = suffix.partition("_")
    if accent in _ACCENTS:
        mark = f'<mover accent="true">{mark}<mo stretchy="false">{_ACCENTS[accent]}</mo></mover>'
        suffix = rest
    if suffix == "prime":
        return f"<msup>{mark}<mo>′</mo></msup>"
    if suffix:
        tag = "mn" if suffix.isdigit() else "mi"
        return f"<msub>{mark}<{tag}>{html.escape(GREEK.get(suffix, suffix))}</{tag}></msub>"
    return mark


def _fenced(inner: str, left: str = "(", right: str = ")") -> str:
    stretchy = str(any(tall in inner for tall in ("<mfrac", "<msqrt", "<mtable"))).lower()
    edge = f'<mo stretchy="{stretchy}" lspace="0" rspace="0">{{}}</mo>'
    return f"<mrow>{edge.format(left)}{inner}{edge.format(right)}</mrow>"


def _number(value: float) -> str:
    digits, _e, power = repr(float(value)).removesuffix(".0").partition("e")
    if not power:
        return f"<mn>{digits}</mn>"
    ten = f"<msup><mn>10</mn><mn>{str(int(power)).replace('-', '−')}</mn></msup>"
    return ten if digits == "1" else f"<mrow><mn>{digits}</mn><mo>×</mo>{ten}</mrow>"


def _rank(node: ast.expr) -> int:
    match node:
        case ast.Compare():
            return _COMPARISON
        case ast.Call(func=ast.Name(id="where")):
            return _SUM  # its brace has no partner to show where it ends
        case ast.Call(func=ast.Name(id=name)) if name in _MATRIX_FORMS:
            return _PRODUCT
        case ast.BinOp(op=ast.Add() | ast.Sub()) | ast.UnaryOp():
            return _SUM
        case ast.BinOp() | ast.Call(func=ast.Name(id="sqrt" | "radians")):
            return _PRODUCT
        case ast.Constant(value=int() | float() as value) if "e" in repr(float(value)):
            return _PRODUCT
    return _ATOM


def expression(node: ast.expr, name: Namer = symbol) -> str:
    """One MathML element."""

    def at_least(rank: int, child: ast.expr) -> str:
        inner = expression(child, name)
        return inner if _rank(child) >= rank else _fenced(inner)

    match node:
        case ast.Constant(value=int() | float() as value):
            return _number(value)
        case ast.Name(id=text):
            return name(text)
        case ast.UnaryOp(operand=operand):
            return f'<mrow><mo form="prefix">−</mo>{at_least(_PRODUCT, operand)}</mrow>'
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as op, right=right):
            sign = "+" if isinstance(op, ast.Add) else "−"
            return (
                f"<mrow>{_first_term(left, name)}<mo>{sign}</mo>{at_least(_PRODUCT, right)}</mrow>"
            )
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            return f"<mfrac>{at_least(_SUM, left)}{at_least(_SUM, right)}</mfrac>"
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            return f"<msup>{at_least(_ATOM, left)}{at_least(_SUM, right)}</msup>"
        case ast.BinOp(left=left, right=right):
            first = at_least(_SUM if isinstance(left, ast.UnaryOp) else _PRODUCT, left)
            second = at_least(_PRODUCT, right)
            # Side by side, two numbers would read as one, and 2 before ½ as a mixed number.
            # And lr before g, or g before g, would read as one word.
            if (
                re.match(r"(<(mrow|msup|mfrac)>)*<mn", second)
                or _has_a_word(node)
                or first == second
            ):
                return f"<mrow>{first}<mo>⋅</mo>{second}</mrow>"
            gap = "0.17em" if re.match(r"(<\w+>)*<mi>\w\w", second) else "0.05em"
            return f'<mrow>{first}<mo lspace="0" rspace="{gap}">\u2062</mo>{second}</mrow>'
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            sign = _COMPARISONS[type(op)]
            return f"<mrow>{at_least(_SUM, left)}<mo>{sign}</mo>{at_least(_SUM, right)}</mrow>"
        case ast.Call(func=ast.Name(id="radians"), args=[angle]):
            return f'<mrow>{at_least(_ATOM, angle)}<mo lspace="0" rspace="0">°</mo></mrow>'
        case ast.Call(func=ast.Name(id="argmin"), args=[point, direction]):
            return call("argmin", [expression(_along(point, direction), name)])
        case ast.Call(func=ast.Name(id="where")):
            return _cases(node, name)
        case ast.Call(func=ast.Name(id=function), args=args) if function in _MATRIX_FORMS:
            return call(function, [at_least(_ATOM, arg) for arg in args])
        case ast.Call(func=ast.Name(id=function), args=args):
            return call(function, [expression(arg, name) for arg in args])
    raise ValueError(f"cannot typeset {ast.unparse(node)}")


def _along(point: ast.expr, direction: ast.expr) -> ast.expr:
    """The point that a search tries, as θ − τg and not as θ + τ(−g)."""
    sign: ast.operator = ast.Add()
    if isinstance(direction, ast.UnaryOp):
        sign, direction = ast.Sub(), direction.operand
    return ast.BinOp(point, sign, ast.BinOp(ast.Name(_SEARCHED), ast.Mult(), direction))


def _has_a_word(product: ast.expr) -> bool:
    """Whether any factor is a name of several letters."""
    if isinstance(product, ast.BinOp) and isinstance(product.op, ast.Mult):
        return _has_a_word(product.left) or _has_a_word(product.right)
    if isinstance(product, ast.UnaryOp):
        return _has_a_word(product.operand)
    base = product.id.partition("_")[0] if isinstance(product, ast.Name) else ""
    return len(base) > 1 and base not in (*SYMBOLS, CHANGE)


def _first_term(node: ast.expr, name: Namer) -> str:
    is_open = isinstance(node, ast.Compare) or (isinstance(node, ast.Call) and _rank(node) == _SUM)
    return _fenced(expression(node, name)) if is_open else expression(node, name)


def _cases(node: ast.expr, name: Namer) -> str:
    rows = []
    while isinstance(node, ast.Call) and ast.unparse(node.func) == "where":
        condition, value, node = node.args
        rows.append((value, f"<mtext>{_('if')}\u00a0</mtext>{expression(condition, name)}"))
    rows.append((node, f"<mtext>{_('otherwise')}</mtext>"))
    cells = (f"<mtr><mtd>{expression(v, name)}</mtd><mtd>{when}</mtd></mtr>" for v, when in rows)
    return f"<mrow><mo>{{</mo><mtable>{''.join(cells)}</mtable></mrow>"


def call(function: str, args: list[str]) -> str:
    if function in _MATRIX_FORMS:
        return f"<mrow>{_MATRIX_FORMS[function].format(*args)}</mrow>"
    match function:
        case "sqrt":
            return f"<msqrt>{args[0]}</msqrt>"
        case "identity":
            return "<mi>I</mi>"
        case "axis":
            return f"<msub><mi>e</mi>{args[1]}</msub>"
        case "argmin":
            head = f'<msub><mi>argmin</mi>{symbol(_SEARCHED)}</msub><mspace width="0.2em"/>'
            return f"<mrow>{head}{call('loss', args)}</mrow>"
        case "abs":
            return _fenced(args[0], "|", "|")
        case "norm":
            return _fenced(args[0], "‖", "‖")
    head = _FUNCTION_NAMES.get(function, f"<mi>{function}</mi>")
    return f"<mrow>{head}<mo>\u2061</mo>{_fenced('<mo>,</mo>'.join(args))}</mrow>"


def equation(left: str, sign: str, node: ast.expr, name: Namer = symbol) -> str:
    """One <math> for each term of a sum, because a browser wraps between them and not within."""
    terms = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        term = expression(node.right, name)
        operator = f'<mo form="infix">{"+" if isinstance(node.op, ast.Add) else "−"}</mo>'
        terms.append(operator + (term if _rank(node.right) > _SUM else _fenced(term)))
        node = node.left
    first = (
        _first_term(node, name)
        if terms or isinstance(node, ast.Compare)
        else expression(node, name)
    )
    terms.append(f"{left}<mo>{sign}</mo>{first}")
    return "<wbr>".join(f'<math displaystyle="true">{term}</math>' for term in reversed(terms))


def assignment(rule: Rule, number: int, name: Namer = symbol) -> str:
    """An arrow replaces a value that the name had; an equals sign names a new one."""
    line, earlier = rule.lines[number], (each.name for each in rule.lines[:number])
    sign = "←" if line.name in (THETA, *rule.state, *earlier) else "="
    shown = equation(symbol(line.name), sign, line.tree, name)
    return shown.replace(_FUNCTION_NAMES["grad"], _FUNCTION_NAMES[gradient_name(rule)])


def gradient_name(rule: Rule) -> str:
    """A proximal rule is handed the gradient of f, the loss without its penalty."""
    return "smooth_grad" if is_proximal(rule) else "grad"


@engine.remembered(has_words=True)
def rule_lines(rule: Rule) -> list[str]:
    return [assignment(rule, number) for number in range(len(rule.lines))]


@engine.remembered()
def formula_lines(formula: Formula, is_penalised: bool) -> list[str]:
    head = "<mi>L</mi>" + _fenced("<mo>,</mo>".join(map(symbol, formula.variables)))
    tree = formula.tree
    if is_penalised:
        sizes: list[ast.expr] = [
            ast.Call(ast.Name("abs"), [ast.Name(name)]) for name in formula.variables
        ]
        total = reduce(lambda left, right: ast.BinOp(left, ast.Add(), right), sizes)
        tree = ast.BinOp(tree, ast.Add(), ast.BinOp(ast.Name("λ"), ast.Mult(), total))
    return [
        equation(head, "=", tree),
        *(equation(symbol(name), "=", part) for name, part in formula.definitions),
    ]
