"""No text is cut off or lies on other text, and the picture has its room, on any screen."""

import pytest

from tests.harness import PHONE, PROJECTOR

SCREENS = {
    "laptop": ("", PROJECTOR),
    "phone": ("", PHONE),
    "presenting": ("&present=1", {"viewport": {"width": 1920, "height": 1080}}),
    "old projector": ("&present=1", {"viewport": {"width": 1024, "height": 768}}),
    "embed": ("&hide=top,formulas&embed=true", {"viewport": {"width": 720, "height": 520}}),
}
SCENES = [
    *(f"mode={mode}" for mode in ("contour", "3d", "swarm", "step", "rates", "basins", "race")),
    "mode=side",
    "mode=check",
    "mode=rates&select=3",
    "surface=bowl&opt=gd&opt=momentum&opt=nag&opt=nag-lookahead&opt=adam&opt=adamw&noise=0.001",
    "surface=two-pits&at=20",
    "surface=line-fit",
    "surface=forgetting",
    "lesson=momentum&page=4",
    "formula=x^4-3x^2+x",
    "formula=x^4-3x^2+x&mode=basins",
    "surface=ravine&mode=curve&curve=gap&slopes=1",
    "surface=booth&within=diamond:2&l1=1&opt=adam&opt=frank-wolfe",
    "surface=bowl&opt=gd&opt=gd:noise=1,anneal=1/t&spread=1&curve=sharpness",
]
# Each line of text as a box. Letters take the middle of a line's height, and a symbol even less.
TEXTS = """
  const walker = document.createTreeWalker(document.querySelector(".lab"), NodeFilter.SHOW_TEXT);
  const texts = [];
  for (let node; (node = walker.nextNode()); ) {
    const parent = node.parentElement, range = document.createRange();
    const isSeen = parent.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (!node.data.trim() || !isSeen || parent.closest(".unseen, select, textarea")) continue;
    range.selectNode(node);
    const lines = (parent.closest("math") ? parent : range).getClientRects();
    for (const { left, right, top, bottom, width, height } of lines) {
      const spare = 0.24 * Math.min(height, 1.5 * parseFloat(getComputedStyle(parent).fontSize));
      const box = { left: left + 1, right: right - 1, top: top + spare, bottom: bottom - spare };
      if (width) texts.push({ words: node.data.trim(), parent, ...box });
    }
  }
"""
FAULTS = f"""() => {{{TEXTS}
  const faults = [];
  for (const text of texts) {{
    let scrolls = {{ x: false, y: false }};
    for (let frame = text.parent; frame !== document.body; frame = frame.parentElement) {{
      const style = getComputedStyle(frame), box = frame.getBoundingClientRect();
      const isOut = {{ x: text.left < box.left || text.right > box.right,
                       y: text.top < box.top || text.bottom > box.bottom }};
      for (const [axis, overflow] of [["x", style.overflowX], ["y", style.overflowY]]) {{
        if (style.display === "contents" || !isOut[axis]) continue;
        // Only a formula may be scrolled sideways.
        const mayScroll = overflow === "auto" && (axis === "y" || frame.matches(".equation"));
        if (mayScroll) text.isAway = scrolls[axis] = true;
        const isEdge = overflow !== "visible" || frame.matches(".card, .gallery button");
        if (isEdge && !scrolls[axis]) faults.push(`${{text.words}} is cut off`);
      }}
    }}
  }}
  const seen = texts.filter((text) => !text.isAway);
  for (const [i, a] of seen.entries()) {{
    for (const b of seen.slice(0, i)) {{
      const whole = a.parent.closest("math, text");
      const meet = a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      if (meet && !whole?.contains(b.parent)) faults.push(`${{a.words}} lies on ${{b.words}}`);
    }}
  }}
  for (const box of document.querySelectorAll("input.number"))
    if (box.scrollWidth > box.clientWidth) faults.push(`${{box.value}} is cut off`);
  return faults;
}}"""
SMALL_TARGETS = """() => [...document.querySelectorAll(".lab :is(button, select, summary, input)")]
  .filter((control) => control.checkVisibility({ visibilityProperty: true }))
  .map((control) => control.closest(".switch, .file") ?? control)
  .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
  .map((control) => control.outerHTML.slice(0, 90))"""


def go(lab, link):
    """As Back and Forward do, which is far quicker than loading the page again."""
    lab.page.evaluate(
        """(link) => {
          document.querySelector(".lab").ariaBusy = "true";
          history.pushState(null, "", `?${link}`);
          dispatchEvent(new PopStateEvent("popstate"));
        }""",
        link,
    )
    lab.settle()
    if "lesson" in link:
        lab["[data-reveal]"].click()
        lab.page.evaluate("document.querySelector('.lab').scrollTo(0, 0)")


def is_in_view(lab, selector):
    box, screen = lab[selector].first.bounding_box(), lab.page.viewport_size
    return box["y"] + box["height"] <= screen["height"]


@pytest.mark.parametrize("language", ["en", "id"])
@pytest.mark.parametrize("screen", SCREENS)
def test_everything_fits(visit, screen, language):
    fields, settings = SCREENS[screen]
    lab, faults = visit(f"lang={language}{fields}", **settings), {}
    for scene in SCENES:
        go(lab, f"{scene}&lang={language}{fields}")
        found = faults[scene] = lab.page.evaluate(FAULTS)
        picture, size = lab[".scenery"].bounding_box(), lab.page.viewport_size
        if "present" in fields and picture["width"] < 0.7 * size["width"]:
            found.append("the picture is narrow")
        if screen == "embed" and "lesson" not in scene:
            is_most = picture["width"] * picture["height"] > size["width"] * size["height"] / 2
            found += [] if is_most else ["the picture is small"]
        if screen == "phone":
            found += lab.page.evaluate(SMALL_TARGETS)
            is_far = "opt=" not in scene and not is_in_view(lab, "[data-knob=alpha]:visible")
            found += ["the knobs are out of reach"] if is_far else []
    report = "\n".join(f"{scene}: {found}" for scene, found in faults.items() if found)
    assert not report, report


@pytest.mark.parametrize(("screen", "least"), [("presenting", 27), ("old projector", 19)])
def test_the_figures_words_can_be_read_from_the_back(visit, screen, least):
    """They are a fortieth of the screen's height, or more."""
    fields, settings = SCREENS[screen]
    lab = visit(fields, **settings)
    for scene in ("", "mode=rates", "mode=3d", "surface=logistic"):
        go(lab, scene + fields)
        sizes = lab[".scenery :is(text, .label, h2, p):visible"].evaluate_all(
            "(all) => all.map((text) => parseFloat(getComputedStyle(text).fontSize))"
        )
        assert len(sizes) > 4
        assert min(sizes) >= least, scene


def test_a_phone_has_one_row_of_navigation_and_a_long_scrubber(visit):
    lab = visit(**PHONE)
    tops = lab[".top button:visible"].evaluate_all(
        "(all) => all.map((button) => button.getBoundingClientRect().top)"
    )
    assert len(tops) == 6
    assert max(tops) - min(tops) < 2
    assert lab["[data-play=scrub]"].bounding_box()["width"] > 200
