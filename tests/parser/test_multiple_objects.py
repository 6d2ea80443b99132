"""Commands about all things, or all of a kind."""

import pytest

from tests.helpers import play
from tests.parser.worlds import refused


def test_all(house):
    assert play(house, "take all but the ship").inventory == ["brass", "iron", "lamp", "ring", "bag"]
    assert play(house, "put all in bag").inventory == ["ring", "bag"]
    assert play(house, "take all from bag", "drop all").inventory == ["ring"]
    assert refused(house, "drop all") == "You have nothing to spare."
    assert house.undo().inventory == ["brass", "iron", "lamp", "ring", "bag"]


@pytest.mark.parametrize("line", ["take all keys", "take both of the keys", "get all the keys but the lamp"])
def test_all_of_a_kind(house, line):
    assert play(house, line).inventory == ["brass", "iron", "ring"]
