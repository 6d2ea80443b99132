"""Lowering the built-in moves on things, and characters who wander."""

from collections import defaultdict
from functools import cache, cached_property

from storyrunner.compiler.events import EventCompiler, chance
from storyrunner.compiler.jumps import branch
from storyrunner.core.expression import FALSE, TRUE, Expr, all_of, build, const, equals, negate, slot
from storyrunner.core.program import CARRIED, NOWHERE, ROOM, Thing
from storyrunner.core.steps import Arm, Assign, Command, Describe, Offer, Pick, Show, Site, Step
from storyrunner.core.text import Text, When, plain
from storyrunner.model.story import PLAYER, Event, StateDef, ThingDef, Wandering, chain, every_event
from storyrunner.rendering.english import definite, subject


class ThingCompiler:
    def __init__(self, events: EventCompiler) -> None:
        self.events = events
        self.layout = events.layout
        self.world = self.layout.world
        self.adventure = self.layout.model.adventure
        self.world.put = cache(self._put)
        # Known before any command is read, since `unlock box with key` is `open box` only with the right key.
        for id, thing in self.layout.model.things.items():
            self.layout.things[id].key = None if thing.key is None else self.layout.things[thing.key]

    @cached_property
    def _destinations(self) -> dict[str, set[str | None]]:
        """Where effects can send each thing."""
        model, found = self.layout.model, defaultdict(set)
        holders: list[StateDef | Event] = [*model.states.values(), *chain(every_event(model))]
        for effect in (effect for holder in holders for effect in holder.effects if effect.kind == "move"):
            found[effect.name].add(effect.destination)
        return found

    def _can_be_carried(self, thing: ThingDef) -> bool:
        is_handed_over = thing.id in self.layout.model.inventory or PLAYER in self._destinations[thing.id]
        return not thing.is_character and (thing.fixed is None or is_handed_over)

    def fill(self, definition: ThingDef, thing: Thing) -> None:
        layout, name = self.layout, definite(thing)
        thing.description, thing.read = layout.text(definition.description), layout.text(definition.read)
        thing.fixed = None if definition.fixed is None else layout.text(definition.fixed)
        moves, carried = thing.moves, layout.carried(thing)
        if not (self._can_be_carried(definition) or self._destinations[definition.id] or definition.wanders):
            layout.program.unchanging.add(thing.where)
        if definition.talk:
            step = self.events.sequence((definition.talk,), self.events.travel.back, None)
            moves["talk"] = self._offer(Command("talk", thing.number), f"talk to {name}", thing.in_sight, step)
        if definition.is_character:
            return
        if definition.fixed is None:
            can = all_of((negate(carried), thing.in_sight))
            moves["take"] = self._change(
                Command("take", thing.number), f"take {name}", can, thing.where, const(CARRIED)
            )
        if thing.opened is not None:
            can = all_of((negate(slot(thing.opened)), thing.in_sight, layout.has(thing.key) if thing.key else TRUE))
            moves["open"] = self._change(Command("open", thing.number), f"open {name}", can, thing.opened, TRUE)
        if self.adventure and not definition.keep and self._can_be_carried(definition):
            moves["drop"] = self._tidy(Command("drop", thing.number), f"drop {name}", carried, thing.where, slot(ROOM))
        if self.adventure and thing.opened is not None:
            can = all_of((slot(thing.opened), thing.in_sight))
            moves["close"] = self._tidy(Command("close", thing.number), f"close {name}", can, thing.opened, FALSE)

    def _put(self, item: Thing, container: Thing) -> Offer | None:
        if "drop" not in item.moves or item.inside or container.opened is None:
            return None
        can = all_of((self.layout.carried(item), slot(container.opened), container.in_sight))
        command = Command("put", item.number, "in", container.number)
        return self._tidy(
            command,
            f"put {definite(item)} in {definite(container)}",
            can,
            item.where,
            const(container.inside),
        )

    def _tidy(self, command: Command, typed: str, can: Expr, written: int, value: Expr) -> Offer:
        if self.world.dark.op != "const":
            can = all_of((can, negate(Expr("after", (self.world.dark, value), written))))
        offer = self._change(command, typed, can, written, value)
        offer.tidies = True
        return offer

    def _change(self, command: Command, typed: str, can: Expr, written: int, value: Expr) -> Offer:
        step: Step = self.events.travel.back
        if command.verb == "open":
            step = Describe(step, int(command.noun))
        return self._offer(command, typed, can, Assign(((written, value),), Show(plain(f"You {typed}."), step)))

    def _offer(self, command: Command, typed: str, can: Expr, step: Step) -> Offer:
        return Offer(can, self.events.moved(step), (), commands=(command,), typed=typed, built_in=True)

    def wandering(self, after: Step) -> Step:
        for thing in reversed(self.layout.model.things.values()):
            if thing.wanders:
                after = self._wander(thing, thing.wanders, after)
        return after

    def _wander(self, definition: ThingDef, wandering: Wandering, after: Step) -> Step:
        layout, thing = self.layout, self.layout.things[definition.id]
        where, lit = slot(thing.where), negate(self.world.dark)
        site = Site(f"{definite(thing)} wandering", definition.place, None)

        def if_seen(step: Step, verb: str, rest: str = "") -> Step:
            words: Text = plain(f"{subject(thing, verb)}{rest}.")
            return Show((When(all_of((layout.in_room(thing), lit)), words, ()),), step)

        arrival = if_seen(after, "comes", " in")
        arms = []
        for id in wandering.among:
            room = layout.states[id]
            step = if_seen(Assign(((thing.where, const(room.room)),), arrival), "leaves")
            arms.append(Arm(build("!=", where, const(room.room)), 1, step, room.heading))
        return branch(
            equals(where, NOWHERE),
            after,
            chance(wandering.chance, Pick(tuple(arms), after, site), after, site),
        )
