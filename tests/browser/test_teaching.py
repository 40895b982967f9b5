import io

import pytest
import segno
from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageSequence
from playwright.sync_api import expect

from tests.browser.lab import Lab

BOWL = "surface=bowl&start=1,1&steps=40&opt=gd:alpha=0.1"


def dialog(lab, name):
    if name == "editor":
        lab["[data-dialog=lessons]"].click()
        lab["dialog [data-dialog=editor]"].click()
        expect(lab[".editor"]).to_be_visible()
    else:
        lab.reach(f"[data-dialog={name}]").click()
    expect(lab["dialog"]).to_be_visible()


def download(lab, selector):
    with lab.page.expect_download(timeout=60_000) as started:
        lab[selector].click()
    return started.value.path().read_bytes()


def upload(lab, kind, text, encoding="utf-8"):
    file = {"name": "file.txt", "mimeType": "text/plain", "buffer": text.encode(encoding)}
    with lab.page.expect_file_chooser() as chooser:
        lab[f"label:has([data-file={kind}])"].click()
    sent = len(lab.messages)
    chooser.value.set_files(file)
    for _ in range(100):
        if len(lab.messages) == sent:
            lab.page.wait_for_timeout(50)
    lab.settle()


def test_predict_watch_and_why_with_a_clicker(visit):
    lab = visit("lesson=learning-rate", reduced_motion="no-preference")
    lab.press("present")
    assert lab.plot("plot.data.find((t) => t.uid === 'run00').line.width") == 4
    expect(lab[".lesson p.predict"]).to_be_visible()
    for hidden in (".lesson p.why", ".outcome >> nth=0"):
        expect(lab[hidden]).to_be_hidden()
    expect(lab[".stage .tracerun00"]).to_have_css("opacity", "0")
    lab.page.keyboard.press("PageDown")
    lab.page.wait_for_function("document.querySelector('[data-play=scrub]').value > 2")
    lab.page.keyboard.press("ArrowRight")
    expect(lab[".lesson p.why"]).to_contain_text("37%")
    expect(lab[".stage .tracerun00"]).to_have_css("opacity", "1")
    lab.page.keyboard.press("PageDown")
    lab.settle()
    assert (lab.field("page"), lab.field("opt"), lab.step) == (["2"], ["gd:alpha=0.9"], 0)
    lab.type("knob.0.alpha", "0.3")
    lab.page.keyboard.press("PageUp")
    lab.settle()
    assert lab.field("opt") == ["gd:alpha=0.005", "gd:alpha=0.1"]


def test_a_lecturers_own_lesson_is_kept_downloaded_and_opened_again(visit):
    lab = visit(BOWL)
    dialog(lab, "editor")
    lab["[name=scene]"].fill("<b>First</b>")
    lab["[name=predict]"].fill("</script> {where}?")
    lab.page.get_by_text("Add the current scene").click()
    expect(lab[".collected"]).to_contain_text("<b>First</b>")
    lab.page.reload()
    lab.frame = lab.page.main_frame
    lab.settle()
    dialog(lab, "editor")
    text = download(lab, "[data-download=lesson]").decode()

    other = visit("surface=beale")
    dialog(other, "editor")
    assert other[".collected"].count() == 0
    upload(other, "lesson", text.replace("steps=40", "steps=x"))
    assert "line 5" in other.notice
    upload(other, "lesson", text)
    expect(other[".lesson"]).to_contain_text("</script> {where}?")
    assert other.paths() == lab.paths()


def test_on_loopback_sharing_says_what_to_do(visit):
    lab = visit(BOWL)
    dialog(lab, "share")
    expect(lab["[data-testid=private]"]).to_contain_text("this computer only")
    assert lab[".qr"].count() == 0


@pytest.fixture
def classroom(visit, server):
    """A name that is not localhost, so the browser withholds what it keeps for HTTPS."""
    return lambda link, **more: visit(
        server.replace("127.0.0.1", "classroom.test") + f"/?{link}", **more
    )


def test_the_room_gets_a_short_link_and_its_code(classroom):
    lab = classroom("lesson=adam&page=2&present=1")
    assert not lab.page.evaluate("isSecureContext")
    dialog(lab, "share")
    link = lab["[data-testid=link]"].input_value()
    assert link == lab.page.url.partition("?")[0] + "?v=1&lesson=adam&page=2"
    assert lab[".qr path"].last.get_attribute("d") in segno.make_qr(link, error="L").svg_inline(
        border=3
    )
    lab["[data-copy]"].first.click()
    expect(lab["[data-copy]"].first).to_have_text("Copied")


