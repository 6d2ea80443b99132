"""The link graph: where a story can lead, with no values followed. The link checks and the maps read it.

It has every step that the story can take, and perhaps more. The story may have errors, such as broken links.
"""

from functools import cached_property
from typing import Literal

from storyrunner.model import flow
from storyrunner.model.flow import Call, Go, Jump, Outcome, Return
from storyrunner.model.story import DEATH, Event, Formula, Model, Option, StateDef, actions_of, chain
from storyrunner.support.graphs import reachable

# Hubs keep the graph linear: every state that waits links to one, not to each shared option.
Hub = Literal["waiting", "in a room"]
Node = StateDef | Event | Hub


def is_false(event: Event) -> bool:
    return is_never(event.condition)


def is_never(condition: Formula | None) -> bool:
    return condition is not None and condition.expr.op == "const" and not condition.expr.value


def cannot_fire(event: Event) -> bool:
    return event.chance == 0 or is_false(event)


def is_shut(option: Option) -> bool:
    return is_false(option) or is_never(option.visible) or flow.is_sign(option)


def may_wait(state: StateDef) -> bool:
    return not state.ending and (state.to is None or bool(state.options)) and not (state.last and state.last.returns)


def is_quiet(state: StateDef) -> bool:
    """Nothing can take the reader away before the state settles."""
    is_eventful = any(event.leaves or flow.changes_health(event.effects) for event in chain(state.entry_events))
    return not is_eventful and not flow.changes_health(state.effects)


def _is_bare_link(option: Option) -> bool:
    """Most options are, and need no node of their own."""
    is_sure = option.condition is None and option.chance is None and option.locked is None
    is_sure = is_sure and option.visible is None and not option.options
    return is_sure and option.call is None and not (option.returns or option.effects or option.then or option.one_of)


class LinkGraph:
    """Links are worked out when they are asked for, and name states by their ids as written."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._defaults: dict[Event, str] = {
            option: state.to for state in model.states.values() if state.to is not None for option in state.own_options
        }
        for option in reversed(model.menus):
            if (to := self.inner_default(option)) is not None:
                self._defaults.update(dict.fromkeys(option.options, to))

    def inner_default(self, option: Event) -> str | None:
        return flow.inner_default(option, self._defaults.get(option))

    def hit(self, event: Event) -> Outcome:
        return flow.on_hit(event, self._defaults.get(event))

    def miss(self, event: Event) -> Outcome:
        return flow.on_miss(event, self._defaults.get(event))

    def links(self, node: Node) -> list[Node | Jump]:
        """What can come straight after a node."""
        if isinstance(node, Event):
            return self._event_links(node)
        if isinstance(node, StateDef):
            return self._state_links(node)
        if node == "waiting":
            return [*self.model.every_turn, *self.model.options]
        return ["waiting", *(action for thing in self.model.things.values() for action in actions_of(thing))]

    def _state_links(self, state: StateDef) -> list[Node | Jump]:
        states = self.model.states
        links: list[Node | Jump] = [
            states[o.to] if o.to in states and _is_bare_link(o) else o for o in state.own_options
        ]
        links += state.entry_events
        if self._may_kill(state):
            links.append(Go(DEATH))
        if state.to is not None:
            links.append(Go(state.to))
        if may_wait(state):
            links.append("in a room" if state.room else "waiting")
        return links

    def _event_links(self, event: Event) -> list[Node | Jump]:
        if isinstance(event, Option) and is_shut(event):
            return []
        miss = self.miss(event)
        if cannot_fire(event):
            return [*miss.events, miss.jump] if miss.jump else [*miss.events]
        hit = self.hit(event)
        jumps = (Go(DEATH) if self._may_kill(event) else None, hit.jump, miss.jump)
        links: list[Node | Jump] = [*hit.draw, *hit.events, *miss.events, *filter(None, jumps)]
        if event.options:
            links += *event.options, "waiting"
            if (to := self.inner_default(event)) is not None and not any(map(flow.is_always_open, event.options)):
                links.append(Go(to))
        return links

    def _may_kill(self, node: StateDef | Event) -> bool:
        return bool(node.effects) and DEATH in self.model.states and flow.changes_health(node.effects)


class Reach:
    """The part of the link graph that can be reached from the start."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._graph = LinkGraph(model)
        self.after: dict[Node, list[Node]] = {}
        self.uncertain: set[Node] = set()
        """These return, or lead to a state that does not exist."""
        self.unknown = set(model.unknown_events)
        """The names of the states and events that are linked to, and do not exist."""
        first: list[Node] = [model.states[model.start]] if model.start in model.states else []
        reachable(first, self._expand)
        self.states = [state for state in model.states.values() if state in self.after]
        self.events = [node for node in self.after if isinstance(node, Event)]
        self.is_whole = bool(first) and model.guesses.keys() >= self.unknown
        """Each broken link is a slip for a known name, so what is not reached cannot be."""

    def _expand(self, node: Node) -> list[Node]:
        onward = self.after[node] = []
        for link in self._graph.links(node):
            if not isinstance(link, tuple):
                onward.append(link)
                continue
            if link.to is not None:
                onward += self._resolve(link.to, node)
            if isinstance(link, Call):
                onward += self._resolve(link.state, node)
            elif isinstance(link, Return):
                self.uncertain.add(node)
        return onward

    def _resolve(self, id: str, source: Node) -> list[StateDef]:
        """The state with this id, or the one that it is a slip for."""
        states = self.model.states
        if id not in states:
            self.uncertain.add(source)
            self.unknown.add(id)
            id = self.model.guesses.get(id, id)
        return [states[id]] if id in states else []

    def home(self, event: Event) -> str | None:
        """The state that an event is written in."""
        return self._homes.get(event) if event.name is None else None

    @cached_property
    def _homes(self) -> dict[Event, str]:
        return {event: state.id for state in self.states for event in chain(state.entry_events + state.own_options)}
