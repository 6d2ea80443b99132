"""Giving every jump a fixed passage to lead to."""

import re
from collections.abc import Callable

from storyrunner.support.words import nfc
from storyrunner.twine.conversion.constant_folding import fold_step
from storyrunner.twine.conversion.parsed_story import ParsedStory
from storyrunner.twine.conversion.queries import operations, own_links, writes
from storyrunner.twine.conversion.values import Values, case_split
from storyrunner.twine.notes import Lost, Reason
from storyrunner.twine.passages import UNTITLED, Origin
from storyrunner.twine.syntax.controls import PLAY_COMMANDS, UNDO
from storyrunner.twine.terms import Const, Op, Term, Var, shown, substitute, uses
from storyrunner.twine.traversal import concatenated, find, transform, with_terms
from storyrunner.twine.tree import Body, Goto, Link, Node, Set

PREVIOUS = Var("$previous passage")
_WAS = Op("previous")
_MOST_TARGETS = 50_000
Bodies = dict[str, Body]


def destinations(body: Body) -> list[str]:
    return [shown(goto.target.value) for goto in find(body, Goto) if isinstance(goto.target, Const)]


class Router:
    def __init__(self, parsed: ParsedStory, included: set[str]) -> None:
        self._included = included
        self._parsed = parsed
        self._room = _MOST_TARGETS + 10 * len(parsed.passages)
        self._numbers = sorted({int(n) for name in parsed.passages for n in re.findall("[0-9]{1,6}", name)})
        self.left_to_play: set[str] = set()
        """Which of the commands of play the story had links for."""

    def route(self, pages: Bodies) -> Bodies:
        links = find(concatenated(pages.values()), Link)
        changed = {name for link in links if writes(link.body) for name in destinations(link.body)}
        pages = {n: self._without_commands(body, n in changed or bool(writes(body))) for n, body in pages.items()}
        looking_back = {name for name, body in pages.items() if any(operations(body, "previous"))}
        sources = _sources(self._states_only(pages), looking_back)
        # A passage name that is kept for later, as in `$back to previous()`, is one of the names before it.
        kept = [
            Set(node.target, substitute(node.value, _WAS, Const(source)), node.origin)
            for name in looking_back
            for node in find(pages[name], Set)
            if uses(node.value, "previous")
            for source in sources[name]
        ]
        self._values = Values(concatenated([*pages.values(), kept]))
        pages = self._states_only({name: transform(body, self._fixed) for name, body in pages.items()})
        return self._route_back(pages, looking_back & pages.keys()) if looking_back else pages

    def _states_only(self, pages: Bodies) -> Bodies:
        """A passage that is only ever shown inside others needs no state."""
        needless = self._included.difference(*map(destinations, pages.values()))
        return {name: body for name, body in pages.items() if name not in needless}

    def _without_commands(self, body: Body, changes: bool) -> Body:
        """Play has its own `undo`, `restart` and saves. But an undo that is the only way out leads back."""
        if not any(goto.target in PLAY_COMMANDS for goto in find(body, Goto)):
            return body
        jumps = list(find(own_links(body), Goto))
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
            return [Goto(Const(self._parsed.named(nfc(shown(node.target.value))) or UNTITLED), node.origin)]
        return self._spell_out(node.target, node.origin, self._candidates)

    def _candidates(self, name: str) -> list[Const]:
        known = self._values.of(name)
        if self._values.are_all_known(name) or any(value.kind is str for value in known):
            return known
        return [Const(number) for number in self._numbers]

    def _spell_out(self, target: Term, origin: Origin, candidates: Callable[[str], list[Const]]) -> Body:
        def leaf(name: Const) -> Body | None:
            self._room -= 1
            return [Goto(Const(shown(name.value)), origin)] if shown(name.value) in self._parsed.passages else None

        if self._room < 0:
            return [Lost(Reason.LIMIT, origin, "Too many links lead to a passage that a variable names.")]
        return case_split(target, candidates, leaf, origin) or [Lost(Reason.TARGET, origin)]

    def _route_back(self, pages: Bodies, looking_back: set[str]) -> Bodies:
        sources = _sources(pages, looking_back)
        routed = pages | {name: self._back_from(pages[name], [*map(Const, sources[name])]) for name in looking_back}
        remembering = {name for name in looking_back if len(sources[name]) > 1}
        return {name: _remember(name, body, remembering) for name, body in routed.items()}

    def _back_from(self, body: Body, sources: list[Const]) -> Body:
        previous: Term = PREVIOUS if len(sources) > 1 else sources[0] if sources else Const("")

        def change(node: Node) -> Body:
            was_computed = isinstance(node, Goto) and not isinstance(node.target, Const)
            node = with_terms(node, lambda term: previous if term == _WAS else fold_step(term))
            if not isinstance(node, Goto) or not was_computed:
                return [node]
            return self._spell_out(
                node.target, node.origin, lambda n: sources if n == PREVIOUS.name else self._candidates(n)
            )

        return transform(body, change)


def _sources(pages: Bodies, wanted: set[str]) -> dict[str, dict[str, None]]:
    """For each of the wanted passages, the others from which the reader can come to it."""
    sources: dict[str, dict[str, None]] = {name: {} for name in wanted}
    for name, body in pages.items() if wanted else ():
        for target in destinations(body):
            if target in sources and target != name:
                sources[target][name] = None
    for name, body in pages.items() if wanted else ():
        if name in wanted and any(uses(goto.target, "previous") for goto in find(body, Goto)):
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
