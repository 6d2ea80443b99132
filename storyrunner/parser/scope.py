"""What a command can be about at one moment: the things in sight, and the commands that options have."""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache

from storyrunner.core.moves import claimants
from storyrunner.core.program import Thing
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Command, Offer, State, Wait
from storyrunner.messages import Hole
from storyrunner.parser.lexicon import ORDINALS, PRONOUNS
from storyrunner.parser.names import Fit
from storyrunner.parser.outcomes import Move, Refusal, Why
from storyrunner.parser.vocabulary import Vocabulary, is_direction
from storyrunner.rendering.menu import reason_for
from storyrunner.rendering.paragraphs import render, say

_NUMBERED = re.compile(r"([1-9][0-9]{0,6})(?:st|nd|rd|th)")


@dataclass(slots=True)
class Memory:
    """What the conversation with the player has settled. It is no part of the game, and is not saved."""

    it: int | None = None
    character: int | None = None
    them: tuple[int, ...] = ()
    """The things of the last command that was about several."""
    left: tuple[State, ...] = ()
    """The last two rooms where an exit was tried, newest first. An exit may fail, so one may be the present room."""
    last: str | Command | None = None
    """What `again` repeats."""
    mistake: str = ""
    """What `oops` corrects."""
    line: str = ""
    """The latest, as it was typed."""

    def meant_by(self, pronoun: str) -> int | None:
        return self.it if pronoun in ("it", "them") else self.character


def ordinal(word: str) -> int | None:
    """0 for `first` or `1st`."""
    if match := _NUMBERED.fullmatch(word):
        return int(match[1]) - 1
    return ORDINALS.index(word) if word in ORDINALS else None


@lru_cache(maxsize=256)
def _word_set(plain: Callable[[str], list[str]], text: str) -> frozenset[str]:
    return frozenset(plain(text))


