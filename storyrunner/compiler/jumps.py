"""Leaving a state: `to`, `call`, `return`, and the death that can come between."""

from typing import assert_never

from storyrunner.compiler.slot_layout import Layout
from storyrunner.core.expression import Expr, build, const, equals, slot
from storyrunner.core.program import HERE, STACK, remembered
from storyrunner.core.steps import UNLINKED, Assign, Branch, Enter, Fail, State, Step, Switch
from storyrunner.core.text import Message
from storyrunner.model.flow import Call, Go, Jump, Return, death_preempts
from storyrunner.model.story import DEATH

FORGET = tuple((number, const(0)) for number in STACK)
_POP = (*((number, slot(number + 1)) for number in STACK[:-1]), (STACK[-1], const(0)))
_PUSH = tuple((number, slot(number - 1)) for number in STACK[1:])
_RESUME_HERE = build("+", slot(HERE), slot(HERE), const(1))


def branch(condition: Expr, yes: Step, no: Step) -> Step:
    return Branch(condition, yes, no) if condition.op != "const" else yes if condition.value else no


class Travel:
    def __init__(self, layout: Layout) -> None:
        self.states = layout.states
        self._definitions = layout.model.states
        self.entries = {id: Enter(state, UNLINKED) for id, state in self.states.items()}
        health = layout.program.health
        self._dying = None if health is None else build("<=", slot(health), const(0))
        self._arrivals = {id: self.unless_dead(entry.state, entry) for id, entry in self.entries.items()}
        self.back = layout.world.back = Switch(HERE, {})
        self._return = Switch(STACK[0], {})
        self._returns = False

    def unless_dead(self, state: State, step: Step) -> Step:
        if self._dying is None or not death_preempts(self._definitions[state.id]):
            return step
        return Branch(self._dying, Assign(FORGET, self.entries[DEATH]), step)

    def arrive(self, id: str) -> Step:
        return self._arrivals[id]

    def jump(self, jump: Jump, state: str | None) -> Step:
        match jump:
            case Go():
                return self.arrive(jump.to)
            case Return(to, place):
                self._returns = True
                fail = Fail(place, Message("fault.stray_return", {}), state)
                step = self._return if to is None else Assign(_POP, self.arrive(to))
                return Branch(equals(slot(STACK[0]), 0), fail, step)
            case Call(called, to, place):
                back = _RESUME_HERE if to is None else const(remembered(self.states[to], resume=False))
                step = Assign(((STACK[0], back), *_PUSH), self.arrive(called))
                return Branch(equals(slot(STACK[-1]), 0), step, Fail(place, Message("fault.deep_call", {}), state))
        assert_never(jump)

    def finish(self) -> None:
        """Link what had to wait until every state had its step 3."""
        self.back.targets = {state.number: state.settle for state in self.states.values()}
        # Every state gets a way back, called or not: an older save may remember any of them.
        for state in self.states.values() if self._returns else ():
            resume = self.unless_dead(state, Enter(state, state.settle, resumed=True))
            self._return.targets[remembered(state, resume=True)] = Assign(_POP, resume)
            self._return.targets[remembered(state, resume=False)] = Assign(_POP, self.arrive(state.id))
