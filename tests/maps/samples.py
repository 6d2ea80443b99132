"""Stories and short cuts that the tests of maps share."""

import json
import random
import re
from textwrap import dedent
from xml.etree import ElementTree

from storyrunner.maps.outline import outline
from storyrunner.maps.survey import survey
from storyrunner.story import read_draft

AWKWARD = [
    "a:b",
    "<go north>",
    "ends in \\",
    "R&amp;D",
    "say \"hi\", 'there'",
    "node",
    "end",
    "</script><b>x</b>",
    "]]> <!-- -->",
    "\\N \\G \\l \\n \\\\",
    "&#65; #35; %% | `x`",
    "$title $$x$$",
    "日本語",
    "שלום",
    "größe 5°",
]
LONG_WORDS = " ".join(f"word{number}" for number in range(2400))
LONG_WORD = "x" * 20_000


def chart_of(story):
    return survey(read_draft("story.yaml", dedent(story) if isinstance(story, str) else json.dumps(story)).model)


def facts(story):
    """The outline of the map, as the lines under each heading."""
    blocks = (block.splitlines() for block in outline(chart_of(story)).split("\n\n")[1:])
    return {heading: [line[2:] for line in lines] for heading, *lines in blocks}


def named(names):
    """A story in which each name is an id, a label and a chapter."""
    states = {name: {"chapter": name, "ending": "win"} for name in names}
    return {
        "title": names[0],
        "states": {"first": {"options": [{"text": name, "to": name} for name in names]}} | states,
    }


def tangle(size, links=3):
    luck = random.Random(1)
    states = {
        f"s{number}": {"options": [{"text": f"Way {way}", "to": f"s{luck.randrange(size)}"} for way in range(links)]}
        for number in range(size)
    }
    return {"states": states}


def svg_lines(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return [text.text.replace("\xa0", " ").strip() for text in texts]


def squeezed(text):
    return re.sub(r"\s", "", text)
