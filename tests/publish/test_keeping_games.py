"""What the page keeps in the browser, and what it says when it cannot."""

import json
from pathlib import Path

import pytest

import storyrunner
from tests.publish.chromium import Reader, expect
from tests.publish.samples import LOOP

DICE = """
vars: {roll: 0}
states: {a: {set: {roll: d1000}, text: "Rolled {roll}.", options: {Again: a, Stop: b}}, b: {ending: win}}
"""
FILL_STORAGE = """() => {
  for (let size = 1 << 22, key = localStorage.length; size; )
    try { localStorage[key++] = "x".repeat(size); } catch { size >>= 1; }
}"""


def test_a_reload_goes_on_with_the_story_so_far_and_its_undo(site):
    reader = site.publish(LOOP).open().keys("1", "1", "2").reload()
    reader.shows("A lane, after 2.").shows("Lap 1.", "#story")
    reader.press("Undo").shows("Lap 2.").keys("1").press("Undo", "Undo").shows("Lap 1.").reload().shows("Lap 1.")
    reader.press("Undo").shows("Lap 0.")
    expect(reader.button("Undo")).to_be_disabled()


def test_a_restart_and_a_load_leave_the_old_game_to_go_back_to(site):
    reader = site.publish(LOOP).open().keys("1", "1").press("Restart").shows("kept under Saves")
    expect(reader["#story"]).not_to_contain_text("Lap 2.")
    reader.press("Undo", "Saves").shows("Lap 2.")
    expect(reader[".kept"]).to_have_count(0)
    reader.press("Close", "Restart", "Restart").reload().shows("Lap 0.").keys("2").press("Saves")
    expect(reader[".kept"]).to_have_count(1)
    reader.press("Load").shows("Lap 2.").press("Saves")
    expect(reader[".kept"]).to_have_count(1)
    reader.shows("Lane", ".kept").press("Close", "Undo").shows("A lane").press("Saves")
    expect(reader[".kept"]).to_have_count(1)
    reader.shows("2 moves", ".kept")


def test_a_line_may_hold_moves_and_the_readers_own_commands(site):
    reader = site.publish("manor").open().type("west. save mine").shows("Saved as mine.").shows("Copper", "#story")
    reader.type("east", "east", "undo. undo").shows("Copper pans").reload().shows("Copper pans")


def test_named_saves(site):
    reader = site.publish(LOOP).open().keys("1").save_as("__proto__/é").shows("Saved as __proto__/é.", "#saves-note")
    reader.press("Close").keys("1").press("Saves", "Save", "Save")
    assert sorted(reader[".kept bdi"].all_inner_texts()) == ["Yard 1", "Yard 2", "__proto__/é"]
    reader["#save-name"].fill("YARD 1")
    reader.press("Replace").press("Delete", "Delete for good?", within="[aria-label='Yard 2']").reload().press("Saves")
    assert reader[".kept bdi"].all_inner_texts() == ["YARD 1", "__proto__/é"]
    reader.press("Load", within="[aria-label^='__proto__']").shows("Lap 1.")


def test_saves_cross_between_the_page_and_the_terminal(site, cli, tmp_path):
    reader = site.publish(DICE).open("tale.html?seed=7").keys("1").press("Saves")
    with reader.tab.expect_download() as download:
        reader.press("Export this game")
    download.value.save_as(tmp_path / "page.json")
    lines = cli("play", "source/story.yaml", "--json", "--load", "page.json", input="1\nsave ./back.json\n1\n").stdout
    turns = [json.loads(line)["text"][0] for line in lines.splitlines()]
    reader.press("Close").keys("1").shows(turns[1]).press("Restart", "Saves")
    reader["#file"].set_input_files({"name": "a.json", "mimeType": "", "buffer": b"{not a save"})
    reader.shows("not a save", "#saves-note")
    # As PowerShell would copy it.
    (tmp_path / "back.json").write_bytes((tmp_path / "back.json").read_text().encode("utf-16"))
    reader["#file"].set_input_files(tmp_path / "back.json")
    reader.shows(turns[1]).keys("1").shows(turns[3])


def test_a_seed_gives_the_terminals_rolls_and_leaves_the_kept_game_alone(site):
    reader = site.publish(DICE).open().keys("1")
    kept, game = reader.present.inner_text(), storyrunner.Game(storyrunner.loads(DICE), seed=7)
    reader.go("?seed=7")
    reader.shows(game.turn.text[0]).keys("1").reload().shows(game.send("1").text[0])
    reader.press("Restart").shows(game.send("restart").text[0])
    assert site.open().present.inner_text() == kept
    site.open("tale.html?seed=seven").shows("not a whole number", "main")


def test_two_tabs_each_keep_their_game_and_share_their_endings(site):
    first = site.publish(LOOP).open().keys("1")
    second = site.open().shows("Lap 1.").keys("2")
    first.keys("1").shows("another tab").keys("1")
    second.reload().shows("A lane, after 1.").keys("1", "4")
    first.reload().shows("Lap 3.").keys("5").shows("found 2 of 2", ".end").press("Saves").shows("Home", ".kept")


@pytest.mark.parametrize("on_disk", [False, True])
def test_stories_on_one_host_keep_apart(site, on_disk):
    namesake = LOOP.replace('"Lap', '"Go round. Lap').replace("A lane", "A road").replace("Tea", "Soup")
    stories = [LOOP + "id: one", LOOP + "id: two", LOOP.replace("title: Laps", "title: Another"), namesake]
    for laps, story in enumerate(stories, 1):
        site.publish(story, f"{laps}.html")
    reader = site.open("1.html", on_disk)
    for is_new in (True, False):
        for laps in range(1, len(stories) + 1):
            reader.go(f"{laps}.html")
            reader.keys(*"1" * laps * is_new).shows(f"Lap {laps}.")


