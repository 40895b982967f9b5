"""What has to be said about a rule or a formula that was accepted."""

from descent_lab.language import _
from landscapes import Box, Surface
from landscapes.notation import letter
from landscapes.typed import is_constant
from optim import Optimizer
from optim.constraints import is_proximal, needs_a_region
from optim.first_values import stray_positions
from optim.functions import SEARCHES
from optim.roles import roles_of


def misfit_words(surface: Surface, optimizer: Optimizer) -> str:
    """Where the method makes no sense under the surface's constraint or penalty."""
    rule, region = optimizer.rule, surface.region
    searches = not set(SEARCHES).isdisjoint(rule.called)
    if region and surface.size == 2 and not needs_a_region(rule):
        is_separable = isinstance(region, Box)
        if (searches or rule.holds_a_matrix) and not (is_separable and "axis" in rule.called):
            return _(
                "Not made for a constraint: it plans its step as if there were no boundary, so "
                "projecting can stop it short of the minimum."
            )
        if roles_of(rule).direction and not is_separable:
            return _("It rescales each axis, so this boundary can stall it beside the minimum.")
    if surface.l1 and (searches or rule.holds_a_matrix) and "axis" not in rule.called:
        return _("Not made for a penalty: it counts on a loss without kinks. Try ISTA.")
    if is_proximal(rule) and not surface.smooth.is_analytic and surface.text:
        return _("It cannot see a penalty inside the formula. Leave |x| + |y| out, and set λ.")
    return ""


def rule_warnings(optimizer: Optimizer) -> list[str]:
    """What a typed rule does that its author may not expect."""
    rule = optimizer.rule
    warnings = [
        _(
            "{name} is a position, yet it starts at 0. To begin it at the start, add: {line}",
            name=letter(name),
            line=f"{name}_0 = θ",
        )
        for name in stray_positions(rule)
    ]
    if idle := sorted(rule.assigned - rule.affecting_theta):
        warnings.append(_("Without effect on θ: {names}.", names=", ".join(map(letter, idle))))
    return warnings


def formula_note(surface: Surface) -> str:
    """What has to be said about a typed formula that was accepted, if anything."""
    if surface.text and is_constant(surface):
        x, *others = map(letter, surface.formula.variables)
        if not others:
            return _("This loss does not depend on {x}, so no run can move.", x=x)
        return _("This loss depends on neither {x} nor {y}, so no run can move.", x=x, y=others[0])
    return ""
