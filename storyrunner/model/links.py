"""The link graph: where a story can lead, with no values followed. The link checks and the maps read it.

It has every step that the story can take, and perhaps more. The story may have errors, and link to states that it lacks.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from storyrunner.model import flow
from storyrunner.model.flow import Call, Go, Outcome, Return
from storyrunner.model.story import DEATH, Event, Model, Option, StateDef, actions_of, chain
from storyrunner.support.graphs import reachable

# Hubs keep the graph linear: every state that waits links to one, not to each shared option.
Hub = Literal["waiting", "in a room"]
Node = StateDef | Event | Hub


def is_false(event: Event) -> bool:
    return event.condition is not None and event.condition.expr.op == "const" and not event.condition.expr.value


def cannot_fire(event: Event) -> bool:
    return event.chance == 0 or is_false(event)


def is_shut(option: Option) -> bool:
    return is_false(option) or flow.is_sign(option)


def may_wait(state: StateDef) -> bool:
    returns = isinstance(flow.on_entry(state).jump, Return)
    return not state.ending and (state.to is None or bool(state.options)) and not returns


def is_quiet(state: StateDef) -> bool:
    """Nothing can take the reader away before the state settles."""
    events = chain(state.entry_events)
    return not flow.changes_health(state.effects) and not any(
        e.leaves or flow.changes_health(e.effects) for e in events
    )


class LinkGraph:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._defaults: dict[Event, str] = {
            option: state.to for state in model.states.values() if state.to is not None for option in state.own_options
        }

    def hit(self, event: Event) -> Outcome:
        return flow.on_hit(event, self._defaults.get(event))

    def miss(self, event: Event) -> Outcome:
        return flow.on_miss(event, self._defaults.get(event))

    def links(self, node: Node) -> Iterator[Node | Go | Return]:
        """What can come straight after a node. A `Go` names a state that may not exist."""
        model = self.model
        if isinstance(node, StateDef):
            yield from (*node.own_options, *node.entry_events, *self._death(node))
            if node.to is not None:
                yield Go(node.to)
            if may_wait(node):
                yield "in a room" if node.room else "waiting"
        elif isinstance(node, Event):
            if isinstance(node, Option) and is_shut(node):
                return
            outcomes = [self.miss(node)] if cannot_fire(node) else [self.hit(node), self.miss(node)]
            yield from (event for draw, events, _ in outcomes for event in draw + events)
            yield from () if cannot_fire(node) else self._death(node)
            for _, _, jump in outcomes:
                if jump and jump.to is not None:
                    yield Go(jump.to)
                if isinstance(jump, Call):
                    yield Go(jump.state)
                elif isinstance(jump, Return):
                    yield jump
        elif node == "waiting":
            yield from (*model.every_turn, *model.options)
        else:
            yield "waiting"
            yield from (action for thing in model.things.values() for action in actions_of(thing))

    def _death(self, node: StateDef | Event) -> list[StateDef]:
        states = self.model.states
        return [states[DEATH]] if node.effects and DEATH in states and flow.changes_health(node.effects) else []


class Reach:
    """The part of the link graph that can be reached from the start."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.graph = LinkGraph(model)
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
        states = self.model.states
        onward = self.after[node] = []
        for link in self.graph.links(node):
            if isinstance(link, Return):
                self.uncertain.add(node)
            elif not isinstance(link, Go):
                onward.append(link)
            elif link.to in states:
                onward.append(states[link.to])
            else:
                self.uncertain.add(node)
                self.unknown.add(link.to)
                if meant := states.get(self.model.guesses.get(link.to, "")):
                    onward.append(meant)
        return onward

    def home(self, event: Event) -> str | None:
        """The state that an event is written in."""
        return self._homes.get(event) if event.name is None else None

    @cached_property
    def _homes(self) -> dict[Event, str]:
        return {event: state.id for state in self.states for event in chain(state.entry_events + state.own_options)}
