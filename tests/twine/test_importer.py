"""An imported story plays as the Twine story does: the same words, links and values, move for move."""

import random
import re

import pytest

import storyrunner
from storyrunner.twine.importer import convert
from storyrunner.twine.reading.story_files import read_text
from tests.twine.programs import Maker, Reader, twee


@pytest.mark.parametrize("harlowe", [True, False], ids=["harlowe", "sugarcube"])
@pytest.mark.parametrize("seed", range(25))
def test_random_stories_keep_their_meaning(seed, harlowe):
    program = Maker(seed).program
    result = convert(read_text(twee(program, harlowe)))
    # The naive reader, like the import, does not run the passage of a jump that a later one overtakes.
    assert [lost for lost in result.losses if "A later jump wins" not in lost.detail] == []
    reader, game = Reader(program, harlowe), storyrunner.Game(storyrunner.loads(result.yaml))
    moves = random.Random(seed)
    for _ in range(40):
        turn = game.turn
        assert turn.state == reader.history[-1]
        assert sorted(choice.text for choice in turn.choices) == sorted(reader.links)
        assert {name: turn.values.get(name) for name in reader.values} == reader.values
        assert re.findall(r"\b[wv][-\w]+", " ".join(turn.text)) == reader.words
        label = moves.choice(sorted(reader.links))
        reader.click(label)
        game.send(label)
