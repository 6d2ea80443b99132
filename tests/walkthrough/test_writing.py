import os
import random
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import storyrunner
from storyrunner.findings.finding import Finding, Log, Witness, WitnessStep
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from storyrunner.support.places import Place, Source
from storyrunner.syntax.decoding import text_source
from storyrunner.syntax.yaml.nodes import is_null
from storyrunner.syntax.yaml.reader import Reader
from storyrunner.syntax.yaml.scalar_writing import yaml_text
from storyrunner.walkthrough.reading import locate_story, read_walkthrough
from storyrunner.walkthrough.replay import Replay
from storyrunner.walkthrough.suite import Suite
from storyrunner.walkthrough.writing import recorded_step, recording_head, story_reference, witness_text
from tests.helpers import CASES

MARKET = Path(__file__).parent / "version1" / "market.yaml"


@given(st.text() | st.text("ab .:#-'\"\\,[]{}?!*&|>%@`~\n\t\x85\xa0\u2028\ufeff"))
@example("null")
@example("<<")
@example("Say: no # really")
def test_any_text_survives_being_written(text):
    log, written = Log(), yaml_text(text)
    root = Reader(log).read(text_source("a", f"- {written}\n- {{key: {written}}}\n"))
    nodes = root.items[0], root.items[1].entries["key"][1]
    assert [node.text for node in nodes] == [text, text]
    assert not any(map(is_null, nodes))
    assert not log.findings


@pytest.mark.parametrize("path", [MARKET, *sorted((CASES / "stories").glob("*.yaml"))], ids=lambda path: path.stem)
def test_a_recording_replays_to_the_same_game(path, tmp_path):
    story, walk, choose = storyrunner.load(path), str(tmp_path / "a.walk.yaml"), random.Random(1).choice
    play = Playthrough(program_of(story), 2**64 - 5)
    text = recording_head(story_reference(str(path), walk, {}), play.seed)
    for _ in range(25):
        line = choose(["1", "2", "3", "4", "undo", "look", "a: slip", "north", "take lamp"])
        state = play.turn.state
        play.send(line)
        text += recorded_step(line, play, state)
    Path(walk).write_text(text, encoding="utf-8")
    replay = Replay(read_walkthrough(walk), story)
    assert len(list(replay)) > 1
    assert replay.failures == []
    assert replay.play.save() == play.save()
    assert os.path.samefile(locate_story(replay.walk, {}), path)


def test_a_recording_expects_the_ending():
    story = storyrunner.loads("states:\n  a: {options: {'Say: no': b}}\n  b: {ending: win}")
    play = Playthrough(program_of(story), 3)
    play.send("Say: no")
    assert recording_head("tale.yaml", 3) + recorded_step("Say: no", play, "a") == (
        'format: 1\nstory: tale.yaml\nseed: 3\nsteps:\n  - do: "Say: no"\n    expect: {state: b, ending: win}\n'
    )


def passes(witness, story, tmp_path):
    finding = Finding("dead-end", Place(Source("a", ""), 0, 0), "Stuck.\nsteps: \x85\x1b\ufffe", "")
    walk = tmp_path / "a.walk.yaml"
    walk.write_text(witness_text(finding, witness, story_reference(str(story), str(walk), {})), encoding="utf-8")
    return Suite({}).run(str(walk)).passed


@pytest.mark.parametrize(("state", "passed"), [("road", True), ("square", False)])
def test_a_witness_fixes_its_luck_and_asserts_its_state(state, passed, tmp_path):
    steps = [
        WitnessStep(("Sign the book", "No"), (), (), "square"),
        WitnessStep(("Dip in the barrel",), (2,), (), "square"),
        WitnessStep(("Buy the pony",), (), (), state),
    ]
    assert passes(Witness(WitnessStep((), (False,), (), "square"), steps), MARKET, tmp_path) == passed


@pytest.mark.parametrize("lines", [[], ["Go"]])
@pytest.mark.parametrize(("b", "passed"), [("{return: true}", True), ("{to: b}", True), ("{ending: win}", False)])
def test_a_witness_asserts_its_fault(lines, b, passed, tmp_path):
    story = tmp_path / "tale.yaml"
    story.write_text(f"states:\n  a: {'{options: {Go: b}}' if lines else '{to: b}'}\n  b: {b}\n")
    steps = [WitnessStep((line,), (), (), "b") for line in lines]
    assert passes(Witness(WitnessStep((), (), (), "a"), steps, faults=True), story, tmp_path) == passed


def test_a_bundled_story_goes_by_name_unless_a_file_would_hide_it(tmp_path):
    bundled, walk = {"fair": str(MARKET)}, str(tmp_path / "a.walk.yaml")
    assert story_reference(str(MARKET), walk, bundled) == "fair"
    (tmp_path / "fair.yaml").touch()
    assert story_reference(str(MARKET), walk, bundled).endswith("/market.yaml")


@pytest.mark.skipif(os.name == "nt", reason="Links need special rights.")
def test_the_story_is_found_from_a_linked_folder(tmp_path):
    (tmp_path / "deep" / "down").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "deep" / "down")
    assert passes(Witness(WitnessStep((), (), (), "square"), []), MARKET, tmp_path / "link")
