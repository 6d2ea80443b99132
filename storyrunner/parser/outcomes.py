"""What the dispatcher makes of a line. The engine carries these out in order, up to the first refusal."""

from collections.abc import Sequence
from typing import NamedTuple

from storyrunner.core.steps import Offer
from storyrunner.rendering.paragraphs import Paragraph, say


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


Outcome = Move | Reply | Request


def refuse(reason: str) -> Reply:
    return Reply([say(reason, "refusal")], ok=False)
