"""Following a chain of events: the ways out of the state that it opens, and what it does on the spot."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from storyrunner.maps import wording
from storyrunner.maps.chart import Line
from storyrunner.model.story import Event, Model, Option, chain

# Named events can share and repeat each other, so that writing every use out would never end.
_MOST_REPEATS = 60
_DEEPEST = 40


@dataclass(slots=True, eq=False)
class Use:
    """One use of an event in a chain, with the uses that follow from it."""

    event: Event
    lead: str = ""
    """How it follows from the one above: `then`, `else`, or its share of a `one_of`."""
    repeated: bool = False
    """It is written out elsewhere in this chain."""
    after: list[Use] = field(default_factory=list)

    @property
    def is_drawn(self) -> bool:
        return self.lead not in ("", "then", "else")

    @property
    def only_steers(self) -> bool:
        """Everything in it lies on the way to another state, so the links say it all."""
        event = self.event
        if self.repeated or (event.returns and event.to is None):
            return False
        is_idle = bool(self.after) and not event.effects
        return (is_idle or self.leaves_if_fired()) and all(use.only_steers for use in self.after)

    def leaves_if_fired(self) -> bool:
        if self.event.leaves or any(use.always_leaves() for use in self.after if use.lead == "then"):
            return True
        drawn = [use for use in self.after if use.is_drawn]
        return any(_is_certain(use.event) for use in drawn) and all(use.leaves_if_fired() for use in drawn)

    def leaves_if_not_fired(self) -> bool:
        return any(use.always_leaves() for use in self.after if use.lead == "else")

    def always_leaves(self) -> bool:
        return self.leaves_if_fired() and (_is_certain(self.event) or self.leaves_if_not_fired())


class Way(NamedTuple):
    """An event that leaves, and what must happen on the way to it."""

    event: Event
    lines: list[Line]


def _is_certain(event: Event) -> bool:
    return event.condition is None and event.chance in (None, 1) and not event.once


class Chain:
    """An event or an option, written out as a tree."""

    def __init__(self, model: Model, event: Event) -> None:
        self.model = model
        self._seen: set[Event] = set()
        self._repeats = 0
        self._above: list[Event] = []
        self.told: set[Event] = set()
        """The events whose way out `doings` has put in words."""
        self.root = self._use(event, "")

    def _use(self, event: Event, lead: str) -> Use:
        self._repeats += event in self._seen
        spent = event in self._seen and self._repeats > _MOST_REPEATS
        if spent or event in self._above or len(self._above) > _DEEPEST:
            return Use(event, lead, repeated=True)
        self._seen.add(event)
        self._above.append(event)
        after = [self._use(drawn, share) for drawn, share in draws(event)]
        after += (self._use(following, "then") for following in event.then)
        after += (self._use(following, "else") for following in event.otherwise)
        self._above.pop()
        return Use(event, lead, after=after)

    def ways(self) -> list[Way]:
        """The ways out. For an option they leave out its own label and condition, and its own way."""
        ways = list(self._ways(self.root, []))
        if self.root.after:
            too_deep = (event for event in chain((self.root.event,)) if event not in self._seen)
            ways += (
                Way(event, [Line("far down the chain", "note"), *self.firing(Use(event))])
                for event in too_deep
                if event.leaves
            )
        return ways

    def _ways(self, use: Use, before: list[Line]) -> Iterator[Way]:
        if use.repeated:
            return
        fired = before + self.firing(use)
        for following in use.after:
            yield from self._ways(following, before + self.failing(use.event) if following.lead == "else" else fired)
        if use.event.leaves and not isinstance(use.event, Option):
            forks = any(following.lead != "else" and following.only_steers for following in use.after)
            yield Way(use.event, [*fired, Line("otherwise", "condition")] if forks else fired)

    def firing(self, use: Use) -> list[Line]:
        event = use.event
        lines = [Line(use.lead, "event")] if use.is_drawn else []
        if event.condition and not isinstance(event, Option):
            lines.append(Line(f"if {wording.written(event.condition)}", "condition"))
        head, effects = wording.event_head(event), wording.effects(self.model, event.effects)
        if head or effects:
            lines.append(Line(": ".join(filter(None, (head, effects))), "event" if head else "effect"))
        return lines

    @staticmethod
    def failing(event: Event) -> list[Line]:
        is_option = isinstance(event, Option)
        if event.chance is not None and (is_option or not (event.condition or event.once)):
            return [Line(f"else {wording.chance(1 - event.chance)}", "event")]
        if event.condition and event.chance is None and not event.once:
            return [Line(f"unless {wording.written(event.condition)}", "condition")]
        return [Line(f"else, after {guards(event) or 'an event'}", "event")]

    def doings(self, uses: list[Use], depth: int = 0) -> list[Line]:
        """What these do without leaving, one line for each event."""
        lines = []
        for use in uses:
            if use.only_steers:
                continue
            fired = [following for following in use.after if following.lead != "else"]
            # An event leaves only after its `then` has been tried.
            departure = "" if use.repeated else self._departure(use.event)
            sentence = self._sentence(use, "" if fired else departure)
            if not sentence and not departure and [following.lead for following in use.after] == ["then"]:
                lines += self.doings([replace(use.after[0], lead=use.lead)], depth)
                continue
            inner = depth + bool(sentence or use.lead)
            below = self.doings(fired, inner)
            if fired and departure:
                below.append(Line(f"then {departure}", "event", inner))
            below += self.doings(use.after[len(fired) :], inner)
            if sentence or (below and use.lead):
                lines.append(Line(f"{use.lead} {sentence}".strip(), "event", depth))
            lines += below
        return lines

    def _sentence(self, use: Use, departure: str) -> str:
        event = use.event
        if use.repeated:
            return f"{event.name or 'the same'} again" if event in self._seen else "more, too deep to show"
        head = guards(event)
        results = ", ".join(filter(None, (wording.effects(self.model, event.effects), departure)))
        if not results and event.name is None and event.text and (head or use.is_drawn):
            results = wording.opening(event.text)
        return ": ".join(filter(None, (head, results)))

    def _departure(self, event: Event) -> str:
        verb, id = ("go to", event.to) if event.call is None else ("call", event.call)
        if id is None:
            return "return" if event.returns else ""
        self.told.add(event)
        return f"{verb} {self.model.states[id].heading if id in self.model.states else id}"


def guards(event: Event, named: bool = True) -> str:
    condition = event.condition and f"if {wording.written(event.condition)}"
    return ", ".join(filter(None, (condition, wording.event_head(event, named))))


def draws(event: Event) -> list[tuple[Event, str]]:
    """The events of a `one_of`, with their shares. Those are known only if all of them can always fire."""
    if not all(map(_is_certain, event.one_of)):
        return [(drawn, f"draw (weight {drawn.weight})") for drawn in event.one_of]
    total = sum(drawn.weight for drawn in event.one_of)
    return [(drawn, f"{wording.chance(Fraction(drawn.weight, total))} draw") for drawn in event.one_of]
