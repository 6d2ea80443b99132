"""Lowering the built-in moves on things, and characters who wander."""

from collections import defaultdict
from functools import cache, cached_property

from storyrunner.compiler.events import EventCompiler, chance
from storyrunner.compiler.travel import branch
from storyrunner.core.program import CARRIED, NOWHERE, ROOM, Prop
from storyrunner.core.steps import Arm, Assign, Command, Describe, Offer, Pick, Show, Site, Step
from storyrunner.language.expression import FALSE, TRUE, Expr, all_of, build, const, equals, negate, slot
from storyrunner.language.text import Text, When, plain
from storyrunner.model.story import PLAYER, Event, State, Thing, Wandering, chain, every_event
from storyrunner.prose.english import definite, subject


class ThingCompiler:
    def __init__(self, events: EventCompiler) -> None:
        self.events = events
        self.layout = events.layout
        self.world = self.layout.world
        self.adventure = self.layout.model.adventure
        self.world.put = cache(self._put)
        # Known before any command is read, since `unlock box with key` is `open box` only with the right key.
        for id, thing in self.layout.model.things.items():
            self.layout.props[id].key = None if thing.key is None else self.layout.props[thing.key]

    @cached_property
    def _destinations(self) -> dict[str, set[str | None]]:
        """Where effects can send each thing."""
        model, found = self.layout.model, defaultdict(set)
        holders: list[State | Event] = [*model.states.values(), *chain(every_event(model))]
        for effect in (effect for holder in holders for effect in holder.effects if effect.kind == "move"):
            found[effect.name].add(effect.destination)
        return found

    def _can_be_carried(self, thing: Thing) -> bool:
        is_handed_over = thing.id in self.layout.model.inventory or PLAYER in self._destinations[thing.id]
        return not thing.is_character and (thing.fixed is None or is_handed_over)

    def fill(self, thing: Thing, prop: Prop) -> None:
        layout, name = self.layout, definite(prop)
        prop.description, prop.read = layout.text(thing.description), layout.text(thing.read)
        prop.fixed = None if thing.fixed is None else layout.text(thing.fixed)
        moves, carried = prop.moves, layout.carried(prop)
        if not (self._can_be_carried(thing) or self._destinations[thing.id] or thing.wanders):
            layout.program.unchanging.add(prop.where)
        if thing.talk:
            step = self.events.sequence((thing.talk,), self.events.travel.back, None)
            moves["talk"] = self._offer(Command("talk", prop.number), f"talk to {name}", prop.in_sight, step)
        if thing.is_character:
            return
        if thing.fixed is None:
            can = all_of((negate(carried), prop.in_sight))
            moves["take"] = self._change(Command("take", prop.number), f"take {name}", can, prop.where, const(CARRIED))
        if prop.opened is not None:
            can = all_of((negate(slot(prop.opened)), prop.in_sight, layout.has(prop.key) if prop.key else TRUE))
            moves["open"] = self._change(Command("open", prop.number), f"open {name}", can, prop.opened, TRUE)
        if self.adventure and not thing.keep and self._can_be_carried(thing):
            moves["drop"] = self._tidy(Command("drop", prop.number), f"drop {name}", carried, prop.where, slot(ROOM))
        if self.adventure and prop.opened is not None:
            can = all_of((slot(prop.opened), prop.in_sight))
            moves["close"] = self._tidy(Command("close", prop.number), f"close {name}", can, prop.opened, FALSE)

    def _put(self, item: Prop, container: Prop) -> Offer | None:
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

    def _wander(self, thing: Thing, wandering: Wandering, after: Step) -> Step:
        layout, prop = self.layout, self.layout.props[thing.id]
        where, lit = slot(prop.where), negate(self.world.dark)
        site = Site(f"{definite(prop)} wandering", thing.place, None)

        def if_seen(step: Step, verb: str, rest: str = "") -> Step:
            words: Text = plain(f"{subject(prop, verb)}{rest}.")
            return Show((When(all_of((layout.in_room(prop), lit)), words, ()),), step)

        arrival = if_seen(after, "comes", " in")
        arms = []
        for id in wandering.among:
            room = layout.scenes[id]
            step = if_seen(Assign(((prop.where, const(room.room)),), arrival), "leaves")
            arms.append(Arm(build("!=", where, const(room.room)), 1, step, room.heading))
        return branch(
            equals(where, NOWHERE),
            after,
            chance(wandering.chance, Pick(tuple(arms), after, site), after, site),
        )
