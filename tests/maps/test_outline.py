from storyrunner.maps.outline import outline
from tests.maps.samples import AWKWARD, LONG_WORDS, diagram_of, named


def test_any_text_appears_as_itself_in_the_outline():
    text = outline(diagram_of(named([*AWKWARD, LONG_WORDS, "red\x1b[31m"])))
    for name in [*AWKWARD, LONG_WORDS, "red\ufffd[31m"]:
        assert f"\nChapter: {name}\n\nWinning ending: {name}\n" in text
        assert f"  Option to {name}: {name}\n" in text
