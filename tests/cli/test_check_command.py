import json
import os
from pathlib import Path

import pytest

from storyrunner.cli import check
from storyrunner.findings.rule import story_rules
from tests.helpers import CASES

SOUND = "states:\n  hall:\n    text: Dust.\n    options: {Leave: out}\n  out: {ending: win}\n"
STUCK, WARNED = story_rules()["dead-end"].example, story_rules()["unused"].example
MAIN = "include:\n  - parts/*.yaml\nstates:\n  gate:\n    options: {Enter: yard}\n"
PART = "states:\n  yard:\n    options: {Back: gate, Stay: home}\n  home: {ending: win}\n"


@pytest.fixture
def checked(command):
    """The stories that a quick check reports on."""

    def checked(*paths):
        done = command("check", "--quick", "--jobs", 1, "--format", "json", *paths)
        return [Path(story["path"]).as_posix() for story in json.loads(done.out)["stories"]]

    return checked


@pytest.mark.parametrize(
    ("text", "options", "status", "closing"),
    [
        (SOUND, ["--strict"], 0, "passed a.yaml: no problems. The proof is complete"),
        (WARNED, [], 0, "passed a.yaml: 1 warning. The proof is complete"),
        (WARNED, ["--strict"], 1, "FAILED a.yaml: 1 warning."),
        (STUCK, [], 1, "FAILED a.yaml: 1 error. The proof is complete"),
        (STUCK, ["--quick"], 0, "unproved a.yaml: no problems. The proof was skipped (--quick)"),
        (story_rules()["syntax"].example, [], 1, "FAILED a.yaml: 1 error. The proof was skipped"),
        (SOUND, ["--budget", "0"], 1, "FAILED a.yaml: 1 error and 1 warning. The proof is incomplete"),
        (
            SOUND + "ignore: undecided",
            ["--budget", "0", "--strict"],
            0,
            "unproved a.yaml: no problems. The proof is in",
        ),
        (SOUND + "unconverted: a macro", [], 1, "as it is written, but not the logic marked `unconverted`."),
        (SOUND + "unconverted: a macro", ["--quick"], 0, "unproved a.yaml: no problems."),
        (SOUND + "ignore: trap", [], 0, "every roll, but `ignore` leaves out traps."),
    ],
)
def test_the_status_and_the_closing_line(command, write, text, options, status, closing):
    write({"a.yaml": text})
    done = command("check", "a.yaml", *options)
    assert (done.status, done.err) == (status, "")
    assert closing in done.out.splitlines()[-1]


def test_only_a_complete_proof_is_counted_as_passed(command, write):
    write({"a.yaml": SOUND, "b.yaml": STUCK, "c.yaml": SOUND + "unconverted: a macro\nignore: undecided"})
    assert command("check", ".", "--jobs=1").out.splitlines()[-1] == "3 stories: 1 passed, 1 unproved and 1 failed."
    assert "passed" not in command("check", ".", "--jobs=1", "--quick").out


def test_an_open_question_has_its_rules_severity_in_every_format(command, write):
    write({"a.yaml": SOUND})
    out = {form: command("check", "a.yaml", "--budget=0", "--format", form).out for form in ("json", "github", "sarif")}
    error, warning = json.loads(out["json"])["stories"][0]["findings"]
    assert (error["rule"], error["severity"], warning["severity"]) == ("undecided", "error", "warning")
    assert {"rule": "trap", "file": "a.yaml", "line": 2, "column": 3, "state": None} in error["questions"]
    assert [line.split()[0] for line in out["github"].splitlines()] == ["::error", "::warning"]
    assert [result["level"] for result in json.loads(out["sarif"])["runs"][0]["results"]] == ["error", "warning"]


def test_the_json_fields_are_as_promised(command, write):
    write({"a.yaml": STUCK})
    (story,) = json.loads(command("check", "a.yaml", "--format", "json").out)["stories"]
    (finding,) = story.pop("findings")
    assert story == {"path": "a.yaml", "proof": "complete"}
    assert finding.pop("message")
    assert finding.pop("help")
    assert finding == {
        "rule": "dead-end",
        "severity": "error",
        "file": "a.yaml",
        "line": 2,
        "column": 3,
        "state": "cell",
        "witness": {"moves": ["Pick the lock"], "file": None},
    }


