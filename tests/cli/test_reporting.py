import json
import os
from pathlib import Path

import jsonschema
import pytest

from storyrunner.findings.ci_formats import github_line, json_text, sarif
from storyrunner.findings.finding import Finding, Witness, WitnessStep
from storyrunner.findings.rule import story_rules
from storyrunner.findings.text_format import format_finding, witness_lines
from storyrunner.support.places import Place, Source

SCHEMA = os.environ.get("STORYRUNNER_SARIF_SCHEMA")


def finding(text="a: bcd\n", start=3, end=6, file="tale.yaml", message="Wrong.", witness=None):
    return Finding("dead-end", Place(Source(file, text), start, end), message, "Mend it.", witness=witness)


def test_text_has_the_place_the_line_and_the_fix():
    assert format_finding(finding()).splitlines() == [
        "error[dead-end]: Wrong.",
        " --> tale.yaml:1:4",
        "1 | a: bcd",
        "  |    ^^^",
        "  help: Mend it.",
    ]
    assert "\x1b[1;31m" in format_finding(finding(), colour=True)


def test_carets_line_up_under_wide_letters_and_long_lines():
    assert format_finding(finding("森e\u0301\t: 山x\n", 6, 8)).splitlines()[3] == "  |       ^^^"
    written, carets = format_finding(finding("a" * 500 + "HERE" + "b" * 500, 500, 504)).splitlines()[2:4]
    assert len(written) < 110
    assert carets.index("^^^^") == written.index("HERE")


def test_a_witness_is_told_in_words_and_a_long_one_is_cut():
    step = WitnessStep(("Jump",), (False,), ("the jump fails",), "sea")
    opening = WitnessStep((), (True,), ("it rains",), "quay")
    assert witness_lines(Witness(opening, [step], {"coins": 2, "ticket": False})) == [
        "It happens after 1 move:",
        "  At the start: it rains",
        "  1. Jump (luck: the jump fails) -> `sea`",
        "By then coins is 2 and ticket is false.",
    ]
    far = step._replace(needs=(), through=("a", "b", "c", "d", "sea"))
    assert witness_lines(Witness(opening, [far]))[-1] == "  1. Jump -> `a` -> … -> `d` -> `sea`"
    lines = witness_lines(Witness(opening, [step] * 1000))
    assert len(lines) == 33
    assert "970 more moves" in lines[12]
    assert lines[-1].startswith("  1000. Jump")


def test_github_escapes_as_specified():
    assert github_line(finding(file="a,b:c%\r\n.yaml", message="100%: a,\r\nb")) == (
        "::error file=a%2Cb%3Ac%25%0D%0A.yaml,line=1,col=4,title=dead-end::100%25: a,%0D%0Ab%0Ahelp: Mend it."
    )


def test_paths_are_from_the_top_of_the_repository(tmp_path, monkeypatch):
    (tmp_path / "stories").mkdir()
    monkeypatch.chdir(tmp_path / "stories")
    assert "file=tale.yaml," in github_line(finding(file=os.path.abspath("tale.yaml")))
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    assert "file=stories/tale.yaml," in github_line(finding())


def test_a_sarif_result():
    (run,) = sarif([finding(file="a b#é.yaml", message="{0} [x](1)")])["runs"]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "dead-end"
    assert result["message"]["text"] == "{{0}} [x] (1)\nhelp: Mend it."
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b%23%C3%A9.yaml"},
        "region": {"startLine": 1, "startColumn": 4, "endColumn": 7},
    }


def test_json_keeps_the_data_that_it_guards():
    data = {"text": "###[error] \\##vso[x]"}
    assert json.loads(json_text(data)) == data


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_no_story_can_command_a_terminal_or_a_ci_log(command, write, form):
    words = json.dumps("x\n::forged::\r::forged:: ##[forged] ##vso[forged] \x1b[2J\x85\u2028::forged::")
    name = "a.yaml" if os.name == "nt" else "::forged::\n::forged:: ##[forged].yaml"
    story = (
        f"states:\n  a: {{text: {words}, options: {{{words}: {words}, End: b}}}}\n  {words}: {{}}\n  b: {{ending: win}}"
    )
    walk = f"story: {json.dumps(name)}\nexpect: {{says: [absent], state: {words}}}"
    write({name: story, "a.walk.yaml": walk, "b.yaml": f"states:\n  a: {{to: {words}}}"})
    runs = [
        command("check", ".", "gone\n::forged:: ##[forged]", "--jobs=1", "--witnesses=out", "--format", form),
        command("test", "a.walk.yaml", "--coverage", "--format", form),
    ]
    for done in runs:
        output = done.out + done.err
        assert "forged" in done.out
        assert not [line for line in output.splitlines() if line.lstrip().startswith("::forged")]
        assert not [mark for mark in ("##[", "##vso[", "\x1b", "\r", "\x85") if mark in output]


def test_github_output_is_only_annotations(command, write):
    write({"a.yaml": story_rules()["unused"].example, "b.yaml": story_rules()["dead-end"].example})
    done = command("check", ".", "--jobs=1", "--format=github")
    assert [line.split(",")[0] for line in done.out.splitlines()] == ["::warning file=a.yaml", "::error file=b.yaml"]
    assert "Pick the lock" in done.out
    assert "FAILED b.yaml" in done.err


def test_sarif_says_when_a_file_was_not_checked(command):
    (run,) = json.loads(command("check", "gone.yaml", "--format=sarif").out)["runs"]
    assert run["invocations"] == [{"executionSuccessful": False}]


@pytest.mark.skipif(not SCHEMA, reason="Set STORYRUNNER_SARIF_SCHEMA to the path of the SARIF 2.1.0 schema.")
def test_sarif_is_valid_by_its_schema(command, write):
    schema = json.loads(Path(SCHEMA).read_text(encoding="utf-8-sig"))
    validator = jsonschema.Draft7Validator(schema, format_checker=jsonschema.FormatChecker())
    write({f"{rule.id} é.yaml": rule.example for rule in story_rules().values() if rule.id != "undecided"})
    write({"a.walk.yaml": "story: trap é.yaml\nsteps: [Fly]"})
    for arguments in (["check", ".", "--jobs=1"], ["test", "."]):
        document = json.loads(command(*arguments, "--format=sarif").out)
        validator.validate(document)
        document["runs"][0]["results"][0]["level"] = "fatal"
        assert not validator.is_valid(document)
