import re
import shutil
import subprocess

import pytest
from babel.messages.pofile import read_po

from storyrunner.findings.finding import StoryError
from storyrunner.translation import matching
from storyrunner.translation.po_file import Entry
from tests.translation.catalogues import Project

BRIDGE = """
    title: The Bridge
    vars: {coins: 1}
    states:
      bank:
        text:
          - The river is high, and the keeper is 100% sure of it.
          - "You have {coins} {plural coins: coin | coins}."
        options:
          - {text: Pay the toll, to: town}
          - {text: Swim, to: town}
      town: {text: 'Lamps, and the smell of "bread".', ending: win}
"""
RIVER = "The river is high, and the keeper is 100% sure of it."
needs_gettext = pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, BRIDGE).fill(lambda entry: f"¡{entry.source}")


def is_whole(project):
    return all(words == f"¡{source}" for source, words in project.live().items())


def rewrite(project, old, new):
    text = project.po.read_text(encoding="utf-8")
    assert old in text
    project.po.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_a_new_file_has_each_line_in_reading_order_with_its_place_and_what_leads_to_it(tmp_path):
    project = Project(tmp_path, BRIDGE)
    with project.po.open("rb") as file:
        catalogue = read_po(file, abort_invalid=True)
    messages = list(catalogue)[1:]
    assert [(each.context, each.id) for each in messages] == [
        ("story/title", "The Bridge"),
        ("states/bank/text", RIVER),
        ("states/bank/text/2", "You have {coins} {plural coins: coin | coins}."),
        ("states/bank/options/1/label", "Pay the toll"),
        ("states/bank/options/2/label", "Swim"),
        ("states/town/title", "town"),
        ("states/town/text", 'Lamps, and the smell of "bread".'),
    ]
    assert [each.locations for each in messages] == [[("story.yaml", line)] for line in (2, 7, 8, 10, 11, 12, 12)]
    assert messages[1].auto_comments == ["The story starts here."]
    assert messages[4].auto_comments == ["An option's label. It leads to town."]
    for each in messages[5:]:
        assert "Reached from the state bank, by “Pay the toll”; the state bank, by “Swim”." in each.auto_comments
    assert str(catalogue.locale) == "es"
    assert "-format" not in project.po.read_text(encoding="utf-8")


def test_a_place_is_never_that_of_the_same_words_in_another_state(tmp_path):
    project = Project(tmp_path, 'states:\n  a:\n    text: "\\x52ain."\n    to: b\n  b:\n    text: Rain.\n')
    assert re.findall("#: story.yaml:(.*)", project.po.read_text(encoding="utf-8")) == ["2", "6"]


def test_an_update_with_no_edit_writes_nothing(project):
    project.update()
    before = project.po.stat().st_ino, project.po.read_bytes()
    project.update()
    assert (project.po.stat().st_ino, project.po.read_bytes()) == before


@pytest.mark.parametrize(
    "edits",
    [
        {"bank:": "shore:"},
        {"Pay the toll": "@", "Swim": "Pay the toll", "@": "Swim"},
        {"bank:": "shore:", "Pay the toll": "@", "Swim": "Pay the toll", "@": "Swim"},
    ],
)
def test_what_has_only_moved_stays_finished(project, edits):
    text = BRIDGE
    for old, new in edits.items():
        text = text.replace(old, new)
    project.edit(text, update=False)
    assert [choice.text[0] for choice in project.game().turn.choices] == ["¡", "¡"]
    assert project.update()[1:] == (0, 0)
    assert is_whole(project)
    assert project.obsolete() == {}


def test_an_option_is_inserted_and_its_neighbour_is_changed(project):
    project.edit(BRIDGE.replace("- {text: Pay the toll", "- {text: Wait}\n          - {text: Pay the high toll"))
    live = project.live()
    assert (live["Wait"], live["Pay the high toll"], live["Swim"]) == ("", "?¡Pay the toll", "¡Swim")


