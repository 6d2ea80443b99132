"""What the compiler calls the parts of a story."""

import json

from storyrunner.story import program_of
from tests.core.round_trips import as_data
from tests.helpers import findings, game, play, story

TALE = """
    events:
      bell: {text: WORDS, then: {text: WORDS}}
    every_turn: [bell]
    options: [{text: WORDS}]
    characters:
      cook: {talk: {text: WORDS}, options: [{text: WORDS}]}
    states:
      a/b:
        text: WORDS
        characters: [cook]
        events: [bell, {chance: 50, type: WORDS, text: WORDS, else: {text: WORDS}}]
        options:
          - {text: WORDS, result: WORDS, type: WORDS, one_of: [{text: WORDS}], to: a}
          - {text: WORDS, locked: WORDS}
      a: {title: WORDS, ending: win}
"""


def test_a_texts_id_is_where_it_stands():
    texts = as_data(story(TALE))["texts"]
    assert [id for id in texts if texts[id] in ("WORDS", ["WORDS"])] == [
        "events/bell/text",
        "events/bell/then/1/text",
        "states/a/title",
        "states/a~1b/events/2/else/1/text",
        "states/a~1b/events/2/text",
        "states/a~1b/events/2/type",
        "states/a~1b/options/1/label",
        "states/a~1b/options/1/one_of/1/text",
        "states/a~1b/options/1/text",
        "states/a~1b/options/1/type",
        "states/a~1b/options/2/label",
        "states/a~1b/options/2/reason",
        "states/a~1b/text",
        "story/options/1/label",
        "things/cook/options/1/label",
        "things/cook/talk/1/text",
    ]
    assert as_data(story(TALE.replace("WORDS", "Quite other words")))["texts"].keys() == texts.keys()


GOLD = """
    vars: {gold: {start: 1, min: 0, max: 3}}
    states:
      s:
        text: You have {gold*2} and {gold}.
        events: [{once: true, text: "Lose {gold*2} of {gold}."}]
        options:
          - {text: "Pay {gold*2}", if: gold > 2, to: end}
          - {text: "Keep {gold*2} of {gold}", once: true}
          - {text: Leave, to: end}
      end: {ending: win}
"""


def test_messages_spell_out_an_insert():
    (finding,) = findings(GOLD, quick=False)
    assert '"Pay {gold * 2}"' in finding.message
    assert [site.name for site in program_of(story(GOLD)).sites] == ['the event "Lose {gold * 2} of {gold}."']
    assert "Keep {gold * 2} of {gold}" in [slot.name for slot in program_of(story(GOLD)).slots]


def test_saves_know_a_text_as_version_1_did():
    playing = game(GOLD)
    play(playing, "1")
    save = json.loads(playing.save())
    assert [mark["label"] for mark in save["once"]] == ["Lose {…} of {gold}.", "Keep {…} of {gold}"]
    assert (save["story"]["sample"]["s"], save["once"][0]["prose"]) == (809825363, "6470cb3d")
