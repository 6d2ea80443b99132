"""The numbered menu and the status line."""

from collections.abc import Container
from typing import NamedTuple

from storyrunner.core.expression import TRUE
from storyrunner.core.moves import offers
from storyrunner.core.situation import Situation
from storyrunner.core.steps import ANY_DIRECTION, ANYTHING_ELSE, Command, Offer, Wait
from storyrunner.messages import capital
from storyrunner.rendering.paragraphs import Paragraph, render_line, say

_WORDED = ("take", "open", "talk", "examine", "read")


class Entry(NamedTuple):
    offer: Offer
    label: Paragraph
    reason: Paragraph | None = None
    """Why it is locked, if it is."""


def menu(situation: Situation, everything: bool = False) -> list[Entry]:
    """With `everything`, an adventure lists its moves as `style: choices` does."""
    wait, program = situation.step, situation.program
    if not isinstance(wait, Wait):
        return []
    if not wait.in_room:
        listed = (*wait.offers, *program.options)
        if situation.by_menu:
            return _room_menu(situation, list(listed), set())
        return [entry for offer in listed if offer.label and (entry := _entry(situation, offer))]
    if everything or not situation.is_typed:
        in_sight = situation.in_sight()
        return _room_menu(situation, list(offers(program, wait, in_sight)), {thing.number for thing in in_sight})
    near = situation.in_sight() if program.world.has_labels else []
    of_things = [offer for thing in near for offer in thing.options]
    labelled = [offer for offer in (*wait.offers, *of_things, *program.options) if offer.label]
    return _room_menu(situation, labelled, set()) if labelled else []


def _entry(situation: Situation, offer: Offer, label: str = "") -> Entry | None:
    reason = None
    if offer.open is not TRUE and not situation.holds(offer.open):
        if not situation.holds(offer.locked):
            return None
        reason = reason_for(situation, offer)
    # A locked option with a label of its own is shown even when another has its command.
    may_be_hidden = offer.commands and (not reason or offer.built_in or not offer.label)
    if may_be_hidden and situation.is_displaced(offer):
        return None
    return Entry(offer, render_line(offer.label, situation) if offer.label else say(label), reason)


def reason_for(situation: Situation, offer: Offer) -> Paragraph:
    return render_line(offer.reason, situation, "refusal")


def _room_menu(situation: Situation, present: list[Offer], seen: set[int]) -> list[Entry]:
    # An option with no label of its own takes the label and the position of the move that it replaces.
    stand_ins: dict[Offer, Offer] = {}
    for offer in present:
        if offer.built_in and situation.is_shown(offer):
            for command in offer.commands:
                if (rival := situation.claimant(command)) and not rival.built_in and not rival.label:
                    stand_ins.setdefault(offer, rival)
    placed = set(stand_ins.values())
    entries: dict[Offer, Entry] = {}
    for offer in present:
        if offer.label:
            label: str | None = render_line(offer.label, situation).text
        elif offer.built_in:
            label = _usual_label(situation, offer)
        else:
            label = None if offer in placed else _label_for_command(situation, offer, seen)
        if label is not None and (entry := _entry(situation, stand_ins.get(offer, offer), label)):
            entries.setdefault(entry.offer, entry)
    return list(entries.values())


def names_things(command: Command, seen: Container[int]) -> bool:
    """Whether it is about things, and all of them are in sight."""
    things = [noun for noun in (command.noun, command.noun2) if isinstance(noun, int)]
    return bool(things) and all(thing in seen for thing in things)


def _label_for_command(situation: Situation, offer: Offer, seen: set[int]) -> str | None:
    """A command about things in sight is listed, so that no typing is needed. Any other stays a secret,
    unless the world is played by menu alone."""
    first, catalogue = offer.commands[0], situation.catalogue
    if first in (ANY_DIRECTION, ANYTHING_ELSE):
        id = "menu.any_direction" if first == ANY_DIRECTION else "menu.anything_else"
        return catalogue.message(id) if situation.by_menu and situation.holds(offer.open) else None
    if situation.holds(offer.open):
        is_about_things = offer.thing is not None or any(names_things(command, seen) for command in offer.commands)
        is_listed = is_about_things or situation.by_menu
    elif isinstance(first.noun, int) or isinstance(first.noun2, int):
        # While it is locked, its label must not name a thing that is yet to be found.
        form = first.verb, first.preposition
        is_listed = any(
            names_things(command, seen) for command in offer.commands if (command.verb, command.preposition) == form
        )
    else:
        is_listed = offer.thing is not None
    if not is_listed:
        return None
    if first.verb in _WORDED and first.noun in seen and not first.preposition:
        return capital(
            catalogue.message(f"command.{first.verb}", thing=situation.program.world.things[int(first.noun)])
        )
    return capital(offer.typed_in(catalogue))


def _usual_label(situation: Situation, offer: Offer) -> str:
    catalogue = situation.catalogue
    if offer.exit and offer.commands[0].verb == "go":
        return capital(catalogue.message("command.go", way=catalogue.message(f"toward.{offer.commands[0].noun}")))
    return capital(offer.typed_in(catalogue))


def status(situation: Situation) -> Paragraph | None:
    program = situation.program
    if program.status is not None:
        line = render_line(program.status, situation)
        return line if line.runs else None
    if program.health is None:
        return None
    health, slot = max(0, situation.values[program.health]), program.slots[program.health]
    id = "menu.health_of" if slot.high < 1_000_000 else "menu.health"
    message = situation.catalogue.message
    return say(message(id, name=program.health_name or message("menu.health_name"), health=health, most=slot.high))
