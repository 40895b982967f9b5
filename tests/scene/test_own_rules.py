"""A typed rule in a scene: in links, under the controls, and wherever a built-in one works."""

import json
import re
import runpy
from urllib.parse import urlencode

import numpy as np
import pytest
from numpy.testing import assert_allclose

from descent_lab import lessons
from descent_lab.experiments.paths import traces
from descent_lab.page.exchange import answer
from descent_lab.scene import InputError, edit, read_link, write_link
from descent_lab.scene.model import CURVES
from landscapes.problems import PROBLEMS
from tests.asking import request

HEAVY = "heavy: v = mu*v + g; theta -= lr*v"
ODD_RULES = {
    "two gradients": "θ ← θ − η ∇L(θ + ρ g / (‖g‖ + ε))",
    "no knobs": "θ ← θ − 0.01 g",
    "no use of the gradient": "θ ← λ θ + 0 g",
    "the loss": "θ ← θ − L(θ) / (dot(g, g) + 1) * g",
}


def link(*pairs, **fields):
    return "?" + urlencode([*pairs, *fields.items()])


@pytest.mark.parametrize(
    "written",
    [
        "?rule=heavy:v=mu*v+g;theta-=lr*v&opt=heavy:lr=0.1,mu=0.9",
        "?rule=heavy:%20v%20=%20μv%20+%20g;%20θ%20←%20θ%20−%20lr%20v&opt=Heavy:lr=0.1,μ=0.9",
        link(rule=HEAVY, opt="heavy:lr=0.1"),
    ],
)
def test_a_link_holds_its_rule(written):
    scene = read_link(f"{written}&surface=bowl&start=1,0&steps=3")
    assert_allclose(traces(scene)[0].path[1:, 0], [0.8, 0.46, 0.062])
    assert read_link(write_link(scene)) == scene


def test_editing_a_built_in_rule_keeps_its_path_until_the_text_changes():
    before = read_link("surface=bowl&start=1,0&opt=gd&opt=adam:alpha=0.1,beta=0.8")
    opened = edit(before, "rule.1.open", "")
    assert np.array_equal(traces(opened)[1].path, traces(before)[1].path)
    assert "This is Adam." in answer(request(write_link(opened))).parts["html.runs"].text

    text = re.sub(r" / \(1 - .\^t\)", "", opened.runs[1].optimizer.text)
    uncorrected = edit(opened, "rule.1.text", text)
    # The first move is α (1 − β) / √(1 − γ).
    assert traces(uncorrected)[1].path[1, 0] == pytest.approx(1 - 0.1 * 0.2 / 0.001**0.5)
    assert "Adam, uncorrected." in answer(request(write_link(uncorrected))).parts["html.runs"].text


def test_a_refused_rule_leaves_the_scene_and_gives_its_place():
    shown = answer(request(link(rule=HEAVY, opt="heavy"))).link
    refused = answer(request(shown, [("rule.0.text", "\nv = g\ntheta -= foo(v)")]))
    assert (refused.link, refused.errors[0].place) == (shown, (16, 19))


def test_a_rule_outlives_its_run_and_can_be_renamed():
    scene = edit(read_link(link(rule=HEAVY, opt="heavy:lr=0.003")), "rule.0.name", "My ball")
    assert str(scene.runs[0]).startswith("My ball:lr=0.003")
    back = edit(read_link(write_link(edit(scene, "run.0", "adam"))), "run.0", "My ball")
    assert back.runs[0].optimizer.text == HEAVY.partition(": ")[2]
    for name in ("Adam", "<i>", ""):
        with pytest.raises(InputError, match="rule: "):
            edit(scene, "rule.0.name", name)


def test_the_shared_and_the_annealed_alpha_are_whatever_the_rule_calls_its_rate():
    rules = [("rule", HEAVY), ("rule", f"fixed: {ODD_RULES['no knobs']}")]
    runs = [("opt", key) for key in ("fixed", "momentum:alpha=0.002,beta=0.9", "heavy:mu=0.9")]
    _, built_in, typed = traces(read_link(link(*rules, *runs, share=1, anneal="cosine")))
    assert_allclose(typed.path, built_in.path, rtol=1e-9)


@pytest.mark.parametrize("text", ODD_RULES.values(), ids=ODD_RULES)
def test_every_view_curve_and_download_takes_any_rule(text):
    base = link(rule=f"odd: {text}", opt="odd", surface="himmelblau", steps=8, noise=0.1, clip=9)
    for mode, curve in zip(read_link(base).modes, CURVES * 2, strict=False):
        edits = [("file.path", "1 2\n3 4\n5 6"), ("tune", "")] if mode == "check" else []
        asked = request(f"{base}&mode={mode}&curve={curve}", edits, picture=(600, 400, 3, "svg"))
        assert answer(asked).errors == [], mode
    for kind in ("csv", "py", "html"):
        assert answer(request(base, download=kind)).errors == [], kind


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.key)
def test_on_a_real_problem_it_is_its_built_in_twin(problem):
    runs = [("opt", "heavy:lr=0.002,mu=0.7"), ("opt", "momentum:alpha=0.002,beta=0.7")]
    typed, built_in = traces(read_link(link(*runs, rule=HEAVY, surface=problem.key, steps=20)))
    assert np.array_equal(typed.path, built_in.path)


