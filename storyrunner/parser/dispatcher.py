"""A typed line to moves and replies.

A line is an option's number, its label, or commands. Each command goes to the story's options and exits
first, then to the player's own commands, then to the table of built-in verbs.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from storyrunner.core.program import CARRIED, ROOM
from storyrunner.core.situation import Situation
from storyrunner.core.steps import ANYTHING_ELSE, Command, Offer, Scene
from storyrunner.parser import labels, several
from storyrunner.parser.answers import Answer, Question, Refusal, Why, is_settled, unclear
from storyrunner.parser.commands import Vocabulary, is_direction
from storyrunner.parser.grammar import Intent, plain_words
from storyrunner.parser.help import AFTER_THE_END, help_for
from storyrunner.parser.lexicon import WAYS
from storyrunner.parser.lines import lines_for
from storyrunner.parser.outcomes import Move, Outcome, Reply, Request, refuse
from storyrunner.parser.readings import interpret, read
from storyrunner.parser.refusals import OWN_COMMANDS, explain, how_to_choose, is_verb, not_an_option
from storyrunner.parser.scope import Memory, Scope, ordinal
from storyrunner.parser.ways import by_exit_word
from storyrunner.parser.words import cut, may_be_several, quote
from storyrunner.prose.describe import describe, details
from storyrunner.prose.menu import Entry
from storyrunner.prose.menu import menu as menu_of
from storyrunner.support.words import series

Parser = Callable[[str], Intent | None]

_OWN = {name: name for name in OWN_COMMANDS} | {"0": "quit", "q": "quit", "?": "help", "hints": "hint"}
_OWN_LINE = re.compile(r"\s*(\w+|\?)(?:[.!?]*\s*$|\s+(?:then\b.*|(.*)))", re.DOTALL)
_AND = re.compile(r"(?<!\S)and(?!\S)", re.IGNORECASE)


class Dispatcher:
    def __init__(self, situation: Situation, parser: Parser | None = None) -> None:
        self.situation = situation
        self._parser = parser
        self._has_world = bool(situation.program.world.places or situation.program.world.props)
        self._memory = Memory()
        self._question: Question | None = None

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.situation.program)

    def forget(self) -> None:
        """Drop pronouns, `again` and any question: the game has been undone, loaded or restarted."""
        self._memory, self._question = Memory(), None

    def understand(self, line: str, menu: list[Entry]) -> Iterator[Outcome]:
        """Lazy: the engine makes each move before it asks for the next outcome."""
        line = line.strip()
        question, self._question = self._question, None
        if entry := labels.by_number(line, menu):
            return self._pick(entry)
        if line.startswith("/") and (own := self._own(line[1:], line[1:], menu)):
            return iter((own,))
        if entry := self._labelled(line, menu):
            return self._pick(entry)
        if question and (command := self._answer_to(question, line)):
            self._memory.last = command
            return self._command(self._look(), command, line, menu)
        return self._commands(line, menu)

    def line_for(self, offer: Offer, menu: list[Entry]) -> str:
        """A line that makes exactly this move now, in words where possible. It changes nothing."""
        memory, question = self._memory, self._question
        try:
            for line in lines_for(self._look(), offer, menu):
                self._memory, self._question = replace(memory), question
                if list(islice(self.understand(line, menu), 2)) == [Move(offer)]:
                    return line
        finally:
            self._memory, self._question = memory, question
        return offer.typed

    def _look(self) -> Scope:
        return Scope(self.situation, self.vocabulary, self._memory)

    def _parse(self, text: str) -> Command | None:
        if not self._parser:
            return self.vocabulary.read(text)
        intent = self._parser(text)
        return None if intent is None else self.vocabulary.adopt(intent)

    def _labelled(self, text: str, menu: list[Entry]) -> Entry | None:
        entry = labels.by_label(text, menu)
        # A locked option's label may also be the command of one that is open.
        if entry and entry.reason and entry.offer.commands and isinstance(self._claimed(self._look(), text), Move):
            return None
        return entry

    def _pick(self, entry: Entry) -> Iterator[Outcome]:
        self._memory.last = entry.label.text
        if entry.reason:
            return iter((Reply([entry.reason], ok=False),))
        if not self._has_world:
            return iter((Move(entry.offer),))
        if entry.offer.commands:
            self._remember(entry.offer.commands[0])
        return self._carry_out(Move(entry.offer))

    def _commands(self, line: str, menu: list[Entry]) -> Iterator[Outcome]:
        pieces = [(line, 0)]
        if may_be_several(line):
            if answer := self._claimed(self._look(), line):
                self._memory.last = line
                yield from self._carry_out(answer)
                return
            pieces = list(cut(line, self.vocabulary.names.abbreviations)) or pieces
        for position, (text, start) in enumerate(pieces):
            if position:
                menu = menu_of(self.situation)
            entry = None
            if text != line:
                # After a move in an adventure, the numbers depend on whether the player has asked for the menu.
                numbered = [] if position and self.situation.program.adventure else menu
                entry = labels.by_number(text, numbered) or (None if text.isdecimal() else self._labelled(text, menu))
            yield from self._pick(entry) if entry else self._words(text, line[start:], menu)

    def _claimed(self, scope: Scope, text: str) -> Answer | None:
        """By an option or an exit that has all this text as one command, whatever stops or commas are in it."""
        if self._parser:
            return None
        command = self.vocabulary.read(text)
        if answer := by_exit_word(scope, text):
            return answer
        # `north. east` is two commands.
        if not command or (is_direction(command) and (may_be_several(text) or "," in text)):
            return None
        reading = read(scope, command, claimed_only=True)
        return reading and reading.answer

    def _words(self, text: str, rest: str, menu: list[Entry]) -> Iterator[Outcome]:
        """`rest` is the line from this command on, since the name of a save may hold a full stop."""
        scope = self._look()
        answer = None if self._parser else self._claimed(scope, text) if "," in text else by_exit_word(scope, text)
        if answer:
            self._memory.last = text
            return self._carry_out(answer)
        if "," in text and not self._parser:
            text = re.sub(r"\s*,[\s,]*(?:and\s+)?", " and ", text)
        command = self._parse(text) if text else None
        own = self._own(text, rest, menu)
        if own and not (command and self._is_the_storys(scope, command, own)):
            return iter((own,))
        if command == Command("again") and not scope.try_command(command):
            return self._again(menu)
        if not command:
            return self._carry_out(self._refusal(scope, None, text, menu))
        return self._command(scope, command, text, menu)

    def _own(self, text: str, rest: str, menu: list[Entry]) -> Outcome | None:
        match = _OWN_LINE.match(text)
        name = _OWN.get(match[1].casefold()) if match else None
        if not match or not name:
            return None
        if name in ("save", "load"):
            whole = _OWN_LINE.match(rest)
            return Request(name, ((whole and whole[2]) or "").strip())
        if match[2] and name != "help":
            return None
        if name == "look":
            return Reply(describe(self.situation))
        return Reply(help_for(self._look(), menu)) if name == "help" else Request(name)

    def _is_the_storys(self, scope: Scope, command: Command, own: Outcome) -> bool:
        if read(scope, command, claimed_only=True):
            return True
        if command.noun == "" or not scope.wait:
            return False
        # `load gun` and `help the cook` are about the story even when they cannot be done.
        name = own.name if isinstance(own, Request) else "help"
        if command.verb != name:
            return name in self.vocabulary.grammar.own
        is_here = any(claim.verb == name and claim.noun == command.noun for claim in scope.claims)
        return is_here or (name in self.vocabulary.verbs and scope.sees(command.noun))

    def _again(self, menu: list[Entry]) -> Iterator[Outcome]:
        last = self._memory.last
        if last is None:
            return iter((refuse("There is nothing to repeat yet."),))
        if isinstance(last, Command):
            return self._command(self._look(), last, "", menu)
        if entry := self._labelled(last, menu):
            return self._pick(entry)
        if answer := self._claimed(self._look(), last):
            return self._carry_out(answer)
        scope, command = self._look(), self._parse(last)
        if command and command != Command("again"):
            return self._command(scope, command, last, menu)
        return self._carry_out(self._refusal(scope, None, last, menu))

    def _command(self, scope: Scope, command: Command, text: str, menu: list[Entry]) -> Iterator[Outcome]:
        reading = interpret(scope, command)
        if reading:
            self._remember(reading.command)
        if reading and is_settled(reading.answer):
            self._memory.last = text if text and not any(type(noun) is int for noun in command) else command
            yield from self._carry_out(reading.answer)
        elif scope.in_room and (entry := labels.by_gist(text, menu)):
            yield from self._pick(entry)
        elif scope.wait and not self._parser and len(parts := self._clauses(scope, text)) > 1:
            for position, part in enumerate(parts):
                yield from self._words(part, part, menu_of(self.situation) if position else menu)
        elif scope.in_room and not reading and several.is_about_all(command):
            self._memory.last = command
            for answer in several.each(self._look, command):
                scope = self._look()
                if isinstance(answer, Command):
                    answer = explain(scope, answer, menu)
                yield from self._carry_out(self._or_anything_else(scope, answer))
        elif scope.in_room and not reading and is_verb(scope, command.verb) and (each := several.listed(command)):
            for single in each:
                yield from self._command(self._look(), single, "", menu)
        else:
            answer = self._refusal(scope, reading.answer if reading else command, text, menu)
            if not isinstance(answer, Refusal) or answer.why is not Why.UNCLEAR:
                self._memory.last = text or command
            yield from self._carry_out(answer)

    def _clauses(self, scope: Scope, text: str) -> list[str]:
        """`take the lamp and go north` is two commands, and `take the lamp and the key` is one."""
        first, *others = _AND.split(text)
        clauses = [[first]]
        for part in others:
            command = self.vocabulary.read(part)
            if command and is_verb(scope, command.verb) and not scope.sees(" ".join(plain_words(part)) or "and"):
                clauses.append([])
            clauses[-1].append(part)
        return [clause for parts in clauses if (clause := "and".join(parts).strip())]

    def _refusal(self, scope: Scope, cause: Answer | Command | None, text: str, menu: list[Entry]) -> Answer:
        if not scope.wait:
            return unclear(AFTER_THE_END)
        if text.startswith("/"):
            return unclear(f"{quote(text)} is not one of your own commands: {series(OWN_COMMANDS, 'or')}.")
        answer = explain(scope, cause, menu) if isinstance(cause, Command) and not text.isdecimal() else cause
        if answer is not None and not isinstance(answer, Command):
            answer = self._or_anything_else(scope, answer)
            if scope.in_room or is_settled(answer):
                return answer
        if text.isdecimal():
            return unclear(f"There is no option {quote(text)}. {how_to_choose(menu)}")
        if not text:
            return unclear(how_to_choose(menu))
        if scope.in_room:
            return unclear(f"This story does not understand {quote(text)}. {how_to_choose(menu)}")
        return unclear(not_an_option(scope, text, menu))

    def _or_anything_else(self, scope: Scope, answer: Answer) -> Answer:
        if isinstance(answer, Refusal) and answer.why is Why.IMPOSSIBLE:
            return scope.try_command(ANYTHING_ELSE) or answer
        return answer

    def _answer_to(self, question: Question, line: str) -> Command | None:
        """None if the line is a new command."""
        scope, words = self._look(), plain_words(line)
        if words[:1] == [question.command.preposition] and question.second:
            words = words[1:]
        phrase = " ".join(words)
        if not phrase or may_be_several(line.rstrip(".")):
            return None
        if not question.choices:
            is_new = phrase in WAYS or phrase in _OWN or self._claimed(scope, line)
            return question.filled(phrase) if scope.sees(phrase) and not is_new else None
        phrase = phrase.removesuffix(" one")
        fitting = [thing for thing in question.choices if thing in scope.things(phrase)]
        if not fitting and (position := ordinal(phrase)) is not None:
            fitting = list(question.choices[position : position + 1])
        return question.filled(fitting[0] if len(fitting) == 1 else phrase) if fitting else None

    def _remember(self, command: Command) -> None:
        for noun in (command.noun2, command.noun):
            if isinstance(noun, int):
                self._memory.it = noun
                if self.situation.program.world.props[noun].is_character:
                    self._memory.character = noun

    def _carry_out(self, answer: Answer) -> Iterator[Outcome]:
        if isinstance(answer, Question):
            self._question = answer
            yield refuse(answer.text)
        elif isinstance(answer, Refusal):
            yield Reply([answer.passage], ok=False)
        elif isinstance(answer, Move) and self._has_world:
            yield from self._move(answer)
        else:
            yield answer

    def _move(self, move: Move) -> Iterator[Outcome]:
        situation = self.situation
        room = situation.values[ROOM]
        carried = None if situation.program.adventure else situation.contents(CARRIED)
        yield move
        if situation.values[ROOM] != room and isinstance(scene := situation.program.world.places.get(room), Scene):
            self._memory.came_from = scene
        # A reader who only picks from menus never types `examine` or `read`.
        if carried is not None and not situation.scene.ending:
            new = [prop for prop in situation.contents(CARRIED) if prop not in carried]
            if shown := [passage for prop in new for passage in details(situation, prop)]:
                yield Reply(shown)
