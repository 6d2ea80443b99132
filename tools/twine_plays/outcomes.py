"""Everything that a move of an imported story can lead to, with any luck."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from storyrunner.core.expression import Value
from storyrunner.core.program import HERE
from storyrunner.rendering.paragraphs import Paragraph, render, say
from storyrunner.runtime.interpreter import Fault
from storyrunner.runtime.luck import Luck
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import Story, program_of
from tools.twine_plays.words import words

END = " (end)"
"""The importer adds an ending of this name for a passage that may have no way out. It is the same page."""

_MOST_RUNS = 12_000
_WORDINGS = 24


class TooMuchLuck(Exception):
    pass


@dataclass(frozen=True)
class Option:
    number: int
    label: str
    asks: bool


@dataclass(frozen=True)
class Position:
    """The import, waiting for a move or ended."""

    slots: tuple[Value, ...]
    state: str
    values: dict[str, int | str]
    options: list[Option]
    entered: frozenset[str]
    """The states of the whole play."""
    shown: Counter[str]
    """The words that it may have shown on this visit, labels and pages included."""
    passing: frozenset[str]
    """Those, and the words of the states that it has left since the latest click."""
    said: frozenset[str]
    """The words of prose that it surely showed in this state, in answer to the latest click."""
    fault: str = ""


class _EveryLuck(Luck):
    """Gives the draws of `path`, and then the first outcome of each."""

    def __init__(self) -> None:
        super().__init__(0)
        self.path: list[int] = []
        self.sizes: list[int] = []

    def _draw(self, size: int) -> int:
        self.sizes.append(size)
        self.path += [0] * (len(self.sizes) - len(self.path))
        return self.path[len(self.sizes) - 1]

    def comes_up(self, odds: Fraction) -> bool:
        return bool(self._draw(2)) if 0 < odds < 1 else bool(odds)

    def roll(self, count: int, sides: int) -> int:
        return count + self._draw(count * (sides - 1) + 1)

    def pick(self, weights: dict[int, int]) -> int:
        return list(weights)[self._draw(len(weights))]

    def paths(self) -> Iterator[None]:
        self.path = []
        while True:
            self.sizes = []
            yield
            while self.path and self.path[-1] + 1 == self.sizes[len(self.path) - 1]:
                self.path.pop()
            if not self.path:
                return
            self.path[-1] += 1


class Explorer:
    """It puts one game back into any position, which no public interface can."""

    def __init__(self, story: Story, varies: bool) -> None:
        """`varies` says that some text is drawn at random, which takes none of the story's luck."""
        self._play = play = Playthrough(program_of(story), 0)
        self.pages = {page.id: page.title for page in play.program.pages}
        self._wordings = _WORDINGS if varies else 1
        self._luck = play.interpreter.luck = _EveryLuck()
        self._entries: list[tuple[str, int]] = []
        self._left = _MOST_RUNS
        self._refused: dict[str | None, set[str]] = {}
        enter = play.interpreter._enter

        def note_entry() -> None:
            if not play.situation.state.id.endswith(END):
                self._entries.append((play.situation.state.id, len(play.paragraphs)))
            enter()

        play.interpreter._enter = note_entry  # type: ignore[method-assign]

    def begin_step(self) -> None:
        self._left, self._refused = _MOST_RUNS, {}

    def refuses(self, answers: list[str]) -> bool:
        """Whether a question of this step took none of them."""
        return any(refused == set(answers) for refused in self._refused.values())

    def openings(self) -> list[Position]:
        play = self._play

        def begin() -> None:
            play._start_turn()
            try:
                play.interpreter.run(play.program.start, opening=True)
            except Fault as fault:
                play.fault = fault.finding
            play._end_turn(True)

        slots = tuple(slot.start for slot in play.program.slots)
        return self._outcomes(Position(slots, "", {}, [], frozenset(), Counter(), frozenset(), frozenset()), begin)

    def after(self, position: Position, *lines: str, is_command: bool = False) -> list[Position]:
        """There are none if a line is refused. Raises TooMuchLuck."""
        if is_command and lines[0].isdigit():
            return []
        return self._outcomes(position, partial(self._send, lines))

    def _send(self, lines: Sequence[str]) -> None:
        self._play._end_turn(True)
        for line in lines:
            turn = self._play.send(line)
            if turn.asking and not turn.ok:
                self._refused.setdefault(turn.asking, set()).add(line)

    def _outcomes(self, start: Position, move: Callable[[], None]) -> list[Position]:
        found = []
        for _ in self._luck.paths():
            self._left -= self._wordings
            if self._left < 0:
                raise TooMuchLuck
            first, *others = (self._run(start, move, seed) for seed in range(self._wordings))
            for other in others:
                first = replace(first, shown=first.shown | other.shown, said=first.said & other.said)
                first = replace(first, passing=first.passing | other.passing)
            if first.fault or (self._play.turn.ok and not self._play.request and not self._play.asked):
                found.append(first)
        return found

    def _run(self, start: Position, move: Callable[[], None], seed: int) -> Position:
        play, situation = self._play, self._play.situation
        for slot, value in enumerate(start.slots):
            if situation.values[slot] != value:
                situation.write(slot, value)
        play.machine.fall_back_to(play.program.states[int(start.slots[HERE])])
        play._set_clock(seed, 0, 0)
        play.asked, self._entries, self._luck.sizes = None, [], []
        move()
        since = self._entries[-1][1] if self._entries else 0
        status = [play.status] if play.status else []
        prose = [p for p in (*play.paragraphs[since:], *status) if p.kind not in ("notice", "heading", "chapter")]
        pages = [p for page in play.program.pages for p in [say(page.title), *render(page.text, situation)]]
        shown = _words([*play.paragraphs, *status, *pages, *(entry.label for entry in play.menu)])
        return Position(
            tuple(situation.values),
            situation.state.id.removesuffix(END),
            play.turn.values,
            [
                Option(number, entry.label.text, entry.offer.ask is not None)
                for number, entry in enumerate(play.menu, 1)
                if not entry.reason
            ],
            start.entered | {state for state, _ in self._entries},
            shown + (Counter() if self._entries else start.shown),
            start.passing.union(shown),
            frozenset(_words(prose)) | (frozenset() if self._entries else start.said),
            play.fault.message if play.fault else "",
        )


def _words(paragraphs: list[Paragraph]) -> Counter[str]:
    return words("\n".join(paragraph.text for paragraph in paragraphs if not paragraph.media))
