from hypothesis import given
from hypothesis import strategies as st

from storyrunner.maps.diagram import Line
from storyrunner.maps.labels import arrows, wrapped
from tests.maps.samples import case, diagram_of, squeezed


def test_a_two_way_exit_is_one_arrow():
    stairs, door = arrows(diagram_of(case("cellar")))
    assert (stairs.two_way, door.two_way) == (True, False)
    assert [line.text for line in stairs.lines] == ["down → cellar", "up → hall"]


@given(st.text(st.sampled_from("ab <=語é\u0301\n"), max_size=200))
def test_wrapping_loses_nothing(text):
    pieces = [line.text for line in wrapped([Line(text, "option")], 26)]
    assert squeezed("".join(pieces)) == squeezed(text)
    assert all(len(piece.replace("\u0301", "")) <= 40 for piece in pieces)