def test_maps_tuning_check_and_the_script_on_the_command_line(cli, tmp_path, capsys):
    typed = ["--surface=ravine", "--rule", HEAVY, "--opt=heavy:lr=0.01,mu=0.6", "--format=json"]
    built_in = ["--surface=ravine", "--opt=momentum:alpha=0.01,beta=0.6", "--format=json"]
    for command in (["map", "basins", "--size=6"], ["map", "rates"]):
        assert cli(*command, *typed) == cli(*command, *built_in)
    (tuned,), (untuned,) = (json.loads(cli(each, *typed))["runs"] for each in ("tune", "run"))
    assert tuned["loss"][-1] < 1e-6 * untuned["loss"][-1]

    # m ← (1 − β) g + βm, on the bowl.
    (tmp_path / "path.txt").write_text("1 0\n0.98 0\n0.9424 0\n0.889712 0")
    scene = ["--surface=bowl", "--start=1,0", "--rule", HEAVY, "--opt=heavy:lr=0.1,mu=0.9"]
    assert "factor (1 − β)" in cli("check", *scene, "--path", tmp_path / "path.txt", code=1)

    cli("export", *scene, "--steps=3", "--to", tmp_path / "run.py")
    runpy.run_path(str(tmp_path / "run.py"))
    assert float(capsys.readouterr().out.split()[1]) == pytest.approx(0.062)


def test_a_lesson_keeps_a_rule_of_several_lines():
    scene = edit(read_link("opt=adam"), "rule.0.open", "")
    written = lessons.write_lesson(
        lessons.Lesson("Mine", (lessons.Page("A", write_link(scene), "", ""),))
    )
    assert lessons.turn(scene, lessons.OWN, 0, lessons.read_lesson(written)).runs == scene.runs


def test_the_page_names_a_line_without_effect_and_keeps_words_apart():
    parts = answer(request("rule=mine: v = beta*v + g; Δθ = -lr*g; θ += Δθ&opt=mine")).parts
    assert "Without effect on θ: v." in json.loads(parts["html.runs"].text)
    assert "<mo>⋅</mo><mi>g</mi>" in json.loads(parts["html.explain"].text)


def test_a_position_that_starts_at_zero_is_pointed_out_until_it_is_given_a_start():
    def page(text):
        return answer(request(link(rule=f"mine: {text}", opt="mine"))).body.decode()

    text = "d = θ - p; p = (p + θ) / 2; θ += β d - α g"
    scene = read_link(link(rule=f"mine: {text}", opt="mine:alpha=0.1", surface="bowl", start="1,0"))
    assert_allclose(traces(scene)[0].path[1], [1 + 0.9 - 0.2, 0])
    assert "p is a position, yet it starts at 0" in page(text)
    assert "starts at 0. To begin" not in page(f"p_0 = θ; {text}")
    assert "starting at 0: p" not in page(f"p_0 = θ; {text}")


def test_a_knob_that_becomes_the_learning_rate_does_not_keep_its_value_as_a_guard():
    scene = read_link(link(rule="mine: θ -= α g / (‖g‖ + ε)", opt="mine:alpha=0.03"))
    changed = edit(scene, "rule.0.text", "v = μv − ε∇f(θ + μv); θ += v")
    assert changed.runs[0]["eps"] == 0.03


def test_a_first_step_length_is_not_taken_for_a_rate():
    scene = read_link(link(rule="mine: θ -= α g / ‖g‖", opt="mine", surface="rosenbrock"))
    assert traces(edit(scene, "rule.0.text", "θ -= α g"))[0].outcome != "diverged"


def test_check_names_a_missing_factor_in_a_typed_average(cli, tmp_path):
    theta, m, rows = np.array([1.0, -2.0]), 0, ["1.0,-2.0"]
    for _ in range(12):
        m = 0.9 * m + 2 * theta
        theta = theta - 0.1 * (0.3 * 2 * theta + 0.7 * m)
        rows.append(",".join(map(str, theta)))
    (tmp_path / "path.csv").write_text("\n".join(rows))
    rule = "qhm: m = β m + (1 - β) g; θ -= α ((1 - ν) g + ν m)"
    scene = link(rule=rule, opt="qhm:alpha=0.1,nu=0.7", surface="bowl", start="1,-2")
    assert "(1 − β) is missing" in cli("check", scene, "--path", tmp_path / "path.csv", code=1)
