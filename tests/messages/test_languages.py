"""A story's `language`, its plurals, and the sentences that it rewords."""

import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import storyrunner
from storyrunner.core import serialisation
from storyrunner.messages.catalogue import originals
from storyrunner.messages.languages import is_right_to_left, language_tag
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import CASES, findings, game, play, story

SHED = """
items: {lamp: {forms: {the: la lampe, a: une lampe}}}
states: {shed: {items: [lamp], exits: {north: z}}, z: {ending: win}}
"""
ENDING = "states: {z: {ending: win}}\n"


@pytest.mark.parametrize(
    ("written", "tag"),
    [
        *(("fr", "fr"), ("FR", "fr"), ("fr_CA", "fr-CA"), ("fr_FR.UTF-8", "fr-FR"), ("pt-br", "pt-BR"), ("no", "no")),
        *(("French", "fr"), ("Français", "fr"), ("espanol", "es"), ("日本語", "ja"), ("zh-hant", "zh-Hant")),
        *(("es-419", "es-419"), ("Brazilian Portuguese", "pt-BR"), ("eo", "eo")),
    ],
)
def test_a_language_is_read_as_people_write_it(written, tag):
    assert program_of(story(f"language: {written}\n{ENDING}")).language == tag


@pytest.mark.parametrize(("written", "help"), [("Frnech", "`fr`, for French"), ("jp", "`ja`"), ("../x", "`pt-BR`")])
def test_an_unknown_language_is_an_error(written, help):
    (finding,) = findings(f"language: {written}\n{ENDING}")
    assert (finding.rule, finding.line, finding.column) == ("bad-value", 1, 11) and help in finding.help


def test_which_languages_run_right_to_left():
    assert [
        tag for tag in ("ar", "he", "fa", "ar-EG", "fr", "ru", language_tag("Klingon")) if is_right_to_left(tag)
    ] == ["ar", "he", "fa", "ar-EG"]


def test_a_region_has_its_languages_sentences():
    assert play(game(f"language: fr_CA\n{SHED}"), "prends la lampe").text == ["Vous prenez la lampe."]


@pytest.mark.parametrize(
    ("language", "forms", "shown"),
    [
        ("en", "a | b", {0: "b", 1: "a", -1: "a", 2: "b"}),
        ("fr", "a | b", {0: "a", 1: "a", 2: "b", 1_000_000: "b"}),
        ("fr", "a | b | c", {1: "a", 2: "c", 1_000_000: "b"}),
        ("ja", "a", {0: "a", 1: "a", 2: "a"}),
        ("ru", "a | b | c", {1: "a", 21: "a", -21: "a", 2: "b", 5: "c", 11: "c", 0: "c"}),
        ("ru", "a | b | c | d", {1: "a", 3: "b", 12: "c"}),
        ("cs", "a | b | c", {1: "a", 4: "b", 5: "c"}),
        ("ar", "a | b | c | d | e | f", {0: "a", 1: "b", 2: "c", 3: "d", 11: "e", 100: "f"}),
    ],
)
def test_plural_forms_are_in_cldrs_order(language, forms, shown):
    texts = [f"{{plural {number}: {forms}}}" for number in shown]
    program = program_of(story(json.dumps({"language": language, "states": {"z": {"text": texts, "ending": "win"}}})))
    for each in (program, serialisation.loads(serialisation.dumps(program))):
        assert Playthrough(each).turn.text == list(shown.values())


def test_a_plural_with_too_few_forms_names_them():
    (finding,) = findings('language: ru\nvars: {n: 1}\nstates: {z: {text: "{plural n: a | b}", ending: win}}')[:1]
    assert "In Russian, a `plural` has 3 texts: `one` (1, 21, 31…), `few` (2, 3, 4…) and `many`" in finding.message
    assert "{plural n: a | b | …}" in finding.help


@pytest.mark.parametrize(
    "messages", ["{done.take: 'You pocket {thing}. {{!}}'}", "{done: {take: 'You pocket { thing }. {{!}}'}}"]
)
def test_a_sentence_is_reworded_for_its_story_alone(messages):
    reworded, usual = game(f"messages: {messages}\n{SHED}"), game(SHED)
    assert play(reworded, "take lamp").text == ["You pocket lamp. {!}"]
    assert play(usual, "take lamp").text == ["You take la lampe."]


