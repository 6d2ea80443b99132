import json
import re

import pytest

import storyrunner
from storyrunner.model.reading_order import Manuscript, wordings
from storyrunner.runtime import interpreter
from storyrunner.story import model_of, program_of
from storyrunner.syntax.markup import parse_text
from storyrunner.translation.markup import markup, paragraphs
from tests.core.round_trips import BUNDLED, as_data
from tests.helpers import ROOT, play
from tests.manuscript.test_proofing import EVERYTHING, strings_in
from tests.translation import hostile
from tests.translation.catalogues import Project

CAVE = """
    style: adventure
    verbs: {rub: [polish]}
    items:
      lamp: {name: brass lamp, aliases: [light], options: [{command: rub lamp, result: It gleams.}]}
      keys: {article: some}
    states:
      cave:
        title: Cave
        items: [lamp, keys]
        exits: {north: hall, crawl: hall}
        options: [{command: xyzzy, to: out}, {command: come, result: Nobody does.}]
      hall: {title: Hall, exits: {south: cave}}
      out: {ending: win}
"""


def shape(prose):
    """Without what makes no difference: its salts, a unary plus, and where one run of words is cut in two."""
    written = re.sub(r"salt=\d+, clock='\w+'|\+\((name\('\w+'\))\)", r"\1", repr(prose))
    return re.sub(r"', (\d)\), \('(?=[^']*', \1\))", "", written)


def test_markup_reads_back_as_the_same_paragraph():
    cases = (json.loads(path.read_text("utf-8")) for path in (ROOT / "tests/conformance/cases").glob("*.json"))
    stories = [*map(storyrunner.load, (EVERYTHING, *BUNDLED))]
    stories += (storyrunner.loads(json.dumps(case["story"])) for case in cases if "include" not in case["story"])
    odd = ["***a** b* {{c}} f**k", 'un{""}*believ*{""}able {"*"}', "{cycle: *a*\n\nb | {'|'} | }", "**{(end)}**"]
    stories.append(storyrunner.loads(json.dumps({"vars": {"end": 1}, "states": {"a": {"text": odd}}})))
    for model in map(model_of, stories):
        texts = (text for part in Manuscript(model).parts() for _, text in wordings(part) if isinstance(text, tuple))
        for prose, _ in (each for text in texts for each in paragraphs(text)):
            again = parse_text(markup(prose), prose.verbatim, pytest.fail, language=model.language)
            assert shape(again[0]) == shape(prose), markup(prose)


def test_every_text_of_the_core_can_be_translated(tmp_path):
    project = Project(tmp_path, EVERYTHING.read_text())
    story = project.fill(lambda entry: re.sub(r"\bw(?=[a-z])", "x", entry.source)).story.translated("es")
    texts = as_data(story)["texts"]
    typed = ("/command", "/exit")
    left = {id for id, text in texts.items() for words in strings_in(text) if re.search(r"\bw[a-z]", words)}
    assert {id for id in left if not id.endswith(typed)} == set()
    assert (story.title, story.author, story.language, model_of(story).description) == (
        "xtitle",
        "xauthor",
        "es",
        "xpreview",
    )
    assert storyrunner.Game(story, seed=0).turn.status == "xstatus xcalm xlad"


def test_an_untranslated_or_broken_line_is_shown_in_the_original_with_its_own_plurals(tmp_path):
    text = """
        vars: {n: 21, zero: 0}
        states:
          a: {text: ["{plural n: coin | coins}", "Two {n}", "Three {n}", "Four {plural n: day | days}"], ending: win}
    """
    words = {"Two {n}": "{n / zero}", "Three {n}": "{m}", "states/a/text/4": "{n} {plural n: день | дня | дней}"}
    assert Project(tmp_path, text, "ru").fill(words).game().turn.text == ["coins", "Two 21", "Three 21", "21 день"]


def test_a_value_is_shown_in_translation_and_compared_in_the_original(tmp_path):
    text = """
        vars: {mood: calm, line: ""}
        states:
          a:
            text: "{capital(mood)}."
            options: [{text: Fume, set: {mood: angry}, then: {set: {line: "so {mood}"}}, to: b}]
          b: {text: "{line}", events: {if: mood == "angry", to: c}, ending: lose}
          c: {ending: win}
    """
    game = Project(tmp_path, text).fill({"calm": "angry", "angry": "furioso", "so {mood}": "tan {mood}"}).game()
    assert game.turn.text == ["Angry."]
    turn = game.send("1")
    assert (turn.text, turn.ending, turn.values["mood"]) == (["tan furioso"], "win", "angry")


RIDDLE = """
    vars: {word: ""}
    states:
      door:
        options:
          - text: Speak
            ask: word
            result: "{word}!"
            then: [{if: word == "open sesame", to: inside}, {if: word == "no", to: away}]
      inside: {ending: win}
      away: {ending: lose}
"""


@pytest.mark.parametrize(
    ("typed", "shown", "state"),
    [
        ("ÁBRETE  sésamo", "ábrete sésamo!", "inside"),
        ("Open Sesame", "Open Sesame!", "inside"),
        ("no", "no!", "away"),
        ("hola", "hola!", "door"),
    ],
)
def test_an_answer_is_taken_in_either_language_and_hides_no_other(tmp_path, typed, shown, state):
    project = Project(tmp_path, RIDDLE).fill({"open sesame": "ábrete sésamo | no"})
    turn = play(project.game(), "1", typed)
    assert (turn.text, turn.state) == ([shown], state)
    assert [finding.rule for finding in project.findings()] == ["same-translation"]


