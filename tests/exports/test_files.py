import csv
import json
import subprocess
import sys
from importlib.util import find_spec

import pytest

from landscapes.operations import FUNCTIONS
from optim import OPTIMIZERS
from tests.harness import ROOT, needs

KEYS = [key for key in OPTIMIZERS if key != "frank-wolfe"]  # which needs a region
BEYOND_TORCH = ("--within", "--l1", "(t+", ":batch")  # such runs use this project's own loop
ARGUMENTS = {"max": "x,y", "min": "x,y", "atan2": "x,y", "acosh": "2+y"}
EVERY_FUNCTION = "+".join(f"{name}({ARGUMENTS.get(name, 'x/2')})" for name in FUNCTIONS)


@needs("PyTorch", found=find_spec("torch"))
@pytest.mark.parametrize(
    "options",
    [
        *(["--surface=beale", *(f"--opt={key}" for key in KEYS[i : i + 7])]
          for i in range(0, len(KEYS), 7)),
        ["--surface=ravine", "--param=phi=30", "--anneal=cosine", "--warmup=5", "--noise=0.2",
         "--clip=3", "--seed=4", "--opt=adam", "--opt=nag:beta=0", "--opt=lion"],
        ["--formula=f(torch, if) = (torch - pi)^2 + λ e^if + max(sqrt(2), if)",
         "--opt=gd", "--opt=sign"],
        [f"--formula={EVERY_FUNCTION}+y^2", "--start=0.9,0.5", "--opt=gd:alpha=0.001"],
        ["--surface=beale", "--start=4,4", "--opt=gd:alpha=0.01"],
        ["--surface=logistic", "--param=batch=5,standardise=1", "--opt=adam", "--opt=lion"],
        ["--surface=snake", "--seed=3", "--opt=momentum"],
        ["--surface=cone", "--start=1,0", "--opt=gd:alpha=0.25"],  # its fourth step is on the tip
        ["--surface=ackley", "--start=0,0", "--opt=gd", "--opt=adam"],
        ["--formula=x^4-3x^2+x", "--start=2", "--opt=gd", "--opt=newton", "--opt=adam"],
        ["--surface=booth", "--within=diamond:3", "--opt=gd", "--opt=adam", "--opt=frank-wolfe"],
        ["--formula=(x-2)^2", "--within=box:-1,1", "--opt=momentum"],
        ["--surface=booth", "--l1=20", "--opt=gd", "--opt=ista", "--opt=fista"],
        ["--surface=ravine", "--noise=0.1", "--anneal=10/(t+10)", "--opt=gd:noise=0",
         "--opt=gd:anneal=cosine,clip=2", "--opt=adam:anneal=1-t/T,warmup=3"],
        ["--surface=line-fit", "--opt=gd", "--opt=gd:batch=2"],
    ],
    ids=["core", "adam's relatives", "searches", "the rest", "effects", "names", "functions",
         "overflow", "mini-batches", "many parameters", "cone's tip", "ackley's tip",
         "one variable", "region", "interval", "penalty", "own effects", "own batch"],
)  # fmt: skip
def test_the_script_prints_the_final_points(cli, tmp_path, options):
    options, script = [*options, "--steps=25"], tmp_path / "runs.py"
    cli("export", *options, "--to", script)
    runs = json.loads(cli("run", *options, "--format=json"))["runs"]
    source = script.read_text("utf-8")
    printed = subprocess.check_output([sys.executable, "-"], input=source, cwd=ROOT, text=True)
    for line, run in zip(printed.splitlines(), runs, strict=True):
        name, *point = line.split()
        assert name == run["opt"].partition(":")[0]
        assert list(map(float, point)) == pytest.approx(run["path"][-1], rel=1e-8, abs=1e-9)
    in_torch = sum(bool(OPTIMIZERS[run["opt"].partition(":")[0]].torch) for run in runs)
    if not any(word in " ".join(options) for word in BEYOND_TORCH):
        assert source.count("torch.optim.") == in_torch


@pytest.mark.parametrize(
    ("opt", "packages", "needs_lab"), [("gd", "numpy torch", False), ("lion", "numpy", True)]
)
def test_the_scripts_first_lines_say_what_to_install(cli, tmp_path, opt, packages, needs_lab):
    cli("export", f"--opt={opt}", "--to", tmp_path / "runs.py")
    head = (tmp_path / "runs.py").read_text("utf-8").partition("import ")[0]
    assert f"pip install {packages}\n" in head
    assert ("pip install .\n" in head) == needs_lab


def test_the_csv_has_every_step_and_no_cell_that_a_spreadsheet_would_run(cli, tmp_path):
    cli("export", "--formula=-x^2+y", "--steps=4", "--start=1,1", "--to", tmp_path / "runs.CSV")
    rows = list(csv.DictReader((tmp_path / "runs.CSV").read_text().splitlines()))
    assert len(rows) == 3 * 5
    assert {row["surface"] for row in rows} == {"L = -x^2 + y"}


def test_a_bad_target_is_named(cli, tmp_path):
    assert "must end in" in cli("export", "--to", tmp_path / "a.docx", code=2)
    assert "No such file" in cli("export", "--to", tmp_path / "none" / "a.csv", code=2)
