"""The `transitions` machine that runs a game. docs/playing.md says what a program can do with it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import transitions
from transitions import Event, Machine, MachineError, Transition
from transitions.core import Condition, listify

from storyrunner.core import steps
from storyrunner.core.moves import offers
from storyrunner.core.program import HERE, MENU, Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import State, Step
from storyrunner.support.graphs import reachable


class Vetoed(Exception):
    """A program has refused a change of state."""


class Reader:
    """The machine's model. Its `state` is stored once, in the slot where expressions read it."""

    def __init__(self, values: list[Any], names: dict[int, str], models: list[Any]) -> None:
        self._values, self._names, self.models = values, names, models
        self.firing: _StoryTrigger | None = None
        """The trigger that the story is firing, until its state is reached."""
        self.entry: Callable[[], None] | None = None

    @property
    def state(self) -> str:
        return self._names[self._values[HERE]]

    @state.setter
    def state(self, name: str) -> None:
        if (firing := self.firing) and name == firing.dest:
            self._values[HERE], self.firing = firing.target.number, None
        elif name != self.state:
            raise MachineError("Only a trigger can move the story. Add one of your own with `add_transition`.")
        for model in self.models:
            if model is not self:
                model.state = name

    def enter(self, *args: Any, **kwargs: Any) -> None:
        """Every state's first callback."""
        if self.entry:
            self.entry()


class _Leader(Reader):
    """A callback that is given by name is looked for in the models that a program has added.

    It is a class apart because `__getattr__` slows every other attribute too.
    """

    def __getattr__(self, name: str) -> Any:
        models = vars(self).get("models", ())
        found = [getattr(model, name) for model in models if model is not self and hasattr(model, name)]
        if len(found) == 1:
            return found[0]
        if not found and not name.startswith(("on_enter_", "on_exit_")):
            raise AttributeError(name)
        return lambda *args, **kwargs: sum(not each(*args, **kwargs) for each in found) == 0


class _NamedState(transitions.State):
    """Its name is a plain attribute: the library reads it many times in each trigger."""

    name = value = ""

    def __init__(self, name: str, on_enter: Callable[..., None]) -> None:
        super().__init__(name, on_enter)
        self.name = self.value = name


class _StoryTrigger(Event):
    """`to_ID` or `back_ID`. It has one transition for each state that it has been needed from."""

    def __init__(self, name: str, machine: "StoryMachine", target: State) -> None:
        super().__init__(name, machine)
        self.target, self.dest, self._reader = target, machine.name_of(target), machine.reader
        self._callbacks: tuple[tuple[Any, Any], ...] = ()

    def link(self, source: str) -> Transition:
        if source not in self.transitions:
            super().add_transition(link := Transition(source, self.dest))
            link.conditions.append(Condition(self._is_taken))
            for moment, callback in self._callbacks:
                link.add_callback(moment, callback)
        return self.transitions[source][0]

    def _is_taken(self, *args: Any, **kwargs: Any) -> bool:
        """Every link's guard: the story's own conditions and luck have led here."""
        return self._reader.firing is self

    def add_callback(self, trigger: Any, func: Any) -> None:
        self._callbacks += ((trigger, func),)
        super().add_callback(trigger, func)

    def add_transition(self, transition: Transition) -> None:
        """A second transition would never be tried, so the story's own takes its conditions and callbacks."""
        if transition.dest != self.dest:
            raise ValueError(f"`{self.name}` leads only to `{self.dest}`. Give your transition another trigger.")
        for part in ("conditions", "prepare", "before", "after"):
            getattr(self.link(str(transition.source)), part).extend(getattr(transition, part))


class _ProgramTrigger(Event):
    machine: "StoryMachine"

    def add_transition(self, transition: Transition) -> None:
        """The state is changed by a whole move, which can be undone, and which fails as one."""
        if transition.dest is not None:
            onward = self.machine.events.get(f"to_{transition.dest}")
            if not isinstance(onward, _StoryTrigger):
                raise ValueError(f"The story has no state `{transition.dest}`.")
            transition.dest = None
            transition.after = [lambda *args, **kwargs: self.machine.jump(onward.target), *transition.after]
        super().add_transition(transition)


