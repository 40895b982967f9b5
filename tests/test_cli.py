import csv
import json

import pytest

BOWL = ["--surface", "bowl", "--start=1,0", "--steps", "3", "--opt", "gd:alpha=0.1"]


def strict(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} in JSON"))


def test_json(cli):
    (run,) = strict(cli("run", *BOWL, "--format", "json"))["runs"]
    assert run["opt"] == "gd:alpha=0.1"
    assert [x for x, _ in run["path"]] == pytest.approx([1, 0.8, 0.64, 0.512], rel=1e-15)
    assert run["loss"] == pytest.approx([1, 0.64, 0.4096, 0.262144], rel=1e-15)


def test_its_link_gives_the_same_runs(cli):
    first = cli("run", *BOWL, "--opt", "adam", "--format", "json")
    link = "http://localhost:8501/" + strict(first)["link"]
    assert cli("run", link, "--format", "json") == first


def test_an_option_replaces_a_links_field_and_may_begin_with_a_minus(cli):
    printed = cli("run", "?surface=bowl&start=1,1&opt=gd", "--start", "-2,3", "--format", "json")
    assert strict(printed)["runs"][0]["path"][0] == [-2, 3]


def test_overflow_stays_strict_json(cli):
    printed = cli("run", "?surface=beale&start=4,4&opt=gd:alpha=0.01", "--format", "json")
    assert strict(printed)["runs"][0]["outcome"] == "diverged"


def test_csv_and_table(cli):
    rows = list(csv.DictReader(cli("run", *BOWL, "--format", "csv").splitlines()))
    assert [(row["step"], float(row["x"])) for row in rows[:2]] == [("0", 1), ("1", 0.8)]
    assert cli("run", *BOWL).splitlines()[1].split()[:4] == [
        "gd:alpha=0.1",
        "unfinished",
        "3",
        "0.512",
    ]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["run", "--surface", "beal"], "Did you mean beale"),
        (["run", "--steps", "0"], "steps"),
        (["run", "?opt=gd:alpha=x"], "alpha"),
        (["run", "--formula", "log(x)+y", "--start=-1,0"], "start: the loss cannot"),
        (["run", "--formula", "-1/3x^2"], "could mean"),
        (["map", "basins", "--size", "1000", "--steps", "10000"], "limit on work"),
        (["map", "basins", "--size", "99999"], "size must be"),
        (["map", "rates", "--alpha", "0.1:1"], "LO:HI:N"),
        (["map", "rates", "--alpha", "0:1:5"], "above 0"),
        (["map", "rates", "--opt", "gd", "--beta", "0:0.9:5"], "no such knob"),
        (["tune", "--steps", "10000", "--opt", "newton"], "limit on work"),
        (["--port", "http"], "port"),
    ],
)
def test_bad_input_exits_2(cli, words, named):
    assert named in cli(*words, code=2)
