"""Subscripts of time, as papers write them: θ_{t+1} = θ_t − α m_t."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from landscapes import FormulaError
from landscapes.reader.nodes import place_of
from optim.rewriting import changed
from optim.rule import GRADIENT, STEP_NUMBER, THETA, Assignment, Rule, names_read


@dataclass(frozen=True)
class _Timed:
    name: str
    offset: int | None  # from t


def without_moments(lines: list[Assignment]) -> list[Assignment]:
    """The same rule with plain names, and with lines that keep any older value that it reads."""
    return _Timeline(lines).plain_lines()


class _Timeline:
    def __init__(self, lines: list[Assignment]) -> None:
        self._lines = lines
        spelled = [name for line in lines for name in (line.name, *names_read(line.tree))]
        self._bare = {name for name in spelled if "@" not in name}
        self._timed_targets = {line.name.partition("@")[0] for line in lines if "@" in line.name}
        self._counts_by_k = any("@k" in name for name in spelled)
        self._targets = [self._timed(line.name) for line in lines]
        # The subscript that each name has when it is assigned. An unassigned g is its latest.
        self._newest = {target.name: target.offset for target in self._targets}
        timed = map(self._timed, spelled)
        gradients = [t.offset for t in timed if t.name == GRADIENT and t.offset is not None]
        self._newest.setdefault(GRADIENT, max(gradients, default=None))
        self._kept: dict[str, int] = {}  # how many steps back each name is read

    def plain_lines(self) -> list[Assignment]:
        lines = [
            Assignment(target.name, self._plain_tree(line.tree, number))
            for number, (target, line) in enumerate(zip(self._targets, self._lines, strict=True))
        ]
        first = [line for name, lag in self._kept.items() for line in self._keeping(name, lag)]
        if GRADIENT in self._kept and not self._is_assigned(GRADIENT):
            lines.append(Assignment(f"{GRADIENT}_old", ast.Name(GRADIENT)))
        return [*first, *lines]

    def _timed(self, spelled: str) -> _Timed:
        name, _at, moment = spelled.partition("@")
        if not moment:
            return _Timed(name, None)
        # In α_t = α / t, the two are different things.
        if name in self._bare and name in self._timed_targets and name not in (THETA, GRADIENT):
            name += f"_{moment[0]}"
        return _Timed(name, int(moment[1:] or 0))

    def _is_assigned(self, name: str, before_line: int | None = None) -> bool:
        return any(target.name == name for target in self._targets[:before_line])

    def _plain_tree(self, tree: ast.expr, line: int) -> ast.expr:
        def plain(node: ast.expr) -> ast.expr:
            if isinstance(node, ast.Name):
                node.id = self._plain_name(node, line)
            return node

        return changed(tree, plain)

    def _plain_name(self, node: ast.Name, line: int) -> str:
        read = self._timed(node.id)
        name, newest = read.name, self._newest.get(read.name)
        if name == STEP_NUMBER and self._counts_by_k:
            raise FormulaError(
                "t counts the steps, as k does here. For a step size, use another letter.",
                place_of(node),
            )
        if name == "k" and self._counts_by_k and not self._is_assigned(name):
            return STEP_NUMBER
        if read.offset is None or newest is None:
            return name
        lag = newest - read.offset
        is_new = self._is_assigned(name, before_line=line) or not self._is_assigned(name)
        if lag < 0 or (lag == 0 and not is_new and self._targets[line].name != name):
            raise FormulaError("This is used before the line that computes it.", place_of(node))
        if lag > (2 if self._is_assigned(name) else 1):
            raise FormulaError("This lies too many steps back.", place_of(node))
        if lag == 0 or (lag == 1 and not is_new):
            return name
        if {f"{name}_old", f"{name}_older"} & self._bare:
            raise FormulaError("This name is already in use.", place_of(node))
        self._kept[name] = max(lag, self._kept.get(name, 0))
        return f"{name}_old" if lag == 1 else f"{name}_older"

    def _keeping(self, name: str, lag: int) -> Iterator[Assignment]:
        if not self._is_assigned(name):
            return
        old: ast.expr = ast.Name(f"{name}_old")
        if lag == 2:
            # Before the first step, θ has always been at the start.
            yield Assignment(f"{name}_older", _OLD_THETA if name == THETA else old)
        yield Assignment(f"{name}_old", ast.Name(name))


_OLD_THETA = Rule.written("theta = where(t > 1, theta_old, theta)").lines[0].tree
