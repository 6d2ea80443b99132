"""Whole sittings at the terminal: none shows English, and `check` knows which sentences one can show."""

import json
import random
import re

import pytest

import storyrunner
from storyrunner.cli.main import run
from storyrunner.cli.playing import keyboard
from storyrunner.compiler import repertoire
from storyrunner.messages import Catalogue
from storyrunner.messages.catalogue import ALWAYS_ENGLISH, originals, read_data, shipped
from storyrunner.parser.glossary import Glossary
from storyrunner.story import model_of, program_of
from tests.helpers import CASES, STORIES, findings
from tests.messages.test_uses import NOUNS, WORLD, mark_every_entry

pytest_plugins = ["tests.playing"]

LANGUAGES = ["fr", "es", "de", "ja"]
VERBS = "take drop put open close talk examine read go use give search".split()
ALONE = "up down north east look inventory score again help undo undo restart save load menu oops wait".split()
NAMES_OF_FILES = {"ferry", "yaml"}


def lines_in(language, nouns, count):
    luck, spelling = random.Random(0), Glossary(Catalogue(language)).spellings.get
    word = lambda meaning: spelling(meaning, [meaning if language in ("en", "it") else "ξξ"])[0]  # noqa: E731
    nouns = [word(noun) if noun in ("all", "it") else noun for noun in nouns]
    for _ in range(count):
        yield luck.choice([*"1 2 3 4 9 πέρα ξξξ /ξ".split(), "", *map(word, ALONE)])
        second = luck.choice(["", "", f"{word('into')} {luck.choice(nouns)}", f"{word('with')} {luck.choice(nouns)}"])
        yield f"{word(luck.choice(VERBS))} {luck.choice(nouns)} {second}"
    yield from (f"{word('load')} {name}" for name in ("ξξξ", "./ξ/ξ", "./ferry.yaml", "./ferry.yaml/ξ", "./"))
    yield from (
        f"{word('save')} ./ξ/ξ",
        f"{word('save')} {'ξ' * 300}",
        word("restart"),
        word("hint"),
        word("down"),
        word("quit"),
    )


def latin_words(text):
    return set(re.findall(r"[a-zà-ÿœ]+", text.lower()))


