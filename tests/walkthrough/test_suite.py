import codecs
from pathlib import Path
from textwrap import dedent

import pytest

from storyrunner.walkthrough import reading
from storyrunner.walkthrough.suite import Suite

SAMPLES = Path(__file__).parent / "version1"
MARKET = (SAMPLES / "market.yaml").read_text(encoding="utf-8")
FAULTY = "states:\n  hall:\n    options: {Chat: chat, Leave: out}\n  chat: {return: true}\n  out: {ending: win}\n"


@pytest.fixture
def run(tmp_path):
    def run(text, story=MARKET, suite=None):
        (tmp_path / "tale.yaml").write_text(dedent(story), encoding="utf-8")
        data = text if isinstance(text, bytes) else f"story: tale.yaml\n{text}".encode()
        (tmp_path / "a.walk.yaml").write_bytes(data)
        return (suite or Suite({})).run(str(tmp_path / "a.walk.yaml"))

    return run


def only(result):
    assert not result.passed
    (finding,) = result.findings
    return finding


def test_a_version_1_walkthrough_still_passes():
    result = Suite({}).run(str(SAMPLES / "market.walk.yaml"))
    assert (result.passed, result.findings, result.steps) == (True, [], 8)


@pytest.mark.parametrize(
    ("expect", "words"),
    [
        ("state: road", "Expected the state `road`, but the story is in `square`"),
        ("ending: win", "Expected a winning ending, but the story goes on"),
        ("ending: true", "Expected an ending"),
        ("says: You throw 4", 'to say "You throw 4"'),
        ("says: '***'", 'to say "***"'),
        ("if: throw > 3 and visited(road)", "`throw` is 3 and `visited(road)` is false"),
        ("if: false", "it does not"),
        ("offers: Buy the pony", "to be open, but it is locked"),
        ("offers: Count again", "to be open, but it is absent from the menu"),
        ("locks: Sign the book", "to be locked, but it is open"),
        ("hides: Buy the pony", "to be absent from the menu, but it is locked"),
        ("hides: sign the BOOK", "but it is open"),
        ("refused: true", "to be refused, but it was taken"),
        ("fault: true", "Expected a fault"),
    ],
)
def test_each_expectation_can_fail_and_quotes_the_story(run, expect, words):
    result = run(f"steps:\n  - do: Throw the dice\n    luck: 3\n    expect:\n      {expect}\n  - nonsense\n")
    finding = only(result)
    assert (finding.rule, finding.line, result.stopped_at) == ("walkthrough", 6, 1)
    assert words in finding.message
    assert "The story said:\n  You throw 3." in finding.message


@pytest.mark.parametrize("ending", ["lose", "false", "null"])
def test_the_wrong_ending_fails(run, ending):
    assert (
        "reached a winning ending" in only(run(f"steps: {{do: Leave, expect: {{ending: {ending}}}}}", FAULTY)).message
    )


@pytest.mark.parametrize("luck", ["", ", luck: yes"])
def test_a_refused_line_fails_with_the_label_that_was_meant(run, luck):
    finding = only(run(f"steps:\n  - {{do: Throw teh dise{luck}}}\n"))
    assert "was refused in `square`" in finding.message
    assert (finding.line, finding.help) == (3, "Did you mean `Throw the dice`?")


def test_a_step_after_the_end_fails(run):
    assert "after the story has ended" in only(run("steps: [Leave, Leave]", FAULTY)).message


def test_says_takes_no_notice_of_markup_wrapping_or_spaces(run):
    story = "states:\n  a:\n    ending: win\n    text: |\n      It’s *very*   cold\n      out here.\n\n      Go in.\n"
    assert run('expect: {says: "It\'s very **cold** out  here. Go in."}', story).passed
    assert only(run("expect: {says: go in}", story)).help == "Only the capitals differ."


def test_a_condition_sees_what_the_story_never_reads(run):
    story = """
    vars: {steps: 0}
    items: {key: A key.}
    states:
      hall: {add: {steps: 2}, set: came, items: key, exits: {north: hall, south: out}}
      out: {ending: lose}
    """
    checks = "steps == 4, came, visits(hall) == 2, has(key), ended() and not won(), at(out)"
    assert run(f"steps: [take key, north, {{do: south, expect: {{if: [{checks}]}}}}]", story).passed


