"""The commands that an author's `command` or exit word stands for."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from storyrunner.core.moves import DIRECTIONS
from storyrunner.core.program import Program
from storyrunner.core.steps import ANY_DIRECTION, ANYTHING_ELSE, Command, Offer
from storyrunner.parser.conjunctions import Joins
from storyrunner.parser.glossary import MEANINGS, glossary_of
from storyrunner.parser.grammar import Grammar, Intent
from storyrunner.parser.lexicon import GIVING, PREPOSITIONS
from storyrunner.parser.names import Names, names_of
from storyrunner.parser.tokens import words_of

EXIT = "exit word"
"""The verb of the command that is an exit's word to the letter. No typed verb can be this."""
RESERVED = (ANY_DIRECTION, ANYTHING_ELSE)
_MOST_SPLITS = _LONGEST_NAME = 8


def is_direction(command: Command) -> bool:
    return command.verb == "go" and command.noun in DIRECTIONS and not command.preposition


def splits(command: Command) -> Iterator[Command]:
    """The ways to divide its words between the nouns, since a name such as `ship in a bottle` holds a preposition."""
    yield command
    verb, noun, preposition, noun2 = command
    if preposition and isinstance(noun, str) and isinstance(noun2, str):
        words = f"{noun} {preposition} {noun2}".split()
        later = (at for at in range(len(noun.split()) + 1, len(words)) if words[at] in PREPOSITIONS)
        for at in islice(later, _MOST_SPLITS):
            yield Command(verb, " ".join(words[:at]), words[at], " ".join(words[at + 1 :]))
        yield Command(verb, " ".join(words))


