"""Playing a walkthrough that was written in the original in a translation, move for move."""

from collections.abc import Iterator, Sequence

from storyrunner.core.steps import Offer
from storyrunner.findings.finding import Finding, Roll
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import Story, model_of, program_of
from storyrunner.support.words import code
from storyrunner.walkthrough.conditions import Conditions
from storyrunner.walkthrough.replay import Replay
from storyrunner.walkthrough.script import Step, Walkthrough


class MirroredReplay(Replay):
    """The original is played too, and is held to what the walkthrough expects.

    Each of its moves is typed in the translation's words, and given as a step. The two games must stay the same.
    """

    def __init__(self, walk: Walkthrough, story: Story, language: str, conditions: Conditions | None = None) -> None:
        super().__init__(walk, story, conditions := conditions or Conditions(story))
        self._lead = Replay(walk, story, conditions)
        original, self._program = self._program, program_of(story.translated(language))
        self._twins = dict(zip(original.written, self._program.written, strict=True))
        variables = model_of(story).variables
        self._worded = {number for name, number in original.variables.items() if variables[name].free}
        """The slots of texts that are kept in the language in which they were made. No story can compare them."""
        self._parts: list[tuple[str, list[Offer], str | None]] = []
        """Each part of the latest line: what was typed, its moves, and after an undo or a restart the game."""

    def __iter__(self) -> Iterator[Step]:
        lead = self._lead
        for step in lead:
            self.number = lead.number
            if step.line is None:
                self.play = Playthrough(self._program, self.walk.seed, luck=step.luck, saved=self._saved)
                lead.play.after_part = self._note
                yield step
            elif not lead.failures:
                yield from self._follow(step)
            if self.failures:
                return
        self.number, self.failures, self.opening_fault = lead.number, lead.failures, lead.opening_fault

    def _note(self, line: str, luck: Sequence[Roll]) -> None:
        play = self._lead.play
        goes_back = play.request and play.request.name in ("undo", "restart") and play.turn.ok
        self._parts.append((line, play.taken, play.save() if goes_back else None))

    def _follow(self, step: Step) -> Iterator[Step]:
        play, parts, self._parts = self.play, self._parts, []
        play.luck.fixed.extend(step.luck)
        for typed, moves, saved in parts:
            for move in map(self._twin, moves):
                for line in (play.line_for(move), typed)[: 1 if move.ask is None else 2]:
                    play.send_part(line)
                    yield Step(line, step.place)
                if play.taken != [move]:
                    return self._fail(step, f"{code(line)} does not make this move")
            if saved:
                play.load(saved)
                yield Step(typed, step.place)
        play.luck.fixed.clear()
        pairs = enumerate(zip(play.situation.values, self._lead.play.situation.values, strict=True))
        if play.situation.values != self._lead.play.situation.values and any(
            ours != theirs and number not in self._worded for number, (ours, theirs) in pairs
        ):
            self._fail(step, "this step has another outcome")
        return None

    def _twin(self, offer: Offer) -> Offer:
        """A built-in move on a thing is known by its command."""
        if offer in self._twins:
            return self._twins[offer]
        verb, noun, _, into = offer.commands[0]
        world = self._program.world
        thing = world.things[int(noun)]
        return (isinstance(into, int) and world.put(thing, world.things[into])) or thing.moves[verb]

    def _fail(self, step: Step, words: str) -> None:
        language = self._program.language
        help = f"Run `storyrunner check` on the story, or see it with `play --language {language} --replay`."
        message = f"In the translation `{language}`, {words}."
        self.failures = [Finding("walkthrough", step.place, message, help, self.play.turn.state)]
