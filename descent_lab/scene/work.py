"""The limit on how much computing one scene may ask for."""

from descent_lab.errors import InputError
from descent_lab.language import _
from descent_lab.scene.model import Run, Scene
from landscapes import Surface

# The formula's operations × steps × gradient evaluations a step, over all the runs. That is eight
# runs of 10,000 steps on a formula of 75 operations, and takes a few seconds at worst.
MOST_WORK = 6_000_000
_TRIALS = 4  # gradients that an exact search takes, beyond the one that it counts as


def evaluations(surface: Surface, run: Run) -> int:
    """Gradients a step. A rule that holds a matrix pays for every parameter over again."""
    rule = run.optimizer.rule
    trials = _TRIALS * rule.called.count("argmin")
    return rule.evaluations + trials + (2 * (surface.size - 2) if rule.holds_a_matrix else 0)


def most_steps(scene: Scene) -> int:
    each_step = sum(evaluations(scene.landscape, run) for run in scene.runs)
    return max(MOST_WORK // (scene.landscape.loss.cost * each_step), 1)


def excess_work(scene: Scene) -> InputError | None:
    if scene.steps <= most_steps(scene):
        return None
    costliest = max(scene.runs, key=lambda run: evaluations(scene.landscape, run))
    return InputError(
        _(
            "steps: with this loss and these runs, the limit is {most}. {name} costs the most.",
            most=most_steps(scene),
            name=_(costliest.optimizer.label),
        )
    )