@pytest.mark.parametrize("mode", ["contour", "basins", "step", "3d"])
def test_pictures_on_plain_http(classroom, mode):
    lab = classroom(f"{BOWL}&mode={mode}", color_scheme="dark")
    dialog(lab, "share")
    still = Image.open(io.BytesIO(download(lab, "[data-picture=png]"))).convert("RGB")
    assert still.width > 1800
    assert still.getpixel((2, still.height - 2)) == (255, 255, 255)
    assert len(still.getcolors(10**6)) > 100
    if mode in ("contour", "basins"):
        assert b"Gradient descent</text>" in download(lab, "[data-picture=svg]")
    moving = Image.open(io.BytesIO(download(lab, "[data-picture=gif]")))
    assert len({frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(moving)}) > 12
    assert b"torch.optim.SGD" in download(lab, "[data-download=py]")


def test_a_whole_lesson_plays_from_disk_with_no_network(browser, cli, tmp_path):
    cli("export", "--lesson", "momentum", "--to", tmp_path / "lesson.html")
    page = browser.new_page(offline=True, reduced_motion="reduce")
    lab = Lab(page, (tmp_path / "lesson.html").as_uri())
    lab["[data-play=scrub]"].fill("30")
    assert (lab.step, len(lab.paths())) == (30, 2)
    for _ in range(3):
        lab["[data-turn=next]"].click()
        lab.settle()
    assert lab.plot("plot.data.map((trace) => trace.name)") == ["boundary", "optimum"]
    assert lab.errors == []
    assert all(url.startswith(("file:", "data:")) for url in lab.requests)
    page.close()


def test_a_students_path_is_drawn_and_judged(visit):
    lab = visit("surface=bowl&start=1,0&opt=momentum:alpha=0.1&mode=check")
    lab["[data-testid=check] textarea"].fill("[[1, 0], [0.98, 0], [0.9424, 0]]")
    lab["[data-testid=check] form button"].click()
    lab.settle()
    expect(lab[".verdict"]).to_contain_text("step 1: you have (0.98, 0), and it should be (0.8, 0)")
    expect(lab[".verdict"]).to_contain_text("(1 − β)")
    assert lab.plot("[...plot._fullData.find((t) => t.name === 'Your path').x]") == [
        1,
        0.98,
        0.9424,
    ]
    upload(lab, "path", "x;y\n0,8;0\n0,46;0\n")
    expect(lab[".verdict"]).to_contain_text("agrees")


def test_the_language_follows_the_browser_and_the_link(visit):
    lab = visit(BOWL, locale="id-ID")
    expect(lab[".outcome"]).to_contain_text("langkah")
    lab.press("lang")
    expect(lab[".outcome"]).to_contain_text("Reached a minimum")
    assert lab.field("lang") == ["en"]


def test_a_link_can_hide_the_controls(visit):
    lab = visit(f"{BOWL}&hide=top,controls,curve,formulas")
    expect(lab[".controls"]).to_be_hidden()
    assert lab["[data-testid=stage]"].bounding_box()["width"] > 1200


def test_the_keyboard_alone_reaches_the_start_and_the_knobs(visit):
    lab = visit(BOWL)
    for selector, key in [(".start", "ArrowLeft"), ("[data-knob=alpha]", "ArrowRight")]:
        for _ in range(40):
            if lab.page.evaluate("(s) => document.activeElement.matches(s)", selector):
                break
            lab.page.keyboard.press("Tab")
        lab.page.keyboard.press(key)
        lab.settle()
    assert lab.numbers("start")[0] < 1
    assert lab.field("opt") == ["gd:alpha=0.11"]
    expect(lab["#summary"]).to_contain_text("Gradient descent: Reached a minimum")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, theme):
    lab, faults = visit("lesson=momentum", color_scheme=theme), set()

    def scan():
        found = Axe().run(lab.page, ".lab").response["violations"]
        serious = (v for v in found if v["impact"] in ("serious", "critical"))
        faults.update((v["id"], node["html"][:120]) for v in serious for node in v["nodes"])

    scan()
    lab["[data-reveal]"].click()
    lab[".settings > summary"].click()
    for mode in ("contour", "3d", "swarm", "step", "rates", "race", "check"):
        lab.press("mode", mode)
        scan()
    for name in ("surfaces", "lessons", "editor", "share"):
        dialog(lab, name)
        scan()
        lab.page.keyboard.press("Escape")
    assert faults == set()
