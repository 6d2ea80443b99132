"""Lowering a whole story: its states, and what they share."""

from functools import cached_property
from itertools import count

from storyrunner.compiler.events import EventCompiler
from storyrunner.compiler.jumps import FORGET, Travel, branch
from storyrunner.compiler.slot_layout import Layout
from storyrunner.compiler.things import ThingCompiler
from storyrunner.core.expression import FALSE, TRUE, any_of, build, const, slot
from storyrunner.core.program import MOVED, ROOM, STACK, Program, Promise, Thing
from storyrunner.core.steps import (
    Assign,
    Branch,
    Command,
    Describe,
    End,
    Offer,
    Show,
    Site,
    State,
    Step,
    Wait,
)
from storyrunner.core.text import Message
from storyrunner.model.flow import changes_health, on_entry
from storyrunner.model.story import Model, Option, StateDef
from storyrunner.parser.vocabulary import Vocabulary
from storyrunner.support.words import code

Claims = dict[Command, list[Offer]]

_REMEMBERS = build("!=", slot(STACK[0]), const(0))


def compile_story(model: Model) -> Program:
    """The model must be free of errors."""
    return _StoryCompiler(model).compile()


class _StoryCompiler:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.layout = Layout(model)
        self.program = self.layout.program
        wanders = any(thing.wanders for thing in model.things.values())
        self.program.world.counts_moves = bool(model.every_turn) or wanders
        self.travel = Travel(self.layout)
        self.events = EventCompiler(self.layout, self.travel)
        self.things = ThingCompiler(self.events)
        self._ranks = count(1)
        every_turn = self.events.sequence(model.every_turn, self.travel.back, None, "story/every_turn")
        self._turn = Assign(((MOVED, FALSE),), every_turn)
        self._turn_in_room = Assign(((MOVED, FALSE),), self.things.wandering(every_turn))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.program)

    def compile(self) -> Program:
        model, layout, program = self.model, self.layout, self.program
        # States, then things, then the top level: ranks follow the order of the menu.
        for definition, state in zip(model.states.values(), program.states, strict=True):
            self._state(definition, state)
        for written, thing in zip(model.things.values(), program.world.things, strict=True):
            thing.options = self._offers(written.options, f"{thing.path}/options", program.world.claims, thing=thing)
            self.things.fill(written, thing)
        program.world.has_labels = any(offer.label for thing in program.world.things for offer in thing.options)
        program.options = self._offers(model.options, "story/options", program.claims)
        self.events.finish()
        self.travel.finish()
        program.start, program.first = self.travel.entries[model.start], layout.states[model.start]
        program.renamed_events = {
            old: name for name, event in model.events.items() for old in event.was if old not in model.events
        }
        program.intro = layout.text(model.intro)
        program.status = None if model.status is None else layout.text(model.status)
        program.promises = [
            Promise(kind, layout.lower(formula.expr), formula.written, formula.place)
            for kind, formula in model.promises
        ]
        return program

    def _state(self, definition: StateDef, state: State) -> None:
        path = state.path
        state.text = self.layout.text(definition.text) if state.written else (Message("game.death", {}),)
        if definition.ending:
            state.settle = state.stop = End(state)
        else:
            state.settle = self._settle(definition, state, path)
        if definition.effects or definition.events or definition.last:
            site = Site(Message("site.state", {"state": code(state.id)}), state.place, state.id, path)
            step = self.events.outcome(on_entry(definition), state.settle, site, "events")
            step = Describe(Show((), step, "event") if changes_health(definition.effects) else step)
            step = self.events.effects(definition.effects, step, site)
        else:
            step = Describe(state.settle)
        if definition.room:
            state.dark_text = self.layout.text(definition.room.dark_text)
            step = Assign(((ROOM, const(state.room)),), Branch(_REMEMBERS, Assign(FORGET, step), step))
        self.travel.entries[definition.id].next = state.opening = step

    def _settle(self, definition: StateDef, state: State, path: str) -> Step:
        options = self._offers(definition.options, f"{path}/options", state.claims, definition)
        if definition.room:
            state.exits = self._offers(definition.room.exits, f"{path}/exits", state.claims, definition)
        wait = state.stop = Wait(state, options + state.exits)
        step: Step = wait
        if self.program.world.counts_moves:
            step = Branch(slot(MOVED), self._turn_in_room if definition.room else self._turn, step)
        step = self.travel.unless_dead(state, step)
        if definition.to is None:
            return step
        return branch(any_of(offer.open for offer in wait.offers), step, self.travel.arrive(definition.to))

    def _offers(
        self,
        options: tuple[Option, ...],
        path: str,
        claims: Claims,
        state: StateDef | None = None,
        thing: Thing | None = None,
    ) -> tuple[Offer, ...]:
        id, default = (state.id, state.to) if state else (None, None)
        offers = []
        for position, option in enumerate(options, 1):
            offer = self.events.option(option, f"{path}/{position}", id, default, thing.in_sight if thing else TRUE)
            offer.thing = thing.number if thing else None
            if option.commands or option.exit is not None:
                self._claim(option, offer, claims)
            offers.append(offer)
        return tuple(offers)

    def _claim(self, option: Option, offer: Offer, claims: Claims) -> None:
        commands = [
            command for written in option.commands for command in self._vocabulary.commands(written, offer.thing)
        ]
        if option.exit is None:
            offer.command = option.commands[0]
        else:
            commands[:0] = self._vocabulary.exit_commands(option.exit)
            offer.command, offer.exit, offer.built_in = option.exit, option.exit, True
            offer.leads_to = None if option.to is None else self.layout.states[option.to]
        offer.commands = tuple(dict.fromkeys(commands))
        offer.rank = next(self._ranks)
        for command in offer.commands:
            claims.setdefault(command, []).append(offer)
