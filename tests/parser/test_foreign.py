"""Worlds in other languages."""

import random
import re
from copy import copy

import pytest

import storyrunner
from storyrunner.core.moves import offers
from storyrunner.messages import Catalogue
from storyrunner.messages.catalogue import OWN_COMMANDS
from storyrunner.messages.languages import SHIPPED
from storyrunner.parser.glossary import Glossary
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import CASES, ROOT, STORIES, game, play, story

MANUAL = (ROOT / "docs" / "languages.md").read_text("utf-8")


def world(language):
    return storyrunner.load(CASES / "languages" / f"{language}.yaml")


# Lines, apart by `|`, and how the last one's answer begins.
TYPED = {
    "fr": {
        "prends la lampe": "Vous prenez la lampe.",
        "Prenez la LAMPE|allume-la": "La mèche prend.",
        "je prends l'epee s'il vous plaît": "Vous prenez l’épée.",
        "regarde l’épée": "Émoussée.",
        "prends la clé": "Vous voulez dire la clé de fer ou la clé rouillée",
        "prends la cle|celle de fer|pose-la": "Vous posez la clé de fer.",
        "prends les clés": "Vous prenez la clé de fer. Vous prenez la clé rouillée.",
        "prends le dé et du thé": "Vous prenez le dé. Vous prenez le thé.",
        "prends tout sauf la lampe": "Vous prenez la clé de fer.",
        "prends tout|ouvre le coffre avec la clé de fer|prends l'os du coffre": "Vous prenez l’os.",
        "prends tout|ouvre le coffre|mets le thé dans le coffre": "Vous mettez le thé dans le coffre.",
        "va au nord|parle au gardien du phare": "Bonsoir.",
        "va vers le nord|demande au gardien à propos du coffre": "Il est à moi.",
        "n|parle-lui du coffre": "Il est à moi.",
        "descends|monte": "Vous voyez une lampe",
        "entre dans la cuisine|sonne la cloche|encore|lis le carnet": "Vous avez 2 pièces.",
        "va à l'est": "D’ici, vous ne pouvez pas aller à l’est. Sorties : nord, en bas et cuisine.",
        "prends tout|nord puis sud|regarder": "Vous voyez un coffre. Sorties : nord (vers la tour)",
        "prends la lampe et va au nord|annuler|inventaire": "Vous n’avez rien",
        "prends la làmpz": "Cette histoire ne connaît pas le mot « làmpz ». Vouliez-vous dire « lampe » ?",
        "prends la lampz|oups lampe": "Vous prenez la lampe.",
        "ouvir le coffre": "Cette histoire ne connaît pas le verbe « ouvir ». Vouliez-vous dire « ouvrir » ?",
        "récupère la lampe|l'allumer": "La mèche prend.",
        "tout prendre|je veux poser la clef de fer": "Vous posez la clé de fer.",
        "regarde autour de moi": "Vous voyez une lampe",
        "pars au nord|lui parler": "Bonsoir.",
        "prends lepee": "Cette histoire ne connaît pas le mot « lepee ». Vouliez-vous dire « épée » ?",
        "prends": "Que voulez-vous prendre ?",
        "/take lampe|/inventory": "Vous avez sur vous une lampe.",
    },
    "es": {
        "coge la lampara|enciéndela": "La mecha prende.",
        "ve al norte": "A la vista: la cocinera.",
        "toma la llave|la de hierro": "Tomas la llave de hierro.",
        "por favor lee el sobre": "Para ti.",
        "coge todo|abre el cofre|pon el sobre sobre el cofre": "Pones el sobre en el cofre.",
        "coge todo|abre el cofre|guarda la vela en el cofre": "Pones la vela en el cofre.",
        "coge todo|abre el cofre|saca el hueso del cofre y luego n|mira a la cocinera|dale el hueso": "Gracias.",
        "cógelo todo|abre el cofre|llévate el hueso|n|dale el hueso a la cocinera": "Gracias.",
        "coge todo|abre el cofre|saca el hueso|n|dale a la cocinera el hueso": "Gracias.",
        "coge todo|abre el cofre|saca el hueso|n|dáselo a la cocinera": "Gracias.",
        "n|pregúntale a la cocinera sobre el cofre": "Es mío.",
        "mira la lámpara|la cojo": "Tomas la lámpara.",
        "n|habla con ella": "Buenas.",
        "n|pregunta a la cocinera sobre el cofre": "Es mío.",
        "no|salir": "A la vista: una lámpara",
        "baja|sube|ve hacia el este": "Desde aquí no puedes ir al este.",
    },
    "de": {
        "nimm die Lampe": "Du nimmst die Lampe.",
        "heb die Lampe auf|leg sie ab": "Du legst die Lampe ab.",
        "Lampe nehmen|zünde die Lampe an": "Der Docht brennt.",
        "poliere bitte die Lampe": "Sie glänzt.",
        "nimm den Schlüssel|den rostigen": "Du nimmst den rostigen Schlüssel.",
        "nimm alles|schließ die Kiste mit dem eisernen Schluessel auf": "Du öffnest die rote Kiste.",
        "nimm alles|oeffne die Kiste|mach die Kiste zu": "Du schließt die rote Kiste.",
        "nimm alles|offne Kiste|nimm den Knochen aus der roten Kiste": "Du nimmst den Knochen.",
        "nimm alles|öffne Kiste|nimm Knochen|n|Knochen an den Koch geben": "Danke.",
        "nimm alles|mach die Kiste auf und nimm den Knochen|n|gib den Knochen dem Koch": "Danke.",
        "nimm alles|öffne Kiste|das Seil in die Kiste legen": "Du legst das Seil in die rote Kiste.",
        "zieh an dem Seil": "Es läutet.",
        "schau dir die Lampe an": "Du betrachtest die Lampe",
        "geh nach Norden|mit dem Koch reden": "Guten Abend.",
        "n|frage den Koch über die Kiste": "Die gehört mir.",
        "geh in die Küche|geh raus dann runter|rueckgaengig|sieh dich um": "Ausgänge: raus (Hof).",
        "nach Norden|Koch ansprechen": "Guten Abend.",
        "geh Richtung Norden|hallo": "Guten Abend.",
        "ich will die Lampe nehmen|Lampe fallen lassen": "Du legst die Lampe ab.",
        "nimm Lmape": "Diese Geschichte kennt das Wort „Lmape“ nicht. Meintest du „Lampe“?",
        "o": "Von hier aus geht es nicht nach Osten.",
        "nimm Feuer": "Diese Geschichte kennt das Wort „Feuer“ nicht.",
    },
    "ja": {
        "ランプを取る": "ランプを取った。 ランプ：古いランプ。",
        "鍵を取る|持ち物": "鍵を持っている。",
        "北|／戻す": "ランプ、鍵、箱が見える。",
        "鍵を取る|箱を開ける|骨を取る|北へ行く|口笛を吹く|１": "ありがとう。",
    },
}


