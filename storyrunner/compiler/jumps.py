"""Leaving a state: `to`, `call`, `return`, and the death that can come between."""

from storyrunner.compiler.slot_layout import Layout
from storyrunner.core.expression import Expr, build, const, equals, slot
from storyrunner.core.program import HERE, STACK, remembered
from storyrunner.core.steps import UNLINKED, Assign, Branch, Enter, Fail, State, Step, Switch
from storyrunner.findings.definitions import STRAY_RETURN
from storyrunner.model.story import DEATH, Event

FORGET = tuple((number, const(0)) for number in STACK)
_POP = (*((number, slot(number + 1)) for number in STACK[:-1]), (STACK[-1], const(0)))
_PUSH = tuple((number, slot(number - 1)) for number in STACK[1:])


def branch(condition: Expr, yes: Step, no: Step) -> Step:
    return Branch(condition, yes, no) if condition.op != "const" else yes if condition.value else no


class Travel:
    def __init__(self, layout: Layout) -> None:
        self.states = layout.states
        self.entries = {id: Enter(state, UNLINKED) for id, state in self.states.items()}
        health = layout.program.health
        self._dying = None if health is None else build("<=", slot(health), const(0))
        self._arrivals = {
            id: entry if entry.state.ending else self.unless_dead(entry.state, entry)
            for id, entry in self.entries.items()
        }
        self.back = Switch(HERE, {})
        """Step 3 of the present state, whichever that is."""
        self._return = Switch(STACK[0], {})
        self._returns = False

    def unless_dead(self, state: State, step: Step) -> Step:
        if self._dying is None or state.id == DEATH:
            return step
        return Branch(self._dying, Assign(FORGET, self.entries[DEATH]), step)

    def arrive(self, id: str) -> Step:
        return self._arrivals[id]

    def leave(self, event: Event, to: str | None, state: str | None) -> Step | None:
        """None if the event does not leave."""
        if event.returns:
            self._returns = True
            fail = Fail(event.place, *STRAY_RETURN, state)
            return Branch(
                equals(slot(STACK[0]), 0), fail, self._return if to is None else Assign(_POP, self.arrive(to))
            )
        if event.call is None:
            return None if to is None else self.arrive(to)
        if to is not None:
            place = const(remembered(self.states[to], resume=False))
        else:
            place = build("+", slot(HERE), slot(HERE), const(1))
        help = "End each `call` with a `return`. To go elsewhere afterwards, write `return: true` beside the `to`."
        fail = Fail(event.place, "This `call` would remember a ninth place, and eight is the most.", help, state)
        return Branch(equals(slot(STACK[-1]), 0), Assign(((STACK[0], place), *_PUSH), self.arrive(event.call)), fail)

    def finish(self) -> None:
        """Link what had to wait until every state had its step 3."""
        self.back.targets = {state.number: state.settle for state in self.states.values()}
        # Every state gets a way back, called or not: an older save may remember any of them.
        for state in self.states.values() if self._returns else ():
            resume = self.unless_dead(state, Enter(state, state.settle, resumed=True))
            self._return.targets[remembered(state, resume=True)] = Assign(_POP, resume)
            self._return.targets[remembered(state, resume=False)] = Assign(_POP, self.arrive(state.id))
