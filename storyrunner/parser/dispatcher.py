"""A typed line to moves and replies.

A line is an option's number, its label, or commands. Each command goes to the story's options and exits
first, then to the player's own commands, then to the table of built-in verbs.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, islice

from storyrunner.core.situation import Situation
from storyrunner.core.steps import Command, Offer
from storyrunner.parser import corrections, labels, multiple_objects, pages
from storyrunner.parser.canonical_lines import lines_for
from storyrunner.parser.conjunctions import may_be_several
from storyrunner.parser.disambiguation import completed
from storyrunner.parser.exits import by_exit_word
from storyrunner.parser.glossary import Glossary, glossary_of
from storyrunner.parser.grammar import Intent
from storyrunner.parser.help import choice_in_hand, help_for
from storyrunner.parser.meta_commands import own_command, story_wins
from storyrunner.parser.outcomes import (
    Answer,
    Move,
    Outcome,
    Question,
    Refusal,
    Reply,
    Request,
    Why,
    is_settled,
)
from storyrunner.parser.refusals import explain_failure, is_verb
from storyrunner.parser.resolution import claimed, interpret, is_far_fetched
from storyrunner.parser.scope import Memory, Scope
from storyrunner.parser.vocabulary import Vocabulary
from storyrunner.rendering.describe import describe
from storyrunner.rendering.menu import Entry
from storyrunner.rendering.paragraphs import say

Parser = Callable[[str], Intent | None]

_AGAIN = Command("again")
_LONGEST_CHAIN = 2000
"""In letters. What follows each of the player's own commands is read afresh."""


