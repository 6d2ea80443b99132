"""Running many walkthroughs, which share the work of loading their stories."""

import os
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from storyrunner.findings.finding import Finding, StoryError
from storyrunner.story import Story, load, model_of, program_of, translation_of
from storyrunner.walkthrough.conditions import Conditions
from storyrunner.walkthrough.coverage import Reached, Tally, coverage
from storyrunner.walkthrough.mirror import MirroredReplay
from storyrunner.walkthrough.reading import locate_story, read_walkthrough
from storyrunner.walkthrough.replay import Replay


@dataclass
class Result:
    path: str
    story: str | None = None
    steps: int = 0
    passed: bool = False
    stopped_at: int | None = None
    """The number of the step that failed, or 0 for the opening."""
    findings: list[Finding] = field(default_factory=list)
    translations: list[str] = field(default_factory=list)
    """Those in which it was played too. If it failed in one, that is the last."""

    def to_json(self) -> dict[str, Any]:
        findings = [finding.to_json() for finding in self.findings]
        translations = {"translations": self.translations} if self.translations else {}
        return {"path": self.path, "story": self.story, "passed": self.passed, "findings": findings, **translations}


class _Subject:
    """A story under test."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.story = load(path)
        self.conditions = Conditions(self.story)
        self.reached: set[Reached] = set()


class Suite:
    def __init__(self, bundled: dict[str, str], language: str | None = None) -> None:
        """With no language, a walkthrough is played in every translation of its story."""
        self._bundled, self._language = bundled, language
        self._subjects: dict[str, _Subject | StoryError] = {}

    def run(self, path: str) -> Result:
        """Raises OSError if the walkthrough or its story cannot be read, and Problem if that lacks the language."""
        result = Result(path)
        try:
            walk = read_walkthrough(path)
            result.steps, result.findings = len(walk.steps), [*walk.warnings]
            result.story = locate_story(walk, self._bundled)
            subject = self._subject(result.story)
            replay = Replay(walk, subject.story, subject.conditions)
            if sum(1 for _ in replay):
                subject.reached |= replay.play.interpreter.reached
            for language in self._translations(subject.story):
                if not replay.failures:
                    result.translations.append(language)
                    replay = MirroredReplay(walk, subject.story, language, subject.conditions)
                    deque(replay, 0)
        except StoryError as error:
            result.findings += (finding for finding in error.findings if finding.severity == "error")
            return result
        result.findings += replay.failures
        result.passed = not replay.failures
        result.stopped_at = replay.number if replay.failures else None
        return result

    def _translations(self, story: Story) -> list[str]:
        if self._language is None:
            return story.translations
        return [each.language for each in [translation_of(story, self._language)] if each is not story]

    def coverage(self) -> dict[str, dict[str, Tally]]:
        """By the path of each story that was played."""
        return {
            subject.path: coverage(model_of(subject.story), program_of(subject.story), subject.reached)
            for subject in self._subjects.values()
            if isinstance(subject, _Subject)
        }

    def _subject(self, path: str) -> _Subject:
        real = os.path.realpath(path)
        if real not in self._subjects:
            try:
                self._subjects[real] = _Subject(path)
            except StoryError as error:
                self._subjects[real] = error
        subject = self._subjects[real]
        if isinstance(subject, StoryError):
            raise subject
        return subject
