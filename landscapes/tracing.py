"""A Python function as a formula, found by calling it on stand-ins for x and y."""

import ast
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from landscapes.operations import FUNCTIONS
from landscapes.program import Formula

_MOST_OPERATIONS = 2000
_LARGEST_TREE = 40  # operations; a larger part gets a name, so that using it twice costs nothing

# By the names that NumPy and PyTorch give them.
_OPERATORS: dict[str, type[ast.operator]] = {
    "add": ast.Add,
    "subtract": ast.Sub,
    "multiply": ast.Mult,
    "divide": ast.Div,
    "power": ast.Pow,
    "float_power": ast.Pow,
    "pow": ast.Pow,
}
_FUNCTIONS = {
    **{name: name for name in FUNCTIONS},
    **{f"arc{name[1:]}": name for name in FUNCTIONS if name[1:4] in ("sin", "cos", "tan")},
    **{"absolute": "abs", "fabs": "abs", "maximum": "max", "minimum": "min", "expit": "sigmoid"},
}
_DERIVED: dict[str, Callable[..., Any]] = {
    "positive": lambda a: a,
    "conjugate": lambda a: a,
    "square": lambda a: a**2,
    "reciprocal": lambda a: 1 / a,
    "exp2": lambda a: 2**a,
    "hypot": lambda a, b: np.sqrt(a**2 + b**2),
    "logaddexp": lambda a, b: a + (b - a).softplus(),
}


def traced(function: Callable[[Any], Any]) -> Formula | None:
    """None if it branches on its point, or uses what a formula lacks, such as math.sin."""
    definitions: list[tuple[str, ast.expr]] = []
    point = np.array([_Symbol(ast.Name(name), definitions) for name in "xy"], dtype=object)
    try:
        (result,) = np.ravel(function(point.view(_Symbols)))
        formula = Formula(_tree(result), definitions=tuple(definitions))
        formula.program  # noqa: B018 (compiling it may still refuse a part)
    except Exception:  # it is called again with numbers, and a fault of its own shows there
        return None
    return formula


def _tree(value: Any) -> ast.expr:
    if isinstance(value, _Symbol):
        return value.tree
    number = float(value)
    return ast.UnaryOp(ast.USub(), ast.Constant(-number)) if number < 0 else ast.Constant(number)


class _Symbols(np.ndarray[Any, Any]):
    """An array that PyTorch's functions take too, by doing what NumPy's of that name do."""

    def __array_wrap__(self, array: Any, *_context: Any, **_more: Any) -> Any:
        return array.view(_Symbols) if array.ndim else array.item()

    @classmethod
    def __torch_function__(cls, function: Any, _types: Any, args: Any, kwargs: Any = None) -> Any:
        name = function.__name__
        if kwargs:
            return NotImplemented
        if name in _FUNCTIONS | _DERIVED and len(args) == 1:
            return np.frompyfunc(lambda each: getattr(each, name)(), 1, 1)(*args)
        return getattr(np.linalg if name.endswith("norm") else np, name.removeprefix("linalg_"))(
            *args
        )


class _Symbol(NDArrayOperatorsMixin):
    def __init__(self, tree: ast.expr, definitions: list[tuple[str, ast.expr]], size: int = 0):
        if size > _LARGEST_TREE:
            if len(definitions) * _LARGEST_TREE > _MOST_OPERATIONS:
                raise OverflowError("too long to differentiate quickly")
            definitions.append((f"u_{len(definitions) + 1}", tree))
            tree, size = ast.Name(definitions[-1][0]), 0
        self.tree, self._definitions, self._size = tree, definitions, size

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula cannot branch")

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *operands: Any, **more: Any) -> Any:
        if method != "__call__" or not more.keys() <= {"out"}:
            return NotImplemented
        # Element by element, where the other operand is an array. A += makes a new symbol.
        columns = [np.array(operand, dtype=object) for operand in operands]
        apply = np.frompyfunc(lambda *each: self._apply(ufunc.__name__, *each), len(columns), 1)
        results = apply(*columns)
        for target in more.get("out", ()):
            if isinstance(target, np.ndarray):
                target[...] = results
        return results

    @classmethod
    def __torch_function__(cls, function: Any, _types: Any, args: Any, kwargs: Any = None) -> Any:
        symbol = next(arg for arg in args if isinstance(arg, cls))
        return NotImplemented if kwargs else symbol._apply(function.__name__, *args)

    def __getattr__(self, name: str) -> Callable[..., _Symbol]:
        """On an array of objects, np.exp calls each element's exp()."""
        if name not in _FUNCTIONS | _DERIVED:
            raise AttributeError(name)
        return lambda *others: self._apply(name, self, *others)

    def _apply(self, name: str, *operands: Any) -> Any:
        if name in _DERIVED:
            return _DERIVED[name](*operands)
        trees = [_tree(operand) for operand in operands]
        tree: ast.expr
        if name in _OPERATORS:
            tree = ast.BinOp(trees[0], _OPERATORS[name](), trees[1])
        elif name == "negative":
            tree = ast.UnaryOp(ast.USub(), trees[0])
        else:
            tree = ast.Call(ast.Name(_FUNCTIONS[name]), trees, [])
        size = 1 + sum(each._size for each in operands if isinstance(each, _Symbol))
        return _Symbol(tree, self._definitions, size)
