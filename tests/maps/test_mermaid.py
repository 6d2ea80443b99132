import re

import pytest

from storyrunner.maps.mermaid import fits, mermaid
from tests.maps.samples import AWKWARD, diagram_of, named
from tools.generate import generate


def test_any_text_appears_as_itself_in_mermaid():
    labels = re.findall(r'-->\|"([^"|<>`\\&]*)"\|', mermaid(diagram_of(named(AWKWARD))))
    decoded = [re.sub(r"#(\d+);", lambda match: chr(int(match[1])), label).replace("\u2060", "") for label in labels]
    assert decoded == AWKWARD


@pytest.mark.parametrize(
    ("words", "obeyed"),
    [
        ("a redirection\xa0 LR", r"direction\s+LR"),
        ("direction TB", r"direction\s+TB"),
        ("a style:\n#1", r"style.*:\S*#.*;"),
        ("fab:fa-car", r"(:|#58;)fa-"),
        ("\ufb02° ¶ß", r"(\ufb02|#64258;)(°|#176;)|(¶|#182;)(ß|#223;)"),
    ],
)
def test_mermaid_finds_nothing_to_obey_in_a_text(words, obeyed):
    """Its own patterns, which pay no heed to quotes."""
    diagram = diagram_of(named([words]))
    diagram.notes.append(words)
    assert not re.search(obeyed, mermaid(diagram))


def test_mermaid_has_shapes_chapters_and_two_way_exits():
    text = mermaid(
        diagram_of("""
            states:
              hall: {chapter: House, exits: {down: cellar, out: lawn}}
              cellar: {exits: {up: hall}}
              lawn: {ending: win}
        """)
    )
    assert '  subgraph c0["House"]\n    n0[["<b>START</b><br><b>hall</b>"]]\n  end\n' in text
    assert '  n2(["<b>WIN</b><br><b>lawn</b>"])\n' in text
    assert '  n0 <-->|"down → cellar<br>up → hall"| n1\n' in text


@pytest.mark.parametrize(("size", "expected"), [(50, True), (300, False)])
def test_too_much_for_mermaid_is_noticed(size, expected):
    diagram = diagram_of(generate("book", size))
    assert fits(diagram, mermaid(diagram)) == expected
