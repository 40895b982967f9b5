"""Runs as text: a table for people, JSON and CSV for programs."""

import csv
import io
import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from descent_lab import engine
from descent_lab.experiments import race
from descent_lab.experiments.paths import traces
from descent_lab.scene import Scene, write_link
from landscapes.landscape import Array
from landscapes.regression import Regression
from landscapes.typed import as_text

_BYTES_A_NUMBER = 20


def as_json(scene: Scene) -> str:
    runs = []
    for run, t in zip(scene.runs, traces(scene), strict=True):
        entry: dict[str, Any] = {"opt": str(run), "outcome": t.outcome}
        if fit := scene.landscape.fit:
            entry["fit"] = _fit(fit, t.path[-1])
        runs.append(entry | {"path": t.path.tolist(), "loss": t.loss.tolist()})
    return json.dumps({"link": write_link(scene), "runs": runs}, allow_nan=False) + "\n"


@np.errstate(all="ignore")
def _fit(problem: Regression, point: Array) -> dict[str, float | None]:
    """In the data's own units, where a diverged run's numbers may overflow."""
    w, b = (
        value if math.isfinite(value) else None for value in problem.in_own_units(point).tolist()
    )
    return {"w": w, "b": b}


def as_csv(scene: Scene) -> str:
    text = io.StringIO()
    size = scene.landscape.size
    names = ["x", "y"][:size] if size <= 2 else [f"theta{n + 1}" for n in range(size)]
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["run", "opt", "step", *names, "loss", "surface"])
    # Beginning with a letter, a typed formula is never one to a spreadsheet.
    surface = scene.landscape.key or f"L = {as_text(scene.landscape.formula)}"
    for number, (run, t) in enumerate(zip(scene.runs, traces(scene), strict=True), 1):
        name = str(run)
        for step, (point, loss) in enumerate(zip(t.path, t.loss.tolist(), strict=True)):
            engine.checkpoint()
            writer.writerow([number, name, step, *point.tolist(), loss, surface])
    return text.getvalue()


def csv_bytes(scene: Scene) -> int:
    """About how large `as_csv` would be."""
    rows = sum(len(trace.path) for trace in traces(scene))
    return rows * _BYTES_A_NUMBER * (scene.landscape.size + 1)


def as_table(scene: Scene, remarks: str = "") -> str:
    finals = ["final x", "final y"][: scene.landscape.size]
    rows = [["opt", "outcome", "at step", *finals, "final loss"]]
    for run, t in zip(scene.runs, traces(scene), strict=True):
        steps = len(t.loss) - 1 if t.settled is None else t.settled
        rows.append(
            [str(run), t.outcome, str(steps), *(f"{v:.6g}" for v in (*t.path[-1, :2], t.loss[-1]))]
        )
    return columns(rows) + f"{remarks}\n{write_link(scene)}\n"


def as_race(scene: Scene, remarks: str = "") -> str:
    rows = [["opt", "steps", "evaluations", "loss", f"success, {race.STARTS} starts"]]
    for run in scene.runs:
        found = race.result(scene.setup, run)
        values = (found.steps, found.evaluations, found.loss)
        shown = ("-" if value is None else f"{value:.6g}" for value in values)
        rows.append([str(run), *shown, f"{found.successes:.0%}"])
    return (
        f"{columns(rows)}{remarks}\nEach run had {race.ROUNDS * race.TRIALS} trials, and was tuned "
        f"for the lowest loss after {scene.steps} gradient evaluations.\n{write_link(scene)}\n"
    )


def as_map(
    axes: Mapping[str, Sequence[object]], cells: Mapping[str, Any], form: str, **more: object
) -> str:
    """`cells` holds flat arrays in which the first axis changes fastest, and -1 means none."""
    across, up = axes.values()
    plain = {name: [None if v == -1 else v for v in flat.tolist()] for name, flat in cells.items()}
    if form == "json":
        starts = range(0, len(across) * len(up), len(across))
        grids = {name: [flat[i : i + len(across)] for i in starts] for name, flat in plain.items()}
        return json.dumps({**axes, **more, **grids}, allow_nan=False) + "\n"
    places = [(a, b) for b in up for a in across]
    rows = [[*axes, *plain]] + [
        ["" if value is None else str(value) for value in (*place, *values)]
        for place, *values in zip(places, *plain.values(), strict=True)
    ]
    return columns(rows) if form == "table" else "".join(",".join(row) + "\n" for row in rows)


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join(
        "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() + "\n" for row in rows
    )


FORMATS = {"table": as_table, "json": as_json, "csv": as_csv}
