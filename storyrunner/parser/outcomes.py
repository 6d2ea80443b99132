"""What a typed command comes to."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from storyrunner.core.steps import Command, Offer
from storyrunner.rendering.paragraphs import Paragraph


class Move(NamedTuple):
    offer: Offer


class Reply(NamedTuple):
    """Something to show that is not a move."""

    paragraphs: Sequence[Paragraph]
    ok: bool = True


class Request(NamedTuple):
    """One of the player's own commands: undo, save, load, restart, hint, menu or quit.

    A look or help has been answered already, and is here only for what follows it.
    """

    name: str
    argument: str = ""
    join: str = ""
    """The words or marks between it and the next command."""
    then: str = ""
    """The rest of the line."""


class Why(Enum):
    LOCKED = 0
    """The author's own reason, which nothing overrules."""
    IMPOSSIBLE = 1
    """The command is understood, so `anything else` may take it."""
    UNCLEAR = 2


class Refusal(NamedTuple):
    paragraph: Paragraph
    why: Why
    question: "Question | None" = None
    """What it asks, though another meaning of the command is still to be preferred."""


class Question(NamedTuple):
    """The next line may fill in a noun of the command."""

    text: str
    command: Command
    second: bool = False
    """It is the second noun that is wanted."""
    choices: tuple[int | str, ...] = ()
    """The things or the exits that tie, if that is the trouble."""

    def filled(self, noun: int | str) -> Command:
        return self.command._replace(noun2=noun) if self.second else self.command._replace(noun=noun)


Answer = Move | Reply | Refusal | Question
"""What a verb makes of one command."""
Outcome = Move | Reply | Request
"""What the dispatcher makes of that. The game carries these out in order, up to the first reply that is not `ok`."""


def is_settled(answer: Answer | None) -> bool:
    """Whether there is no need to look for another meaning."""
    return answer is not None and (not isinstance(answer, Refusal) or answer.why is Why.LOCKED)
