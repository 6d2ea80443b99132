"""Text for a terminal with few letters."""

import pytest

from storyrunner.cli.playing.transliteration import showable


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [
        ("utf-8", "“Zoe\u0308’s café…” — Łódź ß 猫"),
        ("cp1252", "“Zoë’s café…” — Lódz ß Mao"),
        ("ascii", '"Zoe\'s cafe..." - Lodz ss Mao'),
    ],
)
def test_letters_that_a_terminal_lacks_are_respelt(encoding, shown):
    assert showable("“Zoe\u0308’s café…” — Łódź ß 猫", encoding) == shown
