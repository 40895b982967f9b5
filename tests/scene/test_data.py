import json

import numpy as np
import pytest

from descent_lab.cli import main
from descent_lab.ui.exchange import Request, answer
from descent_lab.ui.visit import Files

X, Y = [1.5, 2.25, 4, 1250.5], [3, -0.125, 7.5, 2400]
CLEAN = "dose,effect\n1.5,3\n2.25,-0.125\n4,7.5\n1250.5,2400\n"


@pytest.fixture
def fit(tmp_path, capsys):
    def call(text, *options, surface="line-fit"):
        (tmp_path / "data.csv").write_bytes(text.encode())
        scene = [f"--surface={surface}", f"--data={tmp_path}/data.csv", "--opt=newton", "--steps=5"]
        code, printed = main(["run", *scene, *options, "--format=json"]), capsys.readouterr()
        return (None if code else json.loads(printed.out)["runs"][0]["path"][-1]), printed.err

    return call


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("-0.125", "(0.125)").replace("1.5", "１.５"),
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.partition("\n")[2],
        "sep=;\nTrial 7, 2026;\n;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "dose;effect\n1,5;3\n2,25;-0,125\n4;7,5\n1.250,5;2.400\n",
        'dose,effect\n1.5,3\n2.25,−0.125\n4,7.5\n"1,250.5","2,400"\n',
        "dose\teffect\nmg\t%\n1.5\t3\n2.25\t-0.125\n4\t7.5\n1 250.5\t2400\n",
        ",name,dose,effect\n0,a,1.5,3\n1,b,2.25,-0.125\n2,c,4,7.5\n3,d,1250.5,2400\n",
        "day,dose,effect\n2026-01-01,1.5,3\n2026-01-02,2.25,-0.125\n2026-01-03,4,7.5\nlater,1250.5,2400\n",
    ],
)
def test_files_as_spreadsheets_save_them(fit, text):
    found, said = fit(text)
    assert found == pytest.approx(np.polyfit(X, Y, 1))
    assert "left out" not in said


@pytest.mark.parametrize("first", ["9,", "#DIV/0!,4", "about 3,4", "NA,NA", "nan,2"])
def test_rows_with_a_missing_value_are_reported(fit, first):
    found, said = fit(CLEAN.replace("effect\n", f"effect\n{first}\n") + "NA,1\n")
    assert found == pytest.approx(np.polyfit(X, Y, 1))
    assert "missing value: 2 (line 2, 7)" in said


def test_other_columns_can_be_picked(fit):
    assert fit(CLEAN, "--columns=Effect,1")[0] == pytest.approx(np.polyfit(Y, X, 1))


@pytest.mark.parametrize(
    ("text", "surface", "named"),
    [
        ('x,y\n"1,250",3\n"2,500",4\n', "line-fit", "Line 2: “1,250” could be"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line-fit", "Line 2 has more values"),
        ("x,y\n1,2\n1,3\n", "line-fit", "Every x"),
        ("x,y\n1,2\n", "line-fit", "two rows"),
        ("x,y\n1e200,2\n3,4\n", "line-fit", "too large"),
        ("name,y\na,1\nb,2\n", "line-fit", "two or more numbers"),
        ("1,2\n" * 200_001, "line-fit", "at most 200000 rows"),
        (CLEAN, "logistic", "two classes"),
        (CLEAN, "bowl", "only line-fit and logistic"),
    ],
    ids=lambda value: value[:14],
)
def test_refusals(fit, text, surface, named):
    found, said = fit(text, surface=surface)
    assert found is None
    assert named in said


def test_an_upload_is_private_and_its_link_says_so():
    mine, theirs = Files(), Files()
    link = answer(Request("surface=line-fit", [("file.data", CLEAN)]), mine).link
    assert b"dose" in answer(Request(link), mine).body
    stranger = answer(Request(link), theirs)
    assert b"dose" not in stranger.body
    assert "does not carry uploaded data" in str(stranger.errors[0])
    # After a restart, the browser's copy brings it back.
    assert answer(Request(link, restore={"data": CLEAN}), Files()).link == link


def test_a_bad_upload_keeps_the_data_before_it():
    files = Files()
    link = answer(Request("surface=line-fit", [("file.data", CLEAN)]), files).link
    assert answer(Request(link, [("file.data", "1,2\n1,3")]), files).link == link
    assert answer(Request(link), files).errors == []
