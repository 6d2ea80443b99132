"""The published page in Firefox, over WebDriver BiDi."""

import time
import zipfile

import pytest

import storyrunner
from tests.maps import test_html_page_in_firefox as firefox
from tests.publish.samples import HOSTILE, ILLUSTRATED, LOOP, MEDIA, TOUCHED, TYPED, hostile_story, published

pytestmark, tab = firefox.pytestmark, firefox.tab
ENTER = "\ue007"
PRESENT = "#story > :last-child"


@pytest.fixture
def show(tab, tmp_path):
    def open_story(story, name="index.html", **options):
        file = published(story, tmp_path / name, **options)
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                archive.extractall(tmp_path)
        tab.errors.clear()
        tab.open(tmp_path / "index.html", 400, 700)
        return tab

    yield open_story
    assert tab.errors == []


def touch(tab, words):
    """The last of the present turn's buttons that starts so."""
    tab.value(f"""(() => {{
      const buttons = [...document.querySelectorAll("#moves button")];
      const found = buttons.findLast(each => each.textContent.startsWith("{words}"));
      found.id = "wanted";
      found.scrollIntoView({{block: "center", behavior: "instant"}});
    }})()""")
    tab.press("#wanted", "touch")
    tab.value('document.getElementById("wanted")?.removeAttribute("id")')


def until(tab, condition):
    deadline = time.monotonic() + 20
    while not tab.value(condition):
        assert time.monotonic() < deadline, condition
        time.sleep(0.05)


def test_keys_a_reload_undo_and_saves_both_ways(show, tmp_path):
    tab, story = show(LOOP), storyrunner.loads(LOOP)
    tab.type("112")
    tab.open(tmp_path / "index.html", 400, 700)
    tab.shows(PRESENT, "A lane, after 2.")
    assert tab.value(f"document.activeElement.matches('{PRESENT}')")
    assert tab.value("document.documentElement.scrollWidth") <= 400
    tab.press("#undo")
    tab.shows(PRESENT, "Lap 2.")
    tab.press("#open-saves")
    game = storyrunner.Game.restore(story, tab.value("document.getElementById('save-text').value"))
    assert game.send("Run").text == ["Lap 3."]
    (tmp_path / "save.json").write_text(game.save())
    found = tab.send("browsingContext.locateNodes", context=tab.context, locator={"type": "css", "value": "#file"})
    tab.send("input.setFiles", context=tab.context, element=found["nodes"][0], files=[str(tmp_path / "save.json")])
    tab.shows(PRESENT, "Lap 3.")


def test_a_world_is_won_by_touch(show):
    tab = show("manor")
    tab.value("document.documentElement.style.scrollBehavior = 'auto'")
    for words in TOUCHED["manor"]:
        touch(tab, words)
    tab.shows(".end", "You have won.")


def test_a_world_is_won_by_typing(show):
    tab = show("manor")
    tab.type("".join(line + ENTER for line in TYPED["manor"]))
    tab.shows(".end", "You have won.")


@pytest.mark.parametrize("name", ["index.html", "tale.zip"])
def test_the_policy_lets_pictures_and_styles_through(show, name):
    tab = show(ILLUSTRATED, name, beside=MEDIA | {"a.css": "h1 {color: red}\r\n"}, style="a.css")
    until(tab, "document.querySelector('img').naturalWidth == 3")
    assert tab.value("getComputedStyle(document.querySelector('h1')).color") == "rgb(255, 0, 0)"


def test_hostile_text_stays_text_and_nothing_is_requested(show):
    tab = show(hostile_story())
    tab.type("1")
    tab.shows(".said", HOSTILE)
    assert tab.value("[document.title, document.images.length, document.scripts.length]") == [HOSTILE, 0, 4]
    assert tab.value("performance.getEntriesByType('resource').length") == 0
