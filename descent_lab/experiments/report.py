"""Runs as text: a table for people, JSON and CSV for programs."""

import csv
import io
import json
from collections.abc import Sequence

from descent_lab.experiments.paths import traces
from descent_lab.scene import Scene, write_link


def as_json(scene: Scene) -> str:
    runs = [
        {"opt": str(run), "outcome": t.outcome, "path": t.path.tolist(), "loss": t.loss.tolist()}
        for run, t in zip(scene.runs, traces(scene), strict=True)
    ]
    return json.dumps({"link": write_link(scene), "runs": runs}, allow_nan=False) + "\n"


def as_csv(scene: Scene) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["run", "opt", "step", "x", "y", "loss"])
    for number, (run, t) in enumerate(zip(scene.runs, traces(scene), strict=True), 1):
        name = str(run)
        for step, (point, loss) in enumerate(zip(t.path.tolist(), t.loss.tolist(), strict=True)):
            writer.writerow([number, name, step, *point, loss])
    return text.getvalue()


def as_table(scene: Scene) -> str:
    rows = [["opt", "outcome", "steps", "x", "y", "loss"]]
    for run, t in zip(scene.runs, traces(scene), strict=True):
        steps = len(t.loss) - 1 if t.settled is None else t.settled
        rows.append(
            [str(run), t.outcome, str(steps), *(f"{v:.6g}" for v in (*t.path[-1], t.loss[-1]))]
        )
    return columns(rows) + f"\n{write_link(scene)}\n"


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)


FORMATS = {"table": as_table, "json": as_json, "csv": as_csv}
