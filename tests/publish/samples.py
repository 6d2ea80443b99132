"""Stories and files for the tests of the published page."""

import io
import json
import re
import struct
import wave
import zlib
from pathlib import Path

import storyrunner
from storyrunner.publish.publication import Publication
from tests.helpers import STORIES

HOSTILE = '</title></script></style><!--<script><img src=x onerror=alert(1)>"&amp; $title'

ILLUSTRATED = """
title: Bells
states:
  porch:
    text: [{image: "art/the map #1.png", alt: A map of the marsh.}, {sound: bell.wav, alt: A bell tolls.}]
    options: {Wait: porch, Go: nave}
  nave: {text: {image: "art/the map #1.png", alt: The map again.}, ending: win}
"""

LOOP = """
title: Laps
vars: {laps: 0}
states:
  yard:
    title: Yard
    text: "Lap {laps}."
    options:
      - {text: Run, add: {laps: 1}, to: yard}
      - {text: Walk on, to: lane}
      - {text: Fly, if: laps < 0, locked: You have no wings.}
      - {text: Go home, to: home}
      - {text: Give up, to: ditch}
  lane: {title: Lane, text: "A lane, after {laps}.", options: {Back: yard}}
  home: {title: Home, text: Tea., ending: win}
  ditch: {title: Secret Ditch, text: Mud., ending: lose}
"""


# A way to win each bundled world, by its lines, and by the first words of the buttons to touch.
TYPED = {
    "manor": """w, open the larder, take sardine, e, e, give the fish to the cat, pick up the key, unlock desk,
        take key, w, n, unlock the gate""",
    "lighthouse": """e, take all, open barrel, take herring, w. w, get stone, e. n. n, go to the kitchen, open dresser,
        take matches, light lantern, down, get can, up, w. w, take the cabbage, give it to the goat, e. s. s. w. n,
        feed the eel, take the key, s. e. n. n, unlock the door with the iron key, east, fill the can with oil, w. u. u,
        unlock the chest, take the crank, put the stone in the cradle, wind the clockwork, up, pour oil, light lamp""",
}
TOUCHED = {
    "manor": """Go west, larder, Open, Take the sardine, Go east, Go east, Bishop, Give, Take the tiny key,
        Open the writing desk, Take the iron key, Go west, Go north, Go north""",
    "lighthouse": """east, storm lantern, Take, bait barrel, Open, salt herring, Take, west, west, ballast, Take, east,
        north, north, east, dresser, Open, matches, Take, storm lantern, Light, down, oil can, Take, up, west, west,
        cabbage, Take, goat, Give, east, south, south, west, north, conger, Give, brass key, Take, south, east, north,
        north, north, east, copper tank, Fill, west, up, up, tool chest, Open, crank, Take, ballast,
        Put the ballast stone in the cradle, clockwork, Wind, up, great lamp, Fill, great lamp, Light""",
}
TYPED, TOUCHED = ({world: re.split(r",\s+", way) for world, way in ways.items()} for ways in (TYPED, TOUCHED))


def published(story, output, beside=(), style=None):
    """`story` is a bundled story's name, or a story's text. `beside` has the files to go with that."""
    output.parent.mkdir(exist_ok=True)
    path = STORIES / f"{story}.yaml" if story.isalpha() else output.parent / "source" / "story.yaml"
    for name, content in {} if story.isalpha() else {"story.yaml": story, **dict(beside)}.items():
        file = Path(path.parent, name)
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    publication = Publication(storyrunner.load(path), output.suffix == ".zip", style and str(path.parent / style))
    output.write_bytes(publication.content())
    return output


def hostile_story():
    """It has the hostile text in every place that the page shows."""
    bad = HOSTILE
    options = [{"text": bad, "result": bad}, {"text": bad + "!", "locked": bad}, {"text": "End", "to": bad}]
    room = {
        "title": bad,
        "chapter": bad,
        "text": bad + "\x1b",
        "events": {"text": bad, "type": bad},
        "items": ["thing"],
    }
    return json.dumps(
        dict.fromkeys(("title", "author", "description", "intro", "status", "id"), bad)
        | {
            "pages": {"__proto__": {"title": bad + "?", "text": bad}},
            "items": {"thing": {"name": bad, "description": bad}},
            "states": {"constructor": room | {"options": options}, bad: {"ending": "win"}, "b": {"ending": "lose"}},
        }
    )


def _picture():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 3, 1, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(bytes(4))) + chunk(b"IEND")


def _silence():
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 60)
    return stream.getvalue()


PICTURE, SOUND = _picture(), _silence()
MEDIA = {"art/the map #1.png": PICTURE, "bell.wav": SOUND}
