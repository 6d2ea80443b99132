"""Questions about what was meant, and their answers."""

import pytest

from tests.helpers import game, play
from tests.parser.worlds import refused, said


def test_a_tie_is_asked_about(house):
    assert refused(house, "take key") == "Which do you mean, the brass key or the iron key?"
    assert play(house, "iron").inventory == ["iron", "ring"]
    assert play(house, "take key").inventory == ["brass", "iron", "ring"]


@pytest.mark.parametrize("answer", ["the iron one", "iron key", "second", "Iron."])
def test_ways_to_answer(house, answer):
    refused(house, "take key")
    assert "iron" in play(house, answer).inventory


def test_a_new_command_is_obeyed_instead_of_an_answer(house):
    refused(house, "take key")
    assert play(house, "take lamp").inventory == ["lamp", "ring"]
    refused(house, "iron")


def test_a_missing_noun_is_asked_for(house):
    assert refused(house, "take") == "What do you want to take?"
    play(house, "the lamp", "n", "take sword")
    assert refused(house, "attack goblin") == "What do you want to attack the goblin with?"
    assert said(play(house, "with the sword")) == "It flees."


def test_things_with_one_name_need_no_question():
    coins = "items: {a: {name: coin}, b: {name: coin}, c: {name: coin}}\nstates: {hall: {items: [a, b, c]}}"
    assert play(game(coins), "take third coin", "take coin").inventory == ["a", "c"]


def test_a_preposition_can_answer_which(fair):
    assert fair.send("take stone").text == ["Which do you mean, the round stone or the square stone?"]
    assert play(fair, "round").text == ["You take the round stone."]