@pytest.mark.parametrize("luck", ["yes", "13", "[3, 3]"])
def test_luck_that_does_not_fit_is_located(run, luck):
    finding = only(run(f"steps:\n  - do: Throw the dice\n    luck: {luck}\n"))
    assert (finding.line, finding.column) == (4, 11)
    assert "luck does not fit" in finding.message


def test_the_seed_decides_the_luck_that_is_not_fixed(run):
    passes = [run(f"seed: {seed}\nexpect: {{says: goose}}").passed for seed in range(12)]
    assert set(passes) == {True, False}
    assert run("expect: {says: goose}").passed == passes[0]
    assert all(run(f"seed: {seed}\nluck: yes\nexpect: {{says: goose}}").passed for seed in (*range(6), 2**64 - 1))


def test_a_fault_fails_unless_it_is_expected(run):
    assert "tale.yaml:4" in only(run("steps: [Chat]", FAULTY)).message
    assert not run("steps: {do: Chat, expect: {refused: true}}", FAULTY).passed
    assert run("steps: [{do: Chat, expect: {fault: true, state: hall}}, Leave]", FAULTY).passed


def test_a_fault_in_the_opening(run):
    story = "states:\n  hall: {return: true}\n"
    assert run("expect: {fault: true}", story).passed
    assert "meets a fault" in only(run("steps: [look]", story)).message
    assert "no game to go on with" in only(run("expect: {fault: true}\nsteps: [look]", story)).message


@pytest.mark.parametrize(
    ("text", "rule", "line", "words"),
    [
        ("stpes: [look]", "unknown-key", 2, "`steps`"),
        ("seed: 1", "bad-value", 1, "no steps"),
        ("steps: []", "bad-value", 1, "tests nothing"),
        ("steps:", "bad-value", 1, "tests nothing"),
        ("expect: {}\nsteps: [{expect: {says: []}}]", "bad-value", 1, "tests nothing"),
        ("seed: lucky\nsteps: []", "bad-value", 2, "whole number"),
        ("format: 2\nsteps: []\nnovelty: 1", "bad-value", 2, "Upgrade"),
        ("steps:\n  - Say: hello", "syntax", 3, "in quotes"),
        ("steps:\n  - do: Say: hello", "syntax", 3, "quotes"),
        ("expect: {says: Loud, very loud}", "syntax", 2, "quotes"),
        ("steps:\n  look\n  look", "bad-value", 3, "Start each step with `- `"),
        ("steps:\n  - [a, b]", "bad-value", 3, "a line to type"),
        ("steps:\n  - luck: yes", "bad-value", 3, "nothing to type"),
        ("steps:\n  - do: look\n    state: square", "unknown-key", 4, "under `expect`"),
        ("steps:\n  - do: look\n    luck: maybe", "bad-value", 4, "`yes`, `no` or a number"),
        ("steps:\n  - do: look\n    expect: square", "bad-value", 4, "`expect`"),
        ("expect: {sasy: loud}", "unknown-key", 2, "`says`"),
        ("expect: {says: ''}", "bad-value", 2, "tests nothing"),
        ("expect:\n  says:\n", "bad-value", 3, "tests nothing"),
        ("expect: {refused: true}", "bad-value", 2, "Nothing has been typed"),
        ("expect: {ending: victory}", "bad-value", 2, "`win`"),
        ("expect: {state: sqaure}", "unknown-name", 2, "`square`"),
        ("expect: {if: coisn > 1}", "unknown-name", 2, "`coins`"),
        ("expect: {if: coins}", "bad-expression", 2, "truth value"),
        ("expect: {if: d6 > 0}", "bad-expression", 2, "Dice"),
        ("steps: " + "[" * 200 + "]" * 200, "limit", 2, ""),
    ],
)
def test_mistakes_are_located(run, text, rule, line, words):
    finding = only(run(text))
    assert (finding.rule, finding.line) == (rule, line)
    assert words in finding.message + finding.help


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b"\x89PNG\0\0", "text file"),
        (b"steps: [look]", "which story"),
        (b"story: tael.yaml\nsteps: [a]", "Did you mean `tale.yaml`?"),
        (b'story: "a\\0/b"\nsteps: [a]', "no story"),
        (b"story: .\nsteps: [a]", "no story"),
        (FAULTY.encode(), "a story, not a walkthrough"),
    ],
)
def test_files_that_cannot_be_run(run, data, words):
    assert words in str(only(run(data)))


