"""Lowering what a story waits with: the options of a state, and those nested in an option."""

from functools import cached_property
from itertools import count
from typing import NamedTuple

from storyrunner.compiler.events import EventCompiler
from storyrunner.compiler.jumps import CLOSE_MENU, branch
from storyrunner.compiler.things import ThingCompiler
from storyrunner.core.expression import FALSE, TRUE, any_of, const, slot
from storyrunner.core.program import HERE, MENU, MOVED, Menu, Thing
from storyrunner.core.steps import Assign, Branch, Command, Offer, State, Step, Switch, Wait
from storyrunner.model.flow import inner_default
from storyrunner.model.size_limits import MAX_EVENTS
from storyrunner.model.story import Option
from storyrunner.parser.vocabulary import Vocabulary

Claims = dict[Command, list[Offer]]


class Owner(NamedTuple):
    """Whose options they are. Those of the top level have neither a state nor a thing."""

    state: str | None = None
    default: str | None = None
    """The nearest `to` around them."""
    thing: Thing | None = None
    around: Offer | None = None


class MenuCompiler:
    def __init__(self, events: EventCompiler, things: ThingCompiler) -> None:
        self.events = events
        self.layout, self.travel, self.program = events.layout, events.travel, events.layout.program
        self._ranks = count(1)
        # A nested option is listed before every top-level one, even before the one that it is nested in.
        self._nested_ranks = count(-MAX_EVENTS)
        every_turn = events.sequence(self.layout.model.every_turn, self.travel.back, None, "story/every_turn")
        self._turn = Assign(((MOVED, FALSE),), every_turn)
        self._turn_in_room = Assign(((MOVED, FALSE),), things.wandering(every_turn))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.program)

    def waiting(self, wait: Wait) -> Step:
        """Death and `every_turn` come first."""
        step: Step = wait
        if self.program.world.counts_moves:
            step = Branch(slot(MOVED), self._turn_in_room if wait.state.room else self._turn, step)
        return self.travel.unless_dead(wait.state, step)

    def offers(self, options: tuple[Option, ...], path: str, claims: Claims, owner: Owner) -> tuple[Offer, ...]:
        state, default, thing, around = owner
        in_sight = thing.in_sight if thing and not around else TRUE
        offers = []
        for position, option in enumerate(options, 1):
            opener = Switch(HERE, {}) if option.options else None
            offer, fired = self.events.option(option, f"{path}/{position}", state, default, in_sight, opener)
            if thing:
                offer.thing = thing.number
            if around:
                offer.around, offer.next = around, Assign(CLOSE_MENU, offer.next)
            if option.commands or option.exit is not None:
                self._claim(option, offer, claims)
            if opener:
                inner = Owner(state, inner_default(option, default), thing, offer)
                opener.targets = self._nest(option, offer, inner, fired)
            offers.append(offer)
        return tuple(offers)

    def _nest(self, option: Option, offer: Offer, inner: Owner, fired: Step) -> dict[int, Step]:
        """Make the option's menu in each state where it can be picked, and give the step that opens it there."""
        offer.claims = {}
        offers = self.offers(option.options, f"{offer.path}/options", offer.claims, inner)
        is_open = any_of(each.open for each in offers)
        closed = Assign(CLOSE_MENU, self.travel.back if inner.default is None else self.travel.arrive(inner.default))
        openings: dict[int, Step] = {}
        for state in self._states(inner):
            wait = Wait(state, offers, offer)
            self.program.menus.append(
                Menu(wait, branch(is_open, self.waiting(wait), closed), self.events.menus[option])
            )
            openings[state.number] = Assign(((MENU, const(len(self.program.menus))),), fired)
        return openings

    def _states(self, owner: Owner) -> list[State]:
        if owner.state is not None:
            return [self.layout.states[owner.state]]
        return [state for state in self.program.states if not state.ending and (state.room or not owner.thing)]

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
        offer.rank = next(self._nested_ranks if offer.around else self._ranks)
        for command in offer.commands:
            claims.setdefault(command, []).append(offer)
