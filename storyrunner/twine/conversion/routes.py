"""Giving every jump a fixed passage to lead to."""

import re
from collections.abc import Callable

from storyrunner.support.words import nfc
from storyrunner.twine.conversion.book import Book
from storyrunner.twine.conversion.facts import own_links, writes
from storyrunner.twine.conversion.folding import fold
from storyrunner.twine.conversion.values import Cases, Values
from storyrunner.twine.passages import UNTITLED, Origin
from storyrunner.twine.syntax.controls import PLAY_COMMANDS, UNDO
from storyrunner.twine.syntax.terms import Const, Op, Term, Var, shown, substitute, uses
from storyrunner.twine.syntax.tree import (
    Body,
    Goto,
    Link,
    Lost,
    Node,
    Reason,
    Set,
    terms_read,
    transform,
    walk,
    with_terms,
)

PREVIOUS = Var("$previous passage")
_WAS = Op("previous")
_MOST_TARGETS = 50_000
Pages = dict[str, Body]


def destinations(body: Body) -> list[str]:
    gotos = (node.target for node in walk(body) if isinstance(node, Goto))
    return [shown(target.value) for target in gotos if isinstance(target, Const)]


class Router:
    def __init__(self, book: Book, included: set[str]) -> None:
        self._included = included
        self._book = book
        self._room = _MOST_TARGETS + 10 * len(book.passages)
        self._numbers = sorted({int(n) for name in book.passages for n in re.findall("[0-9]{1,6}", name)})
        self.left_to_play: set[str] = set()
        """Which of the commands of play the story had links for."""

    def route(self, pages: Pages) -> Pages:
        links = (node.body for body in pages.values() for node in walk(body) if isinstance(node, Link))
        changed = {name for body in links if writes(body) for name in destinations(body)}
        pages = {n: self._without_commands(body, n in changed or bool(writes(body))) for n, body in pages.items()}
        looking_back = {name for name, body in pages.items() if _looks_back(body)}
        sources = _sources(self._states_only(pages), looking_back)
        # A passage name that is kept for later, as in `$back to previous()`, is one of the names before it.
        kept = [
            Set(node.target, substitute(node.value, _WAS, Const(source)), node.origin)
            for name in looking_back
            for node in walk(pages[name])
            if isinstance(node, Set) and uses(node.value, "previous")
            for source in sources[name]
        ]
        self._values = Values([*pages.values(), kept])
        pages = self._states_only({name: transform(body, self._fixed) for name, body in pages.items()})
        return self._route_back(pages, looking_back & pages.keys()) if looking_back else pages

    def _states_only(self, pages: Pages) -> Pages:
        """A passage that is only ever shown inside others needs no state."""
        needless = self._included.difference(*map(destinations, pages.values()))
        return {name: body for name, body in pages.items() if name not in needless}

    def _without_commands(self, body: Body, changes: bool) -> Body:
        """Play has its own `undo`, `restart` and saves. But an undo that is the only way out leads back."""
        if not any(isinstance(node, Goto) and node.target in PLAY_COMMANDS for node in walk(body)):
            return body
        jumps = [node for node in walk(own_links(body)) if isinstance(node, Goto)]
        only_undoes = all(jump.target == UNDO for jump in jumps)

        def change(node: Node) -> Body:
            if not isinstance(node, Goto) or not isinstance(node.target, Op) or node.target not in PLAY_COMMANDS:
                return [node]
            if only_undoes and node in jumps:
                unlike = [Lost(Reason.UNLIKE, node.origin, "It leads back, but undoes no change.")]
                return [*(unlike if changes else ()), Goto(_WAS, node.origin)]
            self.left_to_play.add(node.target.name)
            return ()

        return transform(body, change)

    def _fixed(self, node: Node) -> Body:
        if not isinstance(node, Goto) or uses(node.target, "previous"):
            return [node]
        if isinstance(node.target, Const):
            return [Goto(Const(self._book.named(nfc(shown(node.target.value))) or UNTITLED), node.origin)]
        return self._spell_out(node.target, node.origin, self._candidates)

    def _candidates(self, name: str) -> list[Const]:
        known = self._values.of(name)
        if self._values.are_all_known(name) or any(value.kind is str for value in known):
            return known
        return [Const(number) for number in self._numbers]

    def _spell_out(self, target: Term, origin: Origin, candidates: Callable[[str], list[Const]]) -> Body:
        def leaf(name: Const) -> Body | None:
            self._room -= 1
            return [Goto(Const(shown(name.value)), origin)] if shown(name.value) in self._book.passages else None

        if self._room < 0:
            return [Lost(Reason.LIMIT, origin, "Too many links lead to a passage that a variable names.")]
        return Cases(candidates, leaf, origin).spell_out(target) or [Lost(Reason.TARGET, origin)]

    def _route_back(self, pages: Pages, looking_back: set[str]) -> Pages:
        sources = _sources(pages, looking_back)
        routed = dict(pages)
        for name in looking_back:
            routed[name] = self._back_from(pages[name], [Const(source) for source in sources[name]])
        remembering = {name for name in looking_back if len(sources[name]) > 1}
        return {name: _remember(name, body, remembering) for name, body in routed.items()}

    def _back_from(self, body: Body, sources: list[Const]) -> Body:
        previous: Term = PREVIOUS if len(sources) > 1 else sources[0] if sources else Const("")

        def change(node: Node) -> Body:
            was_computed = isinstance(node, Goto) and not isinstance(node.target, Const)
            node = with_terms(node, lambda term: fold(substitute(term, _WAS, previous)))
            if not isinstance(node, Goto) or not was_computed:
                return [node]
            return self._spell_out(
                node.target, node.origin, lambda n: sources if n == PREVIOUS.name else self._candidates(n)
            )

        return transform(body, change)


def _looks_back(body: Body) -> bool:
    return any(uses(term, "previous") for node in walk(body) for term in terms_read(node))


def _sources(pages: Pages, wanted: set[str]) -> dict[str, dict[str, None]]:
    """For each of the wanted passages, the others from which the reader can come to it."""
    sources: dict[str, dict[str, None]] = {name: {} for name in wanted}
    for name, body in pages.items() if wanted else ():
        for target in destinations(body):
            if target in sources and target != name:
                sources[target][name] = None
    for name, body in pages.items() if wanted else ():
        if name in wanted and any(isinstance(n, Goto) and uses(n.target, "previous") for n in walk(body)):
            for source in wanted.intersection(sources[name]):
                sources[source][name] = None
    return sources


def _remember(name: str, body: Body, remembering: set[str]) -> Body:
    def change(node: Node) -> Body:
        target = node.target.value if isinstance(node, Goto) and isinstance(node.target, Const) else None
        if isinstance(node, Goto) and target in remembering and target != name:
            return [Set(PREVIOUS, Const(name), node.origin), node]
        return [node]

    return transform(body, change) if remembering.intersection(destinations(body)) else body
