"""What `help` says."""

from tests.helpers import game, play
from tests.rendering.worlds import QUAY


def test_help_fits_the_story():
    help = " ".join(play(game(QUAY), "help").text)
    assert all(word in help for word in ("take all", "talk to", "read", "coil", "pinch"))
    assert not any(word in help for word in ("xyzzy", "plugh", "gem", "drop", "unlock"))
