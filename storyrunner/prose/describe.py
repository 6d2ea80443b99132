"""Describing the present state, and in a room its things and exits."""

from storyrunner.core.program import CARRIED, Prop
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Command
from storyrunner.language.expression import TRUE
from storyrunner.prose.english import capital, definite, indefinite, signpost, subject
from storyrunner.prose.passages import Passage, render, say
from storyrunner.support.words import series


def describe(situation: Situation) -> list[Passage]:
    scene, program = situation.scene, situation.program
    if scene.room:
        passages = _room(situation)
    else:
        passages = render(scene.text, situation)
        if scene.title:
            passages.insert(0, say(scene.title, "heading"))
    # From menus nobody can ask for `inventory` or `examine`, so what the reader starts with is told once.
    if scene is program.first and not program.adventure and situation.values[scene.visits] == 1:
        brought = [prop for prop in situation.contents(CARRIED) if program.slots[prop.where].start == CARRIED]
        if brought:
            passages.append(say(f"You are carrying {_listed(brought)}."))
            passages += (passage for prop in brought for passage in details(situation, prop))
    return passages


def _room(situation: Situation) -> list[Passage]:
    scene = situation.scene
    passages = [say(capital(scene.heading), "heading")]
    if situation.dark:
        passages += render(scene.dark_text, situation) or [say("It is too dark to see.")]
    else:
        passages += render(scene.text, situation)
        if things := situation.contents(scene.room):
            # Items come before characters: a gull, some rope and the cook.
            things.sort(key=lambda prop: prop.is_character)
            passages.append(say(" ".join((f"You see {_listed(things)}.", *_open_ones(situation, things)))))
        if not situation.program.adventure:
            # What can be taken is described when it is.
            for prop in situation.in_sight():
                if "take" not in prop.moves and situation.values[prop.where] != CARRIED:
                    passages += details(situation, prop)
    if ways := exits(situation):
        passages.append(say(ways))
    return passages


def _listed(things: list[Prop]) -> str:
    return series([indefinite(prop) for prop in things])


def _open_ones(situation: Situation, things: list[Prop]) -> list[str]:
    return [
        f"In {definite(prop)} you see {_listed(inside)}."
        for prop in things
        if prop.opened is not None and situation.values[prop.opened] and (inside := situation.contents(prop.inside))
    ]


def exits(situation: Situation) -> str:
    """A sentence, or nothing. A room is named only once the player has been there."""
    scene, values = situation.scene, situation.values
    ways = {}
    for offer in scene.exits:
        is_open = offer.open is TRUE or situation.holds(offer.open)
        if is_open or situation.holds(offer.locked):
            word, room = offer.exit or "", offer.leads_to
            is_known = is_open and room and room.room and values[room.visits] and room is not scene
            ways[word] = signpost(word, room.heading, room.article) if room and is_known else word
    return f"Exits: {series(list(ways.values()))}." if ways else ""


def inventory(situation: Situation) -> list[Passage]:
    things = situation.contents(CARRIED)
    return [say(" ".join((f"You are carrying {_listed(things) or 'nothing'}.", *_open_ones(situation, things))))]


def contents(situation: Situation, holder: Prop) -> list[Passage]:
    """For a container that has just been opened."""
    things = situation.contents(holder.inside)
    passages = [say(f"Inside you see {_listed(things)}." if things else "There is nothing inside.")]
    if not situation.program.adventure:
        passages += (passage for prop in things if "take" not in prop.moves for passage in details(situation, prop))
    return passages


def gains(situation: Situation, carried_before: list[Prop]) -> list[Passage]:
    """A reader who only picks from menus never types `examine` or `read`."""
    before = set(carried_before)
    gained = (prop for prop in situation.contents(CARRIED) if prop not in before)
    return [passage for prop in gained for passage in details(situation, prop)]


def examine(situation: Situation, prop: Prop) -> list[Passage]:
    passages = render(prop.description, situation)
    facts = [_holding(situation, prop)]
    if not passages and prop.read:
        facts.append(f"There is something to read on {definite(prop)}.")
    if told := " ".join(facts).strip():
        passages.append(say(told))
    return passages or [say(f"You see nothing special about {definite(prop)}.")]


def _holding(situation: Situation, prop: Prop) -> str:
    things = situation.contents(prop.inside) if prop.inside else []
    if prop.opened is None:
        return f"{subject(prop, 'has')} {_listed(things)}." if things else ""
    if not situation.values[prop.opened]:
        return f"{subject(prop, 'is')} closed."
    return f"In {definite(prop)} you see {_listed(things)}." if things else f"{subject(prop, 'is')} empty."


def details(situation: Situation, prop: Prop) -> list[Passage]:
    """What `examine` and `read` would show, under the thing's name, unless an option has replaced them."""
    passages: list[Passage] = []
    for verb, text, lead in (("examine", prop.description, ""), ("read", prop.read, "reads")):
        if text and not _is_replaced(situation, Command(verb, prop.number)) and (shown := render(text, situation)):
            opening = f"{subject(prop, lead)}: "
            if shown[0].verbatim:
                passages += (say(opening.rstrip()), *shown)
            else:
                passages += (shown[0]._replace(runs=((opening, 0), *shown[0].runs)), *shown[1:])
    if prop.is_character and (held := _holding(situation, prop)):
        passages.append(say(held))
    return passages


def _is_replaced(situation: Situation, command: Command) -> bool:
    """Not `Situation.claimant`, since a room is described before the story waits in it."""
    program = situation.program
    claims = (situation.scene.claims, program.world.claims, program.claims)
    return any(situation.is_shown(offer) and not offer.built_in for each in claims for offer in each.get(command, ()))
