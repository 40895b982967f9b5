from playwright.sync_api import expect

from tests.browser.test_teaching import upload


def test_the_model_moves_with_the_play_bar(visit):
    lab = visit("surface=snake&steps=100&opt=momentum")
    expect(lab["[data-testid=plane]"]).to_contain_text("of the motion in 120 parameters")
    sent, end = len(lab.messages), lab["[data-testid=model]"].screenshot()
    lab.page.keyboard.press("Home")
    assert lab["[data-testid=model]"].screenshot() != end
    assert len(lab.messages) == sent


def test_an_uploaded_file_is_fitted_and_its_names_stay_text(visit):
    lab = visit("surface=line-fit&opt=newton")
    upload(lab, "data", "<b>a</b>;b;c\n0;1;5\n1;3;4\n;9;9\n2;5;3\n")
    assert [round(v, 4) for v in lab.paths()[0][-1]] == [2, 1]
    expect(lab["[data-testid=data]"]).to_contain_text("missing value: 1 (line 4)")
    expect(lab["[data-testid=model] .xtitle"]).to_have_text("<b>a</b>")
    lab.choose("columns.1", "2")
    assert [round(v, 4) for v in lab.paths()[0][-1]] == [-1, 5]
    assert "does not carry uploaded data" in visit(lab.page.url).notice


def test_the_pruning_sweep_fills_in(visit):
    lab = visit("surface=tiny-network&steps=60&opt=adam&mode=lottery")
    expect(lab["[data-testid=lottery]"]).to_contain_text("5 of 5 seeds")
    assert lab.plot("plot.data.filter((trace) => trace.type === 'heatmap').length") == 4