@pytest.mark.parametrize(("language", "lines"), [(language, lines) for language in TYPED for lines in TYPED[language]])
def test_what_players_type(language, lines):
    playing = storyrunner.Game(world(language))
    turn = [playing.send(line) for line in lines.split("|")][-1]
    assert " ".join(turn.text).replace("\xa0", " ").startswith(TYPED[language][lines])


def test_a_label_is_matched_without_its_accents():
    playing = game("language: fr\nstates: {a: {options: {Écouter à la porte: b}}, b: {ending: win}}")
    assert playing.send("ecouter a la porte").state == "b"


def test_an_authors_command_replaces_a_built_in_one_in_any_of_its_forms():
    playing = game("""
        language: fr
        items:
          porte: {name: porte de bois, options: [{command: regarder la porte, result: Vermoulue.}]}
          clé: {name: clé de la cave}
        states: {a: {items: [porte, clé], options: [{command: ouvrir la cave, result: Non.}]}}
        """)
    assert [play(playing, line).text for line in ("examine la porte", "ouvre la cave")] == [["Vermoulue."], ["Non."]]


@pytest.mark.parametrize(
    ("language", "command", "lines"),
    [
        ("fr", "astiquer le bol", "astique le bol|astiquez bol"),
        ("fr", "bénis le bol", "benir le bol|bénissez le bol"),
        ("es", "pintar el bol", "pinta el bol|pinto el bol"),
        ("de", "Bol salben", "salbe den Bol|salb Bol"),
        ("de", "kitzle den Bol", "Bol kitzeln"),
    ],
)
def test_a_storys_own_verb_is_understood_with_its_regular_endings(language, command, lines):
    playing = game(f"""
        language: {language}
        items: {{bol: {{options: [{{command: {command}, result: "!"}}]}}, pot: {{}}}}
        states: {{a: {{items: [bol, pot]}}}}
        """)
    for line in lines.split("|"):
        assert playing.send(line).text == ["!"]
        other = playing.send(line.lower().replace("bol", "pot"))
        assert other.text == [Catalogue(language).message("no_use.doing")]


