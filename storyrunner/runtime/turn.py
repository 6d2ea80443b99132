"""What a game answers to one line."""

from dataclasses import dataclass
from typing import Any


class Choice(dict[str, str | None]):
    """One line of the menu. It is also the mapping that `play --json` prints."""

    __slots__ = ()

    @property
    def text(self) -> str:
        return self["text"] or ""

    @property
    def locked(self) -> str | None:
        """The reason why it cannot be picked, or None if it can."""
        return self["locked"]


@dataclass(slots=True)
class Turn:
    """The fields of `play --json`."""

    state: str
    text: list[str]
    ok: bool
    ending: str | None
    choices: list[Choice]
    values: dict[str, int | str]
    inventory: list[str]
    status: str | None
    asking: str | None
    """The variable that the next line fills, after an option with `ask`."""

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}
