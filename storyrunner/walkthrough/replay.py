"""Playing a walkthrough, one step at a time."""

import os
from collections.abc import Iterator

from storyrunner.findings.finding import Finding, StoryError
from storyrunner.runtime.luck import WrongLuck
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.saves import MAX_SAVE, SaveError, format_save, parse_save
from storyrunner.story import Story, program_of
from storyrunner.support.memory import collector_paused
from storyrunner.support.places import Place
from storyrunner.support.words import code
from storyrunner.syntax.yaml.nodes import Scalar
from storyrunner.walkthrough.conditions import Conditions
from storyrunner.walkthrough.expectations import failures_of, unexpected_fault
from storyrunner.walkthrough.file_names import on_disk
from storyrunner.walkthrough.script import Step, Walkthrough


class Replay:
    """Iterate over it to play: each step, the opening first, is given once `play` has its turn.

    It stops after the first step that fails, and `failures` then says why.
    """

    play: Playthrough
    """There from the first step on. If no step is given, the story could not start."""

    def __init__(self, walk: Walkthrough, story: Story, conditions: Conditions | None = None) -> None:
        """Raises StoryError if the walkthrough names what the story does not have, or a save that is not there."""
        self.walk = walk
        self.number = 0
        """Of the latest step, counting from 0 for the opening."""
        self.failures: list[Finding] = []
        self.opening_fault: Finding | None = None
        """What kept the story from starting. It is no failure if the walkthrough expects it."""
        self._program = program_of(story)
        self._saved = None if walk.save is None else _read_save(walk, walk.save)
        with collector_paused():
            self._conditions = (conditions or Conditions(story)).of(walk)

    def __iter__(self) -> Iterator[Step]:
        walk = self.walk
        for number, step in enumerate((walk.opening, *walk.steps)):
            self.number = number
            try:
                if step.line is None:
                    self.play = Playthrough(self._program, walk.seed, luck=step.luck, saved=self._saved)
                else:
                    self.play.send(step.line, step.luck)
            except WrongLuck as wrong:
                self._fail_on_luck(step, wrong)
                return
            except StoryError as error:
                self._stop_at_opening(error.findings[0])
                return
            except SaveError as error:
                self._stop_at_save(error)
                return
            self.failures = failures_of(step, self.play, self._conditions)
            yield step
            if self.failures:
                return

    def _fail_on_luck(self, step: Step, wrong: WrongLuck) -> None:
        if step.line is not None and step.luck:
            # A line that is refused draws no luck, and then the refusal is the cause to report.
            self.play.send(step.line)
            if self.play.taken:
                self.play.undo()
            elif not self.play.turn.ok and not self.play.fault and not step.expects("refused"):
                self.failures = failures_of(step, self.play, self._conditions)
                return
        help = "List what the story draws here, in order: `yes` or `no` for a chance, a number for dice or a `one_of`."
        message = f"This luck does not fit. {wrong}"
        self.failures = [Finding("walkthrough", step.luck_place or step.place, message, help)]

    def _stop_at_save(self, error: SaveError) -> None:
        walk = self.walk
        help = "If that is meant, write `expect: {refused: true}`, with no steps."
        self.opening_fault = Finding(
            "walkthrough", walk.save or walk.opening.place, f"The save is refused. {error}", help
        )
        if walk.steps or [each.key for each in walk.opening.expectations if each.wanted] != ["refused"]:
            self.failures = [self.opening_fault]

    def _stop_at_opening(self, fault: Finding) -> None:
        self.opening_fault = fault
        opening, steps = self.walk.opening, self.walk.steps
        others: list[Place] = [each.node for each in opening.expectations if each.key != "fault"]
        others += (step.place for step in steps[:1])
        if not opening.expects("fault"):
            self.failures = [Finding("walkthrough", opening.place, *unexpected_fault(fault), fault.state)]
        elif others:
            message = "The story meets its fault before the first move, so there is no game to go on with."
            self.failures = [Finding("walkthrough", others[0], message, "Remove this.", fault.state)]


def _read_save(walk: Walkthrough, name: Scalar) -> str:
    path = on_disk(os.path.dirname(walk.path), name.text.strip().replace("\\", "/"))
    if not os.path.isfile(path):
        help = "Give the save's path from the folder of this walkthrough."
        raise StoryError([Finding("bad-value", name, f"There is no save {code(name.text)}.", help)])
    try:
        with open(path, "rb") as stream:
            return format_save(parse_save(stream.read(MAX_SAVE + 1)))
    except (SaveError, RecursionError) as error:
        raise StoryError([Finding("bad-value", name, str(error), "Name a file that `save` has written.")]) from None
