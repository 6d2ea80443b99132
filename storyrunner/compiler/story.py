"""Lowering a whole story: its states, and what they share."""

from storyrunner.compiler.events import EventCompiler
from storyrunner.compiler.jumps import CLOSE_MENU, FORGET, Travel, branch
from storyrunner.compiler.menus import MenuCompiler, Owner
from storyrunner.compiler.slot_layout import Layout
from storyrunner.compiler.things import ThingCompiler
from storyrunner.core.expression import any_of, build, const, slot
from storyrunner.core.program import ROOM, STACK, Page, Program, Promise
from storyrunner.core.steps import Assign, Branch, Describe, End, Show, Site, State, Step, Wait
from storyrunner.core.text import Message
from storyrunner.model.flow import changes_health, on_entry
from storyrunner.model.story import Model, StateDef
from storyrunner.support.words import code

_REMEMBERS = build("!=", slot(STACK[0]), const(0))


def compile_story(model: Model) -> Program:
    """The model must be free of errors."""
    return _StoryCompiler(model).compile()


class _StoryCompiler:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.layout = Layout(model)
        self.program = self.layout.program
        self.program.language, self.program.messages = model.language, model.messages or None
        wanders = any(thing.wanders for thing in model.things.values())
        self.program.world.counts_moves = bool(model.every_turn) or wanders
        self.travel = Travel(self.layout)
        self.events = EventCompiler(self.layout, self.travel)
        self.things = ThingCompiler(self.events)
        self.menus = MenuCompiler(self.events, self.things)

    def compile(self) -> Program:
        model, layout, program = self.model, self.layout, self.program
        # States, then things, then the top level: ranks follow the order of the menu.
        for definition, state in zip(model.states.values(), program.states, strict=True):
            self._state(definition, state)
        for written, thing in zip(model.things.values(), program.world.things, strict=True):
            thing.options = self.menus.offers(
                written.options, f"{thing.path}/options", program.world.claims, Owner(thing=thing)
            )
            self.things.fill(written, thing)
        program.world.has_labels = any(offer.label for thing in program.world.things for offer in thing.options)
        program.options = self.menus.offers(model.options, "story/options", program.claims, Owner())
        program.mends = self.events.mends()
        self.events.finish()
        self.travel.finish()
        program.start, program.first = self.travel.entries[model.start], layout.states[model.start]
        program.former_keys = tuple(layout.former.keys.items())
        program.renamed_events = {
            old: name for name, event in model.events.items() for old in event.was if old not in model.events
        }
        program.id, program.health_name = model.id, model.health_name
        program.allows_undo, program.allows_hint = model.allows_undo, model.allows_hint
        program.pages = [Page(id, page.title or id, layout.text(page.text)) for id, page in model.pages.items()]
        program.intro = layout.text(model.intro)
        program.status = None if model.status is None else layout.text(model.status)
        program.promises = [
            Promise(kind, layout.lower(formula.expr), formula.written, formula.place)
            for kind, formula in model.promises
        ]
        program.answers = {number: tuple(words.values()) for number, words in layout.answers.items()}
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
        if self.model.menus:
            step = Assign(CLOSE_MENU, step)
        self.travel.entries[definition.id].next = state.opening = step

    def _settle(self, definition: StateDef, state: State, path: str) -> Step:
        owner = Owner(definition.id, definition.to)
        options = self.menus.offers(definition.options, f"{path}/options", state.claims, owner)
        if definition.room:
            state.exits = self.menus.offers(definition.room.exits, f"{path}/exits", state.claims, owner)
        wait = state.stop = Wait(state, options + state.exits)
        step = self.menus.waiting(wait)
        if definition.to is None:
            return step
        return branch(any_of(offer.open for offer in wait.offers), step, self.travel.arrive(definition.to))
