"""Tokens to a tree. Where people read a formula in two ways, it is refused with both."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import pairwise
from typing import Any, NoReturn

import lark

from landscapes.errors import FormulaError
from landscapes.reader.characters import Token
from landscapes.reader.words import SEVERAL_ARGUMENTS

_GRAMMAR = """
?start: sum
?sum: term | sum PLUS term -> binary | sum MINUS term -> binary
?term: signed | term TIMES signed -> binary | term OVER signed -> binary
?signed: chain | MINUS signed -> sign | PLUS signed -> sign
chain: item+
?item: atom | atom POWER exponent -> power
?exponent: item | MINUS exponent -> sign | PLUS exponent -> sign
?atom: NUMBER -> number | NAME -> name | FUNC -> function | group
     | CALL OPEN sum (_COMMA sum)* CLOSE -> call
     | BAR sum UNBAR -> bars
     | FRAC part part -> fraction
?part: group | NUMBER -> number | NAME -> name
group: OPEN sum CLOSE
%declare PLUS MINUS TIMES OVER POWER NUMBER NAME FUNC CALL OPEN CLOSE _COMMA BAR UNBAR FRAC
"""
_TERMINALS = {"+": "PLUS", "-": "MINUS", "*": "TIMES", "/": "OVER", "^": "POWER", ",": "_COMMA"}
_OPERATORS = {"+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div, "^": ast.Pow}


@dataclass(frozen=True)
class _Piece:
    tree: ast.expr
    start: int
    end: int
    form: str = ""  # "group", "function" (still without its argument), "applied" or "exponential"
    parts: tuple["_Piece", ...] = ()  # the factors of a chain, or the two sides of a power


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
    tree = reduce(lambda a, b: _operation("*", a, b), (piece.tree for piece in pieces))
    return _Piece(tree, pieces[0].start, pieces[-1].end, "chain", tuple(pieces))


def _apply(name: str, args: list[ast.expr], place: tuple[int, int]) -> ast.expr:
    def call(function: str, *inner: ast.expr) -> ast.expr:
        return ast.Call(ast.Name(function), list(inner), [])

    if name in SEVERAL_ARGUMENTS:
        if len(args) < 2 or (len(args) > 2 and name not in ("max", "min")):
            raise FormulaError("{name} takes two arguments.", place, name=name)
    elif len(args) > 1:
        raise FormulaError("{name} takes one argument.", place, name=name)
    squares = [_operation("^", arg, ast.Constant(2)) for arg in args]
    match name.split("_"):
        case ["pow"]:
            return _operation("^", *args)
        case ["square"]:
            return squares[0]
        case ["hypot"]:
            return call("sqrt", _operation("+", *squares))
        case ["max" | "min"]:
            return reduce(lambda a, b: call(name, a, b), args)
        case ["root", degree]:
            root = _operation("/", ast.Constant(1), ast.Constant(float(degree)))
            if float(degree) % 2 != 1:
                return _operation("^", args[0], root)
            return _operation("*", call("sign", *args), _operation("^", call("abs", *args), root))
        case ["log", base]:
            return _operation("/", call("log", *args), call("log", ast.Constant(float(base))))
    return call(name, *args)


def _needs_argument(piece: _Piece) -> NoReturn:
    raise FormulaError("This function needs an argument in brackets.", (piece.start, piece.end))


@lark.v_args(inline=True)
class _Builder(lark.Transformer[lark.Token, _Piece]):
    def number(self, token: Any) -> _Piece:
        return _Piece(ast.Constant(float(token.value.text)), *token.value.place)

    def name(self, token: Any) -> _Piece:
        return _Piece(ast.Name(token.value.text), *token.value.place)

    def function(self, token: Any) -> _Piece:
        return replace(self.name(token), form="function")

    def group(self, left: Any, inner: _Piece, right: Any) -> _Piece:
        return _Piece(inner.tree, left.start_pos, right.end_pos, "group")

    def bars(self, left: Any, inner: _Piece, right: Any) -> _Piece:
        place = left.start_pos, right.end_pos
        return _Piece(_apply("abs", [inner.tree], place), *place, "call")

    def fraction(self, token: Any, top: _Piece, bottom: _Piece) -> _Piece:
        return _Piece(_operation("/", top.tree, bottom.tree), token.start_pos, bottom.end)

    def call(self, token: Any, _open: Any, *rest: Any) -> _Piece:
        tree = _apply(token.value.text, [arg.tree for arg in rest[:-1]], token.value.place)
        return _Piece(tree, token.start_pos, rest[-1].end_pos, "call")

    def sign(self, token: Any, operand: _Piece) -> _Piece:
        if operand.form == "function":
            _needs_argument(operand)
        tree = ast.UnaryOp(ast.USub(), operand.tree) if token.type == "MINUS" else operand.tree
        return replace(operand, tree=tree, start=token.start_pos)

    def power(self, base: _Piece, _token: Any, exponent: _Piece) -> _Piece:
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
        tree = _operation("^", base.tree, exponent.tree)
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
        return _Piece(_operation(sign, left.tree, right.tree), left.start, right.end, form, (tail,))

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
            "{text} could mean {first} or {second}. Type the one you mean.", (low, high),
            text=f"“{text[low:high].strip()}”", first=first, second=second,
        ) from None  # fmt: skip
    tree: ast.expr = piece.tree
    return tree
