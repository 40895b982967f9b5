"""Comparing a student's path with the true one, and naming the mistake where it is a known one."""

from dataclasses import dataclass

import numpy as np

import optim
from descent_lab.language import _
from descent_lab.scene import InputError
from descent_lab.scene.model import MOST_STEPS, Run, Setup
from descent_lab.scene.printed import Printed
from landscapes.landscape import Array
from optim.mistakes import Mistake, miswritten

_DOUBLE, _SINGLE = 1e-15, 1e-7  # rounding in each operation


@dataclass(frozen=True, eq=False)
class Verdict:
    steps: list[int]  # the step that each of the student's rows stands for
    wrong: int | None = None  # the first row that differs
    expected: Array | None = None
    mistake: Mistake | None = None
    single: bool = False  # it agrees only as far as 32-bit arithmetic can


@np.errstate(all="ignore")
def check(setup: Setup, run: Run, printed: Printed) -> Verdict:
    if len(printed.points) == 1 and (np.abs(printed.points - setup.start) <= printed.slack).all():
        raise InputError(_("That is only the start. Give at least one step after it."))
    counted = np.array(printed.steps or range(len(printed.points)))
    # The first row may be the start or step 1, whatever the student's loop called it.
    readings = [counted + shift for shift in (0, 1, -1) if counted[0] + shift >= 0]
    readings = [steps for steps in readings if steps[-1] > 0]
    last = int(readings[0][-1])
    if last > (setup.steps if setup.effects.varies_alpha else MOST_STEPS) + 1:
        raise InputError(_("The path has more steps than the scene."))
    length = setup.steps if setup.effects.varies_alpha else last + 1

    def agreement(optimizer: optim.Optimizer, rounding: float) -> list[tuple[int, Array]]:
        """For each reading, how many rows agree from the first on, and the true rows."""
        start = np.array(setup.start, dtype=float)
        nudges = rounding * (1 + np.abs(start))[:, None] * [[0, 1, -1], [0, 1, 1]]
        path = optim.run_batch(
            optimizer, setup.landscape, start[:, None] + nudges * (start != 0)[:, None], length,
            setup.effects, **dict(run.knobs),
        ).path  # fmt: skip
        # Correct code rounds differently, and an unstable run magnifies that as it does a nudge.
        drift = np.fmax.accumulate(np.abs(path[..., 1:] - path[..., :1]).max(axis=(1, 2)))
        size = np.fmax.accumulate(np.abs(path[..., 0]).max(axis=1))
        slack = 30 * drift + rounding * size * (30 + np.arange(len(path)))
        found = []
        for steps in readings:
            true = path[np.minimum(steps, length), :, 0]
            room = 1.001 * printed.slack + slack[np.minimum(steps, length), None]
            overflowed = ~(np.abs(true) < 1e150) & ~(np.abs(printed.points) < 1e150)
            good = ((np.abs(printed.points - true) <= room) | overflowed).all(axis=1)
            found.append((len(good) if good.all() else int(good.argmin()), true))
        return found

    def fit(found: list[tuple[int, Array]]) -> int | None:
        return next((i for i, (rows, _true) in enumerate(found) if rows == len(counted)), None)

    exact = agreement(run.optimizer, _DOUBLE)
    if (reading := fit(exact)) is not None:
        return Verdict(readings[reading].tolist())
    rounding = _DOUBLE
    if _fits_single(printed):
        rounding, exact = _SINGLE, agreement(run.optimizer, _SINGLE)
    for attempt in dict.fromkeys((_DOUBLE, rounding)):
        if attempt == _SINGLE and (reading := fit(exact)) is not None:
            return Verdict(readings[reading].tolist(), single=True)
        for mistake, optimizer in miswritten(run.optimizer):
            if (reading := fit(agreement(optimizer, attempt))) is not None:
                found = agreement(run.optimizer, attempt)[reading]
                return Verdict(readings[reading].tolist(), found[0], found[1][found[0]], mistake)

    reading = max(range(len(readings)), key=lambda i: exact[i][0])
    if not exact[reading][0] and printed.steps is None and len(readings) > 1:
        reading = 1  # not even the first row is the start, so it is meant as step 1
    wrong, true = exact[reading]
    return Verdict(readings[reading].tolist(), wrong, true[wrong])


def _fits_single(printed: Printed) -> bool:
    gap = np.abs(printed.points.astype(np.float32) - printed.points)
    return bool((~(gap > printed.slack)).all())


def verdict_words(verdict: Verdict, printed: Printed) -> list[str]:
    if verdict.wrong is None or verdict.expected is None:
        words = [
            _("Your path agrees with the true one, up to step {step}.", step=verdict.steps[-1])
        ]
        return words + [_("It agrees as closely as 32-bit arithmetic allows.")] * verdict.single
    yours = printed.points[verdict.wrong]
    # Enough digits for the difference to show.
    digits = next((n for n in range(6, 17) if _point(yours, n) != _point(verdict.expected, n)), 17)
    words = [
        _("The first difference is at step {step}: you have {yours}, and it should be {true}.",
          step=verdict.steps[verdict.wrong], yours=_point(yours, digits),
          true=_point(verdict.expected, digits))
    ]  # fmt: skip
    if verdict.mistake:
        return [*words, _(verdict.mistake.explanation)]
    return [
        *words,
        _("It is none of the usual mistakes. Check that the start and the knobs match."),
    ]


def _point(point: Array, digits: int) -> str:
    return "({}, {})".format(*(f"{value + 0.0:.{digits}g}" for value in point))
