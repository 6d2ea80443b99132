"""What the links alone show, with no values followed: the part of the proof's rules that `--quick` reports."""

from collections import defaultdict
from functools import cached_property

from storyrunner.checks import wording
from storyrunner.checks.ignoring import Ignores
from storyrunner.checks.tidiness import lost_parts
from storyrunner.core.text import sketch
from storyrunner.findings.definitions import STRAY_RETURN
from storyrunner.findings.finding import Finding
from storyrunner.model.story import DEATH, HEALTH, Effect, Event, Model, Option, StateDef, actions_of, chain
from storyrunner.support.graphs import components, reachable
from storyrunner.support.words import code, shorten

Node = StateDef | Event | str
# Hubs keep the graph linear: every state that waits links to one, not to each shared option.
_WAITING, _IN_A_ROOM = "waiting", "in a room"


def link_findings(model: Model, earlier: list[Finding], ignores: Ignores) -> list[Finding]:
    if model.start not in model.states or lost_parts(earlier):
        return []
    return _Links(model, ignores).findings()


def _cannot_fire(event: Event) -> bool:
    return event.chance == 0 or _is_false(event)


def _is_false(event: Event) -> bool:
    return event.condition is not None and event.condition.expr.op == "const" and not event.condition.expr.value


def _is_bare_link(option: Option) -> bool:
    """Most options are, and need no node of their own."""
    is_sure = option.condition is None and option.chance is None and option.locked is None
    return is_sure and option.call is None and not (option.returns or option.effects or option.then or option.one_of)


def _is_shut(option: Option) -> bool:
    return _is_false(option) or (option.locked is not None and not option.condition)


