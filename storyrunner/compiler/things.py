"""Lowering the built-in moves on things, and characters who wander."""

from collections import defaultdict
from functools import cached_property

from storyrunner.compiler.events import EventCompiler, chance
from storyrunner.compiler.jumps import branch
from storyrunner.core.expression import FALSE, TRUE, all_of, build, const, equals, negate, slot
from storyrunner.core.program import CARRIED, NOWHERE, ROOM, Thing
from storyrunner.core.steps import Arm, Assign, Pick, Show, Site, Step
from storyrunner.core.text import Message, When
from storyrunner.model.story import PLAYER, Event, StateDef, ThingDef, Wandering, chain, every_event


class ThingCompiler:
    def __init__(self, events: EventCompiler) -> None:
        self.events = events
        self.layout = events.layout
        self.world = self.layout.world
        self.adventure = self.layout.model.adventure
        # Known before any command is read, since `unlock box with key` is `open box` only with the right key.
        for id, thing in self.layout.model.things.items():
            self.layout.things[id].key = None if thing.key is None else self.layout.things[thing.key]
        self.world.carry = self.layout.model.carry
        if self.world.carry is not None:
            portable = [
                self.layout.things[id] for id, thing in self.layout.model.things.items() if self._can_be_carried(thing)
            ]
            if len(portable) > self.world.carry:
                held = build("+", *(build("if", self.layout.carried(thing), const(1), const(0)) for thing in portable))
                self.world.can_take = build("<", held, const(self.world.carry))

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
        layout, path, change = self.layout, thing.path, self.world.change
        thing.description = layout.text(definition.description)
        thing.read = layout.text(definition.read)
        thing.fixed = None if definition.fixed is None else layout.text(definition.fixed)
        moves, carried = thing.moves, layout.carried(thing)
        if not (self._can_be_carried(definition) or self._destinations[definition.id] or definition.wanders):
            layout.program.unchanging.add(thing.where)
        if definition.talk:
            step = self.events.sequence((definition.talk,), self.world.back, None, f"{path}/talk")
            moves["talk"] = self.world.move("talk", thing, thing.in_sight, step)
        if definition.is_character:
            return
        if definition.fixed is None:
            can = all_of((negate(carried), thing.in_sight, self.world.can_take))
            moves["take"] = change("take", thing, can, thing.where, const(CARRIED))
            if self.world.can_take is not TRUE:
                moves["take"].locked = all_of((negate(carried), thing.in_sight, negate(self.world.can_take)))
                advice = (Message("take.make_room", {}),) if self.adventure else ()
                moves["take"].reason = (Message("take.full", {"count": self.world.carry or 0}), *advice)
        if thing.opened is not None:
            can = all_of((negate(slot(thing.opened)), thing.in_sight, layout.has(thing.key) if thing.key else TRUE))
            moves["open"] = change("open", thing, can, thing.opened, TRUE)
        if self.adventure and not definition.keep and self._can_be_carried(definition):
            moves["drop"] = change("drop", thing, carried, thing.where, slot(ROOM))
        if self.adventure and thing.opened is not None:
            moves["close"] = change("close", thing, all_of((slot(thing.opened), thing.in_sight)), thing.opened, FALSE)

    def wandering(self, after: Step) -> Step:
        for thing in reversed(self.layout.model.things.values()):
            if thing.wanders:
                after = self._wander(thing, thing.wanders, after)
        return after

    def _wander(self, definition: ThingDef, wandering: Wandering, after: Step) -> Step:
        layout, thing = self.layout, self.layout.things[definition.id]
        where, lit = slot(thing.where), negate(self.world.dark)
        site = Site(Message("site.wanderer", {"thing": thing}), definition.place, None, f"{thing.path}/wanders")
        is_seen = all_of((layout.in_room(thing), lit))
        arrival = Show((When(is_seen, (Message("wanderer.arrives", {"thing": thing}),), ()),), after)
        leaving = (When(is_seen, (Message("wanderer.leaves", {"thing": thing}),), ()),)
        arms = []
        for id in wandering.among:
            room = layout.states[id]
            step = Show(leaving, Assign(((thing.where, const(room.room)),), arrival))
            arms.append(Arm(build("!=", where, const(room.room)), 1, step, room))
        return branch(
            equals(where, NOWHERE),
            after,
            chance(wandering.chance, Pick(tuple(arms), after, site), after, site),
        )
