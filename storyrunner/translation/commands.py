"""Translating what the player types, so that every move of the original can still be made.

An option keeps the commands that it was compiled with, since they decide which options replace which. A translated
one is only one more way to pick it, and is left out if it would pick something else.
"""

from itertools import filterfalse

from storyrunner.core.program import Program
from storyrunner.core.steps import ANY_DIRECTION, Command, Offer, path_to
from storyrunner.core.text import sketch
from storyrunner.findings.finding import Log
from storyrunner.model.story import Option
from storyrunner.parser.tokens import fold, words_of
from storyrunner.parser.vocabulary import Vocabulary, is_direction
from storyrunner.rendering.describe import exit_word
from storyrunner.support.words import code
from storyrunner.translation.clashes import Menus
from storyrunner.translation.lines import Original, is_reserved
from storyrunner.translation.wording import Wording

_HELP = "Use other words for one of the two."


class CommandTranslator:
    def __init__(self, original: Original, program: Program, wording: Wording, log: Log) -> None:
        self._original, self._program, self._wording, self._log = original, program, wording, log
        self._options = {
            part.path: part.subject for part in original.manuscript.parts() if isinstance(part.subject, Option)
        }
        self._before = dict(zip(program.written, original.program.written, strict=True))
        self._typed, self._labels = Menus(program), Menus(program)
        self._add_verbs()
        self._vocabulary = Vocabulary(program)

    def translate(self) -> list[Option]:
        """Gives the options that are left with no label, and no words that pick them."""
        self._check_labels()
        typed = [offer for offer in self._program.written if offer.commands]
        for offer in typed:
            self._typed.add(offer, offer.commands)
        # What is left untranslated has the first claim to its words.
        for offer in sorted(typed, key=self._has_translation):
            option, words = self._options[offer.path], []
            if option.exit is not None:
                written = [] if is_direction(offer.commands[0]) else [option.exit]
                words = self._words(offer, "exit", written) or [exit_word(self._program, offer)]
            words += self._words(offer, "command", [*option.commands])
            offer.translated = tuple(dict.fromkeys(words))
        mute = (self._options[offer.path] for offer in typed if not offer.translated and not offer.label)
        return [option for option in mute if not all(map(is_reserved, option.commands))]

    def _has_translation(self, offer: Offer) -> bool:
        return f"{offer.path}/command" in self._wording.lists or f"{offer.path}/exit" in self._wording.lists

    def _words(self, offer: Offer, key: str, written: list[str]) -> list[str]:
        """The original's words are read afresh too: `come` is another verb in Spanish."""
        context = f"{offer.path}/{key}"
        for choices, entry in ((self._wording.lists.get(context, []), context), (written, "")):
            kept: list[str] = []
            for words in filterfalse(is_reserved, choices):
                if key == "exit" and not kept:
                    commands = self._vocabulary.exit_commands(words)
                else:
                    commands = self._vocabulary.commands(words, offer.thing)
                if not (taken_by := self._label_like(offer, words) or self._claim(offer, commands)):
                    kept.append(words)
                elif entry:
                    message = f"{code(words)} is also what the player types for {taken_by}."
                    self._log.add("same-translation", self._wording.place(entry), message, _HELP)
            if kept:
                return kept
        return []

    def _label_like(self, offer: Offer, words: str) -> str | None:
        """A line is read as a label first, so one that is spelt like a secret command would hide it."""

        def is_new(other: Offer) -> bool:
            return words_of(sketch(self._before[other].label)) not in map(words_of, self._options[offer.path].commands)

        rival = not offer.label and offer.exit is None and self._labels.rival(offer, [words_of(words)], is_new)
        return self._name(rival) if rival else None

    def _claim(self, offer: Offer, commands: tuple[Command, ...]) -> str | None:
        """What else they would pick, if anything."""
        own = set(offer.commands)
        new = [command for command in commands if command not in own]
        keys = new + [ANY_DIRECTION] * any(map(is_direction, new))

        def differs(other: Offer) -> bool:
            # Options that share a command in the original take turns, and may share a translated one.
            return own.isdisjoint(other.commands) or any(key in other.commands for key in keys)

        if rival := self._typed.rival(offer, keys, differs):
            return self._name(rival)
        if any(map(self._is_built_in, new)):
            return "a built-in move"
        self._typed.add(offer, new)
        return None

    def _is_built_in(self, command: Command) -> bool:
        verb, noun, preposition, into = command
        if not isinstance(noun, int):
            return False
        world = self._program.world
        if isinstance(into, int):
            return (verb, preposition) == ("put", "in") and bool(world.put(world.things[noun], world.things[into]))
        return not preposition and (verb in world.things[noun].moves or verb in ("examine", "read"))

    def _add_verbs(self) -> None:
        """Each goes under what it means to the parser, which the translation's grammar could not tell."""
        verbs = self._program.verbs = {}
        for verb, synonyms in self._original.model.verbs.items():
            meaning = (self._original.vocabulary.read(verb) or Command(verb)).verb
            added = self._wording.lists.get(f"{path_to('verbs', verb)}/synonyms", ())
            verbs[meaning] = (*verbs.get(meaning, ()), verb, *synonyms, *added)

    def _check_labels(self) -> None:
        labelled = [offer for offer in self._program.written if offer.label]
        for offer in sorted(labelled, key=lambda offer: f"{offer.path}/label" in self._wording.texts):
            label, context = sketch(offer.label), f"{offer.path}/label"
            keys, before = (fold(label),), self._before[offer].label

            def differs(other: Offer, before: str = fold(sketch(before))) -> bool:
                return fold(sketch(self._before[other].label)) != before

            if context in self._wording.texts and (rival := self._labels.rival(offer, keys, differs)):
                message = f"{code(label)} is also the label of {self._name(rival)}, which can stand in the same menu."
                self._log.add("same-translation", self._wording.place(context), message, _HELP)
            self._labels.add(offer, (*keys, words_of(label)))

    def _name(self, offer: Offer) -> str:
        return f"the {'option' if offer.exit is None else 'exit'} {code(self._options[offer.path].caption)}"
