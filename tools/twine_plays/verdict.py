"""Importing a story, and telling the differences that its writer was warned of from the silent ones."""

import re
from dataclasses import dataclass, replace
from enum import Enum

import storyrunner
from storyrunner.story import model_of
from storyrunner.twine.conversion.lists import SHOWN_ONCE
from storyrunner.twine.conversion.unset_variables import SHOWN_UNSET
from storyrunner.twine.importer import convert
from storyrunner.twine.passages import STOPS, Passage, TwineStory
from tools.twine_plays.outcomes import Explorer
from tools.twine_plays.replay import KINDS, Difference, idle_links, replay
from tools.twine_plays.steps import Play

_OF_WORDS = (SHOWN_ONCE, SHOWN_UNSET)


class Verdict(Enum):
    """On a play. The gravest that fits one of its differences counts."""

    SILENT = "differ with nothing listed"
    ERROR = "differ after the original showed an error that the report does not name"
    SCRIPT = "differ with only something listed for the whole story, such as its JavaScript"
    LISTED = "differ at or after a listed part"
    UNDECIDED = "agree until a step that cannot be followed: too much luck, or a word typed for a number"
    SAME = "agree"


@dataclass(frozen=True)
class Judged:
    verdict: Verdict
    play: Play
    steps: int
    difference: Difference | None = None

    def mildness(self) -> tuple[int, int]:
        return list(Verdict).index(self.verdict), KINDS.index(self.difference.kind) if self.difference else 0

    def __str__(self) -> str:
        assert self.difference
        *earlier, step = self.play[: self.difference.step + 1]
        moves = [" ".join([*map(repr, each.typed), f"[{each.click[:30]}]"]) for each in [*earlier, step][1:]]
        route = " ".join(moves[-6:]) or "the opening"
        return f"{self.difference.kind} at {step.passage!r}: {self.difference.detail}\n    after {route}"


class Comparison:
    def __init__(self, twine: TwineStory) -> None:
        result = convert(twine)
        self.passages, self.whole = len(result.story.parsed.trees), result.whole()
        # A story does not load with a broken link, so each gets a passage, as its writer would give it.
        if broken := sorted({target for target, _ in result.story.broken_links}):
            added = [Passage(name, "Unwritten.", (), twine.place, 1) for name in broken]
            result = convert(twine := replace(twine, passages=[*twine.passages, *added]))
        self.twine, self.yaml = twine, result.yaml
        self._damaged = {lost.origin.passage.name for lost in result.losses}
        # A header, or a passage that is only shown inside others, may be part of any page.
        places = {
            p: [p.name] if p.name in result.story.pages else list(result.story.pages)
            for p in twine.passages
            if p.departures
        }
        departures = {(name, how) for p, names in places.items() for name in names for how in p.departures.values()}
        self._damaged |= {name for name, how in departures if how in _OF_WORDS}
        self._slipped = {name for name, how in departures if how.startswith(STOPS)}
        self._unlike = {name for name, how in departures if how not in _OF_WORDS and not how.startswith(STOPS)}

    def judge(self, plays: list[Play]) -> list[Judged]:
        """Raises StoryError if the import does not load."""
        story = storyrunner.loads(self.yaml)
        varies = re.search(r"\{(random|shuffle):|one_of:\s*(\[|- (?!\w+:|\{))", self.yaml) is not None
        explorer, idle, judged = Explorer(story, varies), idle_links(plays), []
        for play in plays:
            result = replay(explorer, play, idle)
            agreed = Judged(Verdict.UNDECIDED if result.gave_up else Verdict.SAME, play, result.steps)
            found = [Judged(self._excuse(story, play, each), play, result.steps, each) for each in result.differences]
            judged.append(min([*found, agreed], key=Judged.mildness))
        return judged

    def _excuse(self, story: storyrunner.Story, play: Play, difference: Difference) -> Verdict:
        """Lost or changed logic excuses all that follows it. Anything else excuses only the words of its passage."""
        steps = play[: difference.step + 1]
        passed = difference.entered.union(*(step.passed for step in steps))
        lacking = {note.state for note in model_of(story).unconverted}
        if passed & (lacking | self._unlike):
            return Verdict.LISTED
        if difference.kind == "words" and steps[-1].passage in self._damaged:
            return Verdict.LISTED
        if faulty := [step for step in steps if step.errors]:
            is_named = any(self._slipped.intersection([step.passage, *step.passed]) for step in faulty)
            return Verdict.LISTED if is_named else Verdict.ERROR
        return Verdict.SCRIPT if None in lacking else Verdict.SILENT
