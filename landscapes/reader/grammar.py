"""Tokens to a tree. Where people read a formula in two ways, it is refused with both."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import pairwise
from typing import Any, NoReturn

import lark

from landscapes.errors import FormulaError
from landscapes.reader.nodes import Caret, Cross, Dot, ElementWise, SideBySide, placed
from landscapes.reader.tokens import Token

_GRAMMAR = """
?start: relation
?relation: sum | sum COMPARISON sum -> comparison
?sum: term | sum PLUS term -> binary | sum MINUS term -> binary
?term: signed | term TIMES signed -> binary | term OVER signed -> binary
     | term AT signed -> binary
?signed: chain | MINUS signed -> sign | PLUS signed -> sign
chain: item+
?item: atom | atom POWER exponent -> power
?exponent: item | MINUS exponent -> sign | PLUS exponent -> sign
?atom: NUMBER -> number | NAME -> name | FUNC -> function | group
     | CALL OPEN arguments CLOSE -> call
     | atom METHOD OPEN [arguments] CLOSE -> method
     | atom POSTFIX -> postfix
     | atom SUBSCRIPT -> subscript
     | BAR sum UNBAR -> bars
     | FRAC part part -> fraction
?part: group | NUMBER -> number | NAME -> name | NAME SUBSCRIPT -> element
group: OPEN row (_SEMICOLON row)* CLOSE
row: entry (_COMMA entry)*
?entry: relation | sum FOR sum -> comprehension
arguments: argument (_COMMA argument)*
argument: [KEYWORD] entry
%declare PLUS MINUS TIMES OVER AT POWER NUMBER NAME FUNC CALL OPEN CLOSE _COMMA _SEMICOLON
%declare BAR UNBAR FRAC METHOD POSTFIX SUBSCRIPT KEYWORD FOR COMPARISON
"""
_TERMINALS = {
    "+": "PLUS",
    "-": "MINUS",
    "*": "TIMES",
    "/": "OVER",
    "@": "AT",
    "^": "POWER",
    ",": "_COMMA",
    ";": "_SEMICOLON",
}
_OPERATORS: dict[str, type[ast.operator]] = {
    "+": ast.Add,
    "-": ast.Sub,
    "*": ast.Mult,
    "/": ast.Div,
    "^": ast.Pow,
    "@": ast.MatMult,
    "": SideBySide,
    "·": Dot,
    "×": Cross,
    ".*": ElementWise,
}
_COMPARISONS: dict[str, type[ast.cmpop]] = {
    "<": ast.Lt,
    "<=": ast.LtE,
    ">": ast.Gt,
    ">=": ast.GtE,
    "==": ast.Eq,
    "!=": ast.NotEq,
}
_COUNTED_LATER = ("max", "min", "vector", "at", "part", "where", "clip", "search")
_TWO_ARGUMENTS = ("atan2", "pow", "hypot", "dot", "inner", "argmin", "axis", "prox")
_TAKE_AN_AXIS = ("sum", "mean", "prod", "max", "min", "norm")


@dataclass(frozen=True)
class _Piece:
    tree: ast.expr
    start: int
    end: int
    form: str = ""  # "group", "function" (still without its argument), "applied" or "exponential"
    parts: tuple[_Piece, ...] = ()  # the factors of a chain, or the two sides of a power


_Argument = tuple[Token | None, _Piece]  # with its keyword, if it has one


class _TwoReadings(Exception):
    """Brackets around either of two spans would settle it."""


class _Feed(lark.lexer.Lexer):
    def __init__(self, _settings: object) -> None: ...

    def lex(self, tokens: list[Token]) -> Iterator[lark.Token]:  # type: ignore[override]
        for t in tokens:
            yield lark.Token(_TERMINALS.get(t.kind, t.kind), t, start_pos=t.start, end_pos=t.end)


def _operation(sign: str, left: ast.expr, right: ast.expr) -> ast.expr:
    return ast.BinOp(left, _OPERATORS[sign](), right)


def _constant(piece: _Piece) -> bool:
    names = {n.id for n in ast.walk(piece.tree) if isinstance(n, ast.Name)}
    return names <= {"pi", "e", "E"}


def _product(pieces: list[_Piece]) -> _Piece:
    if len(pieces) == 1:
        return pieces[0]
    tree = pieces[0].tree
    for piece in pieces[1:]:
        tree = placed(_operation("", tree, piece.tree), (pieces[0].start, piece.end))
    return _Piece(tree, pieces[0].start, pieces[-1].end, "chain", tuple(pieces))


def _apply(name: str, args: list[ast.expr], place: tuple[int, int]) -> ast.expr:
    def call(function: str, *inner: ast.expr) -> ast.expr:
        return placed(ast.Call(ast.Name(function), list(inner), []), place)

    if name in _TWO_ARGUMENTS or (name in ("norm", "range") and len(args) > 1):
        if len(args) != 2:
            raise FormulaError("{name} takes two arguments.", place, name=name)
    elif len(args) > 1 and name not in _COUNTED_LATER:
        raise FormulaError("{name} takes one argument.", place, name=name)
    if name == "part" and len(args) not in (2, 3):
        raise FormulaError("A fixed whole number is needed here, as in w[0] or range(2).", place)
    squares = [_operation("^", arg, ast.Constant(2)) for arg in args]
    match name.split("_"):
        case ["pow"]:
            return _operation("^", *args)
        case ["square"]:
            return squares[0]
        case ["hypot"]:
            return call("sqrt", _operation("+", *squares))
        case ["vector"]:
            return placed(ast.List(args), place)
        case ["max" | "min"] if len(args) > 1:
            return reduce(lambda a, b: call(name, a, b), args)
        case ["root", degree] if float(degree) % 2 != 1:
            root = _operation("/", ast.Constant(1), ast.Constant(float(degree)))
            return _operation("^", args[0], root)
        case ["log", base]:
            return _operation("/", call("log", *args), call("log", ast.Constant(float(base))))
    return call(name, *args)


def _call(function: Token, arguments: list[_Argument]) -> ast.expr:
    """A norm's order becomes its second argument, and an axis stays a keyword."""
    name, trees, axes = function.text, [], []
    for keyword, piece in arguments:
        if keyword is None or (name == "norm" and keyword.text in ("ord", "p")):
            trees.append(piece.tree)
        elif name in _TAKE_AN_AXIS and keyword.text in ("axis", "dim") and len(trees) <= 2:
            axes.append(ast.keyword("axis", piece.tree))
        else:
            raise FormulaError(
                "{text} is not expected here.", keyword.place, text=f"“{keyword.text}”"
            )
    tree = _apply(name, trees, function.place)
    if isinstance(tree, ast.Call):
        tree.keywords = axes
    return tree


