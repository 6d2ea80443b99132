"""The HTML map, in Chromium."""

import itertools
import ntpath
import shutil
from types import SimpleNamespace

import pytest

from storyrunner.checker.check import check_draft
from storyrunner.maps.marks import mark_problems
from storyrunner.maps.page import page
from storyrunner.maps.survey import survey
from storyrunner.story import read_draft
from tests.helpers import CASES, STORIES
from tests.maps.samples import AWKWARD, LONG_WORDS, chart_of, named, tangle
from tools.generate import generate

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

FERRY = CASES / "stories" / "ferry.yaml"


@pytest.fixture(scope="module")
def tab():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path)
        yield browser.new_page(viewport={"width": 1200, "height": 800}, offline=True)
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a chart. The test fails if the page has an error, or asks for any other file."""
    file = tmp_path / "map.html"
    complaints = []
    listeners = {
        "pageerror": lambda error: complaints.append(error),
        "console": lambda message: complaints.append(message.text),
        "request": lambda request: request.url.startswith(file.as_uri()) or complaints.append(request.url),
    }

    def open_chart(chart, address=""):
        file.write_text(page(chart), encoding="utf-8")
        tab.goto(file.as_uri() + address)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_chart
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert complaints == []


def box(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def test_a_click_shows_a_states_text_options_and_place(show):
    tab = show(survey(read_draft(FERRY).model))
    box(tab, "deck").click()
    line = FERRY.read_text().splitlines().index("  deck:") + 1
    for words in ("Spray stings your face.", "Go below", "30% wave: health −6", f"ferry.yaml:{line}:3"):
        expect(tab.locator("#panel")).to_contain_text(words)
    tab.locator("#panel").get_by_role("link", name="island").first.click()
    expect(tab.locator("#panel h2")).to_have_text("island")
    tab.go_back()
    expect(tab.locator("#panel h2")).to_have_text("deck")


def test_the_page_does_not_give_away_the_writers_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CASES.name not in page(survey(read_draft(FERRY).model))


def test_a_finding_shows_its_fix_and_its_moves(show):
    draft = read_draft(CASES / "stories" / "well.yaml")
    chart = survey(draft.model)
    mark_problems(chart, check_draft("well.yaml", draft))
    tab = show(chart, "#state=bottom")
    expect(tab.locator(".finding")).to_contain_text(chart.paths[0].help)
    expect(tab.locator(".finding li")).to_have_text(["Take the rope", "Climb down"])


def test_pan_and_zoom(show):
    tab = show(survey(read_draft(FERRY).model))
    title = box(tab, "deck").locator(".head")
    before = title.bounding_box()
    tab.mouse.move(before["x"] + 5, before["y"] + 5)
    tab.mouse.down()
    tab.mouse.move(before["x"] + 55, before["y"] + 35, steps=3)
    tab.mouse.up()
    after = title.bounding_box()
    assert (after["x"] - before["x"], after["y"] - before["y"]) == pytest.approx((50, 30), abs=1)
    expect(tab.locator("#panel h2")).to_have_count(0)
    tab.dispatch_event("#map", "wheel", {"deltaY": -100})
    assert title.bounding_box()["width"] > before["width"] * 1.1
    tab.keyboard.press("0")
    assert title.bounding_box() == pytest.approx(before, abs=1)


def test_a_large_story_from_the_keyboard(show):
    tab = show(chart_of(generate("book", 1000)))
    expect(tab.locator(".node")).to_have_count(21)
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#trail")).to_have_text("Overview › Chapter 2")
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    expect(tab.locator("#panel h2")).to_have_text("s51")
    tab.keyboard.press("/")
    tab.keyboard.type("S777")
    tab.keyboard.press("Enter")
    expect(tab.locator("#trail")).to_have_text("Overview › Chapter 16")
    expect(box(tab, "s777")).to_be_focused()
    expect(box(tab, "s777")).to_be_in_viewport()
    tab.keyboard.press("Escape")
    expect(tab.locator(".chosen")).to_have_count(0)
    tab.keyboard.press("Escape")
    expect(tab.locator("#trail")).to_have_text("Overview")
    expect(box(tab, "Chapter 16")).to_be_focused()


def test_a_stub_leads_to_its_state_and_a_long_search_says_what_is_left(show):
    tab = show(chart_of(generate("book", 120)), "#state=s49")
    box(tab, "to s50").dispatch_event("click")
    expect(tab.locator("#trail")).to_have_text("Overview › Chapter 2")
    tab.fill("#search", "way 2")
    expect(tab.locator("#panel h2")).to_have_text("119 matches")
    tab.get_by_role("button", name="Show more (69 left)").click()
    expect(tab.locator("#panel a")).to_have_count(100)


def test_any_text_appears_as_itself(show):
    tab = show(chart_of(named([*AWKWARD, LONG_WORDS])))
    assert tab.title() == AWKWARD[0]
    drawn = tab.locator("#map text").all_text_contents()
    assert [drawn.count(name) for name in AWKWARD] == [2] * len(AWKWARD)
    assert LONG_WORDS in " ".join(drawn)
    box(tab, "WIN, R&amp;D").dispatch_event("click")
    expect(tab.locator("#panel h2")).to_have_text("R&amp;D")


def test_a_sheet_too_dense_for_labels_says_so(show):
    tab = show(chart_of(tangle(60, links=12)))
    expect(tab.locator(".node")).to_have_count(60)
    expect(tab.locator("#notice")).to_contain_text("Too many links")


_EACH_SHEET = """() => chart.sheets.map((sheet, index) => {
    openSheet(index);
    return [...shown.boxes.values(), ...shown.edges.map((edge) => edge.label).filter(Boolean)]
        .map(({ node, x, y, width, height }) => [node?.id ?? null, x, y, width, height]);
})"""


@pytest.mark.parametrize("story", ["saltmarsh", "lighthouse", tangle(150)], ids=["saltmarsh", "lighthouse", "tangle"])
def test_every_state_is_on_one_sheet_and_nothing_overlaps(show, story):
    chart = survey(read_draft(STORIES / f"{story}.yaml").model) if isinstance(story, str) else chart_of(story)
    sheets = show(chart).evaluate(_EACH_SHEET)
    drawn = [id for sheet in sheets for id, *_ in sheet if id]
    assert sorted(drawn) == sorted(node.state.id for node in chart.nodes if node.state)
    for sheet in sheets:
        for (_, x, y, width, height), (_, x2, y2, width2, height2) in itertools.combinations(sheet, 2):
            assert abs(x - x2) >= (width + width2) / 2 or abs(y - y2) >= (height + height2) / 2


def test_a_place_has_the_same_separators_on_every_system(monkeypatch):
    chart = survey(read_draft("tales\\a.yaml", "states: {a: {ending: win}}").model)
    with monkeypatch.context() as patch:
        patch.setattr("storyrunner.maps.page.os", SimpleNamespace(path=ntpath, sep="\\"))
        assert '"place":"tales/a.yaml:1:10"' in page(chart)
