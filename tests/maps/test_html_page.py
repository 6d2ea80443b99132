"""The HTML map, in Chromium."""

import itertools
import json
import ntpath
import re
import shutil
from types import SimpleNamespace

import pytest

import storyrunner
from storyrunner.checks.check import check_draft
from storyrunner.findings.text_format import witness_lines
from storyrunner.maps.annotations import mark_odds, mark_problems
from storyrunner.maps.diagram_builder import build_diagram
from storyrunner.maps.html_page import page
from storyrunner.maps.views import select
from storyrunner.model.keys import SECTIONS
from storyrunner.story import read_draft
from tests.helpers import CASES, STORIES
from tests.maps.samples import AWKWARD, EVERY_TEXT, LONG_WORDS, diagram_of, named, tangle
from tools.generate import generate

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

FERRY = CASES / "stories" / "ferry.yaml"
DESK, PHONE = {"width": 1200, "height": 800}, {"width": 360, "height": 640}


@pytest.fixture(scope="module")
def tab():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path)
        yield browser.new_page(has_touch=True, offline=True)
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a diagram. The test fails if the page has an error, or asks for any other file."""
    file = tmp_path / "map.html"
    complaints = []
    listeners = {
        "pageerror": lambda error: complaints.append(error),
        "console": lambda message: complaints.append(message.text),
        "request": lambda request: request.url.startswith(file.as_uri()) or complaints.append(request.url),
    }

    def open_chart(diagram, address="", size=DESK):
        file.write_text(page(diagram), encoding="utf-8")
        tab.set_viewport_size(size)
        tab.goto("about:blank")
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
    tab = show(build_diagram(read_draft(FERRY).model))
    box(tab, "deck").click()
    line = FERRY.read_text().splitlines().index("  deck:") + 1
    for words in ("Spray stings your face.", "Go below", "health −6", "A wave throws you", f"ferry.yaml:{line}:3"):
        expect(tab.locator("#panel")).to_contain_text(words)
    tab.locator("#panel").get_by_role("link", name="island").first.click()
    expect(tab.locator("#panel h2")).to_have_text("island")
    tab.go_back()
    expect(tab.locator("#panel h2")).to_have_text("deck")


def test_the_page_does_not_give_away_the_writers_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CASES.name not in page(build_diagram(read_draft(FERRY).model))


def test_a_finding_shows_its_fix_and_its_moves(show):
    draft = read_draft(CASES / "stories" / "well.yaml")
    diagram = build_diagram(draft.model)
    mark_problems(diagram, check_draft("well.yaml", draft))
    tab = show(diagram, "#state=bottom")
    expect(tab.locator(".finding")).to_contain_text(diagram.paths[0].help)
    expect(tab.locator(".step")).to_contain_text(["1. Take the rope", "2. Climb down (luck: the event"])


def test_pan_and_zoom(show):
    tab = show(build_diagram(read_draft(FERRY).model))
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
    tab = show(diagram_of(generate("book", 1000)))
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
    tab = show(diagram_of(generate("book", 120)), "#state=s49")
    box(tab, "to s50").dispatch_event("click")
    expect(tab.locator("#trail")).to_have_text("Overview › Chapter 2")
    tab.fill("#search", "way 2")
    expect(tab.locator("#panel h2")).to_have_text("119 matches")
    tab.get_by_role("button", name="Show more (69 left)").click()
    expect(tab.locator("#panel a")).to_have_count(100)


def test_any_text_appears_as_itself(show):
    tab = show(diagram_of(named([*AWKWARD, LONG_WORDS])))
    assert tab.title() == AWKWARD[0]
    drawn = tab.locator("#map text").all_text_contents()
    assert [drawn.count(name) for name in AWKWARD] == [2] * len(AWKWARD)
    assert LONG_WORDS in " ".join(drawn)
    box(tab, "WIN, R&amp;D").dispatch_event("click")
    expect(tab.locator("#panel h2")).to_have_text("R&amp;D")


def test_a_sheet_too_dense_for_labels_says_so(show):
    tab = show(diagram_of(tangle(60, links=12)))
    expect(tab.locator(".node")).to_have_count(60)
    expect(tab.locator("#notice")).to_contain_text("Too many links")


_EACH_SHEET = """() => diagram.sheets.map((sheet, index) => {
    openSheet(index);
    return [...shown.boxes.values(), ...shown.edges.map((edge) => edge.label).filter(Boolean)]
        .map(({ node, x, y, width, height }) => [node?.id ?? null, x, y, width, height]);
})"""


@pytest.mark.parametrize("story", ["saltmarsh", "lighthouse", tangle(150)], ids=["saltmarsh", "lighthouse", "tangle"])
def test_every_state_is_on_one_sheet_and_nothing_overlaps(show, story):
    diagram = (
        build_diagram(read_draft(STORIES / f"{story}.yaml").model) if isinstance(story, str) else diagram_of(story)
    )
    sheets = show(diagram).evaluate(_EACH_SHEET)
    drawn = [id for sheet in sheets for id, *_ in sheet if id]
    assert sorted(drawn) == sorted(node.state.id for node in diagram.nodes if node.state)
    for sheet in sheets:
        for (_, x, y, width, height), (_, x2, y2, width2, height2) in itertools.combinations(sheet, 2):
            assert abs(x - x2) >= (width + width2) / 2 or abs(y - y2) >= (height + height2) / 2


def test_a_place_has_the_same_separators_on_every_system(monkeypatch):
    diagram = build_diagram(read_draft("tales\\a.yaml", "states: {a: {ending: win}}").model)
    with monkeypatch.context() as patch:
        patch.setattr("storyrunner.maps.html_page.os", SimpleNamespace(path=ntpath, sep="\\"))
        assert '"place":"tales/a.yaml:1:10"' in page(diagram)


def test_the_sample_has_every_key_that_holds_words():
    shapes = ("text", "texts", "talk", "line", "lines")
    keys = {f"<{id}.{name}>" for id, each in SECTIONS.items() for name, key in each.keys.items() if key.shape in shapes}
    assert keys - set(re.findall("<.*?>", json.dumps(EVERY_TEXT))) == {"<story.include>", "<included.chapter>"}


def test_every_text_is_found_and_shown(show):
    draft = read_draft("story.yaml", json.dumps(EVERY_TEXT))
    assert not draft.has_errors
    tab = show(build_diagram(draft.model))
    for words in re.findall("<.*?>", json.dumps(EVERY_TEXT)):
        tab.fill("#search", words)
        tab.keyboard.press("Enter")
        expect(tab.locator("#panel h2")).not_to_contain_text("match")
        assert words in tab.inner_text("#panel")


def test_a_view_holds_its_own_texts_and_no_others():
    story = """
        items: {gift: Wrapped in silk., secret: Under the floor.}
        events: {rain: {text: It pours.}, snow: {text: It snows.}}
        states:
          a: {chapter: One, events: rain, give: gift, options: [b]}
          b: {chapter: Two, text: The end., events: snow, items: secret}
    """
    written = page(select(diagram_of(story), chapter="One"))
    texts = ("Wrapped in silk.", "It pours.", "Under the floor.", "It snows.", "The end.")
    assert [text for text in texts if text in written] == ["Wrapped in silk.", "It pours."]


def test_a_text_that_aliases_repeat_is_written_once():
    states = "".join(f"  s{n}: {{options: [{{text: Go, result: *long, to: s0}}]}}\n" for n in range(50))
    story = "states:\n" + states.replace("*long", f"&long {LONG_WORDS}", 1)
    assert page(diagram_of(story)).count(LONG_WORDS) == 1


def test_search_passes_over_how_a_text_was_typed(show):
    typed = {
        "You don’t know": "don't",
        "It's late": "IT’S",
        "“Stay,” she said": '"stay,"',
        "« Viens ici ! »": '"viens ici!"',
        "Wait — no": "wait--no",
        "A well-worn path": "well–worn",
        "Crème brûlée": "creme BRULEE",
        "Große Straße": "STRASSE",
        "Łódź, Tromsø": "lodz tromso",
        "ΟΔΟΣΤΡΩΜΑ": "οδός",
        "Ilık su": "ILIK",
        "And then…": "then...",
        "hy\xadphen": "hyphen",
        "Pay {gold * 2} now": "{gold*2}",
    }
    states = {f"s{n}": {"text": text} for n, text in enumerate(typed)}
    tab = show(diagram_of({"vars": {"gold": 1}, "states": states}))
    for number, query in enumerate(typed.values()):
        tab.fill("#search", query)
        assert tab.locator("#panel a").all_text_contents() == [f"s{number}"], query
    tab.fill("#search", "strasse")
    expect(tab.locator("#panel mark")).to_have_text("Straße")


def test_a_path_has_the_luck_and_the_values_as_check_prints_them(show):
    story = """
        vars: {gold: 0}
        promises: [{never: gold > 2}]
        states: {a: {options: [{text: Dig, chance: 25, add: {gold: 3}}, home]}, home: {ending: win}}
    """
    draft = read_draft("story.yaml", story)
    diagram = build_diagram(draft.model)
    mark_problems(diagram, check_draft("story.yaml", draft))
    tab = show(diagram)
    tab.locator("#panel a").first.click()
    expect(tab.locator(".way > div")).to_have_text(witness_lines(diagram.paths[0].witness))
    expect(tab.locator(".way")).to_contain_text(re.compile("Dig.*luck: .*25%.*gold is 3"))


@pytest.mark.parametrize("callers", [1, 5])
@pytest.mark.parametrize("way", [{}, {"to": "end"}])
def test_a_call_is_listed_once(show, callers, way):
    states = {f"s{n}": {"options": [{"text": "Attack", "call": "duel", **way}]} for n in range(callers)}
    tab = show(diagram_of({"states": states | {"end": {"ending": "win"}, "duel": {"return": True}}}), "#state=s0")
    listed = tab.inner_text("#panel")
    assert (listed.count("Attack"), listed.count("duel"), listed.count("end")) == (1, 1, len(way))


def test_the_list_of_endings_has_the_odds(show):
    draft = read_draft("story.yaml", "states: {a: {options: [b, c, c]}, b: {ending: win}, c: {ending: lose}}")
    diagram = build_diagram(draft.model)
    mark_odds(diagram, storyrunner.odds(draft.story()))
    expect(show(diagram).locator(".endings li").first).to_have_text("b winning endingat random 33.3%best play 100%")


def test_back_returns_to_the_search_and_to_the_place_in_it(show):
    tab = show(diagram_of(generate("book", 120)), "#state=s3")
    tab.locator("#search").press_sequentially("way 2")
    tab.get_by_role("button", name="Show more").click()
    result = tab.locator("#panel").get_by_role("link", name="s77", exact=True)
    result.click()
    expect(tab.locator("#panel h2")).to_have_text("s77")
    tab.keyboard.press("Escape")
    expect(tab.locator("#search")).to_have_value("")
    tab.go_back()
    tab.go_back()
    expect(tab.locator("#search")).to_have_value("way 2")
    expect(result).to_be_focused()
    tab.go_back()
    expect(tab.locator("#panel h2")).to_have_text("s3")


def test_the_zoom_stays_where_fit_put_it(show):
    tab = show(diagram_of(generate("book", 120)), "#sheet=1", PHONE)
    tab.click("#zoom-fit")
    fitted = tab.get_attribute("#scene", "transform")
    tab.get_by_role("link", name="Overview").click()
    expect(tab.locator("#trail")).to_have_text("Overview")
    tab.go_back()
    expect(tab.locator("#scene")).to_have_attribute("transform", fitted)
    before = tab.evaluate("camera.scale")
    tab.set_viewport_size({"width": 1600, "height": 1600})
    tab.click("#zoom-out")
    assert tab.evaluate("camera.scale") <= before


@pytest.mark.parametrize(("strays", "is_tap"), [([4], True), ([4, -4, 4, -4, 9], True), ([10, 20, 40], False)])
def test_a_finger_that_strays_a_little_still_taps(show, strays, is_tap):
    tab = show(diagram_of("states: {hall: {options: [yard]}, yard: {ending: win}}"), size=PHONE)
    yard = box(tab, "WIN, yard")
    before = yard.bounding_box()
    x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
    touches = [("touchStart", [0]), *(("touchMove", [stray]) for stray in strays), ("touchEnd", [])]
    session = tab.context.new_cdp_session(tab)
    for kind, fingers in touches:
        session.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + at, "y": y} for at in fingers]}
        )
    expect(tab.locator("#panel h2")).to_have_count(int(is_tap))
    assert yard.bounding_box()["x"] - before["x"] == pytest.approx(0 if is_tap else 40, abs=3)


def test_the_header_fits_on_a_phone(show):
    story = tangle(90)
    for number, state in enumerate(story["states"].values()):
        state["chapter"] = f"In which a great deal happens, and is told at length, {number // 45}"
    tab = show(diagram_of(story | {"title": "A title that is far too long for a phone"}), "#sheet=1", PHONE)
    for part in ("h1", "#search", "#trail a", "#trail span"):
        expect(tab.locator(part)).to_be_in_viewport(ratio=1)
    assert tab.locator("#trail span").bounding_box()["width"] > 200
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