def test_a_reworded_sentence_has_its_languages_plurals_and_one_that_is_left_has_englishs():
    text = "language: ru\nmessages: {take.full: {one: '{count} a', few: '{count} b', many: '{count} c'}}\n"
    message = program_of(story(text + ENDING)).catalogue.message
    assert [message("take.full", count=count) for count in (21, 3, 11)] == ["21 a", "3 b", "11 c"]
    assert message("help.carry", count=21) == "You can carry 21 things at a time."


def test_a_sentence_may_use_a_form_of_the_storys_own_and_agree_with_a_plural():
    playing = game("""
        language: pl
        messages:
          done.take: Bierzesz {thing:biernik}.
          things.empty: {one: "{thing} jest", other: "{thing} są"}
        items:
          torba: {forms: {biernik: torbę}, holds: []}
          sakwy: {plural: true, holds: []}
        states: {a: {items: [torba, sakwy]}}
        """)
    shown = [play(playing, line).text[0] for line in ("take torbe", "take sakwy", "x torba", "x sakwy")]
    assert shown == ["Bierzesz torbę.", "Bierzesz sakwy.", "torba jest", "sakwy są"]


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("{}", "épée"),
        ("{article: une}", "une épée"),
        ("{article: l'}", "l'épée"),
        ("{forms: {a: une épée}}", "une épée"),
    ],
)
def test_no_article_is_guessed(keys, shown):
    playing = game(f"language: fr\nitems: {{épée: {keys}}}\nstates: {{a: {{items: [épée]}}}}")
    assert play(playing, "prends épée").text == [f"Vous prenez {shown}."]


@pytest.mark.parametrize(
    ("entry", "at", "cause", "fix"),
    [
        ("done.tkae: Ok.", "done.tkae", "no message `done.tkae`", "`done.take`"),
        ("Undone.: Ok.", "Undone", "no message", "`session.undone`"),
        ("zzz: Ok.", "zzz", "no message", "en.toml"),
        ("fault.overrun: Ok.", "fault", "always in English", "Remove"),
        ("done.take: You get {thnig}.", "{thnig}", "no hole `thnig`", "`{thing}`"),
        ("done.take: You get {gold}.", "{gold}", "no hole `gold`", "It has `{thing}`"),
        ("done.take: You get {thing.", "{thing", "not a hole", "`{{`"),
        ("done.take: You get {thing.name}.", "{thing.name}", "not a hole", "`{thing}`"),
        ("done.take: You get {thing:dative}.", "{thing:dative}", "`dative`", "forms: {dative: …}"),
        ("hint.try: Do {line:the}.", "{line:the}", "`the`", "`capital`"),
        ("done.take: {thing: the}", "{thing", "read as keys", "quotes"),
        ("done.take:", "done.take", "a sentence", '""'),
        ("done.take: [a, b]", "[a", "a sentence", "just one"),
        ("done.take.one: Ok.", "done.take", "no plural forms", "one sentence"),
        ("take.full: {one: Ok.}", "one", "no form for `other`", "`one` and `other`"),
        ("take.full: {one: a, few: b, other: c}", "one", "no use for the form `few`", "`one` and `other`"),
        ("take.full: {one: a, other: b, plural: c}", "plural", "not a plural form", "`few`"),
        ("words.udno: back", "words", "no message", "`words.undo`"),
        ("words.undo: go back", "go back", "more than the 1 word", "comma"),
        ("words.undo: []", "[]", "what the player can type", "List the words"),
    ],
)
def test_a_mistake_in_messages_has_its_place_cause_and_fix(entry, at, cause, fix):
    (finding,) = findings(f"messages:\n  {entry}\n{ENDING}")
    assert (finding.severity, finding.line, finding.column) == ("error", 2, entry.index(at) + 3)
    assert cause in finding.message and fix in finding.help


