"""Stories and short cuts that the tests of maps share."""

import json
import random
import re
from textwrap import dedent
from xml.etree import ElementTree

from storyrunner.maps.diagram_builder import build_diagram
from storyrunner.maps.outline import outline
from storyrunner.story import read_draft
from tests.helpers import CASES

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


def _texts(section, *names, **rest):
    """Each text names its own section and key."""
    return {name: f"<{section}.{name}>" for name in names} | rest


_PARAGRAPH = _texts("paragraph", "text", "else", **{"if": "dark()"})
_MEDIA = [_texts("paragraph", "image", "alt"), _texts("paragraph", "sound", alt="{if dark()}<live text>{end}")]
_DRAW = _texts("draw", "text", "type")
_DEEP = {"then": {"chance": 50, "else": {"one_of": [_DRAW, {"then": "named"}]}}}
_OPTION = _texts("option", "text", "result", "locked", "command", "type", **{"if": "dark()"}, **_DEEP)
_NESTED = {"text": "Talk", "options": [{"text": "<nested option>", "options": [{"text": "Go", "result": "<deep>"}]}]}
_THING = ("name", "article", "aliases", "description")
EVERY_TEXT = _texts(
    "story",
    *("title", "author", "description", "intro", "status", "unconverted", "id"),
    vars={"name": _texts("variable", "start")},
    health=_texts("health", "name", start=3),
    formulas={"greeted": 'name == "<formula>"'},
    pages={"sheet": _texts("page", "title", "text")},
    verbs={"take": "<story.verbs>"},
    options=[{"text": "Hum", "result": "<top-level option>", "set": {"name": "<assigned>"}}, _NESTED],
    every_turn={"text": "<every turn>"},
    events={"named": _texts("named_event", "text", "type", then={"text": "<below a named event>"})}
    | {f"e{n}": {"then": f"e{n + 1}"} for n in range(60)}
    | {"e60": {"text": "<far down a chain>"}},
    items={
        "box": _texts("item", *_THING, "fixed", "read", options={"open": {"result": "<option of a thing>"}}),
        "nowhere": "<thing in no room>",
    },
    characters={"cat": _texts("character", *_THING, "talk"), "dog": {"talk": {"once": True, "text": "<talk event>"}}},
    states={
        "hall": _texts(
            "state",
            *("text", "title", "chapter", "article", "dark_text", "unconverted"),
            dark=True,
            items="box",
            characters=["cat", "dog"],
            events=[_texts("event", "text", "type"), "e0"],
            options=[_OPTION],
            exits={"north": {"to": "end", "result": "<result of an exit>"}},
        ),
        "end": {
            "text": [_PARAGRAPH, *_MEDIA, {"one_of": ["<paragraph.one_of>", "<second variation>"]}],
            "ending": "win",
        },
    },
)


def diagram_of(story):
    return build_diagram(read_draft("story.yaml", dedent(story) if isinstance(story, str) else json.dumps(story)).model)


def facts(story):
    """The outline of the map, as the lines under each heading."""
    blocks = (block.splitlines() for block in outline(diagram_of(story)).split("\n\n")[1:])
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


def case(name):
    return (CASES / "stories" / f"{name}.yaml").read_text(encoding="utf-8")
