import pytest

from descent_lab.cli import main
from tests import harness
from tests.browser.lab import Lab


@pytest.fixture(scope="session")
def browser():
    with harness.chromium(
        "--enable-unsafe-swiftshader", "--host-resolver-rules=MAP classroom.test 127.0.0.1"
    ) as launched:
        yield launched


@pytest.fixture(scope="session")
def server():
    with harness.server() as (url, _process):
        yield url


@pytest.fixture
def visit(browser, request):
    """Opens a link, or a whole address. Any error in the page fails the test."""
    labs = []

    def open_lab(link="", **context):
        url = link if "://" in link else f"{request.getfixturevalue('server')}/?{link}"
        settings = harness.PROJECTOR | {"reduced_motion": "reduce"} | context
        labs.append(Lab(browser.new_context(**settings).new_page(), url))
        return labs[-1]

    yield open_lab
    for lab in labs:
        lab.page.context.close()
    assert [error for lab in labs for error in lab.errors] == []


@pytest.fixture
def cli(capsys):
    def call(*words, code=0):
        assert main(list(map(str, words))) == code
        printed = capsys.readouterr()
        return printed.err if code == 2 else printed.out

    return call
