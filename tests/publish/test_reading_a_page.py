"""The published page in Chromium, as a reader uses it."""

import os
import re
from pathlib import Path

import pytest

from tests.publish.chromium import PHONE, expect
from tests.publish.samples import HOSTILE, ILLUSTRATED, LOOP, MEDIA, TOUCHED, TYPED, hostile_story

AXE = os.environ.get("STORYRUNNER_AXE")

EVERYTHING = """
title: The Fair
author: Ann Other
health: 10
vars: {name: you, guess: {min: 1, max: 9}, zero: 0}
pages: {purse: {title: Your Purse, text: "Empty, {name}. {meter(health)}"}}
states:
  gate:
    title: The Gate
    chapter: Morning
    text: A *bright* and **noisy** day.
    events: [{type: jostle, text: An elbow., health: -2}, {text: A bun., health: 1}]
    options:
      - {text: Sign the book, ask: name, result: "Welcome, {name}."}
      - {text: Guess the weight, ask: guess, result: "You say {guess}."}
      - {text: Ride, if: guess > 8, locked: You are too short.}
      - {text: Divide, set: {guess: 1 / zero}}
      - {text: Leave, to: home}
      - {command: xyzzy, to: cave}
  home: {title: Home, text: Tea., ending: win}
  cave: {title: The Cave, text: Dark., ending: lose}
"""


def test_a_turn_is_set_as_in_a_book(site):
    reader = site.publish(EVERYTHING).open()
    assert reader["h1, h2:visible"].all_text_contents() == ["The Fair", "Morning", "The Gate"]
    reader.shows("by Ann Other", "#byline").shows("bright", "em").shows("noisy", "strong").shows("9/10", "#status")
    assert reader[".event small"].all_inner_texts() == ["jostle · \u2066−2\u2069 health", "\u2066+1\u2069 health"]
    expect(reader.button("Ride")).to_be_disabled()
    expect(reader.button("Ride")).to_have_accessible_description("You are too short.")
    reader.keys("3").shows("too short", "#spoken").keys("4").shows("divides by zero").shows("The game is as it was.")
    reader.press("Your Purse").shows("Empty, you.", "#sheet")
    expect(reader["#sheet"].get_by_role("img")).to_have_accessible_name("90%")
    reader.keys("5", "Escape").press("Leave")
    reader.shows("An elbow.", "#story").shows("You have won.", ".end").press("Menu").shows("Home", "#endings")
    assert not {"xyzzy", "Cave"} & set(reader["body"].inner_text().split())


def test_it_is_played_by_keyboard_alone_and_the_focus_follows_the_text(site):
    reader = site.publish(EVERYTHING).open()
    reader.keys("Tab", "Enter")
    expect(reader["#line"]).to_be_focused()
    reader.keys(*"R2", "Enter").shows("Welcome, R2.")
    expect(reader.present).to_be_focused()
    reader.keys("2", "0", "Enter").shows("from 1 to 9").keys("Tab", "Tab", "Enter").shows("Welcome, R2.")
    reader.keys("1", "Escape", "2", "9", "Enter").shows("You say 9.").keys(*"xyzzy", "Enter").shows(
        "You have lost.", ".end"
    )
    expect(reader.present).to_be_focused()
    reader.keys("Tab", "Enter").shows("You say 9.").reload().keys(*"undo", "Enter").shows("Welcome, R2.")


def test_a_number_past_nine_picks_its_option(site):
    options = ", ".join(f"{{text: Way {n}, result: Took {n}.}}" for n in range(1, 13))
    reader = site.publish(f"states: {{a: {{options: [{options}]}}}}").open()
    reader.keys("1", "2").shows("Took 12.").keys("2").shows("Took 2.").keys("1").shows("Took 1.")
    assert reader[".said"].count() == 3


def test_a_large_story_is_compressed(site):
    reader = site.publish(LOOP.replace("Tea.", "Tea. " * 70_000)).open().press("Walk on").reload().shows("after 0.")
    assert (site.folder / "tale.html").stat().st_size < 150_000
    reader.press("Back").shows("Lap 0.")


def test_a_story_can_forbid_undo(site):
    reader = site.publish(LOOP + "allow: {undo: false}").open().keys("1", "4").reload()
    expect(reader.button("Undo")).to_have_count(0)
    reader.keys(*"undo", "Enter").shows("cannot be undone")


def test_settings_last_and_the_writers_style_wins(site):
    style = {"a.css": ":root {--accent: rgb(0, 0, 200)} button {border-radius: 3px}"}
    reader = site.publish(LOOP, beside=style, style="a.css").open(viewport=PHONE)
    expect(reader.button("Run")).to_have_css("color", "rgb(0, 0, 200)")
    expect(reader.button("Run")).to_have_css("border-radius", "3px")
    size = "parseFloat(getComputedStyle(document.body).fontSize)"
    before = reader.tab.evaluate(size)
    reader.press("Menu", "Dark", *["Larger"] * 7).reload()
    expect(reader["body"]).to_have_css("background-color", "rgb(27, 25, 23)")
    assert reader.tab.evaluate(size) > 1.9 * before
    assert reader.tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_phone_has_room_for_the_story_and_keeps_its_place_through_the_controls(site):
    pages = ", ".join(f"p{n}: {{title: Page number {n}, text: Words.}}" for n in range(9))
    story = LOOP.replace("Lap {laps}.", "Lap. " * 300) + f"status: Fine\npages: {{{pages}}}"
    reader = site.publish(story).open(viewport=PHONE).keys("1", "1")
    assert reader["#foot"].bounding_box()["height"] < PHONE["height"] / 6
    reader.button("Page number 0").focus()
    reader.keys("Tab").button("Saves").focus()
    larger = reader.keys("Tab", "Enter").button("Larger").bounding_box()
    reader.press(*["Larger"] * 4)
    assert reader.button("Larger").bounding_box() == larger
    assert 40 < reader[".said"].last.bounding_box()["y"] < 80


