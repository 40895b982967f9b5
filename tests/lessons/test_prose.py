import pytest
from bs4 import BeautifulSoup

from descent_lab.page.prose import prose


def parsed(text):
    return BeautifulSoup(prose(text), "html.parser")


@pytest.mark.parametrize(
    ("text", "tag", "shown"),
    [
        (r"$\alpha$ is small", "mi", "α is small"),
        (r"so $\theta_{t+1}$.", "msub", "so θt+1."),
        (r"$$\frac{1}{L}$$", "mfrac", "1L"),
        ("$a<b$", "mo", "a<b"),
        ("one\ntwo", "br", "onetwo"),
    ],
)
def test_maths_is_typeset(text, tag, shown):
    assert parsed(text).find(tag)
    assert parsed(text).get_text() == shown


@pytest.mark.parametrize(
    "text",
    ["$5 or $6", "a $ b $ c", "<b>x</b> &amp;", r"$\frac{$", r"$\def\a{\a\a}\a$", "$" * 9999],
)
def test_other_text_stays_as_it_is(text):
    assert (parsed(text).find(), parsed(text).get_text()) == (None, text)


@pytest.mark.parametrize(
    "latex",
    [r"\text{<img src=x>}", r"\href{http://a.test}{b}", r"\style{color:red}{x}", r"\text{&#60;b>}"],
)
def test_maths_brings_no_tag_link_or_style(latex):
    tags = parsed(f"${latex}$").find_all()
    assert tags
    assert [tag for tag in tags if tag.attrs or not tag.name.startswith("m")] == []
