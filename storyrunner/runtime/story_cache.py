"""What all the games of one story work out only once."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from storyrunner.core.program import Program

Shared = TypeVar("Shared")


def per_program(make: Callable[[Program], Shared]) -> Callable[[Program], Shared]:
    """The result lives as long as the program does, so it must not refer to the program."""
    made: WeakKeyDictionary[Program, Shared] = WeakKeyDictionary()

    def get(program: Program) -> Shared:
        if program not in made:
            made[program] = make(program)
        return made[program]

    return get