@pytest.mark.parametrize("seed", range(6))
def test_no_rewording_that_loads_can_make_play_fail(seed):
    luck = random.Random(seed)
    styles = ["", ":the", ":a capital", ":or", ":commas", ":grouped", ":the semicolons grouped"]
    pieces = ["", " ", "{{", "}}", "%s", "\\1", "\x1b[2J", "(", ",", "x"]
    messages = {}
    for id, entry in originals().items():
        words = entry if isinstance(entry, str) else entry["other"]
        holes = [piece.split("}")[0].split(":") for piece in words.split("{")[1:]]
        filled = [
            f"{{{hole[0]}{luck.choice(styles if hole[1:] and hole[1][:3] in ('the', 'a') else styles[3:6])}}}"
            for hole in holes
        ]
        messages[id] = " ".join(luck.choices(pieces + filled * 3, k=luck.randrange(4)))
    messages |= {
        f"words.{name}": luck.choice(["(", "a|b", "'", "l'", "\\", "nord", "1"])
        for name in ("and", "then", "oops", "the", "undo")
    }
    text = (
        (CASES / "languages" / "fr.yaml")
        .read_text("utf-8")
        .replace("language: fr", f"language: {luck.choice(['fr', 'en', 'it'])}")
    )
    playing = game(f"{text}messages: {json.dumps(messages)}")
    lines = [
        "1",
        "2",
        "3",
        "menu",
        "help",
        "take all",
        "take clé",
        "i",
        "x coffre",
        "open coffre",
        "n",
        "s",
        "d",
        "zz",
        "/z",
        "undo",
        "drop all",
    ]
    assert sum(playing.send(luck.choice(lines)).ok for _ in range(150)) > 30


def test_a_core_with_a_broken_sentence_is_refused():
    core = serialisation.dumps(program_of(story(f"messages: {{done.take: 'Got {{thing}}.'}}\n{SHED}")))
    assert Playthrough(serialisation.loads(core)).send("take lamp").text == ["Got lamp."]
    with pytest.raises(serialisation.CoreError, match=r"done\.take"):
        serialisation.loads(core.replace("Got {thing}", "Got {other}"))


def test_a_story_gives_the_words_of_its_commands():
    playing = game("""
        language: it
        messages:
          words: {undo: [annulla, disfa], take: "prendere, prendi", the: [il, la, l'], north: nord, then: poi}
          words.go: vai
          words.to: a
          way.south: sud
        items: {anello: {forms: {the: l'anello}}, caffè: {}}
        states:
          a: {items: [anello, caffè], exits: {nord: b}}
          b: {exits: {south: a}}
        """)
    turn = play(playing, "prendi l'anello poi prendi il caffe poi vai a nord")
    assert (turn.state, turn.inventory, turn.text[-1]) == ("b", ["anello", "caffè"], "Exits: sud (a).")
    assert [play(playing, line).state for line in ("sud", "disfa", "/undo")] == ["a", "b", "a"]
    assert "look, hint, annulla" in play(playing, "help").text[-1]


def test_words_of_its_own_leave_the_rest_of_an_english_story_as_it_was():
    playing = game("""
        messages: {words.undo: rewind}
        characters:
          cook:
            name: the Cook
            options: [{command: ask cook for bone, result: For.}, {command: ask cook about bone, result: About.}]
        states: {a: {characters: [cook]}}
        """)
    assert [play(playing, f"ask the cook {link} the bone").text for link in ("for", "about")] == [["For."], ["About."]]


@pytest.mark.parametrize(
    ("language", "line", "number"),
    [
        ("fr", "1 500", 1500),
        ("fr", "1,500", None),
        ("de", "1.500", 1500),
        ("de", "1,500", None),
        ("ja", "１５", 15),
        ("en", "1,500.", 1500),
    ],
)
def test_a_number_is_answered_with_the_languages_marks(language, line, number):
    playing = game(
        f"language: {language}\nvars: {{n: {{min: 0, max: 9999}}}}\nstates: {{a: {{options: [{{text: A, ask: n}}]}}}}"
    )
    playing.send("1")
    turn = playing.send(line)
    assert (turn.values["n"] if turn.ok else None) == number


def test_games_in_several_languages_run_side_by_side():
    stories = {
        "en": "You take la lampe.",
        "fr": "Vous prenez la lampe.",
        "de": "Du nimmst la lampe.",
        "ja": "lampを取った。",
    }

    def taken(language):
        playing = game(f"language: {language}\n{SHED}")
        return {(playing.send("take lamp").text[0], playing.undo())[0] for _ in range(100)}

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(taken, [*stories] * 2)) == [{text} for text in stories.values()] * 2


def test_an_english_story_does_without_babel():
    text = 'language: en-GB\nvars: {n: 2}\nstates: {a: {text: "{plural n: a | b}", exits: {n: z}}, z: {ending: win}}'
    script = (
        f"import sys, storyrunner\nstoryrunner.Game(storyrunner.loads({text!r})).send('go north')\nprint(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert storyrunner.__name__ in modules and not {"babel", "storyrunner.parser.foreign"} & set(modules)