def test_a_german_name_may_also_be_a_verb():
    playing = game("language: de\nitems: {Grab: {holds: [], closed: true}}\nstates: {a: {items: [Grab]}}")
    assert play(playing, "Grab öffnen").text[0] == "Du öffnest Grab."


@pytest.mark.parametrize(
    ("source", "transcript"), re.findall(r"```yaml\n(.*?)```\s*```transcript\n(.*?)```", MANUAL, re.DOTALL), ids=[1, 2]
)
def test_the_manuals_transcripts(source, transcript):
    playing = game(source)
    for line, *answer in map(str.splitlines, transcript.split("> ")[1:]):
        assert playing.send(line).text == answer


def test_the_manual_lists_the_players_own_commands():
    for name in OWN_COMMANDS:
        spellings = [Glossary(Catalogue(language)).spelling(name) for language in SHIPPED]
        assert f"| `{'` | `'.join(spellings)}` |" in MANUAL


def moves_now(playing):
    situation = playing.situation
    waiting = [] if playing.turn.ending else offers(situation.program, situation.step, situation.in_sight())
    return list(filter(situation.can, waiting))


def wander(program, steps=60):
    """Gives the game at each point of a walk that makes each move by the line that a hint would give."""
    luck, playing = random.Random(0), Playthrough(program, 0)
    for _ in range(steps):
        if not (moves := moves_now(playing)):
            playing.send("/restart")
            continue
        yield playing, moves
        move = luck.choice(moves)
        playing.send(playing.line_for(move))
        assert playing.taken == [move] or playing.asked is move
        if playing.asked:
            playing.send("1")


@pytest.mark.parametrize("language", TYPED)
def test_every_move_has_a_line_in_the_language(language):
    lines = {playing.line_for(move) for playing, moves in wander(program_of(world(language))) for move in moves}
    assert len(lines) > 15 and not {"take", "drop", "put", "open", "go", "the"} & {
        word for line in lines for word in line.split()
    }


def lighthouse_in(language):
    """As a translation that has yet to translate anything."""
    program = copy(program_of(storyrunner.load(STORIES / "lighthouse.yaml")))
    program.language, program.written_in = language, "en"
    return program


@pytest.mark.parametrize("language", ["fr", "es", "de"])
def test_untranslated_commands_can_still_be_typed(language):
    assert len(list(wander(lighthouse_in(language), 60))) > 50


@pytest.mark.parametrize("program", [lambda: program_of(world("ja")), lambda: lighthouse_in("ja")])
def test_a_japanese_world_lists_every_move_that_the_proof_counts(program):
    for playing, moves in wander(program(), 80):
        assert {entry.offer for entry in playing.menu if not entry.reason} == set(moves)


def test_a_japanese_story_that_is_no_world_keeps_its_secrets():
    playing = game("language: ja\nstates: {a: {options: [{command: ひらけゴマ, to: b}]}, b: {ending: win}}")
    assert playing.turn.choices == [] and playing.send("ひらけゴマ").state == "b"


def test_a_translated_command_stands_for_its_option():
    program = program_of(
        story("""
        items: {lamp: {options: [{command: polish lamp, result: Shiny.}]}}
        states:
          a:
            items: [lamp]
            options: [{command: say xyzzy, result: Poof.}, {command: whistle, locked: Dry lips.}]
            exits: {wade: b, n: b}
          b: {exits: {wade: a}}
        """)
    )
    program.language, program.written_in, program.world.things[0].name = "fr", "en", "lampe"
    words = {"polish lamp": "astiquer la lampe", "say xyzzy": "dire sésame", "whistle": "siffler", "wade": "gué"}
    for offer in program.written:
        offer.translated = (words[offer.typed],) if offer.typed in words else ()
    playing = Playthrough(program)
    assert playing.turn.text[-1] == "Sorties\xa0: gué et nord."
    shown = [playing.send(line).text for line in ("astiquer lampe", "dis sesame", "siffler", "say xyzzy")]
    assert shown == [["Shiny."], ["Poof."], ["Dry lips."], ["Poof."]]
    assert [playing.send(line).state for line in ("gue", "va au gué", "nord")] == ["b", "a", "b"]
