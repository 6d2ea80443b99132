"""The `transitions` machine of one game."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from transitions import Event, Machine, Transition
from transitions import State as MachineState

from storyrunner.core import steps
from storyrunner.core.moves import offers
from storyrunner.core.program import HERE, Program
from storyrunner.core.steps import State, Step
from storyrunner.runtime.story_cache import per_program
from storyrunner.support.graphs import reachable


class Vetoed(Exception):
    """A condition that a program attached to the machine has refused a change of state."""


class _Trigger(Event):
    """Gives its callbacks to the links that are added later too: those of `return`, undo and restart."""

    callbacks: tuple[tuple[str, Any], ...] = ()

    def add_callback(self, trigger: str, func: Any) -> None:
        self.callbacks += ((trigger, func),)
        super().add_callback(trigger, func)

    def add_transition(self, transition: Transition) -> None:
        for moment, callback in self.callbacks:
            transition.add_callback(moment, callback)
        super().add_transition(transition)


class _BareTrigger(Event):
    """For a machine that no program can reach. Looking for callbacks would take longer than the rest of a move."""

    def trigger(self, model: Any, *args: Any, **kwargs: Any) -> bool:
        model.state = self.transitions[model.state][0].dest
        return True


class _Chart:
    """A machine that gets its states and transitions as they are first used, so that a story starts at once."""

    def __init__(self, program: Program, trigger_type: type[Event]) -> None:
        first = state_name(program.first)
        self.machine = Machine(model=None, states=[first], initial=first, auto_transitions=False)
        self.links: dict[tuple[str, State, State], Event] = {}
        self._trigger_type = trigger_type

    def trigger(self, how: str, target: State) -> Event:
        machine, state = self.machine, state_name(target)
        if state not in machine.states:
            machine.states[state] = MachineState(state)
        if (name := f"{how}_{state}") not in machine.events:
            machine.events[name] = self._trigger_type(name, machine)
        return machine.events[name]

    def link(self, how: str, source: State, target: State) -> Event:
        trigger = self.trigger(how, target)
        trigger.add_transition(Transition(state_name(source), state_name(target)))
        self.links[how, source, target] = trigger
        return trigger


_shared_chart = per_program(lambda program: _Chart(program, _BareTrigger))


class StoryMachine:
    """The games of a story are models of one machine, until a program asks for a game's own."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._state = program.first
        self._starting = False
        self._chart = _shared_chart(program)
        self._model: Any = SimpleNamespace(state=state_name(program.first))

    def go(self, state: State, how: str = "to") -> None:
        """`how` is `to` for the story's own links, and `back` for undo and restart. Raises Vetoed."""
        if self._starting:
            self._starting = False
            self.return_to(state)
            return
        source, model = self._state, self._model
        trigger = self._chart.links.get((how, source, state)) or self._chart.link(how, source, state)
        if model is self._chart.machine:
            # A program may have fired a trigger itself, but the story alone says where the game is.
            model.set_state(state_name(source))
        try:
            allowed = trigger.trigger(model)
        except BaseException:
            self._state = state if model.state == state_name(state) else source
            raise
        if allowed or model.state == state_name(state):
            self._state = state
        if not allowed:
            raise Vetoed

    def expect_start(self) -> None:
        """The next state to be entered is the first, to which no link leads."""
        self._starting = True

    def return_to(self, state: State) -> None:
        if state is not self._state:
            self.go(state, "back")

    def fall_back_to(self, state: State) -> None:
        """Follow a game that has been put back after a failure. No callback can prevent that."""
        self._starting = False
        try:
            self.return_to(state)
        except Vetoed:
            pass
        finally:
            self._state, self._model.state = state, state_name(state)

    def whole(self) -> Machine:
        """The machine with every state and link, for a program to attach callbacks to."""
        if self._model is not self._chart.machine:
            chart = _Chart(self._program, _Trigger)
            for state in self._program.states:
                chart.trigger("to", state)
                chart.trigger("back", state)
            for source, target in _links(self._program):
                chart.link("to", source, target)
            chart.machine.add_model(chart.machine, initial=state_name(self._state))
            self._chart, self._model = chart, chart.machine
        return self._chart.machine


def state_name(state: State) -> str:
    """The id, but for those that `transitions` would read as something else. No two ids share a name."""
    return f"{state.id} " if state.id.rstrip(" ") in ("*", "=", "") else state.id


def _links(program: Program) -> Iterator[tuple[State, State]]:
    """Where each state can lead. Where a `return` leads depends on the game, so that link is added when taken."""
    talkative = [thing for thing in program.world.things if thing.options or "talk" in thing.moves]
    for state in program.states:

        def onward(step: Step, state: State = state) -> list[Step]:
            match step:
                case steps.Assign() | steps.Roll() | steps.Show() | steps.Describe() | steps.Note():
                    return [step.next]
                case steps.Branch() | steps.Chance():
                    return [step.yes, step.no]
                case steps.Pick():
                    return [step.otherwise, *(arm.next for arm in step.arms)]
                case steps.Switch() if step.slot == HERE:
                    return [state.settle]
                case steps.Wait():
                    return [offer.next for offer in offers(program, step, talkative)]
            return []

        targets = {step.state for step in reachable([state.opening], onward) if isinstance(step, steps.Enter)}
        yield from ((state, target) for target in sorted(targets, key=lambda target: target.number))