class StoryMachine(Machine):
    """It gets its states and transitions as they are first used, so that a large story starts at once."""

    event_cls = _ProgramTrigger

    def __init__(self, situation: Situation, jump: Callable[[State], None]) -> None:
        """`jump` makes the move that a program's own trigger asks for."""
        super().__init__(model=None, initial=None, auto_transitions=False)
        self.jump = jump
        self._situation = situation
        self._names: dict[int, str] = {}
        self.reader = Reader(situation.values, self._names, self.models)
        self._triggers: dict[tuple[str, State], _StoryTrigger] = {}
        self._removed: set[tuple[str, str]] = set()
        self.initial = self.name_of(situation.state)

    def go(self, state: State, how: str, entry: Callable[[], None] | None = None) -> None:
        """Fire `to_ID` or `back_ID`, with `entry` as the state's first callback. Raises Vetoed."""
        trigger, reader = self._triggers.get((how, state)) or self._trigger(how, state), self.reader
        if (source := reader.state) not in trigger.transitions:
            if (trigger.name, source) in self._removed:
                raise Vetoed
            trigger.link(source)
        # A program may have replaced the list.
        if reader.models and reader.enter not in (callbacks := self.states[trigger.dest].on_enter):
            callbacks.insert(0, reader.enter)
        reader.firing, reader.entry = trigger, entry
        try:
            if not trigger.trigger(reader):
                raise Vetoed
        except BaseException:
            reader.firing = None
            raise

    def return_to(self, state: State) -> None:
        if state is not self._situation.state:
            self.go(state, "back")

    def fall_back_to(self, state: State) -> None:
        """Take back a move that has failed. No condition or callback can prevent that."""
        try:
            with suppress(Vetoed):
                self.return_to(state)
        finally:
            if state is not self._situation.state:
                self.reader.firing = self._trigger("back", state)
                self.set_state(self.name_of(state), self.reader)

    def name_of(self, state: State) -> str:
        """The id, but for those that `transitions` would read as something else. No two ids share a name."""
        if state.number not in self._names:
            name = self._names[state.number] = f"{state.id} " if state.id.rstrip(" ") in ("*", "=", "") else state.id
            self.add_states(_NamedState(name, self.reader.enter))
        return self._names[state.number]

    def _trigger(self, how: str, state: State) -> _StoryTrigger:
        if (how, state) not in self._triggers:
            name = f"{how}_{self.name_of(state)}"
            self.events[name] = self._triggers[how, state] = _StoryTrigger(name, self, state)
        return self._triggers[how, state]

    def complete(self) -> None:
        """Add every state and link, and bind the triggers, for a program to use."""
        if self.models:
            return
        program = self._situation.program
        for state in program.states:
            self._trigger("to", state)
            self._trigger("back", state)
            self.states.move_to_end(self.name_of(state))
        for source, target in _links(program):
            self._trigger("to", target).link(self.name_of(source))
        self.add_model(self.reader)

    def add_model(self, model: Any, initial: Any = None) -> None:
        """Every model is where the game is."""
        self.reader.__class__ = _Leader
        super().add_model(model, self.reader.state)

    def remove_transition(self, trigger: str, source: Any = "*", dest: Any = "*") -> None:
        """A link of the story's stays closed until it is added again."""
        event = self.events[trigger]
        if not isinstance(event, _StoryTrigger):
            super().remove_transition(trigger, source, dest)
        elif dest == "*" or event.dest in listify(dest):
            for name in self.states if source == "*" else listify(source):
                event.transitions.pop(name, None)
                self._removed.add((trigger, name))

    def __getattr__(self, name: str) -> Any:
        """It has its model's `state`, triggers and tests, like a machine that is its own model."""
        if name == "state" or (not name.startswith("_") and name in vars(self.reader)):
            return getattr(self.reader, name)
        return super().__getattr__(name)


def _links(program: Program) -> Iterator[tuple[State, State]]:
    """Where each state can lead. Where a `return` leads depends on the game, so that link is added when taken."""
    talkative = [thing for thing in program.world.things if thing.options or "talk" in thing.moves]
    nested: dict[State, list[Step]] = {}
    for wait, settle, _ in program.menus:
        nested.setdefault(wait.state, []).append(settle)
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
                    return [step.targets.get(state.number, state.settle)]
                case steps.Switch() if step.slot == MENU:
                    return [state.settle, *nested.get(state, ())]
                case steps.Wait():
                    return [offer.next for offer in offers(program, step, talkative)]
            return []

        targets = {step.state for step in reachable([state.opening], onward) if isinstance(step, steps.Enter)}
        yield from ((state, target) for target in sorted(targets, key=lambda target: target.number))
