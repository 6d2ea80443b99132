"""Numbers and words that the player types for an `ask`."""

import pytest

from tests.helpers import game, play

DESK = """
vars: {bid: {start: 0, min: -5, max: 2000}, word: ""}
pages: {purse: {text: "You bid {bid}."}}
states:
  desk:
    options:
      - {text: Bid, ask: bid}
      - {text: Speak, ask: word, result: "You say {word}.", then: {if: word == "Straße frei", to: gate}}
  gate: {ending: win}
"""


@pytest.mark.parametrize(("line", "bid"), [("0", 0), (" +7 ", 7), ("−5", -5), ("2,000", 2000), ("１２", 12), ("1.", 1)])
def test_a_number_as_people_type_it(line, bid):
    desk = game(DESK)
    assert play(desk, "Bid").text == ["Type a number from -5 to 2000."]
    assert play(desk, line).values["bid"] == bid


@pytest.mark.parametrize("line", ["", "2001", "-6", "1.5", "1,5", "lots", "Speak", "²", "9" * 5000, "1 2"])
def test_any_other_answer_costs_nothing(line):
    desk = game(DESK)
    play(desk, "Bid")
    before, turn = desk.save(), desk.send(line)
    assert (turn.ok, turn.asking, "from -5 to 2000" in turn.text[0], desk.save()) == (False, "bid", True, before)


def test_pages_and_undo_need_no_slash_while_a_number_is_asked():
    desk = game(DESK)
    assert play(desk, "Bid", "purse").text == ["You bid 0.", "Type a number from -5 to 2000."]
    assert play(desk, "help").text[0].startswith("To read at any time")
    assert play(desk, "undo").asking is None


def test_words_are_compared_whatever_their_capitals_and_shown_as_typed():
    assert play(game(DESK), "Speak", "purse").text == ["You say purse."]
    turn = play(game(DESK), "Speak", "STRASSE  Frei")
    assert (turn.text, turn.ending) == (["You say STRASSE Frei."], "win")
