"""Leaving a state: `to`, `call`, `return`, and the death that can come between."""

from typing import assert_never

from storyrunner.compiler.slot_layout import Layout
from storyrunner.core.expression import Expr, build, const, equals, slot
from storyrunner.core.program import HERE, MENU, ROOM, STACK, remembered
from storyrunner.core.steps import UNLINKED, Assign, Branch, Enter, Fail, State, Step, Switch
from storyrunner.core.text import Message
from storyrunner.model.flow import Call, Go, Jump, Return, death_preempts
from storyrunner.model.story import DEATH

FORGET = tuple((number, const(0)) for number in STACK)
CLOSE_MENU = ((MENU, const(0)),)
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
        self._program = layout.program
        self._settle = self.back = Switch(HERE, {})
        self._resume = _RESUME_HERE
        if layout.model.menus:
            self.back = Switch(MENU, {0: self._settle})
            in_menu = build("+", slot(MENU), const(2 * len(self.states)))
            self._resume = build("if", equals(slot(MENU), 0), _RESUME_HERE, in_menu)
        layout.world.back = self.back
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
                back = self._resume if to is None else const(remembered(self.states[to], resume=False))
                step = Assign(((STACK[0], back), *_PUSH), self.arrive(called))
                return Branch(equals(slot(STACK[-1]), 0), step, Fail(place, Message("fault.deep_call", {}), state))
        assert_never(jump)

    def finish(self) -> None:
        """Link what had to wait until every state had its step 3."""
        self._settle.targets = {state.number: state.settle for state in self.states.values()}
        # Every state gets a way back, called or not: an older save may remember any of them.
        for state in self.states.values() if self._returns else ():
            self._return.targets[remembered(state, resume=True)] = self._resumption(state, 0, state.settle)
            self._return.targets[remembered(state, resume=False)] = Assign(_POP, self.arrive(state.id))
        menus, slots = self._program.menus, self._program.slots
        for number, (wait, settle, _) in enumerate(menus, 1):
            self.back.targets[number] = settle
            if self._returns:
                self._return.targets[2 * len(self.states) + number] = self._resumption(wait.state, number, settle)
        for control in (*STACK, MENU):
            slots[control] = slots[control]._replace(high=slots[control].high + len(menus))

    def _resumption(self, state: State, menu: int, settle: Step) -> Step:
        writes = (*_POP, (MENU, const(menu))) if self._program.menus else _POP
        if state.room:
            # A save may have remembered it before it was a room.
            writes = (*writes, (ROOM, const(state.room)))
        return Assign(writes, self.unless_dead(state, Enter(state, settle, resumed=True)))
