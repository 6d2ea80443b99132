"""Lowering a whole story: its states, and what they share."""

from functools import cached_property
from itertools import count

from storyrunner.compiler.events import EventCompiler, changes_health
from storyrunner.compiler.layout import Layout
from storyrunner.compiler.things import ThingCompiler
from storyrunner.compiler.travel import FORGET, Travel, branch
from storyrunner.core.program import MOVED, ROOM, STACK, Program, Promise
from storyrunner.core.steps import (
    Assign,
    Branch,
    Command,
    Describe,
    End,
    Offer,
    Scene,
    Show,
    Site,
    Step,
    Wait,
)
from storyrunner.language.expression import FALSE, TRUE, Expr, any_of, build, const, slot
from storyrunner.model.story import Model, Option, State
from storyrunner.parser.commands import Vocabulary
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
        self.travel = Travel(self.layout)
        self.events = EventCompiler(self.layout, self.travel)
        self.things = ThingCompiler(self.events)
        self._ranks = count(1)
        every_turn = self.events.sequence(model.every_turn, self.travel.back, None)
        self._turn = Assign(((MOVED, FALSE),), every_turn)
        self._turn_in_room = Assign(((MOVED, FALSE),), self.things.wandering(every_turn))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.program)

    def compile(self) -> Program:
        model, layout, program = self.model, self.layout, self.program
        # States, then things, then the top level: ranks follow the order of the menu.
        for state, scene in zip(model.states.values(), program.scenes, strict=True):
            self._state(state, scene)
        for thing, prop in zip(model.things.values(), program.world.props, strict=True):
            prop.options = self._offers(thing.options, program.world.claims, None, prop.in_sight, prop.number)
            self.things.fill(thing, prop)
        program.world.has_labels = any(offer.label for prop in program.world.props for offer in prop.options)
        program.options = self._offers(model.options, program.claims, None)
        self.events.finish()
        self.travel.finish()
        program.start, program.first = self.travel.entries[model.start], layout.scenes[model.start]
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

    def _state(self, state: State, scene: Scene) -> None:
        scene.text = self.layout.text(state.text)
        scene.settle = End(scene) if state.ending else self._settle(state, scene)
        step = (state.last and self.travel.leave(state.last, None, state.id)) or scene.settle
        step = self.events.sequence(state.events, step, state.id)
        if state.effects:
            step = Describe(Show((), step, "event") if changes_health(state.effects) else step)
            step = self.events.effects(state.effects, step, Site(f"the state {code(state.id)}", state.place, state.id))
        else:
            step = Describe(step)
        if state.room:
            scene.dark_text = self.layout.text(state.room.dark_text)
            step = Assign(((ROOM, const(scene.room)),), Branch(_REMEMBERS, Assign(FORGET, step), step))
        self.travel.entries[state.id].next = scene.opening = step

    def _settle(self, state: State, scene: Scene) -> Step:
        wait = Wait(scene, self._offers(state.own_options, scene.claims, state))
        scene.exits = wait.offers[len(state.options) :]
        step: Step = wait
        if self.events.counts_moves:
            step = Branch(slot(MOVED), self._turn_in_room if state.room else self._turn, step)
        step = self.travel.unless_dead(scene, step)
        if state.to is None:
            return step
        return branch(any_of(offer.open for offer in wait.offers), step, self.travel.arrive(state.to))

    def _offers(
        self,
        options: tuple[Option, ...],
        claims: Claims,
        state: State | None,
        visible: Expr = TRUE,
        thing: int | None = None,
    ) -> tuple[Offer, ...]:
        offers = []
        for option in options:
            offer = self.events.option(option, state.id if state else None, state.to if state else None, visible)
            offer.thing = thing
            if option.commands or option.exit is not None:
                self._claim(option, offer, claims)
            offers.append(offer)
        return tuple(offers)

    def _claim(self, option: Option, offer: Offer, claims: Claims) -> None:
        commands = [
            command for written in option.commands for command in self._vocabulary.commands(written, offer.thing)
        ]
        if option.exit is None:
            offer.typed = option.commands[0]
        else:
            commands[:0] = self._vocabulary.exit_commands(option.exit)
            offer.typed, offer.exit, offer.built_in = option.exit, option.exit, True
            offer.leads_to = None if option.to is None else self.layout.scenes[option.to]
        offer.commands = tuple(dict.fromkeys(commands))
        offer.rank = next(self._ranks)
        for command in offer.commands:
            claims.setdefault(command, []).append(offer)