@pytest.mark.parametrize(
    ("before", "after", "address"),
    [
        (LOOP, LOOP.replace("title: Laps", "title: Rounds"), "tale.html"),
        (LOOP, LOOP + "id: laps", "new/index.html"),
        (LOOP + "id: laps", LOOP.replace("title: Laps", "title: Rounds") + "id: laps", "new/index.html"),
    ],
)
def test_a_new_edition_goes_on_from_the_same_place(site, before, after, address):
    reader = site.publish(before).open().keys("4").press("Undo").keys("1", "2").save_as("mine")
    site.publish(after.replace("A lane", "A wet lane"), address)
    reader.go(address)
    reader.shows("has been revised").shows("A wet lane, after 1.").press("Menu").shows("Home", "#endings")
    reader.press("Close", "Saves").shows("mine", ".kept")


def test_a_new_edition_follows_renames_and_mends_a_game_once(site):
    reader = site.publish(LOOP).open().keys("1", "2")
    renamed = LOOP.replace("{laps: 0}", "{turns: {was: WAS}}").replace("laps", "turns").replace("WAS", "laps")
    renamed = renamed.replace("lane: {", "road: {was: lane, ").replace("to: lane", "to: road")
    site.publish(renamed + "mends: {gift: {add: {turns: 10}, text: A head start.}}")
    reader.reload().shows("A head start.").reload().shows("after 11.").keys("1").reload().shows("Lap 11.")


def test_a_game_whose_place_is_gone_steps_back_or_is_kept_for_export(site):
    reader = site.publish(LOOP).open().keys("1", "2")
    site.publish(LOOP.replace("lane", "road"))
    reader.reload().shows("a little further back").shows("Lap 1.").keys("1").press("Saves").shows("Lane", ".kept")
    reader.press("Load").shows("which the story no longer has", "#saves-note")
    site.publish(LOOP.replace("yard", "court"))
    reader.reload().shows("cannot be continued").shows("Lap 0.").keys("1").press("Saves")
    expect(reader[".kept"]).to_have_count(2)


def test_full_storage_is_told_of_until_there_is_room(site):
    reader = site.publish(LOOP).open().keys("1").save_as("mine").press("Close")
    reader.tab.evaluate(FILL_STORAGE)
    # The story so far gives way to the game.
    expect(reader.keys("1")["#warning"]).to_be_hidden()
    reader.tab.evaluate("for (const key in localStorage) key.includes('/recap/') && delete localStorage[key]")
    reader.tab.evaluate(FILL_STORAGE)
    expect(reader.keys("2").shows("after 2.")["#warning"]).to_be_visible()
    reader.save_as("more").shows("not saved", "#saves-note").shows("mine", ".kept").press("Close")
    site.open().shows("Lap 2.")
    reader.tab.evaluate("for (const key in localStorage) +key && delete localStorage[key]")
    expect(reader.keys("1", "1")["#warning"]).to_be_hidden()
    reader.reload().shows("Lap 3.")


def test_damaged_storage_does_not_stop_the_page(site):
    reader = site.publish(LOOP).open().keys("1", "1").press("Menu", "Larger")
    spoil = """([part, junk]) => {
      for (const key of Object.keys(localStorage)) if (key.includes(part)) localStorage[key] = junk;
    }"""
    reader.tab.evaluate(spoil, ["/recap/", '{"passages": [null]}'])
    reader.reload().shows("Lap 2.")
    for junk in ("{", "null", '{"save": 1, "size": "x", "sample": 3}'):
        reader.tab.evaluate(spoil, ["", junk])
        reader.reload().keys("1").shows("Lap 1.").press("Saves", "Close")


def test_a_sandboxed_frame_says_that_nothing_is_kept_and_gives_the_save_as_text(site):
    site.publish("manor")
    frame = '<link rel=icon href=data:,><iframe sandbox="allow-scripts" src="tale.html" width=600 height=700></iframe>'
    Path(site.folder, "frame.html").write_text(frame)
    reader = Reader(site.open("frame.html").tab.frames[1])
    expect(reader["#warning"]).to_be_visible()
    reader.type("west").shows("Kitchen").type("save").shows("not saved").press("Saves")["summary"].click()
    save = reader["#save-text"].input_value()
    reader.press("Close", "Restart").shows("Hall")
    expect(reader.present).not_to_contain_text("kept under Saves")
    reader.press("Saves")["#save-text"].fill(save)
    reader.press("Load").shows("Kitchen")


def test_a_long_game_grows_neither_the_document_nor_what_a_move_stores(site):
    reader = site.publish(LOOP).open()
    play = """(moves) => {
      const click = () => document.querySelector(".option").click();
      while (--moves) click();
      const before = { ...localStorage };
      click();
      const written = Object.entries(localStorage).filter(([key, text]) => before[key] != text);
      return [document.querySelectorAll("*").length, localStorage.length, JSON.stringify(written).length];
    }"""
    early, late = reader.tab.evaluate(play, 150), reader.tab.evaluate(play, 250)
    assert late[:2] == early[:2]
    assert late[2] < early[2] * 1.02
    expect(reader["#story"]).not_to_contain_text("Lap 300.")
    reader.press("Show earlier pages").shows("Lap 300.", "#story")
