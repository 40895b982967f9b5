"""A short Python script that reproduces a scene's runs, with torch.optim where it has the rule."""

import ast
import copy
import inspect
import keyword
import re

from descent_lab.experiments.paths import traces
from descent_lab.scene import Run, Scene, write_link
from descent_lab.scene.rules import write_definition
from descent_lab.scene.runs import BATCH_SIZE
from landscapes import Surface
from landscapes.operations import CONSTANTS
from optim import Effects
from optim.effects import PLAIN, SCHEDULES

_TORCH = {
    "max": "torch.maximum({0}, {1})",
    "min": "torch.minimum({0}, {1})",
    "radians": "torch.deg2rad({0})",
    "softplus": "torch.logaddexp({0}, torch.tensor(0.0))",
    "cbrt": "torch.sign({0}) * torch.abs({0}) ** (1 / 3)",
    "sec": "1 / torch.cos({0})",
    "csc": "1 / torch.sin({0})",
    "cot": "1 / torch.tan({0})",
    "sech": "1 / torch.cosh({0})",
    "csch": "1 / torch.sinh({0})",
    "coth": "1 / torch.tanh({0})",
}
# What FormulaLoss.gradient does at such a point.
_SLOPE_AT_A_TIP = (
    "if theta.grad.isnan().any():  # 0/0, as at a cone's tip: take the slope across the point",
    "    nudges = 1e-7 * torch.eye(len(theta))",
    "    rises = [loss(*(theta + h)) - loss(*(theta - h)) for h in nudges]",
    "    theta.grad = torch.stack(rises).detach() / 2e-7",
)


def script(scene: Scene) -> str:
    surface = scene.landscape
    with_torch = [_suits_torch(scene, run) for run in scene.runs]
    imports, setup, runs = ["import numpy as np"], [], []
    needs_lab = not (all(with_torch) and surface.symbolic)
    if needs_lab:
        imports += ["import landscapes", "import optim"]
        setup += [f"surface = {_own_surface(scene)}"]
    if any(
        run.optimizer.text or callable(scene.setup.of(run).effects.anneal) for run in scene.runs
    ):
        imports.insert(1, "import descent_lab")
    if surface.size <= 2:
        setup += [f"START = {tuple(map(float, scene.start))}"]
    else:
        setup += [f"START = surface.initial((0, 0), {scene.setup.start_seed})"]
    if any(with_torch):
        imports.insert(1, "import torch")
        setup += ["torch.set_default_dtype(torch.float64)"]
        setup += [*([_loss(surface)] if surface.symbolic else []), _torch_loop(scene)]
    for run, trace, in_torch in zip(scene.runs, traces(scene), with_torch, strict=True):
        knobs = dict(run.knobs)
        if in_torch:
            made = f"torch.optim.{run.optimizer.torch.format(**knobs)}"
            # A run that overflows stops at its last finite point.
            runs.append(f'run("{run.key}", {max(len(trace.path) - 1, 0)}, lambda p: {made})')
        else:
            runs.append(f"print({run.key!a}, *{_own_run(scene, run)}.path[-1].tolist())")
    head = _head(scene, needs_torch=any(with_torch), needs_lab=needs_lab)
    return "\n\n".join([head, "\n".join(imports), *setup, "\n".join(runs)]) + "\n"


def _suits_torch(scene: Scene, run: Run) -> bool:
    """The script's one loop for torch.optim has the scene's own effects, and no others."""
    surface = scene.landscape
    is_plain = not (run.effects or callable(scene.effects.anneal) or surface.region or surface.l1)
    return bool(run.optimizer.torch) and is_plain and _has_slope(surface)


def _own_run(scene: Scene, run: Run) -> str:
    optimizer = f'"{run.key}"'
    knobs = [f"{name}={value}" for name, value in run.knobs]
    if run.optimizer.text:  # its knobs may have any name, such as lambda
        optimizer = f"descent_lab.rule({write_definition(run.optimizer)!a})"
        knobs = [f"**{dict(run.knobs)!a}"]
    own, batch = scene.setup.of(run).effects, dict(run.effects).get(BATCH_SIZE)
    effects = [f"optim.{own}"] if own != PLAIN else []
    surface = "surface" if batch is None else f"surface.having(batch={batch})"
    arguments = [optimizer, surface, "START", str(scene.steps), *effects, *knobs]
    return f"optim.run({', '.join(arguments)})"


def _head(scene: Scene, *, needs_torch: bool, needs_lab: bool) -> str:
    lines = ["Prints each run's final point. Before running it:"]
    lines += ["    pip install numpy torch" if needs_torch else "    pip install numpy"]
    if needs_lab:
        lines += ["and, in a clone of Descent Lab, for its optim and landscapes:"]
        lines += ["    pip install ."]
    lines += ["The scene in Descent Lab:", write_link(scene)]
    return "\n".join(f"# {line}" for line in lines)


