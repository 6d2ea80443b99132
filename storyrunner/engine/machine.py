"""The `transitions` machine of one game."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from transitions import Event, Machine, State, Transition

from storyrunner.core import steps
from storyrunner.core.moves import offers
from storyrunner.core.program import HERE, Program
from storyrunner.core.steps import Scene, Step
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


class StoryMachine:
    """Adds states and transitions as they are first used, so that a game starts at once in a story of any size."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._scene = program.first
        self._starting = False
        first = state_name(program.first)
        self._machine = Machine(model=None, states=[first], initial=first, auto_transitions=False)
        # Binding `is_…`, `to_…` and `may_…` to a model costs more than a move, so that waits until `whole`.
        self._model: Any = SimpleNamespace(state=first)

    def go(self, scene: Scene, how: str = "to") -> None:
        """`how` is `to` for the story's own links, and `back` for undo and restart. Raises Vetoed."""
        if self._starting:
            self._starting = False
            self.return_to(scene)
            return
        # A program may have fired a trigger itself, but the story alone says where the game is.
        source = self._model.state = state_name(self._scene)
        target = state_name(scene)
        try:
            if not self._link(how, source, target).trigger(self._model):
                raise Vetoed
        finally:
            if self._model.state == target:
                self._scene = scene

    def expect_start(self) -> None:
        """The next state to be entered is the first, to which no link leads."""
        self._starting = True

    def return_to(self, scene: Scene) -> None:
        if scene is not self._scene:
            self.go(scene, "back")

    def fall_back_to(self, scene: Scene) -> None:
        """Follow a game that has been put back after a failure. No callback can prevent that."""
        self._starting = False
        try:
            self.return_to(scene)
        except Vetoed:
            pass
        finally:
            self._scene, self._model.state = scene, state_name(scene)

    def whole(self) -> Machine:
        """The machine with every state and link, for a program to attach callbacks to."""
        machine = self._machine
        if self._model is not machine:
            for scene in self._program.scenes:
                for how in ("to", "back"):
                    self._trigger(how, state_name(scene))
            for source, target in _links(self._program):
                self._link("to", state_name(source), state_name(target))
            machine.add_model(machine, initial=state_name(self._scene))
            self._model = machine
        return machine

    def _trigger(self, how: str, target: str) -> Event:
        machine, name = self._machine, f"{how}_{target}"
        if name not in machine.events:
            machine.events[name] = _Trigger(name, machine)
            if target not in machine.states:
                machine.states[target] = State(target)
        return machine.events[name]

    def _link(self, how: str, source: str, target: str) -> Event:
        trigger = self._trigger(how, target)
        if source not in trigger.transitions:
            trigger.add_transition(Transition(source, target))
        return trigger


def state_name(scene: Scene) -> str:
    """The id, but for those that `transitions` would read as something else. No two ids share a name."""
    return f"{scene.id} " if scene.id.rstrip(" ") in ("*", "=", "") else scene.id


def _links(program: Program) -> Iterator[tuple[Scene, Scene]]:
    """Where each state can lead. Where a `return` leads depends on the game, so that link is added when taken."""
    talkative = [prop for prop in program.world.props if prop.options or "talk" in prop.moves]
    for scene in program.scenes:

        def onward(step: Step, scene: Scene = scene) -> list[Step]:
            match step:
                case steps.Assign() | steps.Roll() | steps.Show() | steps.Describe() | steps.Note():
                    return [step.next]
                case steps.Branch() | steps.Chance():
                    return [step.yes, step.no]
                case steps.Pick():
                    return [step.otherwise, *(arm.next for arm in step.arms)]
                case steps.Switch() if step.slot == HERE:
                    return [scene.settle]
                case steps.Wait():
                    return [offer.next for offer in offers(program, step, talkative)]
            return []

        targets = {step.scene for step in reachable([scene.opening], onward) if isinstance(step, steps.Enter)}
        yield from ((scene, target) for target in sorted(targets, key=lambda target: target.number))
