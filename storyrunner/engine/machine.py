"""The `transitions` machine of one game."""

from collections.abc import Iterator

from transitions import Machine

from storyrunner.core import steps
from storyrunner.core.moves import offers
from storyrunner.core.program import HERE, Program
from storyrunner.core.steps import Scene, Step
from storyrunner.support.graphs import reachable


class Vetoed(Exception):
    """A condition that a program attached to the machine has refused a change of state."""


class StoryMachine:
    """Adds states and transitions as they are first used, so that a game starts at once in a story of any size."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._scene = first = program.first
        self._starting = False
        self._links: set[tuple[str, Scene, Scene]] = set()
        self._whole = False
        self._machine = Machine(states=[state_name(first)], initial=state_name(first), auto_transitions=False)

    def go(self, scene: Scene, how: str = "to") -> None:
        """`how` is `to` for the story's own links, and `back` for undo, load and restart."""
        machine = self._machine
        if self._starting:
            self._starting = False
            self.return_to(scene)
            return
        if (how, self._scene, scene) not in self._links:
            self._link(how, self._scene, scene)
        if machine.state != state_name(self._scene):
            machine.set_state(state_name(self._scene))
        try:
            if not machine.events[f"{how}_{state_name(scene)}"].trigger(machine):
                raise Vetoed
        finally:
            if machine.state == state_name(scene):
                self._scene = scene

    def expect_start(self) -> None:
        """The next state to be entered is the first, to which no link leads."""
        self._starting = True

    def return_to(self, scene: Scene) -> None:
        if scene is not self._scene:
            self.go(scene, "back")

    def whole(self) -> Machine:
        """The machine with every state and link, for a program to attach callbacks to."""
        if not self._whole:
            self._whole = True
            for scene in self._program.scenes:
                self._add(scene)
            for source, target in _links(self._program):
                if ("to", source, target) not in self._links:
                    self._link("to", source, target)
        return self._machine

    def _add(self, scene: Scene) -> None:
        if state_name(scene) not in self._machine.states:
            self._machine.add_state(state_name(scene))

    def _link(self, how: str, source: Scene, target: Scene) -> None:
        self._add(target)
        self._links.add((how, source, target))
        self._machine.add_transition(f"{how}_{state_name(target)}", state_name(source), state_name(target))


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
