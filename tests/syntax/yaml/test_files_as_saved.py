"""What an editor or a web page leaves in a story changes nothing, or is named."""

import re
import unicodedata

import pytest

import storyrunner
from tests.helpers import findings

STORY = """\
vars: {blade: épée}
states:
  quay:
    text:
      - |
        The ferry
          is late.

        So are you.
      - >
        Spray stings.  It is
        cold.

        It is
        cold.
      - >-
        You hold
        your {blade}.
      - Gulls
        scream.
    options:
      - text: Go
        if: blade == "épée"
        to: Far île
  Far île:
    ending: win
"""
SHOWN = [
    "The ferry\n  is late.",
    "So are you.",
    "Spray stings.  It is cold.",
    "It is cold.",
    "You hold your épée.",
    "Gulls scream.",
]
SAME = {
    "clean": STORY,
    "trailing spaces": STORY.replace("\n", "  \n"),
    "many trailing spaces": STORY.replace("\n", " " * 12 + "\n"),
    "trailing tabs": re.sub(r"(?<=.)\n", "\t\n", STORY),
    "trailing no-break spaces": STORY.replace("\n", "\xa0\n"),
    "no-break spaces in a condition": STORY.replace(" == ", "\xa0==\xa0"),
    "no-break spaces after colons": STORY.replace(": ", ":\xa0"),
    "two byte-order marks": "\ufeff\ufeff" + STORY,
    "document markers": f"---\n{STORY}...\n",
    "decomposed accents": unicodedata.normalize("NFD", STORY),
    "one decomposed link": STORY.replace("to: Far île", unicodedata.normalize("NFD", "to: Far île")),
}
NAMED = {
    "no-break space in a link": ("to: Far île", "to: Far\xa0île", "character here: no-break space, U+00A0"),
    "no-break space in an id": ("Far île:", "Far\xa0île:", "where that is defined: no-break space"),
    "zero-width space in a link": ("to: Far", "to: \u200bFar", "here: zero width space, U+200B"),
    "zero-width space in a key": ("if:", "i\u200bf:", "here: zero width space"),
    "soft hyphen in a word": ("win", "w\xadin", "here: soft hyphen"),
    "capitalised key": ("ending:", "Ending:", "Did you mean `ending`? Keys are in lower case."),
    "curly quotes": ('"épée"', "“épée”", "straight quotes"),
}


@pytest.mark.parametrize("name", SAME)
def test_it_reads_as_the_clean_file(name):
    game = storyrunner.Game(storyrunner.loads(SAME[name]))
    assert list(game.turn.text) == SHOWN
    assert game.send("Go").state == "Far île"


@pytest.mark.parametrize("name", NAMED)
def test_the_cause_is_named(name):
    old, new, words = NAMED[name]
    [finding] = findings(STORY.replace(old, new))
    assert words in finding.help


def test_a_mistake_after_trailing_spaces_keeps_its_place():
    [finding] = findings(STORY.replace("{blade}.", "{spade}.").replace("\n", "   \n"))
    assert (finding.rule, finding.line, finding.column) == ("unknown-name", 18, 15)


def test_no_break_spaces_in_keys_that_follow_a_lone_id():
    assert not findings(
        "states:\n  a:\n    options:\n      - b\n      - to:\xa0b\n        text:\xa0Go\n  b: {ending: win}"
    )


def test_a_lone_label_with_a_hash():
    [finding] = findings("states:\n  a:\n    options:\n      Door #2: b\n  b: {ending: win}\n")
    assert (finding.rule, finding.line, finding.column) == ("syntax", 4, 12)
    assert finding.help == 'Put the whole label in quotes: `"Door #2"`.'
