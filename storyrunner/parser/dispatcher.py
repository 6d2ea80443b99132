"""A typed line to moves and replies."""

from collections.abc import Callable, Iterator

from storyrunner.core.moves import offers
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Offer, Wait
from storyrunner.parser.commands import Vocabulary
from storyrunner.parser.grammar import Intent
from storyrunner.parser.outcomes import Move, Outcome, Reply, Request, refuse
from storyrunner.prose.describe import describe
from storyrunner.prose.menu import Entry, reason_for

Parser = Callable[[str], Intent | None]


class Dispatcher:
    def __init__(self, situation: Situation, parser: Parser | None = None) -> None:
        self.situation = situation
        self.vocabulary = Vocabulary(situation.program)

    def forget(self) -> None:
        """Drop pronouns, `again` and any question: the game has been undone, loaded or restarted."""

    def understand(self, line: str, menu: list[Entry]) -> Iterator[Outcome]:
        """Lazy: the engine makes each move before it asks for the next outcome."""
        situation, line = self.situation, line.strip()
        for number, entry in enumerate(menu, 1):
            if line.casefold() in (str(number), entry.label.text.casefold()):
                yield Reply([entry.reason], False) if entry.reason else Move(entry.offer)
                return
        for command in self.vocabulary.commands(line):
            if offer := situation.claimant(command):
                yield Move(offer) if situation.can(offer) else Reply([reason_for(situation, offer)], False)
                return
            if isinstance(situation.step, Wait):
                for offer in offers(situation.program, situation.step, situation.in_sight()):
                    if command in offer.commands and situation.can(offer):
                        yield Move(offer)
                        return
        name, _, argument = line.removeprefix("/").partition(" ")
        if name in ("undo", "save", "load", "restart", "hint", "menu", "quit", "0"):
            yield Request("quit" if name == "0" else name, argument)
        else:
            yield Reply(describe(situation)) if name == "look" else refuse("That is not one of the options.")

    def line_for(self, offer: Offer, menu: list[Entry]) -> str:
        """A line that makes exactly this move now, in words where possible. It changes nothing."""
        for entry in menu:
            if entry.offer is offer:
                return entry.label.text
        return {"any direction": "northwest", "anything else": "take nothing"}.get(offer.typed, offer.typed)