def test_too_many_steps_are_refused(run, monkeypatch):
    monkeypatch.setattr(reading, "MAX_STEPS", 2)
    assert run("steps: [look, look]").passed
    assert only(run("steps: [look, look, look]")).rule == "limit"


def test_too_many_expectations_are_refused(run, monkeypatch):
    monkeypatch.setattr(reading, "MAX_EXPECTATIONS", 3)
    assert run("steps: [&a {do: look, expect: {says: [loud, coins]}}]").passed
    assert only(run("steps: [&a {do: look, expect: {says: [loud, coins]}}, *a]")).rule == "limit"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: f"---\n{text}...\n".replace("\n", "  \n").encode(),
        lambda text: text.replace("é", "e\u0301").encode(),
        lambda text: text.replace("Visit the", "Visit\xa0the").encode(),
    ],
)
def test_files_as_people_save_them(run, save):
    story = "states:\n  a:\n    options: {Visit the café: café}\n  café: {text: Un café., ending: win}\n"
    text = "story: tale.yaml\nsteps:\n  - do: Visit the café\n    expect: {state: café, says: café}\n"
    assert run(save(text), story).passed


def test_a_story_may_be_a_bundled_name(run):
    assert run(b"story: fair\nexpect: {state: square}", suite=Suite({"fair": str(SAMPLES / "market.yaml")})).passed


def test_coverage_names_what_no_walkthrough_reaches(run):
    story = """
    health: 5
    events:
      rain: {chance: 50, text: Rain.}
      spare: {text: Never used.}
    states:
      gate:
        events: [rain, {text: A bell.}]
        options:
          - {text: Enter, to: yard}
          - {text: Flee, to: moor, then: {text: You trip.}}
          - {text: Fly, locked: You cannot.}
      yard: {ending: win}
      moor: {ending: lose}
    """
    suite = Suite({})

    def missed():
        (tallies,) = suite.coverage().values()
        return {kind: (tally.total, [part.name for part in tally.missed]) for kind, tally in tallies.items()}

    assert run("luck: no\nsteps: Enter", story, suite).passed
    assert missed() == {
        "states": (3, ["moor"]),
        "options": (2, ["Flee"]),
        "events": (4, ["rain", "spare", "You trip."]),
        "endings": (3, ["death", "moor"]),
    }
    assert run("luck: yes\nsteps: Flee", story, suite).passed
    assert missed() == {"states": (3, []), "options": (2, []), "events": (4, ["spare"]), "endings": (3, ["death"])}


WAITING = """
vars: {mood: very calm}
states:
  hall: {text: Time passes…, options: {Wait…: hall, “Hush”: hall, Hush: {locked: Not now.}, Leave: out}}
  out: {ending: win}
"""


@pytest.mark.parametrize("label", ["Wait...", "“Wait…”", "‘Wait…’", "„Wait…“", "Wa\u200bit…"])
def test_a_label_that_an_editor_has_retyped_is_still_the_same_label(run, label):
    assert run(f"expect: {{offers: {label}, says: passes...}}", WAITING).passed
    assert "but it is open" in only(run(f"expect: {{hides: {label}}}", WAITING)).message


def test_curly_quotes_that_belong_to_a_label_still_count(run):
    assert run("expect: {offers: “Hush”, locks: Hush}", WAITING).passed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("expect: {says: “Time passes”}", "Curly quotes count"),
        ('expect: {if: mood == "very\xa0calm"}', "non-breaking"),
        ('expect: {if: mood\xa0== "angry"}', "If the story is right"),
        ("expect: {if: mood == “very calm”}", "straight quotes"),
        ("steps: [\u200bLeave]", "U+200B"),
        ("Steps: [Leave]", "`steps`"),
    ],
)
def test_what_an_editor_did_is_named_as_the_cause(run, text, cause):
    assert cause in only(run(text, WAITING)).help


@pytest.mark.parametrize(("on_disk", "written"), [("é", "e\u0301"), ("e\u0301", "é")])
def test_the_story_is_found_however_its_accents_are_stored(run, tmp_path, on_disk, written):
    (tmp_path / on_disk).mkdir()
    (tmp_path / on_disk / f"caf{on_disk}.yaml").write_text(FAULTY)
    assert run(f"story: {written}/caf{written}.yaml\nsteps: [Leave]".encode()).passed