def test_one_label_keeps_each_of_its_translations_when_the_states_are_renamed(tmp_path):
    text = "states: {one: {options: {Right: two}}, two: {options: {Right: one}}}"
    project = Project(tmp_path, text).fill({"states/one/options/1/label": "Derecha", "Right": "Vale"})
    project.edit(text.replace("one", "uno").replace("two", "dos"))
    assert [entry.words for entry in project.entries] == ["Derecha", "Vale"]


def test_a_changed_line_is_fuzzy_with_the_source_that_was_translated_until_the_edit_is_undone(project):
    assert project.edit(BRIDGE.replace("high", "low").replace("bank:", "shore:")).changed == 1
    project.edit(BRIDGE.replace("high", "very low"))
    (fuzzy,) = (entry for entry in project.entries if entry.flags)
    assert (fuzzy.flags, fuzzy.words, fuzzy.previous) == ({"fuzzy"}, f"¡{RIVER}", RIVER)
    assert project.game().turn.text[1].startswith("The river is very low")
    project.edit(BRIDGE)
    assert is_whole(project)
    assert project.obsolete() == {}


def test_a_changed_line_in_japanese_is_found_in_another_place():
    entries = [
        Entry("states/a/text", "川の水は高く、番人は手を出した。", "x"),
        Entry("states/b/text", "町に着いた。", "y"),
    ]
    assert matching.changed([("states/c/text", "川の水は低く、番人は手を出した。")], entries) == entries[:1]


def test_a_removed_line_is_obsolete_and_comes_back_as_it_was(project):
    rewrite(
        project, 'msgctxt "states/bank/options/2', '# Or nadar?\n#, fuzzy, max-length:9\nmsgctxt "states/bank/options/2'
    )
    assert project.edit(BRIDGE.replace("- {text: Swim, to: town}", "")).removed == 1
    assert project.update().removed == 0
    assert project.obsolete() == {"Swim": "¡Swim"}
    project.edit(BRIDGE)
    (swim,) = (entry for entry in project.entries if entry.source == "Swim")
    assert (swim.is_obsolete, swim.comments, swim.flags) == (False, ["Or nadar?"], {"fuzzy", "max-length:9"})


def test_headers_and_comments_are_kept(project):
    long = "A remark " * 20 + "of one line."
    rewrite(project, '"MIME', '"X-Generator: Poedit 3.4\\n"\n"POT-Creation-Date: yesterday\\n"\n"MIME')
    rewrite(project, "# The Bridge", "# YEAR of the PROJECT\n#\n# The Bridge")
    rewrite(project, 'msgctxt "story/title"', f'# {long}\n#---\nmsgctxt "story/title"')
    project.po.write_bytes(project.po.read_bytes() + b"\n# To do: the ending.\n")
    project.edit(BRIDGE.replace("The Bridge", "The Old Bridge"))
    text = project.po.read_text(encoding="utf-8")
    for kept in ("X-Generator: Poedit 3.4", "Date: yesterday", "# YEAR of the PROJECT\n#\n", long, "---", "To do"):
        assert kept in text


def test_a_line_that_a_merge_has_doubled_loses_neither_translation(project):
    project.po.write_bytes(project.po.read_bytes() + b'msgctxt "story/title"\nmsgid "The Bridge"\nmsgstr "El puente"\n')
    project.update()
    assert (project.entries[0].words, project.entries[0].comments) == ("¡The Bridge", ["Also translated as: El puente"])


def test_a_suggestion_that_was_cleared_is_not_made_again(project):
    project.edit(BRIDGE.replace("high", "low"))
    project.fill({RIVER.replace("high", "low"): ""}).update()
    assert project.live()[RIVER.replace("high", "low")] == ""


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("UTF-8", "ISO-8859-15").encode("iso8859-15", "replace"),
        lambda text: text.replace("UTF-8", "CP1252").encode("cp1252"),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode(),
        lambda text: text.replace("UTF-8", "CHARSET").encode(),
        lambda text: text.replace("msgstr ", "msgstr\t").replace("\n", " \n  ").rstrip().encode(),
        lambda text: text.replace('msgstr "¡', 'msgstr ""\n"¡"\n"').encode(),
        lambda text: text.replace("ñ", "n\u0303").encode(),
    ],
)
def test_a_file_is_read_however_it_was_saved(project, save):
    clean = project.fill({"Swim": "¡Un baño de 5 €"}).live()
    text = project.po.read_text(encoding="utf-8")
    project.po.write_bytes(save(text))
    assert project.live() == clean
    assert project.findings() == []
    project.edit(BRIDGE + "      more: {text: 日本}")
    assert project.live() == clean | {"日本": ""}
    assert "charset=UTF-8" in project.po.read_text(encoding="utf-8")


