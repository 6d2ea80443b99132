"""Which of the catalogue's sentences a story can show: none about keys if it has no locks, and so on."""

from collections.abc import Iterator
from fnmatch import filter as matching
from mimetypes import guess_type

from storyrunner.core.expression import FALSE, TRUE
from storyrunner.core.program import Program
from storyrunner.messages import ENGLISH
from storyrunner.messages.catalogue import originals
from storyrunner.model.story import Model

Needs = Iterator[tuple[str, object]]
"""Patterns of ids, each with whether the story has what they need."""


def sentences_of(model: Model, program: Program) -> list[str]:
    """Their ids, in the catalogue's order. Any story can show those that need nothing."""
    ids = list(originals())
    needs = [*_of_play(program), *_of_endings(program), *_of_rooms(program), *_of_things(program)]
    needs.append(("wanderer.*", any(thing.wanders for thing in model.things.values())))
    needs.append(("page.mute", any("image" not in (guess_type(file.text)[0] or "") for file, _, _ in model.media)))
    never = {id for patterns, is_met in needs if not is_met for each in patterns.split() for id in matching(ids, each)}
    return [id for id in ids if id not in never]


def _of_play(program: Program) -> Needs:
    offers, has_health = program.written, program.health is not None
    asked = {program.slots[offer.ask].kind for offer in offers if offer.ask is not None}
    locked = [offer for offer in offers if offer.locked is not FALSE]
    is_typed = any(offer.commands for offer in offers) or any(state.room for state in program.states)
    yield "game.byline", program.author
    yield "game.death", not all(state.written for state in program.states)
    yield "game.answer*", "text" in asked
    yield "game.number*", "number" in asked
    yield "hint.any_answer hint.answer page.answer page.cancel", asked
    yield "game.chosen", program.menus
    yield "game.no_undo hint.start_again *_for_good", not program.allows_undo
    yield "game.nothing_to_undo hint.undo_* hint.no_way_back session.undone session.came_back", program.allows_undo
    yield "page.after_the_end page.stuck page.undo help.ways_on", program.allows_undo
    yield "game.no_hints", not program.allows_hint
    yield "hint.*", program.allows_hint
    yield "menu.health menu.health_of", has_health and program.status is None
    yield "menu.health_name page.health", not program.health_name
    yield "menu.health_name page.health*", has_health
    yield "help.score", has_health or program.status is not None
    yield "line.no_score", not has_health or program.status is not None
    yield "menu.locked page.locked", any(not offer.reason for offer in locked)
    yield "menu.locked_because", locked or program.world.can_take is not TRUE
    yield "help.page*", program.pages
    yield "page.done page.help_typing", is_typed
    yield "advice.no_options help.free_text", is_typed
    yield "menu.any_direction menu.anything_else", program.by_menu
    yield "noun.a noun.an noun.the exit.to exit.to_the", program.catalogue.base == ENGLISH


def _of_endings(program: Program) -> Needs:
    endings = [state for state in program.states if state.ending]
    kinds = {state.ending for state in endings}
    aim = "win" if "win" in kinds else "survive" if "neutral" in kinds else "end"
    yield from ((f"hint.*_{each}", each == aim and endings) for each in ("win", "survive", "end"))
    yield "hint.no_ending", not endings
    yield "hint.ask_* hint.try hint.answer hint.undo_* hint.start_again hint.no_way_back", endings
    yield "page.the_end* page.after_the_end* help.story_over", endings
    yield "hint.won page.won", "win" in kinds
    yield "hint.ended", endings and "win" not in kinds
    yield "hint.over", len(kinds) > 1
    yield "hint.*_best", any(state.rank for state in endings)
    yield "page.lost", "lose" in kinds
    yield "page.endings*", len(endings) > 1


def _of_rooms(program: Program) -> Needs:
    rooms = [state for state in program.states if state.room]
    exits = [offer for room in rooms for offer in room.exits]
    ways = {offer.commands[0].noun for offer in exits if offer.commands[0].verb == "go"}
    # Anywhere else, what cannot be done is just not one of the options.
    yield "go.* toward.* unseen.* no_use.* ask.object* ask.second* take.* drop.* put.* open.* close.* talk.*", rooms
    yield "line.not_understood line.unknown_* line.no_verb line.stands_alone advice.help things.unreadable", rooms
    yield "help.moving help.looking* help.handling help.take help.drop help.open help.unlock help.close", rooms
    yield "help.carry help.talking help.verbs help.synonym* help.joining help.correcting help.menu", rooms
    yield "command.* done.* things.here page.here page.help_touch", rooms
    yield "help.belongings", not rooms or program.by_menu
    yield "line.not_an_option", program.menus or any(not state.room and not state.ending for state in program.states)
    yield "exit.* go.which open.way_out page.exits", exits
    yield "command.go", ways
    yield from ((id, id.partition(".")[2] in ways) for id in matching(originals(), "way.*"))
    yield "help.menu", program.adventure
    yield "help.synonym*", program.verbs
    yield (
        "help.verbs ask.second* no_use.too_much",
        any(offer.commands and offer.exit is None for offer in program.written),
    )
    is_dark = program.world.dark is not FALSE
    yield "things.dark take.all_in_the_dark drop.in_the_dark drop.last_light unseen.dark", is_dark


def _of_things(program: Program) -> Needs:
    things = program.world.things
    moves = {verb for thing in things for verb in thing.moves}
    replaced = {
        command.verb for offer in program.written for command in offer.commands if isinstance(command.noun, int)
    }
    characters = [thing for thing in things if thing.is_character]
    has_containers, can_read = "open" in moves, any(thing.read for thing in things)
    yield "noun.* details.* page.here page.carried help.belongings help.looking* help.handling", things
    yield "things.here things.*carried things.nothing_special things.unreadable take.carried take.fixed", things
    yield "drop.not_carried drop.keep put.* open.no_container open.useless close.*", things
    yield "unseen.out_of_sight unseen.them unseen.one_at_a_time line.no_verb ask.which talk.silent", things
    for verb in ("take", "drop", "open", "close"):
        yield f"done.{verb} help.{verb}", verb in moves
    for verb in ("take", "drop", "open", "close", "talk", "examine", "read"):
        yield f"command.{verb}", verb in moves or verb in replaced
    yield "command.put done.put put.where", "drop" in moves
    yield "command.put done.put put.too_large put.in_itself put.already drop.inside take.not_inside", has_containers
    yield "things.inside things.*revealed things.closed things.empty close.no_need close.already", has_containers
    yield "open.already open.not_locked", has_containers
    yield "close.no_need details.*", not program.adventure or program.by_menu
    yield "open.locked open.wrong_key help.unlock", any(thing.key for thing in things)
    yield "things.readable details.read* help.looking_and_reading", can_read
    yield "help.looking", not can_read
    yield "details.examine*", any(thing.description for thing in things)
    yield "take.full take.make_room", program.world.can_take is not TRUE
    yield "take.make_room", program.adventure
    yield "help.carry", program.world.carry
    yield "take.character take.not_held things.held unseen.held help.talking", characters
    yield "talk.who", len(characters) > 1
