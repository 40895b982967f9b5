"""Every Python example in the docs runs, and prints what its comments say."""

import re
from importlib.util import find_spec

import pytest

import descent_lab
from descent_lab.lessons import shipped
from descent_lab.page.exchange import answer
from descent_lab.scene.fields import FIELDS
from landscapes import SURFACES, catalogue
from optim import OPTIMIZERS
from optim.catalogue import core
from tests.asking import request
from tests.harness import ROOT, needs

TORCH = needs("PyTorch", find_spec("torch"))
EXAMPLES = [
    pytest.param(code, id=f"{page.stem}-{number}", marks=[TORCH] if "import torch" in code else [])
    for page in (ROOT / "README.md", ROOT / "docs/python.md", ROOT / "docs/rules.md")
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_example(code, capsys):
    exec(code, {})
    promised = re.findall(r"^print.*  # (.*)", code, re.M)
    assert promised
    assert capsys.readouterr().out.splitlines() == promised


def test_the_rules_in_the_manual_are_read_and_descend():
    table = (ROOT / "docs/rules.md").read_text("utf-8").partition("## Names")[0]
    texts = re.findall(r"^\| [^|]+ \| `(.*)` \|$", table, re.M)
    assert len(texts) >= 6
    for text in texts:
        (trace,) = descent_lab.show("bowl", descent_lab.rule(text)).traces
        assert trace.loss[-1] < trace.loss[0] / 10, text


def test_the_promised_few_lines_add_an_optimizer_and_a_surface(monkeypatch):
    rule, surface = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/developing.md").read_text("utf-8"), re.S
    )
    monkeypatch.setitem(OPTIMIZERS, "halving", eval(rule, vars(core)))
    monkeypatch.setitem(SURFACES, "trough", eval(surface, vars(catalogue)))
    for mode in ("contour", "step", "rates"):
        reply = answer(request(f"surface=trough&opt=halving&mode={mode}"))
        assert reply.errors == []
        assert "Halving" in reply.parts["html.explain"].text


def test_the_manual_names_every_field_optimizer_and_lesson():
    for page, names in [("links", FIELDS), ("optimizers", OPTIMIZERS), ("teaching", shipped())]:
        text = (ROOT / f"docs/{page}.md").read_text("utf-8")
        assert [name for name in names if f"`{name}`" not in text] == []
