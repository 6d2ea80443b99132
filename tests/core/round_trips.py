"""Stories, their cores as JSON, and a reader who plays them at random."""

import json
import random
from pathlib import Path

import storyrunner
from storyrunner.core.serialisation import dumps, loads
from storyrunner.story import Story, model_of, program_of
from tests.helpers import STORIES
from tests.oracle.generate import generate

SAMPLE = Path(__file__).parent / "version1" / "ferry.yaml"
BUNDLED = sorted(STORIES.glob("*.yaml"))
GENERATED = [seed for seed in range(30) if seed not in (0, 2, 11)]
"""Those left out loop for as long as play allows, which takes seconds."""
WORDS = "north|south|east|west|up|down|look|take all|drop all|inventory|undo|help".split("|")


def story_from(source):
    """A file, or the seed of a generated story."""
    return storyrunner.load(source) if isinstance(source, Path) else storyrunner.loads(json.dumps(generate(source)))


def as_data(story):
    return json.loads(dumps(program_of(story)))


def with_core(story, data):
    """The story, playing this core in place of its own."""
    copy = Story(model_of(story), story._warnings)
    copy._program = loads(json.dumps(data))
    return copy


def transcript(story, moves, seed=1):
    """Every turn and the last save, or the fault that stops the opening."""
    luck, ids = random.Random(seed), [thing.id for thing in program_of(story).world.things] or ["it"]
    try:
        game = storyrunner.Game(story, seed=seed)
    except storyrunner.StoryError as error:
        return [finding.to_json() for finding in error.findings]
    turns = [game.turn.to_json()]
    for _ in range(moves):
        first, second = luck.choice(ids), luck.choice(ids)
        lines = [luck.choice(WORDS), f"{luck.choice(['open', 'talk to', 'read'])} {first}", f"put {first} in {second}"]
        lines += [str(luck.randrange(len(game.turn.choices)) + 1)] * 3 if game.turn.choices else []
        turns.append(game.send("restart" if game.turn.ending else luck.choice(lines)).to_json())
    return [*turns, game.save()]
