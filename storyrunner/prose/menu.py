"""The numbered menu and the status line."""

from typing import NamedTuple

from storyrunner.core.moves import DIRECTIONS, keeps_command, offers
from storyrunner.core.situation import Situation
from storyrunner.core.steps import ANY_DIRECTION, ANYTHING_ELSE, Offer, Wait
from storyrunner.language.expression import TRUE
from storyrunner.prose.english import capital
from storyrunner.prose.passages import Passage, render_line, say


class Entry(NamedTuple):
    offer: Offer
    label: Passage
    reason: Passage | None = None
    """Why it is locked, if it is."""


def menu(situation: Situation, everything: bool = False) -> list[Entry]:
    """With `everything`, an adventure lists its moves as `style: choices` does."""
    wait, program = situation.step, situation.program
    if not isinstance(wait, Wait):
        return []
    if wait.scene.room and (everything or not program.adventure):
        return _room_menu(situation, wait)
    listed = [*wait.offers]
    if wait.scene.room:
        listed += (offer for prop in situation.in_sight() for offer in prop.options)
    listed += program.options
    return [entry for offer in listed if offer.label and (entry := _entry(situation, wait, offer))]


def _entry(situation: Situation, wait: Wait, offer: Offer, label: str = "") -> Entry | None:
    reason = None
    if offer.open is not TRUE and not situation.holds(offer.open):
        if not situation.holds(offer.locked):
            return None
        reason = reason_for(situation, offer)
    # A locked option with a label of its own is shown even when another has its command.
    may_be_hidden = offer.commands and (not reason or offer.built_in or not offer.label)
    if may_be_hidden and not situation.holds(keeps_command(situation.program, wait, offer)):
        return None
    return Entry(offer, render_line(offer.label, situation) if offer.label else say(label), reason)


def reason_for(situation: Situation, offer: Offer) -> Passage:
    return render_line(offer.reason, situation, "refusal")


def _room_menu(situation: Situation, wait: Wait) -> list[Entry]:
    in_sight = situation.in_sight()
    present = list(offers(situation.program, wait, in_sight))
    # An option with no label of its own takes the label and the position of the move that it replaces.
    stand_ins: dict[Offer, Offer] = {}
    for offer in present:
        if offer.built_in and (situation.holds(offer.open) or situation.holds(offer.locked)):
            for command in offer.commands:
                if (rival := situation.claimant(command)) and not rival.built_in and not rival.label:
                    stand_ins.setdefault(offer, rival)
    seen = {prop.number for prop in in_sight}
    entries: dict[Offer, Entry] = {}
    for offer in present:
        if offer.built_in or offer.label or (offer not in stand_ins.values() and _is_about(offer, seen)):
            label = render_line(offer.label, situation).text if offer.label else _usual_label(offer)
            if entry := _entry(situation, wait, stand_ins.get(offer, offer), label):
                entries.setdefault(entry.offer, entry)
    return list(entries.values())


def _is_about(offer: Offer, seen: set[int]) -> bool:
    """A command about things in sight is listed, so that no typing is needed. Any other stays a secret."""
    command = offer.commands[0]
    things = {noun for noun in (command.noun, command.noun2, offer.thing) if isinstance(noun, int)}
    return bool(things) and things <= seen and command not in (ANY_DIRECTION, ANYTHING_ELSE)


def _usual_label(offer: Offer) -> str:
    if offer.exit and offer.commands[0].noun in DIRECTIONS:
        return f"Go {offer.commands[0].noun}"
    return capital(offer.exit or offer.typed)


def status(situation: Situation) -> Passage | None:
    program = situation.program
    if program.status is not None:
        line = render_line(program.status, situation)
        return line if line.runs else None
    if program.health is None:
        return None
    health, slot = max(0, situation.values[program.health]), program.slots[program.health]
    return say(f"Health: {health}/{slot.high}" if slot.high < 1_000_000 else f"Health: {health}")
