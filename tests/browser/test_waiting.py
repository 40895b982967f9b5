"""Long work and large files, as the page meets them."""

import numpy as np
from playwright.sync_api import expect

# Line searches that crawl along a valley, so that a change of start takes some seconds.
LONG_SCENE = "surface=rosenbrock&steps=10000" + "".join(
    f"&opt=line-search:alpha=0.{n}" for n in range(1, 9)
)
WAITING = "[data-notice=waiting]"


def type_without_waiting(lab, edit, text):
    lab.reach(f'[data-edit="{edit}"]:not([type=range])').fill(text)
    lab.control(edit).press("Enter")


def choose_file(lab, path):
    with lab.page.expect_file_chooser() as chooser:
        lab["label:has([data-file=data])"].click()
    chooser.value.set_files(path)


def test_a_long_job_shows_its_progress_and_the_next_its_place(visit):
    first, second = visit(LONG_SCENE), visit(LONG_SCENE)
    for lab, start in ((first, "0.31"), (second, "0.32")):
        type_without_waiting(lab, "start.0", start)
    expect(first[WAITING]).to_contain_text("% done")
    expect(second[WAITING]).to_contain_text("ahead of yours: 1")
    for lab, start in ((first, 0.31), (second, 0.32)):
        lab.settle()
        assert lab.numbers("start")[0] == start
        expect(lab[WAITING]).to_be_hidden()


def test_a_newer_edit_does_not_wait_for_a_long_job(visit):
    lab = visit(LONG_SCENE)
    lab.page.evaluate("""() => {
      window.links = [];
      const { parse } = JSON;
      JSON.parse = (text) => {
        const found = parse(text);
        if (found?.keys?.scene) links.push(found.link);
        return found;
      };
    }""")
    type_without_waiting(lab, "start.0", "0.33")
    expect(lab[WAITING]).to_contain_text("% done")
    lab.type("steps", "5")
    assert (lab.numbers("start")[0], lab.field("steps")) == (0.33, ["5"])
    assert not [link for link in lab.page.evaluate("links") if "0.33" in link and "=10000" in link]


def test_a_newer_edit_calls_off_tuning(visit):
    lab = visit("surface=himmelblau&steps=10000&mode=race&opt=gd:alpha=0.001&opt=adam:alpha=0.02")
    adam = lab.field("opt")[1]
    lab.control("tune").click()
    expect(lab[WAITING]).to_contain_text("% done")
    lab.type("knob.0.alpha", "0.004")
    assert lab.field("opt") == ["gd:alpha=0.004", adam]


def test_a_quoted_table_near_the_limit_is_fitted(visit, tmp_path):
    rows = (f'"{x}","{3 * x + 2}","é {"a" * 80}"\n' for x in range(180_000))
    (file := tmp_path / "quoted.csv").write_text('"x","y","note"\n' + "".join(rows), "utf-8")
    assert 18e6 < file.stat().st_size < 20e6
    lab = visit("surface=line-fit&steps=20&opt=gd")
    choose_file(lab, file)
    expect(lab["[data-testid=exact-fit]"]).to_contain_text("y = 3 × x + 2", timeout=90_000)


def test_a_large_binary_file_gets_a_message_and_the_page_goes_on(visit, tmp_path):
    (file := tmp_path / "photo.csv").write_bytes(np.random.default_rng(0).bytes(12_000_000))
    lab = visit("surface=line-fit&steps=20&opt=gd")
    choose_file(lab, file)
    expect(lab["[data-notice=errors]"]).to_be_visible(timeout=90_000)
    lab.type("steps", "7")
    assert lab.field("steps") == ["7"]
