"""Every Python example in the docs runs, and prints what its comments say."""

import re

import pytest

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
