"""The numbered menu and the status line."""

from collections.abc import Container
from typing import NamedTuple

from storyrunner.core.expression import TRUE
from storyrunner.core.moves import offers
from storyrunner.core.program import Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import ANY_DIRECTION, ANYTHING_ELSE, Command, Offer, Wait
from storyrunner.messages import capital
from storyrunner.rendering.paragraphs import Paragraph, render_line, say

_WORDED = ("take", "open", "talk", "examine", "read")
_CATCH_ALLS = {ANY_DIRECTION: "menu.any_direction", ANYTHING_ELSE: "menu.anything_else"}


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
            label = usual_label(situation.program, offer)
        else:
            label = None if offer in placed else _label_for_command(situation, offer, seen)
        if label is not None and (entry := _entry(situation, stand_ins.get(offer, offer), label)):
            entries.setdefault(entry.offer, entry)
    return list(entries.values())


def names_things(command: Command, seen: Container[int]) -> bool:
    """Whether it is about things, and all of them are in sight."""
    things = _things(command)
    return bool(things) and all(thing in seen for thing in things)


def _things(command: Command) -> tuple[int, ...]:
    return tuple(noun for noun in (command.noun, command.noun2) if isinstance(noun, int))


def _label_for_command(situation: Situation, offer: Offer, seen: set[int]) -> str | None:
    program = situation.program
    if not any(map(seen.issuperset, listed_with(program, offer, situation.holds(offer.open)))):
        return None
    return (offer.commands[0].noun in seen and worded_label(program, offer)) or usual_label(program, offer)


def listed_with(program: Program, offer: Offer, is_open: bool) -> list[tuple[int, ...]]:
    """An option that has only a command is listed if all the things of one of these are in sight.

    So no typing is needed for what is about things. Any other stays a secret, unless the world is played by menu alone.
    """
    first, commands = offer.commands[0], offer.commands
    if is_open and program.by_menu:
        return [()]
    if first in _CATCH_ALLS:
        return []
    if not is_open and _things(first):
        # While it is locked, its label must not name a thing that is yet to be found.
        commands = tuple(each for each in commands if (each.verb, each.preposition) == (first.verb, first.preposition))
    elif offer.thing is not None:
        return [()]
    elif not is_open:
        return []
    return list(filter(None, map(_things, commands)))


def worded_label(program: Program, offer: Offer) -> str | None:
    """For an option that replaces a built-in verb, while its thing is in sight."""
    verb, noun, preposition, _ = offer.commands[0]
    if verb not in _WORDED or not isinstance(noun, int) or preposition:
        return None
    return capital(program.catalogue.message(f"command.{verb}", thing=program.world.things[noun]))


def usual_label(program: Program, offer: Offer) -> str:
    catalogue, first = program.catalogue, offer.commands[0]
    if offer.exit and first.verb == "go":
        return capital(catalogue.message("command.go", way=catalogue.message(f"toward.{first.noun}")))
    return catalogue.message(_CATCH_ALLS[first]) if first in _CATCH_ALLS else capital(offer.typed_in(catalogue))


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