class Scope:
    """Good until the next move. Its cost goes by what is near the player, not by the size of the world."""

    def __init__(self, situation: Situation, vocabulary: Vocabulary, memory: Memory) -> None:
        self.situation = situation
        self.vocabulary = vocabulary
        self.memory = memory
        self.things = situation.program.world.things
        self.wait = situation.step if isinstance(situation.step, Wait) else None
        self.in_room = bool(self.wait and self.wait.in_room)
        self._seen: set[int] | None = None

    @property
    def seen(self) -> set[int]:
        # Most commands ask for it, and `cached_property` would make each a twentieth slower.
        if self._seen is None:
            self._seen = {thing.number for thing in self.situation.in_sight()}
        return self._seen

    @property
    def in_sight(self) -> list[Thing]:
        return [self.things[thing] for thing in sorted(self.seen)]

    @cached_property
    def claims(self) -> set[Command]:
        """The commands of the options and exits that are here, open or not."""
        claims = {*self.wait.claims, *self.situation.program.claims} if self.wait else set()
        near = self.seen if self.in_room else ()
        claims.update(self._translated if self.vocabulary.translated else ())
        return claims.union(*(offer.commands for thing in near for offer in self.things[thing].options))

    @cached_property
    def _translated(self) -> dict[Command, list[Offer]]:
        """In a translation, the options and exits that are here, by what their words come to."""
        of_things = (offer for thing in self.in_sight for offer in thing.options) if self.in_room else ()
        found: dict[Command, list[Offer]] = {}
        for offer in (*self.wait.offers, *of_things, *self.situation.program.options) if self.wait else ():
            for command in self.vocabulary.translated.get(offer, ()):
                found.setdefault(command, []).append(offer)
        return found

    def claimant(self, command: Command) -> Offer | None:
        """The option or exit that takes this command now."""
        translated = self._translated.get(command, ()) if self.vocabulary.translated else ()
        return next(filter(self.situation.is_shown, translated), None) or self.situation.claimant(command)

    @cached_property
    def pool(self) -> set[int]:
        """The things in sight, and those that an option names: `call dog` needs no dog here."""
        return self.seen.union(noun for command in self.claims for noun in command if type(noun) is int)

    def named(self, phrase: int | str) -> list[int]:
        """The things that a noun may mean: for words, those of the pool, with the ones in sight first."""
        if isinstance(phrase, int):
            return [phrase]
        if not phrase:
            return []
        names = self.vocabulary.names
        anywhere = names.among(phrase)
        matching = anywhere & self.seen
        if len(matching) < len(anywhere) and not anywhere.isdisjoint(self.vocabulary.named):
            matching = anywhere & self.pool
        if len(matching) == 1:
            return list(matching)
        if not matching:
            return self._indirect(phrase) or ([] if anywhere else self.in_order(names.owned(phrase) & self.seen))
        found = self.in_order(matching)
        if any(thing in self.seen and names.fit(phrase, thing) < Fit.PART for thing in found):
            return [thing for thing in found if names.fit(phrase, thing) < Fit.PART]
        return found

    def _indirect(self, phrase: str) -> list[int]:
        """`it`, `the iron one`, `the second coin`."""
        if phrase in PRONOUNS:
            return self._pronoun(phrase)
        first, _, rest = phrase.partition(" ")
        if rest and (position := ordinal(first)) is not None:
            pool = self.pool if rest in ("thing", "one") else self.vocabulary.names.among(rest, self.pool)
            return self.in_order(pool)[position : position + 1]
        if phrase.endswith(" one"):
            return self.in_order(self.vocabulary.names.among(phrase.removesuffix(" one"), self.pool))
        return []

    def _pronoun(self, word: str) -> list[int]:
        meant = None if word == "them" and self.memory.them else self.memory.meant_by(word)
        if meant is not None and meant in self.pool:
            return [meant]
        return [] if word in ("it", "them") else [thing.number for thing in self.in_sight if thing.is_character]

    def several(self, phrase: int | str) -> list[int]:
        """The things in sight that a plural or `them` stands for, unless it is the name of one."""
        if isinstance(phrase, int) or self.sees(phrase):
            return []
        meant = self.memory.them if phrase == "them" else self.vocabulary.names.each_of(phrase)
        return sorted(self.seen.intersection(meant))

    def in_order(self, things: Set[int]) -> list[int]:
        return sorted(things, key=lambda thing: (thing not in self.seen, thing))

    def sees(self, phrase: int | str) -> bool:
        return not self.seen.isdisjoint(self.named(phrase))

    def remember(self, command: Command) -> None:
        """Settle what `it`, `him` and `her` mean from now on."""
        if is_direction(command) or not self.things:
            return
        for noun in (command.noun2, command.noun):
            things = self.named(noun)
            if len(things) == 1 and things[0] in self.seen:
                self.memory.it = things[0]
                if (
                    self.memory.them
                    and things[0] not in self.memory.them
                    and self.situation.catalogue.is_plural(self.things[things[0]])
                ):
                    self.memory.them = ()
                if self.things[things[0]].is_character:
                    self.memory.character = things[0]

    def means_another(self, phrase: int | str) -> bool:
        """`chest` is the name of something elsewhere, though it is also part of the chest key's."""
        if isinstance(phrase, int) or not phrase:
            return False
        names = self.vocabulary.names
        closer = {thing for thing in names.among(phrase) if names.fit(phrase, thing) < Fit.PART}
        return bool(closer) and closer.isdisjoint(self.seen)

    def scenery(self) -> set[str]:
        """The words that the story shows here, which a player may well type back."""
        situation, state = self.situation, self.situation.state
        texts = [state.dark_text if state.room and situation.dark else state.text]
        texts += (offer.reason for offer in state.exits)
        texts += (thing.description for thing in self.in_sight)
        shown = [state.heading, *(paragraph.text for text in texts for paragraph in render(text, situation))]
        return set().union(*(_word_set(self.vocabulary.plain, text) for text in shown))

    def message(self, id: str, /, **holes: Hole) -> str:
        return self.situation.catalogue.message(id, **holes)

    def no(self, id: str, advice: str = "", /, **holes: Hole) -> Refusal:
        words = self.message(id, **holes)
        return Refusal(
            say(self.situation.catalogue.sentences(words, advice) if advice else words, "refusal"), Why.IMPOSSIBLE
        )

    def unclear(self, id: str, advice: str = "", /, **holes: Hole) -> Refusal:
        return self.no(id, advice, **holes)._replace(why=Why.UNCLEAR)

    def as_typed(self, phrase: str) -> str:
        """The parser's words are in English where it has its own, and have lost their accents."""
        return self.vocabulary.grammar.spell(phrase, self.memory.line)

    def shown_exits(self) -> list[Offer]:
        return list(filter(self.situation.is_shown, self.situation.state.exits)) if self.in_room else []

    def try_offer(self, offer: Offer) -> Move | Refusal | None:
        """Every move that is typed comes from here, which is what keeps play and the proof in step."""
        if self.situation.can(offer):
            return Move(offer)
        if self.situation.holds(offer.locked):
            return Refusal(reason_for(self.situation, offer), Why.LOCKED)
        return None

    def try_command(self, command: Command) -> Move | Refusal | None:
        """By the option or exit that has this command, if one does."""
        if self.vocabulary.translated and command in self._translated:
            offers = sorted(self._translated[command], key=lambda offer: not self.situation.can(offer))
            if answer := next(filter(None, map(self.try_exit, offers)), None):
                return answer
        if not self.wait or not (rivals := claimants(self.situation.program, self.wait, command)):
            return None
        if len(rivals) == 1 and self.situation.can(rivals[0]):
            return Move(rivals[0])
        offer = self.situation.claimant(command)
        if offer and not (offer.built_in and self.situation.holds(offer.locked)):
            return self.try_offer(offer)
        return next(filter(None, (self.try_exit(offer) for offer in rivals if offer.built_in)), None)

    def try_exit(self, offer: Offer) -> Move | Refusal | None:
        """An option that has one of an exit's commands replaces it under all of them."""
        situation = self.situation
        if situation.can(offer):
            return Move(offer)
        if not situation.is_shown(offer):
            return None
        rivals = (rival for command in offer.commands if (rival := situation.claimant(command)))
        return next(filter(None, map(self.try_offer, sorted(rivals, key=lambda rival: rival.built_in))), None)
