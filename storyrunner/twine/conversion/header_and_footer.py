"""What surrounds every passage: headers, footers and the sidebar."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from storyrunner.twine import traversal
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import LUCK
from storyrunner.twine.conversion.dead_code import with_own_temporaries
from storyrunner.twine.conversion.parsed_story import ParsedStory
from storyrunner.twine.passages import Lost, Origin, Passage, Reason
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.terms import Const, parts, uses
from storyrunner.twine.traversal import all_terms, concatenated, contains, find, terms_read, transform, with_bodies
from storyrunner.twine.tree import Again, Body, Goto, Group, If, Include, Link, Loop, Node, Print, Role, Set, Text

_NO_RERUN = "This passage is a page, so going back does not run the passage before it again."


class HeaderAndFooter:
    """A part that only shows values becomes the status line. Any other is written into each passage."""

    def __init__(self, parsed: ParsedStory) -> None:
        self._parsed = parsed
        self.status: list[Node] = []
        self.before: list[Node] = [*parsed.on_each_passage, *self._part("ready"), *self._part("header")]
        self.after: list[Node] = [*self._part("footer"), *self._part("done")]
        self.sidebar = [self._include(p) for p in parsed.parts["sidebar"] if not _is_caption(parsed.trees[p])]
        self.status += [node for p in parsed.parts["sidebar"] for node in (*parsed.trees[p], Text("\n"))]

    def _include(self, passage: Passage) -> Include:
        self._parsed.trees[passage] = _aside(self._parsed.trees[passage])
        return Include(Const(passage.name), passage.whole)

    def _part(self, part: str) -> Body:
        nodes: list[Node] = []
        for passage in self._parsed.parts[part]:
            if part in ("ready", "done"):
                nodes.append(Group(Role.SILENT, [self._include(passage)], Origin(passage, 0, 0)))
            elif _is_caption(self._parsed.trees[passage]):
                self.status += [*self._parsed.trees[passage], Text("\n")]
            else:
                nodes += [PARAGRAPH, self._include(passage), PARAGRAPH]
        return nodes


def _is_caption(tree: Body) -> bool:
    varies = any(queries.is_rolled(term) or uses(term, "passage", "previous", "history") for term in all_terms(tree))
    return not varies and not contains(tree, Set, Link, Goto, Include, Loop)


def _aside(body: Body) -> Body:
    """Mark the links that lead to the same place from every passage."""
    links = (node for node in body if isinstance(node, Link) and node.delay is None)
    fixed = {id(link) for link in links if not queries.reads(list(find(link.body, Goto)))}
    return [replace(n, aside=id(n) in fixed) if isinstance(n, Link) else with_bodies(n, _aside) for n in body]


def what_it_shows(body: Body) -> Body:
    """The part of the sidebar that is fit for the status line."""
    nodes: list[Node] = []
    for node in body:
        if isinstance(node, Print | If) and any(queries.is_rolled(t) or uses(t, "previous") for t in terms_read(node)):
            nodes.append(Lost(Reason.VALUE, node.origin if isinstance(node, Print) else node.branches[0].origin))
        elif not isinstance(node, Set | Link | Goto | Again):
            nodes.append(with_bodies(node, what_it_shows))
    return nodes


def what_it_does(body: Body) -> list[Node]:
    """The links and changes in the sidebar."""
    active = [node for node in body if contains([node], Set, Link, Goto)]
    return [replace(n, in_prose=False) if isinstance(n, Link) else with_bodies(n, what_it_does) for n in active]


def take_out_pages(states: dict[str, Body], start: str, alone: Callable[[str], Body]) -> dict[str, tuple[str, Body]]:
    """The title and text of each passage that is always on offer and only shows how things stand."""
    links: dict[str, dict[str, Link]] = {}
    for name, body in states.items():
        for node in traversal.unshared(body) if any(link.aside for link in find(body, Link)) else ():
            if isinstance(node, Link) and node.aside and len(node.body) == 1 and not contains(node.label, Print, If):
                links.setdefault("".join(queries.destinations(node.body)), {})[name] = node
    story = concatenated(states.values() if links else ())
    mentions = Counter(part for term in all_terms(story) for part in parts(term))
    pages = {}
    for name in (links.keys() & states.keys()) - {start}:
        callers, link = [states[caller] for caller in links[name]], next(iter(links[name].values()))
        body = with_own_temporaries(alone(name), 0, link.origin)
        text = transform(body, lambda node: () if isinstance(node, Link) else [node])
        is_still = not contains(text, Set, Goto) and not any(queries.operations(text, "previous", *LUCK))
        kept = {n.target for n in concatenated(callers) if isinstance(n, Set) and n.origin.passage.tags == ("script",)}
        ways = [way for way in find(body, Link) if not way.leads_back]
        leads_on = contains(body, Set) or any(not {*all_terms(way.body)} & kept for way in ways)
        if is_still and not leads_on and mentions[Const(name)] == len(callers) and not _changes(states[name]):
            returns = [goto for goto in find(body, Goto) if goto.target != controls.UNDO][:1]
            notes = [Lost(Reason.UNLIKE, back.origin, _NO_RERUN) for back in returns if any(map(_changes, callers))]
            pages[name] = traversal.plain_text(link.label) or name, [*text, *notes]
    gone = {link.origin for name in pages for link in links[name].values()}
    for name, body in states.items() if gone else ():
        states[name] = transform(body, lambda node: () if isinstance(node, Link) and node.origin in gone else [node])
    return {name: pages[name] for name in list(states) if name in pages and states.pop(name) is not None}


def _changes(body: Body) -> bool:
    """Entering it twice is not the same as entering it once."""
    nodes = [node for node in traversal.on_the_spot(body) if not isinstance(node, Link | Print)]
    tested = queries.variables(term for node in nodes for term in terms_read(node))
    rewrites = any(name[0] == "$" for name in tested.intersection(map(queries.written, nodes)))
    return rewrites or any(map(queries.rolls, nodes)) or any(queries.operations(body, "visits"))
