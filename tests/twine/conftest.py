import json
import textwrap
from functools import cached_property

import pytest

import storyrunner
from storyrunner.twine.importer import convert
from storyrunner.twine.reading.story_files import read_text


class Imported:
    """A story whose first passage, `Start`, begins with the given source."""

    def __init__(self, story_format, source):
        data = json.dumps({"format": story_format})
        self.result = convert(read_text(f":: StoryData\n{data}\n:: Start\n{textwrap.dedent(source).strip()}"))
        self.yaml = self.result.yaml

    @cached_property
    def story(self):
        return storyrunner.loads(self.yaml)

    @property
    def lost(self):
        return [(lost.reason.name, lost.origin.source) for lost in self.result.losses]

    def play(self, *moves, seed=0):
        game = storyrunner.Game(self.story, seed=seed)
        for move in moves:
            assert game.send(move).ok, f"{move!r} is refused in:\n{self.yaml}"
        return game.turn

    def text(self, *moves, seed=0):
        return "\n\n".join(self.play(*moves, seed=seed).text)

    def menu(self, *moves):
        return [choice.text for choice in self.play(*moves).choices]

    def findings(self):
        return [finding.rule for finding in storyrunner.check(self.story).findings]

    def odds(self):
        return {name: ending.random for name, ending in storyrunner.odds(self.story).endings.items()}


@pytest.fixture
def harlowe():
    return lambda source: Imported("Harlowe", source)


@pytest.fixture
def sugarcube():
    return lambda source: Imported("SugarCube", source)


@pytest.fixture
def imported():
    return Imported