def _is_bars(tree: ast.expr) -> bool:
    return isinstance(tree, ast.Call) and ast.unparse(tree.func) == "bars"


def _needs_argument(piece: _Piece) -> NoReturn:
    raise FormulaError("This function needs an argument in brackets.", (piece.start, piece.end))


@lark.v_args(inline=True)
class _Builder(lark.Transformer[lark.Token, _Piece]):
    def number(self, token: Any) -> _Piece:
        return _Piece(ast.Constant(float(token.value.text)), *token.value.place)

    def name(self, token: Any) -> _Piece:
        return _Piece(placed(ast.Name(token.value.text), token.value.place), *token.value.place)

    def function(self, token: Any) -> _Piece:
        return replace(self.name(token), form="function")

    def row(self, *entries: _Piece) -> list[ast.expr]:
        return [entry.tree for entry in entries]

    def comprehension(self, element: _Piece, token: Any, source: _Piece) -> _Piece:
        loop = ast.comprehension(ast.Name(token.value.text), source.tree, [], 0)
        place = element.start, source.end
        return _Piece(placed(ast.ListComp(element.tree, [loop]), place), *place)

    def group(self, left: Any, *rest: Any) -> _Piece:
        """Brackets around one expression, or a row (a List), a column (a Tuple) or a matrix."""
        *rows, right = rest
        place = left.start_pos, right.end_pos
        trees = [row[0] if len(row) == 1 else placed(ast.List(row), place) for row in rows]
        tree = trees[0] if len(trees) == 1 else placed(ast.Tuple(trees), place)
        return _Piece(tree, *place, "group")

    def bars(self, left: Any, inner: _Piece, right: Any) -> _Piece:
        place = left.start_pos, right.end_pos
        doubled = _is_bars(inner.tree) and inner.parts and (inner.start - 1, inner.end + 1) == place
        order = [ast.Constant(float(right.value.style))] if right.value.style else []
        if doubled:  # ||w||
            return _Piece(_apply("norm", [inner.parts[0].tree, *order], place), *place, "call")
        if left.value.text == "‖" or order:
            return _Piece(_apply("norm", [inner.tree, *order], place), *place, "call")
        return _Piece(_apply("bars", [inner.tree], place), *place, "call", (inner,))

    def fraction(self, token: Any, top: _Piece, bottom: _Piece) -> _Piece:
        return _Piece(_operation("/", top.tree, bottom.tree), token.start_pos, bottom.end)

    def argument(self, keyword: Any, piece: _Piece) -> _Argument:
        return None if keyword is None else keyword.value, piece

    def arguments(self, *arguments: _Argument) -> list[_Argument]:
        return list(arguments)

    def call(self, token: Any, _open: Any, arguments: list[_Argument], close: Any) -> _Piece:
        return _Piece(_call(token.value, arguments), token.start_pos, close.end_pos, "call")

    def method(self, owner: _Piece, token: Any, *rest: Any) -> _Piece:
        _open, arguments, close = rest
        if owner.form == "function":
            _needs_argument(owner)
        tree = _call(token.value, [(None, owner), *(arguments or [])])
        return _Piece(tree, owner.start, close.end_pos, "call")

    def postfix(self, owner: _Piece, token: Any) -> _Piece:
        if owner.form == "function":
            _needs_argument(owner)
        place = owner.start, token.end_pos
        return _Piece(_apply(token.value.text, [owner.tree], place), *place)

    def element(self, name: Any, token: Any) -> _Piece:
        return self.subscript(self.name(name), token)

    def subscript(self, owner: _Piece, token: Any) -> _Piece:
        place = owner.start, token.end_pos
        tree = ast.Subscript(owner.tree, ast.Constant(token.value.text))
        return _Piece(placed(tree, place), *place)

    def sign(self, token: Any, operand: _Piece) -> _Piece:
        if operand.form == "function":
            _needs_argument(operand)
        tree = ast.UnaryOp(ast.USub(), operand.tree) if token.type == "MINUS" else operand.tree
        return replace(operand, tree=tree, start=token.start_pos)

    def power(self, base: _Piece, token: Any, exponent: _Piece) -> _Piece:
        if exponent.form == "function":
            _needs_argument(exponent)
        form = "function" if base.form == "function" else ""
        if form and (base.parts or isinstance(exponent.tree, ast.UnaryOp)):
            raise FormulaError(
                "This could mean the inverse or the reciprocal. Write asin(x) or 1/sin(x).",
                (base.start, exponent.end),
            )
        # e^2x is often meant as e^(2x), which x^2y never is.
        if not form and _constant(base) and exponent.form != "group":
            form = "exponential"
        operator = Caret() if token.value.text == "^" else ast.Pow()
        tree = placed(ast.BinOp(base.tree, operator, exponent.tree), (base.start, exponent.end))
        return _Piece(tree, base.start, exponent.end, form, (base, exponent))

    def binary(self, left: _Piece, token: Any, right: _Piece) -> _Piece:
        sign = token.value.kind
        if sign == "/" and right.form == "chain":
            raise _TwoReadings((left.start, right.parts[0].end), (right.start, right.end))
        last = left.parts[-1] if left.form in ("chain", "term") else left
        if last.form == "applied" and (sign == "/" or (sign == "*" and _constant(last.parts[0]))):
            raise _TwoReadings((last.parts[0].start, last.end), (last.parts[0].start, right.end))
        tail = right.parts[-1] if right.form == "chain" else right
        form = "term" if sign in "*/" else ""
        tree = _operation(token.value.text if sign == "*" else sign, left.tree, right.tree)
        return _Piece(placed(tree, token.value.place), left.start, right.end, form, (tail,))

    def comparison(self, left: _Piece, token: Any, right: _Piece) -> _Piece:
        tree = ast.Compare(left.tree, [_COMPARISONS[token.value.text]()], [right.tree])
        return _Piece(placed(tree, token.value.place), left.start, right.end)

    def chain(self, *items: _Piece) -> _Piece:
        """Factors side by side. A function without brackets reaches to the next function."""
        for item, following in pairwise(items):
            glued = item.end == following.start and following.form not in ("function", "call")
            if item.form == "exponential" and glued:
                exponent = item.parts[1]
                raise _TwoReadings((exponent.start, item.end), (exponent.start, following.end))
        factors: list[_Piece] = []
        for item in reversed(items):
            if item.form != "function":
                factors.insert(0, item)
            elif not factors:
                _needs_argument(item)
            else:
                factors = self._applied(item, factors)
        return _product(factors)

    def _applied(self, function: _Piece, following: list[_Piece]) -> list[_Piece]:
        named = function.parts[0] if function.parts else function
        assert isinstance(named.tree, ast.Name)
        count = 1
        while following[0].form not in ("group", "call", "applied") and count < len(following):
            before, item = following[count - 1 : count + 1]
            if item.form in ("call", "applied"):
                break
            plain = item.form == "" and (before.end == item.start or _constant(before))
            if (
                not plain or named.end - named.start == 1
            ):  # a root sign has no bar to show its reach
                start = following[0].start
                raise _TwoReadings((start, before.end), (start, item.end))
            count += 1
        argument = _product(following[:count])
        tree = _apply(named.tree.id, [argument.tree], (named.start, named.end))
        if function.parts:
            tree = _operation("^", tree, function.parts[1].tree)
        settled = argument.form in ("group", "call") or named.end - named.start == 1
        form = "call" if settled else "applied"
        return [_Piece(tree, function.start, argument.end, form, (argument,)), *following[count:]]


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer=_Feed, transformer=_Builder())


def parse(tokens: list[Token], text: str) -> ast.expr:
    try:
        piece: Any = _parser().parse(tokens)
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            raise FormulaError("Something is missing after this.", tokens[-1].place) from None
        start, end = error.token.value.place
        raise FormulaError(
            "{text} is not expected here.", (start, end), text=f"“{text[start:end]}”"
        ) from None
    except _TwoReadings as doubt:
        spans = doubt.args
        low, high = min(a for a, _b in spans), max(b for _a, b in spans)
        while low > tokens[0].start and text[low - 1] not in "+-−([{,=":
            low -= 1  # far enough back to show the function or base that the spans belong to
        low += len(text[low:]) - len(text[low:].lstrip())
        first, second = (f"{text[low:a].strip()}({text[a:b]}){text[b:high]}" for a, b in spans)
        raise FormulaError(
            "{text} could mean {first} or {second}. Type the one you mean.",
            (low, high),
            text=f"“{text[low:high].strip()}”",
            first=first,
            second=second,
        ) from None
    tree: ast.expr = piece.tree
    return tree
