"""The walkthroughs beside a story, as starting points for the search.

They only suggest moves and luck. Each step is taken again on the CFG, so a wrong one cannot mislead the proof.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.answers import Asking
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.footprints import Footprint, Tracker
from storyrunner.core.expression import Value
from storyrunner.core.program import Program
from storyrunner.core.steps import Chance
from storyrunner.findings.finding import StoryError
from storyrunner.project.file_kinds import has_walkthrough_name
from storyrunner.project.stories import bundled_stories
from storyrunner.runtime.luck import Luck, WrongLuck
from storyrunner.support.files import names_in
from storyrunner.walkthrough.reading import locate_story, read_walkthrough
from storyrunner.walkthrough.script import Walkthrough

_FOLDERS_DOWN = 2
_MOST_NAMES = 5_000
_MOST_BYTES = 300_000
_MOST_WORK = 100_000
_WORK_A_LINE = 10
_SHARE_OF_TIME = 0.1
_STARTS_A_NODE = 4


def follow_walkthroughs(story: str, program: Program, tracker: Tracker) -> None:
    """Leaves footprints along them. The latest at each node is kept, as a place to search on from."""
    time, most_work = tracker.budget.share(_SHARE_OF_TIME), tracker.work + _MOST_WORK
    for walk in _walkthroughs_of(story, time):
        latest = {}
        with suppress(StoryError, WrongLuck):
            for step in _footprints(walk, program, tracker):
                latest[step.stop[0]] = step
                if tracker.work > most_work or time.left <= 0:
                    break
        for node, step in latest.items():
            if tracker.pinned[node] < _STARTS_A_NODE:
                tracker.pin(step)
        if tracker.work > most_work:
            return


def _files_near(story: str) -> Iterator[str]:
    """The nearest first, and those named after the story first among them."""
    stem, folders = os.path.splitext(os.path.basename(story))[0], [(os.path.dirname(story), 0)]
    for folder, depth in folders:
        for name in sorted(names_in(folder), key=lambda name: (not name.startswith((stem, "walk", "test")), name)):
            yield (path := os.path.join(folder, name))
            if depth < _FOLDERS_DOWN and not name.startswith(".") and os.path.isdir(path):
                folders.append((path, depth + 1))


def _walkthroughs_of(story: str, time: Budget) -> Iterator[Walkthrough]:
    room = _MOST_BYTES
    for path in filter(has_walkthrough_name, islice(_files_near(story), _MOST_NAMES)):
        with suppress(StoryError, OSError):
            # Reading takes about a second for all the room there is, and cannot be paused.
            if os.path.isfile(path) and (size := os.path.getsize(path)) <= min(room, time.left * _MOST_BYTES):
                room -= size
                walk = read_walkthrough(path)
                if not walk.save and os.path.samefile(locate_story(walk, bundled_stories()), story):
                    yield walk


def _footprints(walk: Walkthrough, program: Program, tracker: Tracker) -> Iterator[Footprint]:
    """A real game says which moves each line makes. The same seed then gives the CFG the same luck."""
    from storyrunner.runtime.playthrough import Playthrough

    nodes, luck = tracker.stepper.cfg.nodes, Luck(walk.seed)
    after_moves: list[Footprint] = []

    def play_out(step: Footprint, answer: Value = 0) -> Iterator[Footprint]:
        so_far = None
        while (node := nodes[step.stop[0]]).kind < Kind.WAIT:
            if type(node.origin) is Asking:
                so_far = node.origin.answer(so_far, way := node.origin.way_to(answer, so_far))
            else:
                way = _draw(tracker, step, luck)
            yield (step := tracker.step(step, way))
        tracker.choices(step.stop)
        after_moves.append(step)
        yield step

    luck.fixed.extend(walk.opening.luck)
    yield from play_out(tracker.origin)
    play = Playthrough(program, walk.seed, luck=walk.opening.luck)
    for line in walk.steps:
        luck.state = play.luck.state
        luck.fixed.clear()
        luck.fixed.extend(line.luck)
        play.send(line.line or "", line.luck)
        tracker.spend(_WORK_A_LINE)
        # An undo or a restart has taken moves back.
        del after_moves[max(play.moves - len(play.taken), 0) + 1 :]
        yield after_moves[-1]
        for offer in play.taken:
            step = after_moves[-1]
            ways = [way for way in tracker.choices(step.stop) if nodes[step.stop[0]].offers[way] is offer]
            if not ways:
                return
            answer = 0 if offer.ask is None else play.situation.values[offer.ask]
            yield from play_out(tracker.step(step, ways[0]), answer)


def _draw(tracker: Tracker, step: Footprint, luck: Luck) -> int:
    node, ways = tracker.stepper.cfg.nodes[step.stop[0]], tracker.choices(step.stop)
    if node.kind is Kind.DICE:
        return luck.roll(node.origin.count, node.origin.sides)
    if node.kind is Kind.DRAW and isinstance(node.origin, Chance):
        return int(not luck.comes_up(node.origin.odds))
    if node.kind is Kind.DRAW:
        return luck.pick({way + 1: node.weights[way] for way in ways}) - 1
    return 0
