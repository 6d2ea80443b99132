"""Sentences of the catalogue that hold a story's own paragraphs, with their emphasis."""

from storyrunner.messages import Hole
from storyrunner.messages.catalogue import fill, parse, template
from storyrunner.rendering.paragraphs import Paragraph


def compose(id: str, /, **holes: Hole | Paragraph) -> Paragraph:
    plain = {name: value for name, value in holes.items() if not isinstance(value, Paragraph)}
    first, rest = parse(template(id, plain))
    runs = [(first, 0)]
    for name, styles, after in rest:
        value = holes[name]
        runs += (*(value.runs if isinstance(value, Paragraph) else [(fill(value, styles), 0)]), (after, 0))
    return Paragraph("prose", tuple(run for run in runs if run[0]))
