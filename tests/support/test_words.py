import pytest

from storyrunner.support.words import closest


@pytest.mark.parametrize(
    ("word", "known", "meant"),
    [
        ("txet", ["to", "text"], "text"),
        ("Dark-Text", ["dark", "dark_text"], "dark_text"),
        ("celar", ["collar", "cellar"], "cellar"),
        ("bat", ["cat", "hat"], "cat"),
        ("lantren", ["latrine", "lantern"], "lantern"),
        ("lnatren", ["lantern"], "lantern"),
        ("gold", ["coal"], None),
        ("a", ["b"], None),
        ("x" * 101, ["x" * 101], None),
    ],
)
def test_the_nearest_spelling_wins_and_then_the_first(word, known, meant):
    assert closest(word, known) == meant