@pytest.mark.parametrize("style", ["choices", "adventure"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_sitting_shows_only_the_words_of_its_language(language, style, sit, ferry):
    ferry.write_text(f"language: {language}{WORLD.replace('STYLE', style)}", encoding="utf-8")
    first, second = sit(*lines_in(language, NOUNS, 120), flags=("--seed", "1")), sit("1")
    shown = first.out + first.err + second.out + second.err
    entries = (
        each
        for entry in shipped(language).values()
        for each in ([entry] if isinstance(entry, str) else [entry["one"], entry["other"]])
    )
    known = latin_words(
        re.sub(r"\{.*?\}", " ", " ".join((*entries, *read_data("words", f"{language}.toml")["words"].values())))
    )
    assert latin_words(shown) - known - NAMES_OF_FILES == set()
    assert len(set(shown.splitlines())) > 60


@pytest.mark.parametrize(
    ("language", "yes", "no"), [("fr", "O", "non"), ("es", "si", "n"), ("de", "j", "Nein"), ("ja", "はい", "いいえ")]
)
def test_the_offer_to_continue_is_answered_in_the_language(language, yes, no, sit, ferry, monkeypatch):
    ferry.write_text(f"language: {language}\n{ferry.read_text()}", encoding="utf-8")
    sit("1")
    monkeypatch.setattr(keyboard.console, "is_terminal", lambda stream: True)
    assert "Spray" in sit("?!", yes).out and "Spray" not in sit(no).out


def test_saves_that_storyrunner_names_have_the_languages_names_and_the_same_files(sit, ferry, saves):
    ferry.write_text(f"language: fr\n{ferry.read_text()}", encoding="utf-8")
    out = sit("1", "sauver", "charger", "charger Rapide", "sauver auto", "/load quicksave").out
    assert out.count("Sauvegarde `rapide` chargée.") == 3 and "Le nom `auto` est réservé" in out
    assert {"quicksave.json", "autosave.json"} <= saves().keys() and "Spray" in sit("/charger auto").out


@pytest.mark.parametrize("language", LANGUAGES)
def test_hints_win_and_their_recording_passes(language, sit, ferry):
    ferry.write_bytes((CASES / "languages" / f"{language}.yaml").read_bytes())
    lead, lines = Catalogue(language).message("hint.try", line=""), []
    while not (turn := sit(*lines, "/hint", flags=("--json",)).turns[-1])["ending"]:
        assert turn["text"][0].startswith(lead) and len(lines) < 10
        lines.append(turn["text"][0].removeprefix(lead))
    assert sit(*lines, flags=("--record", "ferry.walk.yaml")).status == 0
    assert run(["test", "ferry.walk.yaml"]) == 0


@pytest.mark.parametrize(("language", "closed"), [("de", "Du schließt"), ("ja", "箱を閉めた")])
def test_a_witness_leads_to_its_finding(language, closed, sit, ferry, tmp_path, capsys):
    """The key can be locked in its own box."""
    ferry.write_bytes((CASES / "languages" / f"{language}.yaml").read_bytes())
    assert run(["check", "ferry.yaml", "--witnesses", "ways"]) == 1
    (witness,) = (tmp_path / "ways").iterdir()
    capsys.readouterr()
    turns = sit(flags=("--json", "--replay", str(witness))).turns
    assert turns[-1]["ok"] and turns[-1]["text"][0].startswith(closed)


def listed(text):
    (finding,) = (finding for finding in findings(text) if finding.rule == "still-english")
    return {id: json.loads(words) for id, words in re.findall(r"(?m)^  ([\w.]+): (.*)$", finding.message)}


@pytest.mark.parametrize("name", ["choices", "adventure", "ferry", "manor"])
def test_check_lists_every_sentence_that_play_shows(name, sit, ferry, monkeypatch):
    if name in ("choices", "adventure"):
        ferry.write_text(WORLD.replace("STYLE", name), encoding="utf-8")
    path = ferry if name in ("choices", "adventure", "ferry") else STORIES / f"{name}.yaml"
    story, marks = storyrunner.load(path), mark_every_entry(monkeypatch)
    nouns = [*(thing.name for thing in program_of(story).world.things), "all", "it", "", "ξξξ"]
    sitting = sit(
        *(line for line in lines_in("en", nouns, 150) if line != "hint" or name == "ferry"),
        arguments=(str(path), "--seed", "1"),
    )
    shown = {marks[mark] for mark in re.findall(r"§\d+", sitting.out + sitting.err)}
    can_show = repertoire.sentences_of(model_of(story), program_of(story))
    assert len(shown) > 20 and {id for id in shown if not id.startswith(ALWAYS_ENGLISH)} - set(can_show) == set()


def test_check_lists_only_what_the_story_has_a_use_for():
    plain = "language: it\nstates: {a: {options: {Vai: b}}, b: {ending: win}}\n"
    ids = listed(plain)
    assert ids["page.won"] == "You have won." and "hint.undo_win.other" in ids
    assert {id.partition(".")[0] for id in ids} == set(
        "list game save hint session store opening page line advice help".split()
    )
    assert (
        not {"page.lost", "page.exits", "page.mute", "game.byline", "game.answer", "list.comma", "hint.lost_end"}
        & ids.keys()
    )
    assert listed(plain + "author: Io\nallow: {hint: false}").keys() - ids.keys() >= {"game.byline", "game.no_hints"}
    assert listed(plain + "messages: {page.won: Hai vinto.}").keys() == ids.keys() - {"page.won"}


def test_the_list_can_be_pasted_under_messages():
    text = f"language: it{WORLD.replace('STYLE', 'adventure')}"
    assert findings(f"{text}messages: {json.dumps(listed(text))}") == []


def test_each_condition_is_about_sentences_that_exist():
    program = program_of(storyrunner.load(STORIES / "manor.yaml"))
    parts = (repertoire._of_play, repertoire._of_endings, repertoire._of_rooms, repertoire._of_things)
    patterns = [each for part in parts for patterns, _ in part(program) for each in patterns.split()]
    assert [each for each in patterns if not repertoire.matching(originals(), each)] == []


@pytest.mark.parametrize(
    ("language", "thing", "cause"),
    [
        ("fr", "{}", "no form `the` or `a`, so sentences will say just `lampe`"),
        ("fr", "{forms: {the: la lampe, teh: x}}", "No built-in sentence uses the form `teh`"),
        *(("fr", "{name: L’ampoule}", None), ("de", "{article: none}", None), ("ja", "{}", None), ("en", "{}", None)),
    ],
)
def test_check_tells_of_forms_that_are_missing_or_of_no_use(language, thing, cause):
    text = f"language: {language}\nitems:\n  lampe: {thing}\n"
    text += "states: {a: {items: [lampe], exits: {n: b}}, b: {ending: win}}"
    found = [(finding.rule, finding.line, cause in finding.message) for finding in findings(text)]
    assert found == [("name-forms", 3, True)] * bool(cause)
