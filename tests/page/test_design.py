"""The promises of docs/developing.md that no type checker keeps."""

import json
import re
import shutil
import subprocess

import pytest
from jinja2 import Environment, nodes

from descent_lab.hosts.streamlit.session import Session
from descent_lab.page.rendering import WIDGETS
from descent_lab.views import VIEWS
from tests import message_types
from tests.asking import as_sent
from tests.harness import ROOT, needs

PACKAGE = ROOT / "descent_lab"


def sources(*endings):
    return [file for ending in endings for file in sorted(PACKAGE.rglob(f"*.{ending}"))]


def test_only_its_own_folder_tests_for_a_view():
    keys = "|".join(VIEWS)
    branch = re.compile(rf"""mode\W{{0,2}}\s*(?:[=!]=+|=|in)\s*\(?["']({keys})["']""")
    found = [
        f"{file.relative_to(PACKAGE)}: {match[0]}"
        for file in sources("py", "js", "html", "css")
        for match in branch.finditer(file.read_text("utf-8"))
        if file.parent != PACKAGE / "views" / VIEWS[match[1]].folder
    ]
    assert found == []


def test_a_template_only_lays_out_what_it_is_given():
    for file in sources("html"):
        tree = Environment().parse(file.read_text("utf-8"))
        allowed = {"_", "show", "letter", *WIDGETS, *(m.name for m in tree.find_all(nodes.Macro))}
        called = {getattr(call.node, "name", "a method") for call in tree.find_all(nodes.Call)}
        assert called <= allowed, file


def test_private_parts_are_used_in_one_file_for_each_library():
    private = re.compile(r"\._(full|scene|offset|length)|mlayer|data-test-conn|streamlit\.web|\.v1")
    users = {file.name for file in sources("py", "js") if private.search(file.read_text("utf-8"))}
    assert users == {"plotly_private.js", "private.js", "private.py"}


def test_the_browser_has_the_servers_types_for_the_messages():
    written = message_types.FILE.read_text("utf-8")
    assert written == message_types.declarations(), "run `python -m tests.message_types`"


@pytest.mark.parametrize(
    "change",
    [
        {"link": 5},
        {"asks": [{"kind": "edit", "name": "steps"}]},
        {"asks": [{"kind": "tile", "number": "1"}]},
        {"asks": [{"kind": "other"}]},
        {"asks": None},
        {"kind": "reply"},
        {"spare": 1},
    ],
)
def test_a_message_of_another_shape_is_refused(change):
    body, _link = Session().receive(as_sent("") | {"number": 7} | change, None)
    reply = json.loads(body)
    assert (reply["kind"], reply["number"]) == ("refusal", 7)
    assert "Reload" in reply["reason"]


@needs("Node.js", shutil.which("node"))
def test_the_scripts_state_machines():
    files = sorted(map(str, (ROOT / "tests/page").glob("*.test.js")))
    result = subprocess.run(["node", "--test", *files], capture_output=True, text=True, check=False)
    assert files and result.returncode == 0, result.stdout
