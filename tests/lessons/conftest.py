import pytest

from descent_lab import lessons
from descent_lab.experiments.paths import traces
from descent_lab.scene import read_link


@pytest.fixture
def scene(request):
    """The scene of a shipped lesson that the test is named after."""
    key, _, page = request.node.name.removeprefix("test_").rpartition("_")
    return lessons.turn(read_link(""), key.replace("_", "-"), int(page) - 1, None)


@pytest.fixture
def runs(scene):
    return traces(scene)
