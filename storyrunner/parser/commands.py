"""The commands that an author's `command` or exit word stands for."""

from storyrunner.core.program import Program
from storyrunner.core.steps import ANY_DIRECTION, ANYTHING_ELSE, Command
from storyrunner.parser.grammar import Grammar, words_of


class Vocabulary:
    """The verbs and the names of one story."""

    def __init__(self, program: Program) -> None:
        self.grammar = Grammar(program.verbs)
        self._things: dict[str, set[int]] = {}
        for prop in program.world.props:
            for word in words_of(" ".join((prop.id, prop.name, *prop.aliases))):
                self._things.setdefault(word, set()).add(prop.number)

    def nouns(self, phrase: str | None, owner: int | None = None) -> list[int | str]:
        if not phrase:
            return [""]
        things = set.intersection(*(self._things.get(word, set()) for word in phrase.split()))
        return [owner] if owner is not None and owner in things else [*sorted(things)] or [phrase]

    def commands(self, written: str, owner: int | None = None) -> tuple[Command, ...]:
        """One for each thing that a noun can mean. `owner` is the thing whose option this is. Never empty."""
        reserved = Command(" ".join(written.casefold().split()))
        intent = self.grammar(written)
        if not intent or reserved in (ANY_DIRECTION, ANYTHING_ELSE):
            return (reserved,)
        if intent.verb == "go":
            return (Command("go", intent.noun or "", intent.preposition or "", intent.noun2 or ""),)
        return tuple(
            Command(intent.verb, noun, intent.preposition or "", noun2)
            for noun in self.nouns(intent.noun, owner)
            for noun2 in self.nouns(intent.noun2, owner)
        )

    def exit_commands(self, word: str) -> tuple[Command, ...]:
        """`go WORD` first, then the bare word."""
        return tuple(dict.fromkeys((*self.commands(f"go {word}"), *self.commands(word))))