def test_a_file_that_belies_its_header_is_read_with_a_warning(project):
    project.fill({"Swim": "¿Nadarás mañana en el río? Quizá más allá, según él."})
    project.po.write_bytes(project.po.read_text(encoding="utf-8").encode("cp1252"))
    assert project.live()["Swim"].startswith("¿Nadarás mañana")
    assert [finding.rule for finding in project.findings()] == ["encoding"]


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ('msgstr "¡Swim', "do not pair"),
        ('msgstr "di "hola""', "do not pair"),
        ("msgstr “Nadar”", "do not pair"),
        ('msgstr "l\\\'eau"', "is not an escape"),
        ("Nadar", "no part of a .po file"),
        ("<<<<<<< HEAD", "conflict"),
        ('msgid "Nadar"', "follows a `msgid`"),
        ('msgid_plural "Swims"', "no entries with a plural"),
        ('# A remark\nmsgstr "Nadar"', "cut in two"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_at_its_line_and_left_alone(project, new, cause):
    line = project.po.read_text(encoding="utf-8").split("\n").index('msgstr "¡Swim"') + 1
    rewrite(project, 'msgstr "¡Swim"', new)
    before = project.po.read_bytes()
    with pytest.raises(StoryError, match=cause) as refusal:
        project.update()
    assert refusal.value.findings[0].line in (line - 1, line)
    assert project.po.read_bytes() == before
    assert [finding.rule for finding in project.findings()] == ["bad-po-file"]


def test_a_file_that_is_cut_short_is_refused(project):
    project.po.write_bytes(project.po.read_bytes().rpartition(b"msgstr")[0])
    with pytest.raises(StoryError, match="ends before"):
        project.update()


@needs_gettext
def test_gettext_takes_the_file_and_its_own_output_is_read_back(project):
    long = BRIDGE.replace("high,", "high" + " and wide" * 20 + ",")
    project.edit(long)
    project.fill(lambda entry: f"¡{entry.source}").edit(long.replace("keeper", "guard").replace("Swim", "Fly away"))
    subprocess.run(["msgfmt", "--check", "-o", project.po.with_suffix(".mo"), project.po], check=True)
    before = [(entry.source, entry.words, entry.flags, entry.previous) for entry in project.entries]
    assert any(len(previous or "") > 200 for *_, previous in before)
    subprocess.run(["msgmerge", "-q", "--previous", "-w", "50", "-o", project.po, project.po, project.po], check=True)
    project.update()
    assert [(entry.source, entry.words, entry.flags, entry.previous) for entry in project.entries] == before


def test_matching_changed_lines_compares_each_with_only_a_few(monkeypatch):
    class Counted(set):
        comparisons = 0

        def __or__(self, other):
            Counted.comparisons += 1
            return set(self) | other

    monkeypatch.setattr(matching, "_words", lambda source: Counted(source.split()))
    entries = [Entry(f"states/hub/options/{at}/label", f"go to the room {at}", "x") for at in range(1000)]
    ids = [(f"states/hub/options/{at + 1}/label", f"walk to the room {at}") for at in range(1000)]
    assert matching.changed(ids, entries) == entries
    assert 1000 <= Counted.comparisons < 40_000


@pytest.mark.parametrize(
    ("words", "advice"),
    [("{coins} {plurale coins: a | b}", "write `plural` as the original"), ("{monedas}", "Names in braces")],
)
def test_a_translated_keyword_or_name_is_told_apart(project, words, advice):
    assert advice in project.fill({"states/bank/text/2": words}).findings()[0].help
