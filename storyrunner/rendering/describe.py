"""Describing the present state, and in a room its things and exits."""

from storyrunner.core.expression import TRUE
from storyrunner.core.program import CARRIED, Program, Thing
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Command, Offer
from storyrunner.messages import capital
from storyrunner.rendering.paragraphs import Paragraph, render, say
from storyrunner.rendering.sentences import compose


def describe(situation: Situation) -> list[Paragraph]:
    state, program = situation.state, situation.program
    if state.room:
        paragraphs = _room(situation)
    else:
        paragraphs = render(state.text, situation)
        if state.title:
            paragraphs.insert(0, say(state.title, "heading"))
    # From menus nobody can ask for `inventory` or `examine`, so what the reader starts with is told once.
    if state is program.first and not situation.is_typed and situation.values[state.visits] == 1:
        brought = [thing for thing in situation.contents(CARRIED) if program.slots[thing.where].start == CARRIED]
        if brought:
            paragraphs.append(say(situation.catalogue.message("things.carried", things=brought)))
            paragraphs += (paragraph for thing in brought for paragraph in details(situation, thing))
    return paragraphs


def _room(situation: Situation) -> list[Paragraph]:
    state = situation.state
    paragraphs = [say(capital(state.heading), "heading")]
    if situation.dark:
        paragraphs += render(state.dark_text, situation) or [say(situation.catalogue.message("things.dark"))]
    else:
        paragraphs += render(state.text, situation)
        if things := situation.contents(state.room):
            # Items come before characters: a gull, some rope and the cook.
            things.sort(key=lambda thing: thing.is_character)
            paragraphs.append(
                say(
                    situation.catalogue.sentences(
                        situation.catalogue.message("things.here", things=things), *_open_ones(situation, things)
                    )
                )
            )
        if not situation.is_typed:
            # What can be taken is described when it is.
            for thing in situation.in_sight():
                if "take" not in thing.moves and situation.values[thing.where] != CARRIED:
                    paragraphs += details(situation, thing)
    if ways := exits(situation):
        paragraphs.append(say(ways))
    return paragraphs


def _open_ones(situation: Situation, things: list[Thing]) -> list[str]:
    return [
        situation.catalogue.message("things.inside", thing=thing, things=inside)
        for thing in things
        if thing.opened is not None and situation.values[thing.opened] and (inside := situation.contents(thing.inside))
    ]


def exits(situation: Situation) -> str:
    """A sentence, or nothing. A room is named only once the player has been there."""
    state, values, program, worded = situation.state, situation.values, situation.program, situation.worded_exits
    ways = {}
    for offer in state.exits:
        is_open = offer.open is TRUE or situation.holds(offer.open)
        if is_open or situation.holds(offer.locked):
            if offer not in worded:
                worded[offer] = exit_word(program, offer), signposted(program, offer)
            (word, signpost), room = worded[offer], offer.leads_to
            ways[word] = (
                signpost if signpost and is_open and room and values[room.visits] and room is not state else word
            )
    return situation.catalogue.message("exit.all", exits=list(ways.values())) if ways else ""


def signposted(program: Program, offer: Offer) -> str | None:
    """An open exit's words once the player has been where it leads. None if they are still just its word."""
    word, room, catalogue = exit_word(program, offer), offer.leads_to, program.catalogue
    if not room or not room.room or room.heading.lower() in word.lower():
        return None
    id, name = catalogue.signpost(room)
    return catalogue.message(id, exit=word, room=name)


def exit_word(program: Program, offer: Offer) -> str:
    """As it was written or translated. The catalogue names a direction that is spelt out in English."""
    if offer.translated:
        return offer.translated[0]
    verb, way, _, _ = offer.commands[0]
    is_named = verb == "go" and (program.written_in or (offer.exit or "").lower() == way)
    name = program.catalogue.message(f"way.{way}") if is_named else None
    # Where the catalogue has the English word, the writer's capitals are kept.
    return name if name and name != way else offer.exit or ""


def inventory(situation: Situation) -> list[Paragraph]:
    things = situation.contents(CARRIED)
    carried = situation.catalogue.message("things.carried" if things else "things.none_carried", things=things)
    return [say(situation.catalogue.sentences(carried, *_open_ones(situation, things)))]


def contents(situation: Situation, holder: Thing) -> list[Paragraph]:
    """For a container that has just been opened."""
    things = situation.contents(holder.inside)
    paragraphs = [
        say(situation.catalogue.message("things.revealed" if things else "things.none_revealed", things=things))
    ]
    if not situation.is_typed:
        paragraphs += (
            paragraph for thing in things if "take" not in thing.moves for paragraph in details(situation, thing)
        )
    return paragraphs


def gains(situation: Situation, carried_before: list[Thing]) -> list[Paragraph]:
    """A reader who only picks from menus never types `examine` or `read`."""
    before = set(carried_before)
    gained = (thing for thing in situation.contents(CARRIED) if thing not in before)
    return [paragraph for thing in gained for paragraph in details(situation, thing)]


def examine(situation: Situation, thing: Thing) -> list[Paragraph]:
    paragraphs = render(thing.description, situation)
    is_readable = not paragraphs and thing.read
    if told := situation.catalogue.sentences(
        _holding(situation, thing), situation.catalogue.message("things.readable", thing=thing) if is_readable else ""
    ):
        paragraphs.append(say(told))
    return paragraphs or [say(situation.catalogue.message("things.nothing_special", thing=thing))]


def _holding(situation: Situation, thing: Thing) -> str:
    things = situation.contents(thing.inside) if thing.inside else []
    if thing.opened is None:
        return situation.catalogue.message("things.held", thing=thing, things=things) if things else ""
    if not situation.values[thing.opened]:
        return situation.catalogue.message("things.closed", thing=thing)
    return situation.catalogue.message("things.inside" if things else "things.empty", thing=thing, things=things)


def details(situation: Situation, thing: Thing) -> list[Paragraph]:
    """What `examine` and `read` would show, under the thing's name, unless an option has replaced them."""
    paragraphs: list[Paragraph] = []
    for verb, text in (("examine", thing.description), ("read", thing.read)):
        if text and not _is_replaced(situation, Command(verb, thing.number)) and (shown := render(text, situation)):
            if shown[0].verbatim:
                paragraphs += (say(situation.catalogue.message(f"details.{verb}_below", thing=thing)), *shown)
            else:
                paragraphs += (compose(situation.catalogue, f"details.{verb}", thing=thing, text=shown[0]), *shown[1:])
    if thing.is_character and (held := _holding(situation, thing)):
        paragraphs.append(say(held))
    return paragraphs


def _is_replaced(situation: Situation, command: Command) -> bool:
    """Not `Situation.claimant`, since a room is described before the story waits in it."""
    program = situation.program
    claims = (situation.state.claims, program.world.claims, program.claims)
    return any(situation.is_shown(offer) and not offer.built_in for each in claims for offer in each.get(command, ()))
