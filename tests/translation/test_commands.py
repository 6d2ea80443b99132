"""`translate`, `play --language`, `test` and `check`."""

import json
import re
import subprocess
import sys

import pytest
from hatchling.builders.wheel import WheelBuilder

import storyrunner
from storyrunner.findings.finding import Log
from storyrunner.findings.rule import all_rules
from storyrunner.story import model_of
from storyrunner.translation.lines import Original
from storyrunner.translation.po_file import po_text, read_po
from storyrunner.translation.updating import updated
from tests.helpers import ROOT, STORIES
from tests.playing import FERRY
from tests.translation.catalogues import Project
from tests.translation.test_playing import RIDDLE

GATE = """
    vars: {coins: 1}
    states:
      gate:
        text: "The keeper counts {coins}."
        options: [{text: Leave, to: road}, {text: Go out, to: road}]
      road: {ending: win}
"""
WALK = """\
story: ferry.yaml
steps:
  - Roll
  - undo
  - do: Roll. Roll
    luck: [7, 9]
    expect: {says: You roll 9.}
  - Sign
  - Ann
  - do: Bribe
    expect: {refused: true}
  - do: Divide
    expect: {fault: true}
  - Board
  - do: island
    expect: {ending: win}
"""


def test_translate_writes_beside_the_story_and_says_what_changed(command, ferry):
    assert command("translate", "ferry", "Spanish").out == "ferry.es.po is 0% translated: 0 of 19 lines.\n"
    assert ferry.read_text() == FERRY
    Project(ferry.parent, FERRY, name="ferry.yaml").fill(lambda entry: entry.source.lower())
    ferry.write_text(FERRY.replace("stings your", "stings her").replace("      - {text: Bribe, locked: You", "#"))
    assert command("translate", "ferry.yaml", "es").out.splitlines() == [
        "ferry.es.po is 94% translated: 16 of 17 lines, 1 fuzzy.",
        "Changed in the story, and marked fuzzy: 1 line.",
        "Gone from the story, and kept as obsolete: 2 lines.",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("translate", "ferry", "en"), "in English already"),
        (("translate", "ferry", "../x"), "is not a language"),
        (("translate", "starship", "fr"), "is a bundled story"),
        (("play", "ferry", "--language", "fr"), "storyrunner translate ferry.yaml fr"),
        (("check", "stray.fr.po"), "translates no story"),
    ],
)
def test_a_mistake_gets_its_cause(command, ferry, arguments, cause):
    (ferry.parent / "stray.fr.po").touch()
    done = command(*arguments)
    assert (done.status, cause in done.err) == (2, True), done


def test_translate_leaves_a_file_that_it_cannot_read(command, ferry):
    (ferry.parent / "ferry.es.po").write_text("Mis notas")
    done = command("translate", "ferry", "es")
    assert (done.status, "ferry.es.po:1:1" in done.err, "is left as it is" in done.err) == (1, True, True)
    assert (ferry.parent / "ferry.es.po").read_text() == "Mis notas"


@pytest.fixture
def spanish(ferry):
    """Every word is changed, so that only the original ties it to its saves."""
    project = Project(ferry.parent, FERRY, name="ferry.yaml")
    return project.fill(lambda entry: re.sub(r"(?<![{\w])(\w+)", r"\1o", entry.source))


def test_a_save_made_in_one_language_is_found_in_the_other(spanish, sit):
    first = sit("Rollo", "/save here", flags=("--json", "--language", "es-MX"))
    assert first.turns[0]["text"] == ["Theo Ferryo", "Theo lasto ferryo iso castingo offo."]
    second = sit(flags=("--json", "--load", "here"))
    assert second.turns[0]["values"] == first.turns[1]["values"]
    assert second.turns[0]["text"][-1] == "The last ferry is casting off."


def test_a_hint_gives_the_answer_in_translation(sit, tmp_path):
    Project(tmp_path, RIDDLE).fill({"open sesame": "ábrete sésamo"})
    assert "responde: ábrete sésamo" in sit("/hint", arguments=("story.yaml", "--language", "es")).out


def test_a_walkthrough_is_run_against_each_translation(spanish, command, write):
    write({"ferry.walk.yaml": WALK, "ferry.ja.po": ""})
    assert command("test", "ferry.walk.yaml").out == "passed ferry.walk.yaml: 9 steps, in es and ja too.\n"
    assert command("test", "ferry.walk.yaml", "--language", "en").out == "passed ferry.walk.yaml: 9 steps.\n"
    result = json.loads(command("test", ".", "--language", "ja", "--format", "json").out)["walkthroughs"][0]
    assert (result["passed"], result["translations"]) == (True, ["ja"])
    write({"ferry.ja.po": "?"})
    assert command("test", "ferry.walk.yaml").status == 1


def test_a_walkthrough_fails_where_a_translation_goes_another_way(command, write, tmp_path):
    story = """
        vars: {word: "", right: false}
        states: {door: {options: [{text: Speak, ask: word, set: {right: word == "yes"}}]}}
    """
    Project(tmp_path, story).fill({"yes": "si"})
    write({"a.walk.yaml": "story: story.yaml\nsteps:\n  - Speak\n  - si\n"})
    done = command("test", "a.walk.yaml")
    assert (done.status, "In the translation `es`, this step has another outcome." in done.out) == (1, True)