@pytest.mark.parametrize("world", TOUCHED)
def test_a_world_is_won_by_touch(site, world):
    reader = site.publish(world).open("tale.html?seed=0", viewport=PHONE)
    for name in TOUCHED[world]:
        reader["#moves"].get_by_role("button", name=re.compile(f"^{name}")).last.tap()
    reader.shows("You have won.", ".end")


@pytest.mark.parametrize("world", TYPED)
def test_a_world_is_won_by_typing(site, world):
    reader = site.publish(world).open("tale.html?seed=0").type("help").shows("type what you want").type("save one")
    expect(reader["#line"]).to_be_focused()
    reader.shows("Saved as one.", "#spoken").type(*TYPED[world]).shows("You have won.", ".end")
    reader.keys(*"load", "Enter").shows("Loaded one.")


@pytest.mark.parametrize(("name", "on_disk"), [("index.html", True), ("a.zip", True), ("a.zip", False)])
def test_pictures_show_and_sound_waits_for_the_reader(site, name, on_disk):
    site.run_first("""
        const { play } = Audio.prototype;
        heard = [];
        Audio.prototype.play = function () { heard.push(this); return play.call(this); };
    """)
    reader = site.publish(ILLUSTRATED, name, beside=MEDIA).open("index.html", on_disk)
    expect(reader.tab.get_by_alt_text("A map of the marsh.")).to_have_js_property("naturalWidth", 3)
    paused = "heard.map(audio => audio.paused)"
    assert reader.tab.evaluate(paused) == []
    reader.press("Wait")
    while not reader.tab.evaluate("heard[0].currentTime > 0"):
        expect(reader[".sound"].last).to_have_attribute("aria-pressed", "true")
    assert reader.press("Mute sound").tab.evaluate(paused) == [True]
    assert reader.reload().press("Wait").tab.evaluate(paused) == []
    assert reader.press("A bell tolls.").tab.evaluate(paused) == [False]


def test_a_reload_shows_the_present_passage_below_earlier_pictures(site):
    reader = site.publish(ILLUSTRATED, beside=MEDIA | {"a.css": "img {width: 100%}"}, style="a.css").open()
    reader.keys(*"1111").reload()
    expect(reader["img"].last).to_have_js_property("naturalWidth", 3)
    expect(reader.present).to_be_in_viewport(ratio=1)


def test_hostile_text_stays_text(site):
    reader = site.publish(hostile_story()).open().keys("1").type(HOSTILE + "x").save_as(HOSTILE).reload()
    assert reader.tab.title() == HOSTILE
    for selector in "h1 #byline #status .chapter .event .said .option #reason1 [aria-expanded]".split():
        assert HOSTILE in reader[selector].first.text_content()
    reader.shows("\ufffd", "#story").press(HOSTILE + "?").shows(HOSTILE, "#sheet-text").press("Close", "End", "Menu")
    reader.shows(HOSTILE, "#endings").press("Close", "Saves").shows(HOSTILE, ".kept")
    assert (reader["img"].count(), reader["script"].count()) == (0, 4)


def test_the_policy_stops_a_script_and_a_request(site):
    reader = site.publish(LOOP).open()
    reader.tab.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
    assert reader.tab.evaluate("fetch('tale.html').then(() => 'fetched', () => window.ran)") is None
    assert all("Content Security Policy" in complaint for complaint in site.complaints)
    site.complaints.clear()


def test_a_story_that_faults_at_once_says_so(site):
    site.publish("states: {a: {return: true}}").open().shows("no place to go back to")


@pytest.mark.skipif(not AXE, reason="STORYRUNNER_AXE does not name axe-core's axe.min.js")
@pytest.mark.parametrize("options", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}])
def test_axe_finds_nothing_in_any_view(site, options):
    def audit(reader):
        reader.tab.evaluate("window.axe") or reader.tab.evaluate(Path(AXE).read_text(encoding="utf-8"))
        found = reader.tab.evaluate("axe.run({resultTypes: ['violations']}).then(result => result.violations)")
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
        return reader

    site.publish(EVERYTHING).publish("manor", "manor.html").publish(ILLUSTRATED, "media.html", beside=MEDIA)
    reader = audit(site.open(**options).keys("4"))
    audit(audit(reader.press("Your Purse")).press("Close", "Sign the book"))
    audit(reader.type("Jo").press("Leave"))
    audit(reader.press("Restart", "Menu"))
    reader.press("Close").save_as("mine")["summary"].click()
    audit(reader)
    audit(reader.go("manor.html").press("notice"))
    site.run_first("Object.defineProperty(window, 'localStorage', {get() { throw Error(); }})")
    audit(reader.go("media.html").press("Wait").shows("not keeping", "#warning"))