class Vocabulary:
    """The verbs and the names of one story."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.glossary = glossary_of(program)
        names = (name for thing in program.world.things for name in names_of(thing))
        if self.glossary.is_empty:
            self.grammar = Grammar(program.verbs, names)
        else:
            from storyrunner.parser.foreign import ForeignGrammar

            self.grammar = ForeignGrammar(self.glossary, program.verbs, names)
        self.plain = self.grammar.plain
        self.read = lru_cache(maxsize=512)(self._read)
        """By the built-in grammar, with the nouns still in words."""
        self._exit_words: dict[Command, str] = {}

    @cached_property
    def names(self) -> Names:
        return Names(self.program.world.things, self.plain, self.glossary)

    @cached_property
    def joins(self) -> Joins:
        rooms = ((state.title,) for state in self.program.states if state.room and state.title)
        return Joins((*map(names_of, self.program.world.things), *rooms), self.glossary)

    @cached_property
    def translated(self) -> dict[Offer, tuple[Command, ...]]:
        """In a translation, what each offer's words come to. They stand for the commands that it was compiled with."""
        found = {}
        for offer in self.program.written if self.program.written_in else ():
            if offer.commands:
                first, *others = offer.translated or (offer.typed,)
                commands = self.commands(first, offer.thing) if offer.exit is None else self.exit_commands(first)
                found[offer] = (*commands, *(each for other in others for each in self.commands(other, offer.thing)))
        return found

    @cached_property
    def written(self) -> set[Command]:
        """Every command of the story's options and exits. Like all that follow, it needs the story compiled."""
        return {command for offer in self.program.written for command in offer.commands}.union(
            *self.translated.values()
        )

    @cached_property
    def phrases(self) -> set[str]:
        """Their nouns that name no thing."""
        return {noun for command in self.written for noun in (command.noun, command.noun2) if isinstance(noun, str)}

    @cached_property
    def named(self) -> set[int]:
        """The things that they name."""
        return {noun for command in self.written for noun in (command.noun, command.noun2) if isinstance(noun, int)}

    @cached_property
    def written_verbs(self) -> set[str]:
        return {command.verb for command in self.written} - {EXIT, ANY_DIRECTION.verb, ANYTHING_ELSE.verb}

    @cached_property
    def inflections(self) -> dict[str, str]:
        """Other ways to type those that the language does not list: `astique` for `astiquer`."""
        return {
            f"{head.removesuffix(own)}{ending}{space}{particle}": verb
            for verb in sorted(self.written_verbs)
            for head, space, particle in [verb.partition(" ")]
            for endings in (self.glossary.verb_endings if verb not in MEANINGS and head not in MEANINGS else ())
            for own in endings
            if head.endswith(own) and len(head) > len(own) + 1
            for ending in endings
        }

    @cached_property
    def verbs(self) -> set[str]:
        """Those and the built-in ones, each also without its particle."""
        verbs = (*self.written_verbs, *self.grammar.verbs.values())
        return {form for verb in verbs for form in (verb, verb.partition(" ")[0])}

    @cached_property
    def other_words(self) -> set[str]:
        """The words of the story's commands and rooms that name no thing."""
        rooms = (state.heading for state in self.program.states if state.room)
        return {word for phrase in {*self.phrases, *rooms} for word in self.plain(phrase)}

    def _read(self, text: str) -> Command | None:
        intent = self.grammar(text)
        return intent and Command(intent.verb, intent.noun or "", intent.preposition or "", intent.noun2 or "")

    def adopt(self, intent: Intent) -> Command:
        """What another parser gave, in the spellings that the built-in grammar would have given."""
        verb, noun, preposition, noun2 = (" ".join(self.plain(part or "")) for part in intent)
        verb = self.grammar.verbs.get(verb, verb)
        ways = self.grammar.ways
        if verb in ways and not noun:
            verb, noun = "go", verb
        return Command(verb, ways.get(noun, noun) if verb == "go" else noun, preposition, noun2)

    def commands(self, written: str, owner: int | None = None) -> tuple[Command, ...]:
        """One for each thing that a noun can mean. `owner` is the thing whose option this is. Never empty."""
        reserved = Command(" ".join(words_of(written)))
        command = self.read(written)
        if not command or reserved in RESERVED:
            return (reserved,)
        if is_direction(command) or not (command.noun or command.noun2):
            return (command,)
        if self.glossary.verb_last and command.verb in GIVING and not command.preposition:
            # `gib dem Hund den Knochen` is how it is said, and not a short form.
            for gift in self.gifts(command.verb, str(command.noun).split()):
                meant = self._with_things(gift, owner)
                _, item, _, receiver = meant[0]
                if (
                    isinstance(item, int)
                    and isinstance(receiver, int)
                    and self.program.world.things[receiver].is_character
                ):
                    return tuple(meant)
        readings = [self._with_things(split, owner) for split in splits(command)]
        best = min(
            readings, key=lambda commands: sum(isinstance(noun, str) and noun != "" for noun in commands[0][1::2])
        )
        if not any(isinstance(noun, int) for noun in best[0]):
            best = readings[0]
        return tuple(dict.fromkeys(map(self.simplest, best)))

    def gifts(self, verb: str, words: list[str]) -> Iterator[Command]:
        """The ways to read `give dog bone` as `give bone to dog`. Where cases tell them apart, either comes first."""
        for at in range(1, min(len(words), _LONGEST_NAME)):
            first, second = " ".join(words[:at]), " ".join(words[at:])
            yield Command(verb, second, "to", first)
            if self.glossary.verb_last:
                yield Command(verb, first, "to", second)

    def _with_things(self, command: Command, owner: int | None) -> list[Command]:
        def meanings(phrase: int | str) -> list[int | str]:
            things = self.names.written(phrase, owner) if phrase and isinstance(phrase, str) else []
            return [*things] or [phrase]

        seconds = meanings(command.noun2)
        return [command._replace(noun=noun, noun2=noun2) for noun in meanings(command.noun) for noun2 in seconds]

    def simplest(self, command: Command) -> Command:
        """`take key from box` is `take key`, and `unlock box with key` is `open box` if that is its key."""
        verb, noun, preposition, noun2 = command
        if isinstance(noun, int) and preposition:
            if verb == "take" and preposition == "from":
                return Command("take", noun)
            key = self.program.world.things[noun].key
            if verb in ("open", "unlock") and preposition == "with" and key and key.number == noun2:
                return Command("open", noun)
        return command

    def exit_commands(self, word: str) -> tuple[Command, ...]:
        """A direction, or else the word to the letter and what `go WORD` and `WORD` mean as commands.

        Such a meaning belongs to the first exit word that has it, so that `get` and `take` stay two exits.
        """
        letters = self.glossary.fold(word)
        if way := self.grammar.way(word):
            return (Command("go", way),)
        meanings = [
            command
            for command in dict.fromkeys((*self.commands(f"go {word}"), *self.commands(word)))
            if not is_direction(command) and self._exit_words.setdefault(command, letters) == letters
        ]
        return (Command(EXIT, letters), *meanings)
