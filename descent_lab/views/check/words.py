"""A verdict on a printed path, in words, and as a table of what was read."""

from dataclasses import dataclass

import numpy as np

from descent_lab.errors import quote, shorten, some_of
from descent_lab.experiments.checking import Choice, Verdict
from descent_lab.experiments.checking.diagnosis import Factor
from descent_lab.experiments.checking.matching import candidate_grids
from descent_lab.language import _
from descent_lab.readers.printed.grids import Guesswork
from descent_lab.readers.printed.labels import is_part_of_a_name, labels
from descent_lab.scene.model import Run
from descent_lab.scene.reading import show
from landscapes.landscape import Array
from landscapes.notation import letter

_FIRST_ROWS = 3
_MOST_LAYOUTS, _MOST_IGNORED = 6, 4
_TINY = 1e-4  # of a point's size


def is_misread(verdict: Verdict) -> bool:
    """Nothing ties the numbers that were read to this run, so no mistake can be stated."""
    return verdict.wrong == 0 and not verdict.is_explained and not _is_nan(verdict)


def _is_nan(verdict: Verdict) -> bool:
    return verdict.wrong is not None and bool(np.isnan(verdict.reading.points[verdict.wrong]).any())


def verdict_words(verdict: Verdict, run: Run) -> list[str]:
    reading = verdict.reading
    if verdict.wrong is None or verdict.expected is None:
        return _agreement_words(verdict)
    yours, true = reading.points[verdict.wrong], verdict.expected
    # Enough digits for the difference to show.
    digits = next((n for n in range(6, 17) if _point(yours, n) != _point(true, n)), 17)
    values = {
        "step": reading.steps[verdict.wrong],
        "yours": _point(yours, digits),
        "true": _point(true, digits),
    }
    if is_misread(verdict):
        return [
            _("Nothing here matches the start or the first step, so it may have been misread."),
            _("As read, at step {step}: you have {yours}, and the scene has {true}.", **values),
            _("Check the columns below, and that the formula, the start and the knobs match."),
        ]
    first = _(
        "The first difference is at step {step}: you have {yours}, and it should be {true}.",
        **values,
    )
    return [first, *_causes(verdict, run)]


def _agreement_words(verdict: Verdict) -> list[str]:
    reading = verdict.reading
    words = [_("Your path agrees with the true one, up to step {step}.", step=reading.steps[-1])]
    if verdict.single:
        words.append(_("It agrees as closely as 32-bit arithmetic allows."))
    if verdict.chaos is not None:
        words.append(
            _(
                "From step {step} on, rounding alone changes this run so much that agreeing "
                "proves nothing.",
                step=verdict.chaos,
            )
        )
    if reading.interval > 1:
        words.append(_("Your rows are {count} steps apart.", count=reading.interval))
    if reading.beyond:
        words.append(
            _(
                "The {count} rows after that go past what this scene can check.",
                count=reading.beyond,
            )
        )
    if verdict.mistakes:
        words.append(
            _(
                "The printed digits are too few to tell it from a path with {mistakes}. Print more "
                "of them to be sure.",
                mistakes=some_of(list(dict.fromkeys(_(m.name) for m in verdict.mistakes))),
            )
        )
    return words


def _causes(verdict: Verdict, run: Run) -> list[str]:
    causes = list(dict.fromkeys(_(mistake.explanation) for mistake in verdict.mistakes))
    if len(causes) > 1:
        causes.insert(0, _("The printed digits are too few to tell these apart:"))
    if _is_nan(verdict):
        causes.insert(
            0,
            _(
                "From there on it is nan. Look for 0/0, the root or logarithm of a negative "
                "number, or an overflow."
            ),
        )
    if verdict.factor:
        causes.append(_factor_words(verdict.factor, run.alpha))
    if verdict.knob:
        name, value = verdict.knob
        values = {"knob": letter(name), "yours": show(value), "true": show(run[name])}
        causes.append(_("This is the path for {knob} = {yours}, not {true}.", **values))
    if verdict.swapped:
        causes.append(_("The two variables are swapped: each is printed under the other’s name."))
    if verdict.repeats == "start":
        causes.append(_("Every row is the start: the step is never stored in θ."))
    if verdict.repeats == "last":
        causes.append(
            _(
                "Every row is the last point: the list holds one array that was changed in place. "
                "Append a copy, as in path.append(theta.copy())."
            )
        )
    if causes:
        return causes
    assert verdict.expected is not None
    error = np.abs(verdict.reading.points[verdict.wrong] - verdict.expected).max()
    words = [_("It is none of the usual mistakes. Check that the start and the knobs match.")]
    if error < _TINY * np.abs(verdict.expected).max():
        words.append(
            _("So small a difference can come from a numerical gradient, or a knob’s value.")
        )
    return words


