"""Tables for people at a terminal."""

from descent_lab.experiments import report
from descent_lab.experiments.checking import Verdict
from descent_lab.experiments.paths import traces
from descent_lab.figures import fit
from descent_lab.language import _
from descent_lab.scene import Scene
from descent_lab.views.check.words import excerpt


def as_runs(scene: Scene) -> str:
    return report.as_table(scene, _fits(scene))


def as_race(scene: Scene) -> str:
    return report.as_race(scene, _fits(scene))


def _fits(scene: Scene) -> str:
    problem = scene.landscape.fit
    if not problem:
        return ""
    rows = [
        f"{run.key}: {fit.run_words(problem, trace)}"
        for run, trace in zip(scene.runs, traces(scene), strict=True)
    ]
    return "\n".join(["", *rows, fit.exact_words(problem), ""])


def as_excerpt(verdict: Verdict, variables: tuple[str, ...]) -> str:
    """What was read, with the variable that each column was taken for."""
    shown, reading = excerpt(verdict), verdict.reading
    roles = dict(zip(reading.columns, variables, strict=True))
    rows = [
        [_("Read as"), *(roles.get(column, "") for column in shown.names)],
        [_("step"), *shown.names.values()],
        *([str(step), *cells.values()] for _row, step, cells in shown.rows),
    ]
    return report.columns(rows) + (f"{shown.ignored}\n" if shown.ignored else "")