@pytest.mark.parametrize("options", [["--budget", "nan"], ["--budget", "-1"], ["--memory", "0"], ["--format", "xml"]])
def test_wrong_usage(command, write, options):
    write({"a.yaml": SOUND})
    done = command("check", "a.yaml", *options)
    assert (done.status, done.out) == (2, "")
    assert options[0] in done.err


def test_a_missing_path_hides_no_other_result(command, write):
    write({"a.yaml": story_rules()["syntax"].example, "empty/notes.txt": ""})
    done = command("check", "gone.yaml", "empty", "a.yaml")
    assert done.status == 2
    assert "`gone.yaml`" in done.err
    assert "no story in the folder `empty`" in done.err
    assert "error[syntax]" in done.out


@pytest.mark.parametrize("error", [PermissionError(13, "Permission denied", "a.yaml"), MemoryError(), KeyError()])
def test_trouble_with_one_story_hides_no_other(command, write, monkeypatch, error):
    def read(path, real=check.read_draft):
        if path == "a.yaml":
            raise error
        return real(path)

    write({"a.yaml": SOUND, "b.yaml": SOUND})
    monkeypatch.setattr(check, "read_draft", read)
    monkeypatch.delenv("STORYRUNNER_DEBUG")
    done = command("check", ".", "--quick", "--jobs", 1)
    assert done.status == 2
    assert "`a.yaml`" in done.err
    assert "unproved b.yaml" in done.out
    assert "2 stories: 1 unproved and 1 not checked." in done.out


def test_a_folder_means_its_stories(write, checked):
    stories = {
        "book/main.yaml": MAIN,
        "broken/main.yaml": MAIN + "  oops: It says: no\n",
        "flow.json": '{"include": ["flow/part.json"], "states": {"a": {"to": "b"}}}',
        "bad.json": '{"states": {"a": {"text": "Hello",, }',
        "misspelt.yml": SOUND.replace("states", "staets"),
        "scenes.yaml": SOUND.replace("states", "Scenes"),
        "no-colon.yaml": SOUND.replace("states:", "states"),
        "indented.yaml": "---\n# A note\n" + "".join(f"  {line}\n" for line in SOUND.splitlines()),
        "bare.yaml": "states:\n  hall:\n",
        "wide.YAML": SOUND.encode("utf-16"),
        "two words/сказка.yaml": SOUND,
    }
    others = {
        "book/parts/one.yaml": PART,
        "book/parts/two.yaml": "title: Not allowed here\n" + SOUND,
        "broken/parts/one.yaml": PART,
        "flow/part.json": '{"states": {"b": {"ending": "win"}}}',
        "a.walk.yaml": "story: x\nsteps: []\n",
        "play.yaml": "story: x\nsteps:\n  - {do: Read, expect: {ending: win, says: 'text: x'}}\n",
        ".hidden/a.yaml": SOUND,
        ".draft.yaml": SOUND,
        "node_modules/a.yaml": SOUND,
        "env/pyvenv.cfg": "",
        "env/lib/a.yaml": SOUND,
        "pipeline.yml": "stages: [build]\ninclude: more.yml\nbuild:\n  options: fast\n",
        "places.yaml": "states:\n  - Ohio\n  - Utah\n",
        "machine.json": '{"id": "door", "states": {"shut": {"on": {"PUSH": "ajar"}}}}',
        "schema.json": '{"properties": {"states": {}, "text": {}, "ending": {}}}',
        "template.yaml": "{{ if }}: [",
        "quotes.json": "{" + '"\\' * 500_000,
        "empty.yaml": "",
        "binary.json": b"\0\1\2\xff",
    }
    write({**stories, **others})
    assert sorted(checked(".")) == sorted(stories)


def test_stories_that_include_each_other_are_both_checked(write, checked):
    write({"a.yaml": f"include: b.yaml\n{SOUND}", "b.yaml": f"include: a.yaml\n{SOUND}"})
    assert checked(".") == ["a.yaml", "b.yaml"]