def test_a_walkthrough_is_replayed_in_translation(spanish, sit, write):
    write({"ferry.walk.yaml": WALK})
    done = sit(flags=("--replay", "ferry.walk.yaml", "--language", "es", "--plain"))
    assert (done.status, done.err) == (0, "")
    assert all(words in done.out for words in ("> Rollo", "Youo rollo 9.", "Welcomeo, Ann.", "Youo madeo ito."))


@pytest.mark.parametrize(
    "rule", [rule for rule in all_rules().values() if rule.about == "translation"], ids=lambda rule: rule.id
)
def test_each_example_breaks_its_rule_at_its_line(command, write, rule):
    write({"a.yaml": GATE, "a.es.po": rule.example})
    (story,) = json.loads(command("check", "a.es.po", "--format=json").out)["stories"]
    found = [(finding["rule"], finding["file"], finding["line"]) for finding in story["findings"]]
    assert found == [(rule.id, "a.es.po", rule.example.count("\n"))]
    assert story["proof"] == "complete"
    assert f"file=a.es.po,line={found[0][2]}" in command("check", ".", "--quick", "--format=github").out
    (result,) = json.loads(command("check", "a.yaml", "--quick", "--format=sarif").out)["runs"][0]["results"]
    assert result["ruleId"] == rule.id


def test_check_says_how_much_is_translated(command, tmp_path):
    project = Project(tmp_path, GATE).fill({"Leave": "Salir", "Go out": "Fuera", "road": "camino"})
    project.edit(GATE.replace("Go out", "Go right out"))
    project.edit(GATE.replace("Go out", "Go right out") + "    title: New", update=False)
    said = "story.es.po is 40% translated: 2 of 5 lines, 1 fuzzy. It lacks 1, which `storyrunner translate` adds."
    assert said in command("check", "story.yaml").out
    assert said in command("check", "story.yaml", "--format=sarif").err
    (story,) = json.loads(command("check", "story.yaml", "--format=json").out)["stories"]
    assert story["translations"] == [
        {"language": "es", "file": "story.es.po", "lines": 5, "translated": 2, "fuzzy": 1, "missing": 1}
    ]


def test_every_use_of_an_unknown_name_is_reported_where_it_stands(tmp_path):
    words = {"Leave": "Una línea\ny {coin}", "Go out": "{coin}"}
    found = Project(tmp_path, GATE).fill(words).findings()
    assert [each.place.source.text[each.place.start : each.place.end] for each in found] == ["coin", "coin"]
    assert {each.help for each in found} == {"Did you mean `coins`?"}


def test_a_sentence_needs_all_of_its_plural_forms(tmp_path):
    project = Project(tmp_path, GATE, "ru").fill({"messages/hint.undo_win.one": "Отмените {moves} ход."})
    assert [(each.rule, each.message) for each in project.findings()] == [
        ("missing-plural", "This sentence has no form for `few` or `many`.")
    ]


@pytest.mark.parametrize(
    ("first", "second", "clashes"),
    [
        ("if: lit", "if: lit and n > 2", True),
        ("if: lit", "if: not lit", False),
        ("if: n > 2", "if: n <= 2", False),
        ("if: n >= 2", "if: n <= 2", True),
        ("if: n + n > 2", "if: not n + n > 2", False),
        ("if: lit, locked: Dark.", "if: not lit", True),
    ],
)
def test_labels_clash_only_if_they_can_stand_together(tmp_path, first, second, clashes):
    text = f"""
        vars: {{lit: false, n: 0}}
        options: [{{text: Exit, {second}}}]
        states:
          a: {{options: [{{text: Leave, {first}}}]}}
          b: {{options: [{{text: Quit, if: false}}, {{text: Exit}}]}}
    """
    project = Project(tmp_path, text).fill(lambda entry: "Salir")
    assert len(project.findings()) == clashes


def test_the_bundled_translation_is_whole_current_and_in_the_wheel():
    path = STORIES / "manor.es.po"
    report = storyrunner.check(STORIES / "manor.yaml", quick=True)
    assert (report.findings, [each.lines - each.translated for each in report.translations]) == ([], [0])
    original = Original(model_of(storyrunner.load(STORIES / "manor.yaml")))
    assert po_text(updated(original, "es", str(path), read_po(str(path), Log()).entries)[0]) == path.read_text("utf-8")
    shipped = {file.distribution_path.replace("\\", "/") for file in WheelBuilder(str(ROOT)).recurse_included_files()}
    assert "storyrunner/stories/manor.es.po" in shipped


def test_a_story_with_no_translation_loads_none_of_this():
    script = (
        "import sys; from storyrunner.cli.main import run; run(['play', 'manor']); run(['check', '--quick', 'house']);"
        "print([name for name in sys.modules if name.startswith(('babel', 'storyrunner.translation'))])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input="", capture_output=True, text=True, cwd=ROOT, check=True
    )
    assert done.stdout.endswith("[]\n")
