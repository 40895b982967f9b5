"""How long computing is expected to take. The engine queues by this, so roughly right is enough."""

from descent_lab.scene.model import Run, Setup
from descent_lab.scene.work import evaluations
from landscapes import Surface
from optim.compiled.recording import can_record
from optim.outcomes import PROBE

# Seconds for one operation: on floats, on arrays however small, and for each of many points.
_ON_FLOATS, _ON_ARRAYS, _FOR_EACH_POINT = 4e-8, 6e-7, 5e-10
_GRADIENT_OPERATIONS = 3  # for each one of the loss
_CALL_OPERATIONS = 15  # to ask for a gradient that is not part of the loop
_POINTWISE_OPERATIONS = 10_000  # take as long as the calls to Python for one gradient
_EXACT_SEARCH = 4  # times the work of backtracking
_RULE_OPERATIONS, _JUDGING_STEPS = 20, 50


def run_seconds(setup: Setup, run: Run) -> float:
    surface = setup.of(run).landscape
    is_quick = surface.arithmetic and can_record(run.optimizer.rule, surface.size)
    return _operations(setup, run) * _ON_FLOATS if is_quick else stepping_seconds(setup, run)


def stepping_seconds(setup: Setup, run: Run) -> float:
    """For the general form of the loop, which keeps all that a step computes."""
    return (
        _operations(setup, run) / _GRADIENT_OPERATIONS + _CALL_OPERATIONS * setup.steps
    ) * _ON_ARRAYS


def _operations(setup: Setup, run: Run) -> float:
    surface = setup.landscape
    gradients = _GRADIENT_OPERATIONS * surface.loss.cost * evaluations(surface, run)
    return (setup.steps + PROBE) * (gradients + 2 * run.optimizer.rule.operations)


def batch_work(setup: Setup, run: Run, count: int) -> float:
    """Roughly, arithmetic operations. Searches and solves cost far more than their count."""
    rule, cost = run.optimizer.rule, setup.landscape.loss.cost
    cost = _POINTWISE_OPERATIONS if setup.landscape.is_pointwise else cost
    times = rule.evaluations ** (1 if can_record(rule, setup.landscape.size) else 3)
    times *= _EXACT_SEARCH if "argmin" in rule.called else 1
    own = max(_RULE_OPERATIONS, rule.operations // 3)  # only a long typed rule is more
    return float(count * (setup.steps + _JUDGING_STEPS) * (cost + own) * times)


def batch_seconds(setup: Setup, run: Run, count: int) -> float:
    return _operations(setup, run) * _ON_ARRAYS + _FOR_EACH_POINT * batch_work(setup, run, count)


def grid_seconds(surface: Surface, *_view: object) -> float:
    """Sampling a view, or searching it for critical points."""
    return 0.02 + 1e-3 * surface.loss.cost
