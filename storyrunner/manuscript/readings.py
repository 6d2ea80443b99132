"""How many words one reading has, from a sample of readings."""

from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from storyrunner.core.expression import Value
from storyrunner.core.moves import offers
from storyrunner.core.program import Program
from storyrunner.core.steps import Offer, Wait
from storyrunner.manuscript.words import count_words
from storyrunner.rendering.menu import menu
from storyrunner.rendering.paragraphs import Paragraph
from storyrunner.runtime.interpreter import Fault
from storyrunner.runtime.timeline import Timeline

READINGS = 200
# In place of a time limit, which would give another sample on another computer.
_MOST_WORK = 200_000
_LEAST_MOVES = 2_000


class Reading(NamedTuple):
    words: int
    moves: int
    ending: str | None
    """None if it met a fault or a dead end, or went on for too long."""


def sample_readings(program: Program, seed: int) -> list[Reading]:
    reader, readings = _Reader(program, seed), list[Reading]()
    while len(readings) < READINGS and reader.work < _MOST_WORK:
        words = reader.read()
        readings.append(Reading(words or 0, reader.moves, None if words is None else reader.situation.state.ending))
    return readings


class _Reader(Timeline):
    """Picks at random among the moves that it has made least often, since a person tries what is new."""

    def __init__(self, program: Program, seed: int) -> None:
        super().__init__(program, seed, lambda state: None)
        self.work = 0
        """The states entered, the events tried, the offers weighed and the hundreds of words read."""
        self._random = Random(seed)
        self._most_moves = max(_LEAST_MOVES, 2 * len(program.written))

    def read(self) -> int | None:
        """The words, if it comes to an ending."""
        self.given_seed = self._random.getrandbits(32)
        made: Counter[Offer] = Counter()
        try:
            self._begin()
            words = self._shown()
            while isinstance(wait := self.situation.step, Wait):
                moves = self._moves(wait)
                if not moves or self.moves >= self._most_moves or self.work >= 2 * _MOST_WORK:
                    return None
                fewest = min(made[move] for move in moves)
                move = self._random.choice([move for move in moves if made[move] == fewest])
                made[move] += 1
                self._advance(move, self._answer(move))
                words += self._shown()
        except Fault:
            self._shown()
            return None
        return words

    def _moves(self, wait: Wait) -> list[Offer]:
        present = list(offers(self.program, wait, self.situation.in_sight()))
        self.work += len(present)
        return [offer for offer in present if not offer.tidies and self.situation.can(offer)]

    def _answer(self, move: Offer) -> Value:
        if move.ask is None:
            return ""
        slot = self.program.slots[move.ask]
        if slot.kind == "number":
            return self._random.randint(slot.low, slot.high)
        return self._random.choice(("something", *self.program.answers.get(move.ask, ())))

    def _shown(self) -> int:
        """The words since the last move, with the menu's."""
        interpreter = self.interpreter
        shown = [paragraph for paragraph in interpreter.paragraphs if paragraph.kind != "byline"]
        words = _count(shown) + _count(part for entry in menu(self.situation) for part in entry[1:] if part)
        self.work += 1 + interpreter.effort + words // 100
        interpreter.paragraphs.clear()
        interpreter.journal.clear()
        return words


def _count(paragraphs: Iterable[Paragraph]) -> int:
    return count_words(" ".join(paragraph.text for paragraph in paragraphs))
