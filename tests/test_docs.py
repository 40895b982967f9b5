"""Every Python example in the docs runs, and prints what its comments say."""

import re
import runpy

import pytest

from descent_lab.lessons import shipped
from descent_lab.page.exchange import answer
from descent_lab.scene.fields import FIELDS
from landscapes import SURFACES
from optim import OPTIMIZERS
from tests.asking import request
from tests.harness import ROOT

EXAMPLES = [
    pytest.param(code, id=f"{page.stem}-{number}")
    for page in (ROOT / "README.md", ROOT / "docs/python.md")
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_example(code, capsys):
    exec(code, {})
    promised = re.findall(r"^print.*  # (.*)", code, re.M)
    assert promised
    assert capsys.readouterr().out.splitlines() == promised


def test_the_promised_few_lines_add_an_optimizer_and_a_surface(tmp_path, monkeypatch):
    rule, surface = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/developing.md").read_text("utf-8"), re.S
    )
    imports = "".join(
        f"from {name} import *\n"
        for name in ("optim.catalogue", "optim.objective", "landscapes.catalogue")
    )
    source = imports + rule.replace("\nOptimizer(", "\nrule = Optimizer(") + f"surface = {surface}"
    (tmp_path / "added.py").write_text(source)
    added = runpy.run_path(str(tmp_path / "added.py"))
    monkeypatch.setitem(OPTIMIZERS, "halving", added["rule"])
    monkeypatch.setitem(SURFACES, "trough", added["surface"])
    for mode in ("contour", "step", "rates"):
        reply = answer(request(f"surface=trough&opt=halving&mode={mode}"))
        assert reply.errors == []
        assert "Halving" in reply.parts["html.explain"].text


def test_the_manual_names_every_field_optimizer_and_lesson():
    for page, names in [("links", FIELDS), ("optimizers", OPTIMIZERS), ("teaching", shipped())]:
        text = (ROOT / f"docs/{page}.md").read_text("utf-8")
        assert [name for name in names if f"`{name}`" not in text] == []
