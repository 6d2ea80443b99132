"""Giving every jump, back and undo a fixed passage to lead to."""

import re
from dataclasses import replace
from functools import partial

from storyrunner.support.graphs import components
from storyrunner.support.words import nfc
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import fold_step
from storyrunner.twine.conversion.parsed_story import ParsedStory
from storyrunner.twine.conversion.queries import destinations
from storyrunner.twine.conversion.variables import Values, case_split
from storyrunner.twine.passages import Lost, Origin, Reason
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.controls import PLAY_COMMANDS, UNDO
from storyrunner.twine.terms import Const, Op, Term, Var, op, shown, substitute, uses
from storyrunner.twine.traversal import all_terms, concatenated, find, transform, with_terms
from storyrunner.twine.tree import Body, Branch, Goto, If, Link, Node, Set, when

PREVIOUS = Var("$previous passage")
_WAS = Op("previous")
_MOST_TARGETS = 10_000
_MOST_IN_PLACE = 8
Bodies = dict[str, Body]


class Router:
    def __init__(self, parsed: ParsedStory, included: set[str]) -> None:
        self._parsed, self._included = parsed, included
        self._room = _MOST_TARGETS + 10 * len(parsed.passages)
        numbers = {int(n) for name in parsed.passages for n in re.findall("[0-9]{1,6}", name)}
        self._numbers = [*map(Const, sorted({number + step for number in numbers for step in (-1, 0, 1)}))]
        self._junctions: dict[Term, Body] = {}
        self.junctions: Bodies = {}  # States that only pass the reader on, so that a long choice is written once.
        self.left_to_play: set[str] = set()  # Which of the commands of play the story had links for.

    def route(self, pages: Bodies) -> Bodies:
        looking_back = {name for name, body in pages.items() if any(queries.operations(body, "previous"))}
        sources = self._sources(self._states_only(pages), looking_back)
        # A passage name that is kept for later, as in `$back to previous()`, is one of the names before it.
        changes = ((n, s) for name in looking_back for n in find(pages[name], Set) for s in sources[name])
        kept = [replace(n, value=substitute(n.value, _WAS, Const(s))) for n, s in changes if uses(n.value, "previous")]
        self._values = Values(concatenated([*pages.values(), kept]))
        pages = self._states_only({name: transform(body, self._fixed) for name, body in pages.items()})
        rewinding = self._rewinding(pages)
        pages = {name: self._without_commands(body, name in rewinding) for name, body in pages.items()}
        looking_back = {name for name, body in pages.items() if any(queries.operations(body, "previous", "undo"))}
        return (self._route_back(pages, looking_back, rewinding) if looking_back else pages) | self.junctions

    def _states_only(self, pages: Bodies) -> Bodies:
        """A passage that is only ever shown inside others needs no state."""
        needless = self._included.difference(*map(destinations, [*pages.values(), *self.junctions.values()]))
        return {name: body for name, body in pages.items() if name not in needless}

    def _rewinding(self, pages: Bodies) -> set[str]:
        """The passages whose undo is written out. Going back through a loop would take a record of every round."""
        jumps = {name: [goto.target for goto in find(queries.own_links(body), Goto)] for name, body in pages.items()}
        names = {name for name, ways in jumps.items() if UNDO in ways and {Op("restart"), _WAS}.isdisjoint(ways)}
        onward = {name: names.intersection(destinations(pages[name])) for name in names}
        loops = (part for part in components(names, onward.__getitem__) if len(part) > 1 or part[0] in onward[part[0]])
        return names.difference(*loops, *map(destinations, self.junctions.values()))

    def _without_commands(self, body: Body, rewinds: bool) -> Body:
        """Play has its own `undo`, `restart` and saves. But an undo that is the only way out leads back."""
        if not any(goto.target in PLAY_COMMANDS for goto in find(body, Goto)):
            return body
        jumps = list(find(queries.own_links(body), Goto))
        only_undoes = all(jump.target == UNDO for jump in jumps)

        def change(node: Node) -> Body:
            if not isinstance(node, Goto) or not isinstance(node.target, Op) or node.target not in PLAY_COMMANDS:
                return [node]
            if node.target == UNDO and (rewinds or only_undoes) and node in jumps:
                unlike = Lost(Reason.UNLIKE, node.origin, "It leads back, but undoes no change.")
                return [node] if rewinds else [unlike, Goto(_WAS, node.origin)]
            self.left_to_play.add(node.target.name)
            return ()

        return transform(body, change)

    def _fixed(self, node: Node) -> Body:
        if not isinstance(node, Goto) or uses(node.target, "previous") or node.target in PLAY_COMMANDS:
            return [node]
        if isinstance(node.target, Const):
            return [Goto(Const(self._parsed.target(nfc(shown(node.target.value)), node.origin)), node.origin)]
        return self._spell_out(node.target, node.origin, [], True)

    def _candidates(self, name: str) -> list[Const]:
        known = self._values.of(name)
        return known if self._values.are_all_known(name) or any(v.kind is str for v in known) else self._numbers

    def _spell_out(self, target: Term, origin: Origin, sources: list[Const], shares: bool) -> Body:
        def leaf(name: Const) -> Body | None:
            self._room -= 1
            known = self._parsed.named(shown(name.value))
            return [Goto(Const(known), origin)] if known in self._parsed.passages else None

        if shares and target in self._junctions:
            return [replace(n, origin=origin) for n in self._junctions[target] if isinstance(n, Goto | Lost)]
        if self._room < 0:
            return [Lost(Reason.LIMIT, origin, "Too many links lead to a passage that a variable names.")]
        names = queries.variables([target])
        candidates = {name: sources if name == PREVIOUS.name else self._candidates(name) for name in names}
        cases = case_split(target, candidates.__getitem__, leaf, origin, len(self._parsed.passages))
        cases = cases or [Lost(Reason.TARGET, origin)]
        if any(not self._values.are_all_known(n) and candidates[n] is not self._numbers for n in names):
            cases = [Lost(Reason.TARGET, origin, "Only the names that the story spells out are followed."), *cases]
        if not shares or any(name[0] == "_" for name in names) or 0 < len(destinations(cases)) <= _MOST_IN_PLACE:
            return cases
        if destinations(cases):
            name = f"Go to {controls.described(target)}"[:60].strip()
            while name in self._parsed.passages:
                name += "+"
            self._parsed.passages[name] = replace(origin.passage, name=name, tags=())
            self.junctions[name], cases = cases, [Goto(Const(name), origin)]
        return self._junctions.setdefault(target, cases)

    def _sources(self, pages: Bodies, wanted: set[str]) -> dict[str, dict[str, None]]:
        """For each of the wanted passages, those from which the reader can come to it. The first also has ""."""
        start = self._parsed.start.name
        sources: dict[str, dict[str, None]] = {name: {"": None} if name == start else {} for name in wanted}
        for name, body in pages.items() if wanted else ():
            for target in destinations(body):
                if target in sources and (target != name or self._parsed.is_harlowe):
                    sources[target][name] = None
        returning = [n for n in sorted(wanted & pages.keys()) if _WAS in all_terms(list(find(pages[n], Goto)))]
        for name, source in [(n, s) for n in returning for s in sources[n] if s in wanted]:
            sources[source][name] = None
        return sources

    def _route_back(self, pages: Bodies, looking_back: set[str], rewinding: set[str]) -> Bodies:
        sources = {name: [*map(Const, names)] for name, names in self._sources(pages, looking_back).items()}
        # Through a junction, the reader may have come from anywhere.
        anywhere = not looking_back.isdisjoint(destinations(concatenated(self.junctions.values())))
        everyone = [Const(""), *map(Const, pages)]
        remembering = {name for name in looking_back if anywhere or len(sources[name]) > 1}
        for name in sorted(looking_back):
            names = everyone if anywhere and name not in rewinding else sources[name]
            previous = PREVIOUS if name in remembering else names[0] if names else Const("")
            pages[name] = transform(pages[name], partial(self._back, name, previous, names, names is everyone))
        remembering.update(self.junctions if anywhere else ())
        pages = {name: self._remember(name, body, remembering) for name, body in pages.items()}
        came_from = {name: [shown(s.value) for s in sources[name] if s.value] for name in sorted(rewinding)}
        return _write_out_undos(pages, came_from, self._room) if rewinding else pages

    def _back(self, name: str, previous: Term, sources: list[Const], shares: bool, node: Node) -> Body:
        was_computed = isinstance(node, Goto) and uses(node.target, "previous")
        node = with_terms(node, lambda term: previous if term == _WAS else fold_step(term))
        if isinstance(node, Link) and node.leads_back and (name == self._parsed.start.name or previous == Const("")):
            return [when(fold_step(op("!=", previous, Const(""))), [node], node.origin)]
        if not isinstance(node, Goto) or not was_computed:
            return [node]
        return self._spell_out(node.target, node.origin, sources, shares) if node.target != Const("") else ()

    def _remember(self, name: str, body: Body, remembering: set[str]) -> Body:
        def change(node: Node) -> Body:
            target = node.target.value if isinstance(node, Goto) and isinstance(node.target, Const) else None
            if isinstance(node, Goto) and target in remembering and (target != name or self._parsed.is_harlowe):
                return [Set(PREVIOUS, Const(name), node.origin), node]
            return [node]

        return transform(body, change) if remembering.intersection(destinations(body)) else body