def test_an_included_file_means_its_story(command, write, checked, monkeypatch):
    write({"main.yaml": MAIN, "parts/one.yaml": PART})
    assert checked("parts/one.yaml", "main.yaml", "./main.yaml", "parts") == ["main.yaml"]
    assert "is part of `main.yaml`" in command("check", "--quick", "parts/one.yaml").err
    monkeypatch.chdir("parts")
    assert checked("one.yaml") == ["../main.yaml"]


def test_a_walkthrough_is_passed_over_but_is_not_enough(command, write):
    write({"a.yaml": SOUND, "a.walk.yaml": "story: a.yaml\nsteps: []"})
    assert command("check", "--quick", "a.walk.yaml", "a.yaml").status == 0
    done = command("check", "a.walk.yaml")
    assert done.status == 2
    assert "storyrunner test" in done.err


def test_changed_files_need_not_be_stories(command, write, checked):
    write({"main.yaml": MAIN, "parts/one.yaml": "items: {}", "site.yml": "name: x", "a.walk.yaml": ""})
    assert command("check", "--changed", "site.yml", "a.walk.yaml") == (0, "", "")
    assert checked("--changed", "site.yml", "parts/one.yaml") == ["main.yaml"]
    assert command("check", "site.yml").status == 1


def test_a_bundled_story_by_name(checked):
    assert checked("starship") == ["starship"]


def witness_files(done):
    findings = [finding for story in json.loads(done.out)["stories"] for finding in story["findings"]]
    return [Path(finding["witness"]["file"]).as_posix() for finding in findings if finding["witness"]]


def test_every_witness_is_a_walkthrough_that_passes(command, write):
    rules = ("dead-end", "fault", "endless-loop", "trap", "unwinnable", "broken-promise")
    write({f"in/{rule}.yaml": story_rules()[rule].example for rule in rules})
    write({"in/opening.yaml": "states:\n  a: {events: {chance: 1, return: true}, ending: win}"})
    files = witness_files(command("check", "in", CASES / "stories", "--witnesses", "out", "--format=json", "--jobs=1"))
    assert {f"out/{name}-1.walk.yaml" for name in (*rules, "opening")} < set(files)
    assert sorted(files) == sorted(f"out/{file}" for file in os.listdir("out"))
    assert command("test", "out").status == 0


def test_witnesses_replace_only_witnesses(command, write):
    write({"a/tale.yaml": STUCK, "b/Tale.yaml": STUCK, "c/b/tale.yaml": STUCK, "out/tale-1.walk.yaml": "mine"})
    for _ in range(2):
        files = witness_files(command("check", "a", "b", "c", "--witnesses", "out", "--format=json", "--jobs=1"))
        assert files == ["out/tale-2.walk.yaml", "out/b-Tale-1.walk.yaml", "out/b-tale_3-1.walk.yaml"]
    assert Path("out/tale-1.walk.yaml").read_text() == "mine"


def test_a_witness_folder_that_is_a_file(command, write):
    write({"a.yaml": STUCK})
    done = command("check", "a.yaml", "--witnesses", "a.yaml")
    assert (done.status, Path("a.yaml").read_text()) == (2, STUCK)


def test_the_output_is_the_same_on_any_number_of_cores(cli, write):
    write(
        {f"{rule}.yaml": story_rules()[rule].example for rule in ("unwinnable", "syntax", "dead-end", "trap", "unused")}
    )
    first, second = (cli("check", ".", "--jobs", jobs, env={"PYTHONHASHSEED": str(jobs)}) for jobs in (1, 3))
    assert (first.returncode, first.stdout, first.stderr) == (second.returncode, second.stdout, second.stderr)
    assert "error[dead-end]" in first.stdout


def test_a_quick_check_of_one_story_imports_nothing_heavy(cli, write):
    write({"a.yaml": SOUND})
    lines = cli("check", "--quick", "a.yaml", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "click" in imported
    assert imported.isdisjoint(("multiprocessing", "transitions", "oxidd", "numpy", "storyrunner.compiler"))