class _Links:
    """A graph of states and events, which has every step that the story can take, and perhaps more."""

    def __init__(self, model: Model, ignores: Ignores) -> None:
        self.model = model
        self.ignores = ignores
        self.after: dict[Node, list[Node]] = {}
        self.uncertain: set[Node] = set()
        """These return, or lead to a state that does not exist."""
        first: list[Node] = [model.states[model.start]]
        self.reached = reachable(first, self._expand)
        self.entered = [state for state in model.states.values() if state in self.reached]

    def _expand(self, node: Node) -> list[Node]:
        model = self.model
        onward: list[Node]
        if isinstance(node, Event):
            onward = self._after_event(node)
        elif isinstance(node, StateDef):
            states = model.states
            onward = [states[o.to] if o.to in states and _is_bare_link(o) else o for o in node.own_options]
            if node.events or node.last or node.effects or node.to is not None:
                onward += (*node.entry_events, *self._targets(node, node.effects, node.to))
            if self._may_wait(node):
                onward.append(_IN_A_ROOM if node.room else _WAITING)
        elif node == _WAITING:
            onward = [*model.every_turn, *model.options]
        else:
            onward = [_WAITING, *(action for thing in model.things.values() for action in actions_of(thing))]
        self.after[node] = onward
        return onward

    def _after_event(self, event: Event) -> list[Node]:
        if isinstance(event, Option) and _is_shut(event):
            return []
        if _cannot_fire(event):
            return [*event.otherwise]
        if event.returns:
            self.uncertain.add(event)
        return [*event.children, *self._targets(event, event.effects, event.to, event.call)]

    def _targets(self, node: Node, effects: tuple[Effect, ...], *ids: str | None) -> list[StateDef]:
        states, targets = self.model.states, []
        if effects and DEATH in states and any(effect.name == HEALTH for effect in effects):
            targets.append(states[DEATH])
        for id in ids:
            if id in states:
                targets.append(states[id])
            elif id is not None:
                self.uncertain.add(node)
                if meant := states.get(self.model.guesses.get(id, "")):
                    targets.append(meant)
        return targets

    @staticmethod
    def _may_wait(state: StateDef) -> bool:
        return (
            not state.ending and (state.to is None or bool(state.options)) and not (state.last and state.last.returns)
        )

    def _is_quiet(self, state: StateDef) -> bool:
        """Nothing can take the reader away before step 3."""
        effects = [*state.effects, *(effect for event in chain(state.events) for effect in event.effects)]
        return not any(event.leaves for event in chain(state.entry_events)) and all(e.name != HEALTH for e in effects)

    def findings(self) -> list[Finding]:
        states = self.model.states.values()
        dead_ends, loops = self._dead_ends(), self._loops()
        findings = [wording.dead_end(state.id, state.place, bool(state.own_options)) for state in dead_ends]
        findings += (wording.endless_loop([state.id for state in loop], loop[0].place) for loop in loops)
        findings += self._traps([*dead_ends, *(loop[0] for loop in loops)])
        findings += self._idle_parts()
        if self.model.guesses.keys() >= self._unknown_links():
            findings += (
                wording.unreachable(s.id, s.place, False, s.id == DEATH and self.model.has_health)
                for s in states
                if s not in self.reached and s.written
            )
            wins = [state for state in states if state.ending == "win"]
            if wins and self.reached.isdisjoint(wins):
                findings.append(wording.cannot_win([state.id for state in wins], wins[0].place))
        return findings

    def _unknown_links(self) -> set[str]:
        ids = {getattr(node, key, None) for node in self.uncertain for key in ("to", "call")}
        return {id for id in ids if id is not None and id not in self.model.states} | self.model.unknown_events

    def _dead_ends(self) -> list[StateDef]:
        model = self.model
        if model.options or any(event.leaves or event.effects for event in chain(model.every_turn)):
            return []
        return [
            state
            for state in self.entered
            if not state.ending
            and all(map(_is_shut, state.own_options))
            and state.to is None
            and not (state.room and model.things)
            and self._is_quiet(state)
            and not model.unknown_events
        ]

    def _loops(self) -> list[list[StateDef]]:
        states = self.model.states
        onward = {
            state: states[state.to]
            for state in self.entered
            if state.to in states and not state.options and self._is_quiet(state) and not self.model.unknown_events
        }
        parts = components(onward, lambda state: [onward[state]] if state in onward else [])
        return [part for part in parts if onward.get(part[-1]) in part]

    def _traps(self, stuck: list[StateDef]) -> list[Finding]:
        """One for each group of states that the reader can never leave."""
        model = self.model
        if model.unknown_events or not (model.has_health or any(state.ending for state in model.states.values())):
            return []
        before: dict[Node, list[Node]] = defaultdict(list)
        for node, onward in self.after.items():
            for target in onward:
                before[target].append(node)
        ways_out = [*stuck, *self.uncertain, *(state for state in self.entered if state.ending)]
        free = reachable(ways_out, before.__getitem__)
        findings = []
        leads_on: set[Node] = set()
        trapped: list[Node] = [state for state in self.entered if state not in free]
        ignored = {s for s in self.entered if s not in free and self.ignores.covers("trap", s.place, s.id)}
        # What lies beyond an ignored trap is part of it, unless it also has a way in of its own.
        closed: set[Node] = {state for state in ignored if self._may_wait(state)}
        start: list[Node] = [model.states[model.start]]
        asked = reachable(start, lambda n: () if n in closed else self.after[n]) - ignored if ignored else self.reached
        for part in components(trapped, self.after.__getitem__):
            states = [node for node in part if isinstance(node, StateDef)]
            is_last = all(leads_on.isdisjoint(self.after[node]) for node in part)
            if is_last and states and self._is_trap(states):
                if not (states := [state for state in states if state in asked]):
                    continue
                findings.append(wording.trap(states[0].id, states[0].place))
            if states or not is_last:
                leads_on.update(part)
        return findings

    def _is_trap(self, states: list[StateDef]) -> bool:
        """The reader waits in these states, and is never left with no move, which would be a dead end."""
        waiting = [state for state in states if self._may_wait(state)]
        return bool(waiting) and all(state.to is not None or self._always_has_a_move(state) for state in waiting)

    def _always_has_a_move(self, state: StateDef) -> bool:
        options = state.own_options
        return any(not option.condition and not option.once and not _is_shut(option) for option in options)

    def _idle_parts(self) -> list[Finding]:
        """Options and events that their own keys rule out, and returns in a story with no call."""
        events = [node for node in self.after if isinstance(node, Event)]
        calls = any(event.call is not None for event in events) or self._unknown_links()
        findings = []
        for event in events:
            if isinstance(event, Option) and _is_false(event):
                findings.append(
                    wording.never_offered(event.caption, event.place, self._home(event), "its `if` is false")
                )
            elif not isinstance(event, Option) and _cannot_fire(event):
                name = code(event.name) if event.name is not None else f'"{shorten(sketch(event.text), 40)}"'
                findings.append(
                    wording.never_fires(
                        f"the event {name}" if name != '""' else "this event", event.place, self._home(event)
                    )
                )
            elif event.returns and not calls:
                findings.append(Finding("fault", event.place, *STRAY_RETURN, self._home(event)))
        return findings

    def _home(self, event: Event) -> str | None:
        return self._homes.get(event) if event.name is None else None

    @cached_property
    def _homes(self) -> dict[Event, str]:
        return {event: state.id for state in self.entered for event in chain(state.entry_events + state.own_options)}
