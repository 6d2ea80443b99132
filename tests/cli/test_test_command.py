import json

STORY = """\
states:
  gate:
    text: Shut.
    options: {Knock: yard, Flee: moor}
  yard: {ending: win}
  moor: {ending: lose}
"""
GOOD = "story: ../tale.yaml\nsteps: [Knock]\n"
BAD = "story: tale.yaml\nsteps:\n  - look\n  - do: look\n    expect: {says: Open.}\n  - Knock\n"


def test_a_failure_shows_the_line_what_was_expected_and_what_was_said(command, write):
    write({"tale.yaml": STORY, "bad.walk.yaml": BAD, "more/good.walk.yml": GOOD, ".old/bad.walk.yaml": BAD})
    done = command("test", ".")
    assert (done.status, done.err) == (1, "")
    assert done.out.replace("\\", "/").splitlines() == [
        'error[walkthrough]: Expected the story to say "Open.".',
        " --> bad.walk.yaml:5:20",
        "5 |     expect: {says: Open.}",
        "  |                    ^^^^^",
        "  | The story said:",
        "  |   Shut.",
        "  | Its menu is:",
        "  |   1. Knock",
        "  |   2. Flee",
        "  help: If the story is right, change the walkthrough to match.",
        "",
        "FAILED bad.walk.yaml: at step 2 of 3.",
        "passed more/good.walk.yml: 1 step.",
        "1 of 2 walkthroughs passed.",
    ]


def test_coverage_as_text_and_as_json(command, write):
    write({"tale.yaml": STORY, "a.walk.yaml": GOOD.replace("../", "")})
    done = command("test", ".", "--coverage")
    assert done.status == 0
    assert done.out.splitlines()[2:] == [
        "Coverage of tale.yaml: 2 of 3 states, 1 of 2 options and 1 of 2 endings.",
        "  state never entered: `moor` (tale.yaml:6:3)",
        '  option never picked: "Flee" in `gate` (tale.yaml:4:28)',
        "  ending never reached: `moor` (tale.yaml:6:3)",
    ]
    moor = {"name": "moor", "state": "moor", "file": "tale.yaml", "line": 6, "column": 3}
    flee = {"name": "Flee", "state": "gate", "file": "tale.yaml", "line": 4, "column": 28}
    assert json.loads(command("test", ".", "--coverage", "--format=json").out) == {
        "walkthroughs": [{"path": "a.walk.yaml", "story": "tale.yaml", "passed": True, "findings": []}],
        "coverage": [
            {
                "story": "tale.yaml",
                "states": {"total": 3, "missed": [moor]},
                "options": {"total": 2, "missed": [flee]},
                "events": {"total": 0, "missed": []},
                "endings": {"total": 2, "missed": [moor]},
            }
        ],
    }


def test_a_broken_story_is_reported_once_and_fails_each_walkthrough(command, write):
    write({"tale.yaml": STORY.replace("Flee: moor", "Flee: mor"), "a/1.walk.yaml": GOOD, "a/2.walk.yaml": GOOD})
    done = command("test", "a", "--coverage")
    assert (done.status, done.out.count("error[unknown-name]"), done.out.count("FAILED")) == (1, 1, 2)


def test_a_path_with_no_walkthrough_is_an_error_that_hides_no_other(command, write):
    write({"tale.yaml": STORY, "a/good.walk.yaml": GOOD, "b/tale.yaml": STORY})
    done = command("test", "b", "a/god.walk.yaml", "a")
    assert done.status == 2
    assert "no walkthrough in the folder `b`" in done.err
    assert "good.walk.yaml`?" in done.err
    assert done.out.startswith("passed")
