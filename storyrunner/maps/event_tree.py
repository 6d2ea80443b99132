"""The link graph below one event, unfolded to a tree: the ways out of the state, and what happens on the spot."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from storyrunner.maps import wording
from storyrunner.maps.diagram import Line
from storyrunner.model.flow import Call, Jump, Return, is_certain
from storyrunner.model.links import LinkGraph
from storyrunner.model.story import Event, Option, chain

# Named events can share and repeat each other, so that writing every use out would never end.
_MOST_REPEATS = 60
_DEEPEST = 40


@dataclass(slots=True, eq=False)
class Subtree:
    """One use of an event."""

    event: Event
    lead: str = ""
    """How it follows from the one above: `then`, `else`, or its share of a `one_of`."""
    jump: Jump | None = None
    draw: list[Subtree] = field(default_factory=list)
    then: list[Subtree] = field(default_factory=list)
    otherwise: list[Subtree] = field(default_factory=list)
    is_elided: bool = False
    """It is written out elsewhere in this tree, or lies too deep."""

    @property
    def children(self) -> list[Subtree]:
        return self.draw + self.then + self.otherwise

    @property
    def is_drawn(self) -> bool:
        return self.lead not in ("", "then", "else")

    def only_steers(self) -> bool:
        """Everything in it lies on the way to another state, so the links say it all."""
        if self.is_elided or (isinstance(self.jump, Return) and self.jump.to is None):
            return False
        is_idle = bool(self.children) and not self.event.effects
        return (is_idle or self.leaves_if_fired()) and all(map(Subtree.only_steers, self.children))

    def may_be_diverted(self) -> bool:
        return any(map(Subtree.only_steers, self.draw + self.then))

    def is_always_diverted(self) -> bool:
        """Once it fires, one of its children leaves before its own jump."""
        draws_one = any(is_certain(drawn.event) for drawn in self.draw)
        return _always_leave(self.then) or (draws_one and all(map(Subtree.leaves_if_fired, self.draw)))

    def leaves_if_fired(self) -> bool:
        return self.jump is not None or self.is_always_diverted()

    def leaves_if_not_fired(self) -> bool:
        return _always_leave(self.otherwise)


def _always_leave(tried: list[Subtree]) -> bool:
    return any(each.leaves_if_fired() and (is_certain(each.event) or each.leaves_if_not_fired()) for each in tried)


class Exit(NamedTuple):
    """An event that leaves, and what must happen on the way to it."""

    event: Event
    jump: Jump
    lines: list[Line]


class EventTree:
    def __init__(self, graph: LinkGraph, event: Event) -> None:
        self._graph = graph
        self._seen: set[Event] = set()
        self._repeats = 0
        self._above: list[Event] = []
        self.described: set[Event] = set()
        """The events whose jump `describe` has put in words."""
        self.root = self._unfold(event, "")

    def _unfold(self, event: Event, lead: str) -> Subtree:
        self._repeats += event in self._seen
        draw, then, jump = self._graph.hit(event)
        tree = Subtree(event, lead, jump)
        spent = event in self._seen and self._repeats > _MOST_REPEATS
        tree.is_elided = spent or event in self._above or len(self._above) > _DEEPEST
        if tree.is_elided:
            return tree
        self._seen.add(event)
        if event.children:
            self._above.append(event)
            tree.draw = [self._unfold(drawn, share) for drawn, share in wording.shares(draw)]
            tree.then = [self._unfold(child, "then") for child in then]
            tree.otherwise = [self._unfold(child, "else") for child in self._graph.miss(event).events]
            self._above.pop()
        return tree

    def exits(self) -> Iterator[Exit]:
        """For an option they leave out its own label and condition, and its own jump."""
        yield from self._exits(self.root, [])
        for event in chain(tuple(child.event for child in self.root.children)):
            if event not in self._seen and (jump := self._graph.hit(event).jump):
                yield Exit(event, jump, [Line("far down the chain", "note"), *self.hit_label(Subtree(event))])

    def _exits(self, tree: Subtree, before: list[Line]) -> Iterator[Exit]:
        if tree.is_elided:
            return
        fired = before + self.hit_label(tree)
        for child in tree.draw + tree.then:
            yield from self._exits(child, fired)
        for child in tree.otherwise:
            yield from self._exits(child, [*before, wording.miss_label(tree.event)])
        if tree.jump and not isinstance(tree.event, Option):
            yield Exit(tree.event, tree.jump, fired + [Line("otherwise", "condition")] * tree.may_be_diverted())

    def hit_label(self, tree: Subtree) -> list[Line]:
        event = tree.event
        lines = [Line(tree.lead, "event")] if tree.is_drawn else []
        if event.condition and not isinstance(event, Option):
            lines.append(Line(f"if {wording.written(event.condition)}", "condition"))
        head, effects = wording.event_head(event), wording.effects(self._graph.model, event.effects)
        if head or effects:
            lines.append(Line(": ".join(filter(None, (head, effects))), "event" if head else "effect"))
        return lines

    def describe(self, trees: list[Subtree], depth: int = 0) -> list[Line]:
        """What these do without leaving, one line for each event."""
        lines = []
        for tree in trees:
            if tree.only_steers():
                continue
            fired = tree.draw + tree.then
            departure = self._departure(tree)
            sentence = self._sentence(tree, "" if fired else departure)
            if not sentence and not departure and len(tree.children) == len(tree.then) == 1:
                lines += self.describe([replace(tree.then[0], lead=tree.lead)], depth)
                continue
            inner = depth + bool(sentence or tree.lead)
            below = self.describe(fired, inner)
            if fired and departure:
                below.append(Line(f"then {departure}", "event", inner))
            below += self.describe(tree.otherwise, inner)
            if sentence or (below and tree.lead):
                lines.append(Line(f"{tree.lead} {sentence}".strip(), "event", depth))
            lines += below
        return lines

    def _sentence(self, tree: Subtree, departure: str) -> str:
        event = tree.event
        if tree.is_elided:
            return f"{event.name or 'the same'} again" if event in self._seen else "more, too deep to show"
        head = wording.guards(event)
        results = ", ".join(filter(None, (wording.effects(self._graph.model, event.effects), departure)))
        if not results and event.name is None and event.text and (head or tree.is_drawn):
            results = wording.opening(event.text)
        return ": ".join(filter(None, (head, results)))

    def _departure(self, tree: Subtree) -> str:
        if tree.is_elided or tree.jump is None:
            return ""
        verb, id = ("call", tree.jump.state) if isinstance(tree.jump, Call) else ("go to", tree.jump.to)
        if id is None:
            return "return"
        self.described.add(tree.event)
        return f"{verb} {wording.state_name(self._graph.model, id)}"
