"""Each use of a name, noted where the loader looks it up. Nothing is noted unless an editor asks."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple

from storyrunner.support.places import Place
from storyrunner.syntax.yaml.nodes import Scalar


@dataclass(slots=True, eq=False, repr=False)
class Term(Place):
    """A part of an expression."""

    scalar: Scalar
    span: tuple[int, int]
    """In the scalar's text."""


class Mention(NamedTuple):
    wanted: str
    """What can stand there, as a message calls it: `state`, `item`, `place` and so on."""
    name: str
    place: Scalar | Term


NOTED: ContextVar[list[Mention] | None] = ContextVar("mentions", default=None)


@contextmanager
def noting_mentions() -> Iterator[list[Mention]]:
    """Those of all that is read meanwhile, whether or not the names exist."""
    mentions: list[Mention] = []
    token = NOTED.set(mentions)
    try:
        yield mentions
    finally:
        NOTED.reset(token)