def test_a_world_is_shown_and_typed_in_translation(tmp_path):
    words = {
        "brass lamp": "lámpara | quinqué",
        "the brass lamp": "la lámpara",
        "a brass lamp": "una lámpara",
        "rub lamp": "frota la lámpara",
        "rub | polish": "frota | bruñe",
        "It gleams.": "Brilla.",
        "crawl": "gatera | gatea",
        "xyzzy": "abracadabra",
        "to the Hall": "al vestíbulo",
    }
    game = Project(tmp_path, CAVE).fill(words).game()
    assert "una lámpara y some keys" in game.turn.text[0]
    assert "la lámpara" in game.send("coge el quinque").text[0]
    assert game.send("bruñe lampara").text == game.send("frota la lámpara").text == ["Brilla."]
    assert game.send("come").text == ["Nobody does."]
    assert "gatera (al vestíbulo)" in play(game, "gatea", "sur").text[-1]
    assert game.send("abracadabra").ending == "win"


@pytest.mark.parametrize("command", ["come", "norte", "coge keys", "crawl", "rub lamp"])
def test_a_command_that_would_hide_another_move_is_left_out(tmp_path, command):
    project = Project(tmp_path, CAVE).fill({"xyzzy": command})
    assert [finding.rule for finding in project.findings()] == ["same-translation"]
    game = project.game()
    assert play(game, command).ending is None
    assert play(game, "/restart", "xyzzy").ending == "win"


@pytest.mark.parametrize("words", [{"messages/words.north": "xyzzy"}, {"rub | polish": "come | xyzzy"}])
def test_words_that_would_hide_a_secret_command_are_left_out(tmp_path, words):
    project = Project(tmp_path, CAVE, "it").fill(words)
    assert [finding.rule for finding in project.findings()] == ["same-translation"]
    assert project.game().send("xyzzy").ending == "win"


def test_a_label_cannot_hide_a_secret_command(tmp_path):
    text = "states: {a: {options: [{text: Call}, {command: shout, to: b}]}, b: {ending: win}}"
    project = Project(tmp_path, text).fill({"Call": "Gritar", "shout": "gritar"})
    assert [finding.rule for finding in project.findings()] == ["same-translation"]
    assert project.game().send("shout").ending == "win"
    assert project.fill({"Call": "Shout!", "shout": ""}).game().send("shout").ending == "win"


def test_a_translator_may_reword_any_sentence_or_leave_it_empty(tmp_path):
    project = Project(tmp_path, CAVE)
    with project.po.open("a") as file:
        file.write('msgctxt "messages/done.take"\nmsgid ""\nmsgstr "{\\"\\"}"\n')
    assert project.game().send("take lamp").text == [""]
    project.update()
    assert (project.live()["You take {thing:the}."], project.obsolete()) == ('{""}', {})


def test_variations_and_once_marks_go_on_across_languages(tmp_path):
    text = """
        title: Dice
        vars: {roll: 0}
        states:
          a:
            options:
              - {text: Roll, set: {roll: d1000}, result: "{shuffle: a | b | c | d} {roll}"}
              - {text: Once, once: true}
    """
    project = Project(tmp_path, text).fill(lambda entry: entry.source.replace(": a | b | c | d", ": A | B | C | D"))
    story = project.fill({"Dice": "Dados", "Once": "Una vez"}).story
    original, other = storyrunner.Game(story, seed=3), project.game(3)
    play(original, "Once")
    play(other, "Una vez")
    for language in ("es", "en") * 4:
        other = storyrunner.Game.restore(story.translated(language), other.save())
        assert other.send("1").text[0].lower() == original.send("1").text[0]
        assert len(other.turn.choices) == 1
    assert other.save() == original.save()


def test_built_in_sentences_are_translated_for_a_language_that_is_not_shipped(tmp_path):
    project = Project(tmp_path, CAVE, "pl").fill({"messages/done.take": "Bierzesz {thing:biernik}."})
    project.update()
    project.fill({"things/lamp/forms/biernik": "lampę", "brass lamp": "lampa", "messages/words.take": "weź, zabierz"})
    assert project.game().send("zabierz lampę").text == ["Bierzesz lampę."]


def test_a_reworded_sentence_is_offered_and_stands_until_it_is_translated(tmp_path):
    project = Project(tmp_path, CAVE + "    messages: {done.take: Yours.}")
    assert project.game().send("take lamp").text == ["Yours."]
    assert project.fill({"Yours.": "Tuya."}).game().send("take lamp").text == ["Tuya."]


def test_a_story_lists_and_opens_its_translations(tmp_path):
    project = Project(tmp_path, CAVE)
    for name in ("story.pt_BR.po", "story.en.po", "story.old.po", "story.v2.fr.po", "other.de.po"):
        (tmp_path / name).touch()
    story = project.story
    assert (story.language, story.translations) == ("en", ["es", "pt-BR"])
    assert story.translated("pt_br").translated("en") is story
    assert program_of(story.translated("es")).language == "es"
    assert storyrunner.loads(project.path.read_text()).translations == []
    with pytest.raises(LookupError):
        story.translated("fr")


@pytest.mark.parametrize("seed", range(40))
def test_a_hostile_translation_changes_nothing(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(interpreter, "MAX_WITHOUT_WAITING", 200)
    hostile.compare(seed, tmp_path, moves=8)