def _write_out_undos(pages: Bodies, came_from: dict[str, list[str]], room: int) -> Bodies:
    """An undo puts back the values with which the passage before began, and enters that again."""
    involved = {*came_from, *(source for sources in came_from.values() for source in sources)}
    pages = _with_own_counts(pages, involved)
    changed = {name: queries.writes(pages[name]) - queries.temporaries(pages[name]) for name in involved}
    looking_back = {name for name in involved if name in came_from or PREVIOUS.name in queries.reads(pages[name])}
    kept: dict[str, dict[Set, None]] = {name: {} for name in involved}

    def undo(name: str, node: Node) -> Body:
        nonlocal room
        if not isinstance(node, Goto) or node.target != UNDO:
            return [node]
        ways, origin = [], node.origin
        for source in came_from[name] if room > 0 else ():
            names = sorted(each for each in changed[source] | changed[name] if not each.startswith("$setup."))
            names = [each for each in names if each != PREVIOUS.name or source in looking_back]
            # One undo can follow another, so a passage that has one keeps copies of its own.
            owner = source if source in came_from else ""
            pairs = [(Var(each), Var(f"{each} before {owner}".replace(".", " ").strip())) for each in names]
            kept[source].update((Set(copy, variable, origin), None) for variable, copy in pairs)
            back: Body = [*(Set(variable, copy, origin) for variable, copy in pairs), Goto(Const(source), origin)]
            ways.append(Branch(op("==", PREVIOUS, Const(source)), back, origin))
            room -= len(back)
        if room <= 0:
            return [Lost(Reason.LIMIT, origin, "Too many links undo too much. Leave that to play's `undo`.")]
        return [If((*ways[:-1], replace(ways[-1], condition=None)))] if ways else ()

    pages = pages | {name: transform(pages[name], partial(undo, name)) for name in came_from}
    return pages | {name: [*{s.target: s for s in copies}.values(), *pages[name]] for name, copies in kept.items()}


def _with_own_counts(pages: Bodies, names: set[str]) -> Bodies:
    """A visit that is undone does not count, so `visits` will not do for these passages."""
    tested = {visits.args[0] for visits in queries.operations(concatenated(pages.values()), "visits")}
    counters = {name: Var(f"${name} visits".replace(".", " ")) for name in names if Const(name) in tested}
    counts: dict[Term, Term] = {op("visits", Const(name)): counter for name, counter in counters.items()}
    pages = {name: queries.assuming(body, counts) if counts else body for name, body in pages.items()}
    for name, counter in counters.items():
        pages[name] = [Set(counter, op("+", counter, Const(1)), next(find(pages[name], Goto)).origin), *pages[name]]
    return pages
