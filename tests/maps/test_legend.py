from storyrunner.maps import theme
from storyrunner.maps.legend import legend
from tests.maps.samples import case, diagram_of


def test_start_and_endings_differ_in_shape_and_in_colour():
    looks = [theme.START, *(theme.LOOKS[kind] for kind in ("state", "win", "lose", "neutral"))]
    assert len({look.shape for look in looks}) == len({look.fill for look in looks}) == 5


def test_the_legend_has_only_what_the_map_uses():
    key = legend(diagram_of(case("echo")))
    assert [name for _, name in key.nodes + key.links] == [
        "start",
        "other ending",
        "option",
        "goes on",
        "call, and back",
    ]