class Dispatcher:
    def __init__(self, situation: Situation, parser: Parser | None, menu_now: Callable[[], list[Entry]]) -> None:
        """`menu_now` gives the menu that the player would see, for the later commands of a line."""
        self.situation = situation
        self._menu_now = menu_now
        self._parser = parser
        self._has_world = bool(situation.program.world.places or situation.program.world.things)
        self._glossary = glossary_of(situation.program)
        self.is_asking = False
        """An option is waiting for its answer."""
        self._memory = Memory()
        self._question: Question | None = None

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.situation.program)

    @cached_property
    def _pages(self) -> pages.Pages | None:
        written = self.situation.program.pages
        return pages.Pages(written, self.vocabulary.grammar) if written else None

    @property
    def answers(self) -> list[str]:
        """What a number stands for, after a question that asks which."""
        things = self.situation.program.world.things
        choices = self._question.choices if self._question else ()
        return [
            self.situation.catalogue.name(things[choice]) if isinstance(choice, int) else choice for choice in choices
        ]

    def forget(self) -> None:
        """Drop pronouns, `again` and any question: the game has been undone, loaded or restarted."""
        self._memory, self._question = Memory(), None

    def understand(self, line: str, menu: list[Entry]) -> Iterable[Outcome]:
        """Lazy: the game makes each move before it asks for the next outcome."""
        line = self._memory.line = line.strip()
        question, self._question = self._question, None
        mistake, self._memory.mistake = self._memory.mistake, ""
        if question and question.choices and line.rstrip(".").isdecimal() and line != "0":
            command = completed(self._look(), question, line)
            return self._command(self._look(), command, "", menu) if command else self._carry_out(question)
        if entry := labels.by_number(line, menu):
            return self._pick(entry)
        if self._is_slashed(line):
            return self._commands(line, menu)
        if self._glossary.is_foreign and line.startswith("/") and not self.is_asking and self._is_command(line[1:]):
            return self._commands(line[1:], menu)
        if menu and (entry := self._labelled(line, menu)):
            return self._pick(entry)
        if question and (command := completed(self._look(), question, line)):
            return self._command(self._look(), command, "", menu)
        if self._pages and (page := self._page(line, menu)):
            return (page,)
        if self._parser or not _is_simple(line, self._glossary):
            if (
                not self._parser
                and (oops := corrections.oops(self._glossary).fullmatch(line))
                and not self._claimed(line)
            ):
                if mistake and oops[1]:
                    return self.understand(corrections.corrected(self._look(), mistake, oops[1]), menu)
                self._memory.mistake = mistake
                return self._carry_out(self._look().unclear("line.oops_what" if mistake else "line.nothing_to_correct"))
            return self._commands(line, menu) if may_be_several(line, self._glossary) else self._words(line, line, menu)
        scope, command = self._look(), self.vocabulary.read(line)
        if not command or command == _AGAIN or (scope.in_room and by_exit_word(scope, line)):
            return self._words(line, line, menu)
        return self._command(scope, command, line, menu)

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
        return offer.typed_in(self.situation.catalogue)

    def is_own(self, line: str) -> bool:
        """Whether it is just one of the player's own commands, in words, or the name of a page."""
        own = None if line.strip()[:1].isdigit() else own_command(line, self._glossary)
        return bool((own and not own.then) or (self._pages and self._pages.named(line)))

    def _look(self) -> Scope:
        return Scope(self.situation, self.vocabulary, self._memory)

    def _parse(self, text: str) -> Command | None:
        if not self._parser:
            return self.vocabulary.read(text)
        intent = self._parser(text) if text else None
        return None if intent is None else self.vocabulary.adopt(intent)

    def _claimed(self, text: str) -> Answer | None:
        return None if self._parser else claimed(self._look(), text)

    def _labelled(self, text: str, menu: list[Entry]) -> Entry | None:
        entry = labels.by_label(text, menu, self._glossary)
        # A locked option's label may also be the command of one that is open.
        if entry and entry.reason and entry.offer.commands and isinstance(self._claimed(text), Move):
            return None
        return entry

    def _pick(self, entry: Entry) -> Iterable[Outcome]:
        self._memory.last = entry.label.text
        if entry.reason:
            return (Reply([entry.reason], ok=False),)
        if not self._has_world:
            return (Move(entry.offer),)
        if entry.offer.commands:
            self._look().remember(entry.offer.commands[0])
        return self._carry_out(Move(entry.offer))

    def _commands(self, line: str, menu: list[Entry]) -> Iterator[Outcome]:
        """A line that has `then` or a full stop in it."""
        if not self._is_slashed(line) and (answer := self._claimed(line)):
            self._memory.last = line
            yield from self._carry_out(answer)
            return
        pieces = list(self.vocabulary.joins.cut(line)) or [(line, 0)]
        for position, (text, start) in enumerate(pieces):
            if position:
                menu = self._menu_now()
            yield from self._piece(text, line[start:], menu, may_be_label=text != line)

    def _piece(self, text: str, rest: str, menu: list[Entry], may_be_label: bool = True) -> Iterable[Outcome]:
        is_label = may_be_label and not text.isdecimal() and not self._is_slashed(text)
        entry = self._labelled(text, menu) if is_label else labels.by_number(text, menu)
        if entry:
            return self._pick(entry)
        return (page,) if (page := self._page(text, menu)) else self._words(text, rest, menu)

    def _page(self, text: str, menu: list[Entry]) -> Reply | None:
        if not self._pages or not (page := self._pages.named(text)):
            return None
        scope = self._look()
        is_option = scope.in_room and labels.by_gist(text, menu, self.vocabulary.grammar)
        return None if is_option or self._pages.gives_way(scope, text, self._parse(text)) else pages.show(scope, page)

    def _words(self, text: str, rest: str, menu: list[Entry]) -> Iterable[Outcome]:
        """One command, whatever it is. `rest` is the line from there on."""
        own = (
            own_command(rest, self._glossary, self._is_command)
            if own_command(text, self._glossary, self._is_command)
            else None
        )
        later = rest.partition(text)[2] if text else ""
        if own and text.startswith("/"):
            return self._grant(own, later, menu)
        scope = self._look()
        if not self._parser:
            if answer := claimed(scope, text) if "," in text else by_exit_word(scope, text):
                self._memory.last = text
                return self._carry_out(answer)
            text = self.vocabulary.joins.commas_as_and(text)
        command = self._parse(text)
        if own:
            alone = self._parse(rest.removesuffix(own.join + own.then)) if own.join else command
            is_claimed = own.join and command and scope.try_command(command)
            if not is_claimed and not (alone and story_wins(scope, alone, own)):
                return self._grant(own, later, menu)
        if command == _AGAIN and not scope.try_command(command):
            return self._again(menu)
        if not command:
            return self._carry_out(explain_failure(scope, None, text, menu))
        return self._command(scope, command, text, menu, later)

    def _is_command(self, text: str) -> bool:
        """Whether the text begins with a move."""
        first = next(self.vocabulary.joins.cut(text), ("", 0))[0]
        command, scope = self._parse(first), self._look()
        has_verb = scope.in_room and command and is_verb(scope, command.verb)
        return bool(has_verb or first.isdecimal() or self._labelled(first, self._menu_now()) or self._claimed(first))

    def _grant(self, own: Request, later: str, menu: list[Entry]) -> Iterator[Outcome]:
        """The caller plays `later`, which ends the line, unless a request has cut the line short."""
        if len(own.then) > _LONGEST_CHAIN:
            yield from self._carry_out(self._look().unclear("line.too_long"))
        elif own.name not in ("look", "help"):
            yield own
        else:
            if own.name == "look":
                yield Reply(describe(self.situation) + choice_in_hand(self.situation))
            else:
                yield Reply(help_for(self._look(), menu, self.is_asking))
            if len(own.then) > len(later):
                yield own

    def _again(self, menu: list[Entry]) -> Iterable[Outcome]:
        last = self._memory.last
        if last is None:
            return self._carry_out(self._look().unclear("line.nothing_to_repeat"))
        if isinstance(last, Command):
            return self._command(self._look(), last, "", menu)
        if entry := self._labelled(last, menu):
            return self._pick(entry)
        if answer := self._claimed(last):
            return self._carry_out(answer)
        command = self._parse(last)
        if command and command != _AGAIN:
            return self._command(self._look(), command, last, menu)
        return self._carry_out(explain_failure(self._look(), None, last, menu))

    def _command(
        self, scope: Scope, command: Command, text: str, menu: list[Entry], later: str = ""
    ) -> Iterable[Outcome]:
        """`text` is empty if the command was put together from more than one line. `later` follows it on the line."""
        reading = interpret(scope, command)
        scope.remember(reading.command if reading else command)
        if reading and is_settled(reading.answer):
            self._memory.last = text or command
            return self._carry_out(reading.answer)
        if scope.in_room and (entry := labels.by_gist(text, menu, self.vocabulary.grammar)):
            return self._pick(entry)
        is_page = self._pages.named if self._pages else None
        if scope.wait and not self._parser and len(clauses := multiple_objects.clauses(scope, text, is_page)) > 1:
            return self._clauses(clauses, later)
        if scope.in_room and not reading:
            if sweep := multiple_objects.sweep(scope, command):
                self._memory.last = command
                return chain.from_iterable(map(self._carry_out, multiple_objects.each(self._look, sweep)))
            if is_verb(scope, command.verb) and (singles := multiple_objects.listed(scope, command)):
                return self._each(singles, multiple_objects.things_named(scope, singles), menu)
        cause = reading.answer if reading and not is_far_fetched(scope, reading) else command
        answer = explain_failure(scope, cause, text, menu)
        self._memory.mistake = text or corrections.spelt(scope, command)
        if not isinstance(answer, Refusal) or answer.why is not Why.UNCLEAR:
            self._memory.last = text or command
        return self._carry_out(answer)

    def _each(self, singles: list[Command], things: tuple[int, ...], menu: list[Entry]) -> Iterator[Outcome]:
        for single in singles:
            yield from self._command(self._look(), single, "", menu)
            self._memory.them = things

    def _clauses(self, clauses: list[str], later: str) -> Iterator[Outcome]:
        for position, clause in enumerate(clauses):
            # The caller plays what follows a reply, and the game what follows a request.
            rest = " and ".join(clauses[position:]) + later if own_command(clause, self._glossary) else clause
            yield from self._piece(clause, rest, self._menu_now())

    def _carry_out(self, answer: Answer) -> Iterable[Outcome]:
        if isinstance(answer, Move):
            memory = self._memory
            if answer.offer.exit is not None and (room := self.situation.state) not in memory.left[:1]:
                memory.left = (room, *memory.left[:1])
            return (answer,)
        if isinstance(answer, Question):
            self._question = answer
            return (Reply([say(answer.text, "refusal")], ok=False),)
        if isinstance(answer, Refusal):
            self._question = answer.question
            return (Reply([answer.paragraph], ok=False),)
        return (answer,)

    def _is_slashed(self, text: str) -> bool:
        """One of the player's own commands with a `/` in front, which no word of the story's can take."""
        return text.startswith("/") and own_command(text, self._glossary) is not None


@lru_cache(maxsize=512)
def _is_simple(line: str, glossary: Glossary) -> bool:
    """One command, which is not the player's own. Most lines are."""
    is_special = own_command(line, glossary) or corrections.oops(glossary).match(line)
    return "," not in line and not may_be_several(line, glossary) and not is_special