def _factor_words(factor: Factor, alpha: float) -> str:
    values = {
        "factor": f"{factor.size:.4g}",
        "yours": f"{factor.size * alpha:.4g}",
        "true": f"{alpha:.4g}",
    }
    if factor.culprit == "alpha":
        return _("α is off by a factor of {factor}: you use {yours}, not {true}.", **values)
    if factor.culprit == "gradient":
        return _("The gradient is off by a factor of {factor}, as you printed it.", **values)
    return _(
        "The gradient or α is off by a factor of {factor}: this is the path for α = {yours}, not "
        "{true}. Print the gradient too, to see which.",
        **values,
    )


def _point(point: Array, digits: int) -> str:
    return "({}, {})".format(*(f"{value + 0.0:.{digits}g}" for value in point))


@dataclass(frozen=True)
class Excerpt:
    """Some rows of what was read."""

    names: dict[int, str]  # of the columns that can be chosen, by their place
    rows: list[tuple[int, int, dict[int, str]]]  # each row's place, its step and its cells
    layouts: dict[int, str]  # the first line of each table that could be taken instead
    ignored: str


def excerpt(verdict: Verdict) -> Excerpt:
    """The first rows, the first wrong one with the one before it, and the last."""
    reading, printed = verdict.reading, verdict.printed
    grid, last = reading.grid, len(reading.steps) - 1
    columns = [
        column
        for column in range(grid.cells.shape[1])
        if column in reading.columns or not is_part_of_a_name(grid, column)
    ]
    called = labels(grid)
    names = {
        column: shorten(called[column]) or _("column {number}", number=number)
        for number, column in enumerate(columns, 1)
    }
    wrong = verdict.wrong or 0
    shown = sorted({*range(min(_FIRST_ROWS, last)), max(wrong - 1, 0), wrong, last})
    rows = [
        (
            row,
            int(reading.steps[row]),
            {column: shorten(grid.tokens.numbers[grid.cells[row, column]]) for column in columns},
        )
        for row in shown
    ]
    others = [n for n, g in candidate_grids(printed, Choice()) if g.guesswork == Guesswork.NONE]
    layouts = {}
    for source in dict.fromkeys([reading.source, *others[:_MOST_LAYOUTS]]):
        other = printed.grids[source]
        line = " ".join(printed.lines[other.lines[0, 0] - 1].split())
        size = _("{rows} rows of {columns}", rows=len(other), columns=other.cells.shape[1])
        layouts[source] = f"{size}: {shorten(line)}"
    return Excerpt(names, rows, dict(sorted(layouts.items())), _ignored(verdict))


def _ignored(verdict: Verdict) -> str:
    reading, printed = verdict.reading, verdict.printed
    grid = printed.grids[reading.source].rows(reading.strays) if reading.beyond else reading.grid
    used = set(grid.lines.ravel().tolist())
    first = min(used)
    names = list(filter(None, labels(reading.grid)))

    def is_ignored(number: int, text: str) -> bool:
        is_header = (
            number < first
            and len(names) > 1
            and all(name in text for name in names)
            and "=" not in text
        )
        return number not in used and any(map(str.isalnum, text)) and not is_header

    lines = [(n, text) for n, text in enumerate(printed.lines, 1) if is_ignored(n, text)]
    if not lines:
        return ""
    listed = [f"{n} {quote(' '.join(text.split()))}" for n, text in lines[: _MOST_IGNORED + 1]]
    return _(
        "Lines ignored: {count} (line {lines}).",
        count=len(lines),
        lines=some_of(listed, _MOST_IGNORED),
    )
