"""Sentences of the catalogue that hold a story's own paragraphs, with their emphasis."""

from storyrunner.messages import Catalogue, Hole
from storyrunner.messages.templates import parse
from storyrunner.rendering.paragraphs import Paragraph


def compose(catalogue: Catalogue, id: str, /, **holes: Hole | Paragraph) -> Paragraph:
    plain = {name: value for name, value in holes.items() if not isinstance(value, Paragraph)}
    first, rest = parse(catalogue.template(id, plain))
    runs = [(first, 0)]
    for name, styles, after in rest:
        value = holes[name]
        runs += (*(value.runs if isinstance(value, Paragraph) else [(catalogue.fill(value, styles), 0)]), (after, 0))
    return Paragraph("prose", tuple(run for run in runs if run[0]))
