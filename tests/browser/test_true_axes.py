"""Tick labels say what their ticks are, and have room to say it."""

import pytest

from tests.browser.test_teaching import upload
from tests.harness import PHONE, PROJECTOR

WIDE = "formula=(x-800)^2%2B(y%2B1580000)^2&view=-800000,800000,-2000000,-400000&start=0,-600000"
# In every plot, the labels that are cut off by its edge or lie under the y axis's title.
SPOILT = """() => [...document.querySelectorAll(".js-plotly-plot")].flatMap((plot) => {
  const frame = plot.getBoundingClientRect();
  const title = plot.querySelector(".ytitle")?.getBoundingClientRect();
  // A title's box is taller than its letters.
  const left = title ? title.right - title.width / 4 : frame.left;
  return [...plot.querySelectorAll(".ytick text")].filter((label) => {
    const box = label.getBoundingClientRect();
    return box.width && (box.left < left || box.right > frame.right);
  }).map((label) => label.textContent);
})"""


@pytest.mark.parametrize(
    "link",
    [
        "surface=wall",
        "surface=forgetting&param=lambda=1",
        "surface=bowl&start=0.6,0&steps=4&opt=gd:alpha=0.15",
    ],
)
def test_a_log_axis_is_labelled_with_its_values(visit, link):
    ticks = visit(link)[".curve .ytick text"].evaluate_all(
        "(all) => all.map((label) => [label.textContent, 10 ** label.__data__.x])"
    )
    assert len(ticks) >= 2
    assert [float(text) for text, _value in ticks] == pytest.approx([value for _, value in ticks])


@pytest.mark.parametrize(
    ("more", "screen"),
    [
        ("", PROJECTOR),
        ("", PHONE),
        ("&present=1", PROJECTOR),
        ("&mode=side", PROJECTOR),
        ("&mode=basins&steps=20", PHONE),
        ("&mode=rates&steps=20&opt=adam&axes=beta,alpha", PROJECTOR),
    ],
    ids=["contour", "phone", "presenting", "side", "basins", "rates"],
)
def test_wide_labels_are_whole_and_the_start_stays_in_place(visit, more, screen):
    lab = visit(WIDE + more, **screen)
    assert lab.frame.evaluate(SPOILT) == []
    if "rates" not in more:
        box = lab["button.start"].first.bounding_box()
        centre = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert centre == pytest.approx(lab.pixel(0, -600000), abs=1)


def test_the_model_view_makes_room_for_large_data(visit):
    lab = visit("surface=line-fit")
    upload(lab, "data", "year,debt\n2000,-121000\n2004,-124500\n2008,-131000\n")
    assert lab.frame.evaluate(SPOILT) == []


def test_margins_shrink_again_and_ordinary_labels_are_drawn_once(visit):
    lab = visit("surface=line-fit")
    model = lab[".model .js-plotly-plot"]
    upload(lab, "data", "year,debt\n2000,-121000\n2004,-124500\n2008,-131000\n")
    assert model.evaluate("(plot) => plot.layout.margin.l") > 48
    lab.press("data")
    assert model.evaluate("({ layout }) => [layout.margin.l, layout.margin.b]") == [48, 38]
    model.evaluate("(plot) => { window.drawings = 0; plot.on('plotly_react', () => drawings++); }")
    lab.choose("surface", "logistic")
    assert lab.frame.evaluate("window.drawings") == 1
