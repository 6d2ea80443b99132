"""The built-in verbs. Each is a function, a line in `VERBS`, and its sentences in the catalogue.

A handler never changes anything. It gives a move that the compiler made, something to show or a refusal;
or None if the command is not one for it.
"""

from collections.abc import Callable
from typing import NamedTuple

from storyrunner.core.program import CARRIED, Thing
from storyrunner.core.steps import Command, Offer
from storyrunner.parser.exits import go
from storyrunner.parser.lexicon import GROUND, SELF
from storyrunner.parser.outcomes import Answer, Question, Refusal, Reply, Why
from storyrunner.parser.scope import Scope
from storyrunner.rendering import describe
from storyrunner.rendering.menu import status
from storyrunner.rendering.paragraphs import render, render_line, say

Handler = Callable[[Scope, Command], Answer | None]


class Action(NamedTuple):
    """A command about a thing in sight."""

    scope: Scope
    thing: Thing
    preposition: str
    other: Thing | None
    words: str
    """The second noun, if it is not a thing in sight."""

    def is_in(self, place: int) -> bool:
        return bool(self.scope.situation.values[self.thing.where] == place)

    def is_open(self, container: Thing) -> bool:
        return container.opened is not None and bool(self.scope.situation.values[container.opened])

    def move(self, verb: str) -> Answer | None:
        """The built-in move, or the option that replaces it."""
        return self.attempt(Command(verb, self.thing.number), self.thing.moves.get(verb))

    def attempt(self, command: Command, offer: Offer | None) -> Answer | None:
        scope = self.scope
        made = scope.try_offer(offer) if offer and scope.in_room else None
        return made or scope.try_command(command)


def _about_a_thing(handler: Callable[[Action], Answer | None], *prepositions: str) -> Handler:
    def handle(scope: Scope, command: Command) -> Answer | None:
        _, noun, preposition, noun2 = command
        if not isinstance(noun, int) or (preposition and preposition not in prepositions):
            return None
        other, words = (scope.things[noun2], "") if isinstance(noun2, int) else (None, noun2)
        return handler(Action(scope, scope.things[noun], preposition, other, words))

    return handle


def _take(action: Action) -> Answer | None:
    scope, thing, _, holder, words = action
    if words and words not in GROUND and not scope.scenery().issuperset(words.split()):
        return None
    if holder and holder.inside and not action.is_in(holder.inside) and not action.is_in(CARRIED):
        return scope.no("take.not_held" if holder.is_character else "take.not_inside", thing=thing, holder=holder)
    if made := action.move("take"):
        return made
    if action.is_in(CARRIED):
        return scope.no("take.carried", thing=thing)
    if thing.is_character:
        return scope.no("take.character", thing=thing)
    if thing.fixed and (reason := render_line(thing.fixed, scope.situation, "refusal")).runs:
        return Refusal(reason, Why.IMPOSSIBLE)
    return scope.no("take.fixed", thing=thing)


def _cannot_let_go(action: Action) -> Refusal | None:
    thing, situation = action.thing, action.scope.situation
    if not action.is_in(CARRIED):
        holder = situation.program.world.places.get(situation.values[thing.where])
        if isinstance(holder, Thing):
            return action.scope.no("drop.inside", thing=thing, holder=holder)
        return action.scope.no("drop.not_carried", thing=thing)
    return action.scope.no("drop.keep", thing=thing) if thing.keep or not situation.program.adventure else None


def _for_want_of_light(action: Action) -> Refusal:
    return action.scope.no("drop.in_the_dark" if action.scope.situation.dark else "drop.last_light")


def _drop(action: Action) -> Answer | None:
    if action.preposition and action.words not in GROUND:
        return None
    return action.move("drop") or _cannot_let_go(action) or _for_want_of_light(action)


def _put(action: Action) -> Answer | None:
    scope, thing, _, container, words = action
    if words:
        return None
    if not container:
        question = Question(scope.message("put.where", thing=thing), Command("put", thing.number, "in"), True)
        return _cannot_let_go(action) or question
    command = Command("put", thing.number, "in", container.number)
    if made := action.attempt(command, scope.situation.program.world.put(thing, container)):
        return made
    if container.opened is None:
        return scope.no("put.no_container", thing=container)
    if action.is_in(container.inside):
        return scope.no("put.already", thing=thing)
    if thing.inside:
        return scope.no("put.in_itself" if thing is container else "put.too_large", thing=thing, container=container)
    if not action.is_open(container):
        return scope.no("things.closed", thing=container)
    return _cannot_let_go(action) or _for_want_of_light(action)


def _open(action: Action) -> Answer | None:
    scope, thing, _, key, words = action
    if words:
        return None
    if (not key or key is thing.key) and (made := action.move("open")):
        return made
    if thing.opened is None:
        return (
            scope.no("open.useless", key=key)
            if key and action.move("open")
            else scope.no("open.no_container", thing=thing)
        )
    if action.is_open(thing):
        return scope.no("open.already", thing=thing)
    if not key:
        return scope.no("open.locked", thing=thing)
    if not thing.key:
        return scope.no("open.not_locked", thing=thing)
    return (
        scope.no("drop.not_carried", thing=key)
        if key is thing.key
        else scope.no("open.wrong_key", key=key, thing=thing)
    )


def _close(action: Action) -> Answer | None:
    thing = action.thing
    if action.words:
        return None
    if made := action.move("close"):
        return made
    if thing.opened is None:
        return action.scope.no("close.no_container", thing=thing)
    if not action.is_open(thing):
        return action.scope.no("close.already", thing=thing)
    return (
        _for_want_of_light(action)
        if action.scope.situation.program.adventure
        else action.scope.no("close.no_need", thing=thing)
    )


def _talk_to(action: Action) -> Answer:
    return action.move("talk") or action.scope.no("talk.silent", thing=action.thing)


def _talk(scope: Scope, command: Command) -> Answer | None:
    if command != Command("talk"):
        return _about_a_thing(_talk_to, "about", "for")(scope, command)
    company = [thing for thing in scope.in_sight if thing.is_character]
    if len(company) > 1:
        return Question(scope.message("talk.who"), command)
    return _talk_to(Action(scope, company[0], "", None, "")) if company else scope.no("talk.nobody")


def _examine(action: Action) -> Answer:
    return Reply(describe.examine(action.scope.situation, action.thing))


def _read(action: Action) -> Answer:
    text = render(action.thing.read, action.scope.situation)
    return Reply(text) if text else action.scope.no("things.unreadable", thing=action.thing)


def _look(scope: Scope, command: Command) -> Answer | None:
    if command.preposition:
        return None
    if command.noun in SELF:
        return _inventory(scope, Command("inventory"))
    return Reply(describe.describe(scope.situation)) if command.noun in ("", "room", "here") else None


def _inventory(scope: Scope, command: Command) -> Answer | None:
    return Reply(describe.inventory(scope.situation)) if scope.things and command == Command("inventory") else None


def _score(scope: Scope, command: Command) -> Answer | None:
    if command != Command("score"):
        return None
    return Reply([status(scope.situation) or say(scope.message("line.no_score"), "notice")])


VERBS: dict[str, Handler] = {
    "go": go,
    "take": _about_a_thing(_take, "from", "off", "in"),
    "drop": _about_a_thing(_drop, "in"),
    "put": _about_a_thing(_put, "in"),
    "open": _about_a_thing(_open, "with"),
    "close": _about_a_thing(_close, "with"),
    "talk": _talk,
    "examine": _about_a_thing(_examine),
    "read": _about_a_thing(_read),
    "look": _look,
    "inventory": _inventory,
    "score": _score,
}
