"""What one command comes to, before the dispatcher turns it into outcomes."""

from enum import Enum
from typing import NamedTuple

from storyrunner.core.steps import Command
from storyrunner.parser.outcomes import Move, Reply
from storyrunner.rendering.paragraphs import Paragraph, say


class Why(Enum):
    LOCKED = 0
    """The author's own reason, which nothing overrules."""
    IMPOSSIBLE = 1
    """The command is understood, so `anything else` may take it."""
    UNCLEAR = 2


class Refusal(NamedTuple):
    paragraph: Paragraph
    why: Why


class Question(NamedTuple):
    """The next line may fill in a noun of the command."""

    text: str
    command: Command
    second: bool = False
    """It is the second noun that is wanted."""
    choices: tuple[int, ...] = ()
    """The things that tie, if that is the trouble."""

    def filled(self, noun: int | str) -> Command:
        return self.command._replace(noun2=noun) if self.second else self.command._replace(noun=noun)


Answer = Move | Reply | Refusal | Question


def no(reason: str) -> Refusal:
    return Refusal(say(reason, "refusal"), Why.IMPOSSIBLE)


def unclear(reason: str) -> Refusal:
    return Refusal(say(reason, "refusal"), Why.UNCLEAR)


def is_settled(answer: Answer | None) -> bool:
    """Whether there is no need to look for another meaning."""
    return answer is not None and (not isinstance(answer, Refusal) or answer.why is Why.LOCKED)