def _has_slope(surface: Surface) -> bool:
    """PyTorch refuses to differentiate a constant."""
    names = {node.id for node in ast.walk(surface.formula.tree) if isinstance(node, ast.Name)}
    return not surface.symbolic or bool(
        names & {*surface.formula.variables, *dict(surface.formula.definitions)}
    )


def _own_surface(scene: Scene) -> str:
    surface = scene.landscape
    made = f'landscapes.SURFACES["{surface.key}"]'
    as_graph = ", as_graph=True" if surface.size == 1 else ""
    made = made if surface.key else f"landscapes.from_formula({surface.text!a}{as_graph})"
    if values := {p.name: p.value for p in surface.parameters}:
        made += f".having(**{values!a})"
    if scene.data and scene.columns:
        x, y = (f"np.array({column.tolist()})" for column in (scene.data.x, scene.data.y))
        made += f'.fitted_to(landscapes.Dataset(\n    {x},\n    {y},\n    ("x", "y"),\n))'
    if surface.region or surface.l1:
        region = f"landscapes.{surface.region}" if surface.region else None
        made += f".under({region}, l1={surface.l1})"
    return made


def _name(name: str) -> str:
    plain = re.sub(r"\W", "_", name)
    return f"{plain}_" if keyword.iskeyword(plain) or plain in ("np", "torch") else plain


def _loss(surface: Surface) -> str:
    formula = surface.formula
    given = {*formula.variables, *formula.parameters, *dict(formula.definitions)}

    class ToTorch(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            known = node.id in CONSTANTS and node.id not in given
            return ast.Name(f"np.{node.id}" if known else _name(node.id))

        def visit_Call(self, node: ast.Call) -> ast.expr:
            name, args = ast.unparse(node.func), []
            for arg in node.args:
                used = {inner.id for inner in ast.walk(arg) if isinstance(inner, ast.Name)}
                text = ast.unparse(self.visit(arg))
                args.append(
                    text if used & set(formula.variables) else f"torch.as_tensor(1.0 * ({text}))"
                )
            usual = f"torch.{name}({', '.join(['{}'] * len(args))})"
            return ast.parse(_TORCH.get(name, usual).format(*args), mode="eval").body

    def code(tree: ast.expr) -> str:
        return ast.unparse(ToTorch().visit(copy.deepcopy(tree)))

    arguments = [*map(_name, formula.variables)]
    arguments += [f"{_name(p.name)}={float(p.value)}" for p in surface.parameters]
    lines = [f"{_name(name)} = {code(tree)}" for name, tree in formula.definitions]
    return "\n    ".join(
        [f"\ndef loss({', '.join(arguments)}):", *lines, f"return {code(formula.tree)}"]
    )


def _torch_loop(scene: Scene) -> str:
    before, within = _effects(scene.effects, scene.steps)
    if scene.landscape.symbolic:
        at_tips = () if scene.landscape.formula.program.total else _SLOPE_AT_A_TIP
        within[:0] = ["optimizer.zero_grad()", "loss(*theta).backward()", *at_tips]
    else:
        before.append(f"gradient = surface.training({scene.effects.seed}, {scene.steps})")
        within[:0] = ["theta.grad = torch.tensor(gradient(theta.detach().numpy()))"]
    lines = [
        "\ndef run(name, steps, make):",
        "theta = torch.tensor(START, requires_grad=True)",
        "optimizer = make([theta])",
        *before,
        "for t in range(steps):",
        *(f"    {line}" for line in within),
        "    optimizer.step()",
        "print(name, *theta.tolist())\n",
    ]
    schedule = inspect.getsource(SCHEDULES[str(scene.effects.anneal)]).replace(" -> Array", "")
    schedule = re.sub(r": (Array|float)", "", schedule)
    return (f"\n{schedule}\n" if scene.effects.anneal != "none" else "") + "\n    ".join(lines)


def _effects(effects: Effects, steps: int) -> tuple[list[str], list[str]]:
    before, within, factors = [], [], []
    if effects.anneal != "none":
        factors.append(f"{SCHEDULES[str(effects.anneal)].__name__}(t / {steps}, {effects.floor})")
    if effects.warmup:
        factors.append(f"min((t + 1) / {effects.warmup}, 1)")
    if factors:
        before.append('alpha = optimizer.defaults["lr"]')
        within.append(f'optimizer.param_groups[0]["lr"] = alpha * {" * ".join(factors)}')
    if effects.noise:
        before.append(f"draws = np.random.RandomState({effects.seed})")
        within.append(
            f"theta.grad += {effects.noise} * torch.tensor(draws.standard_normal(len(theta)))"
        )
    if effects.clip:
        within.append(f"theta.grad *= min(1, {effects.clip} / theta.grad.norm())")
    return before, within
