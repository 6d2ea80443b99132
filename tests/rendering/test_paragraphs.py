"""Variations of a text."""

import pytest

from tests.rendering.worlds import turn


def picks(text, top=""):
    return [tuple(turn(f"{{text: {text}, ending: win}}", top, seed).text) for seed in range(40)]


@pytest.mark.parametrize("text", ["[{one_of: [a, b]}, {one_of: [a, b]}]", "[&x {one_of: [a, b]}, *x]"])
def test_like_variations_fall_independently(text):
    assert set(picks(text)) == {("a", "a"), ("a", "b"), ("b", "a"), ("b", "b")}


def test_a_variation_falls_alike_in_any_wording_and_whatever_else_is_added():
    english = picks("[Hello., {one_of: [a, b, c]}]")
    french = picks("[Bien le bonjour., {one_of: [A, B, C]}]", "events: {rain: {text: {one_of: [x, y]}}}")
    assert [text[1].upper() for text in english] == [text[1] for text in french]
