"""What surrounds every passage: headers, footers and the sidebar."""

from dataclasses import replace

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.parsed_story import ParsedStory
from storyrunner.twine.notes import Lost, Reason
from storyrunner.twine.passages import Origin, Passage
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.terms import Const, uses
from storyrunner.twine.traversal import all_terms, contains, find, terms_read, with_bodies
from storyrunner.twine.tree import Body, Goto, Group, If, Include, Link, Loop, Node, Print, Role, Set, Text


class HeaderAndFooter:
    """A part that only shows values becomes the status line. Any other is written into each passage."""

    def __init__(self, parsed: ParsedStory) -> None:
        self._parsed = parsed
        self.status: list[Node] = []
        self.before: list[Node] = [*parsed.on_each_passage, *self._unseen("ready"), *self._seen("header")]
        self.after: list[Node] = [*self._seen("footer"), *self._unseen("done")]
        self.sidebar: list[Node] = []
        for passage in parsed.part("sidebar"):
            self.status += [*parsed.trees[passage], Text("\n")]
            self.sidebar += [] if _is_caption(parsed.trees[passage]) else [self._include(passage)]

    def _include(self, passage: Passage) -> Include:
        self._parsed.trees[passage] = _aside(self._parsed.trees[passage])
        return Include(Const(passage.name), passage.whole)

    def _unseen(self, part: str) -> Body:
        return [Group(Role.SILENT, [self._include(p)], Origin(p, 0, 0)) for p in self._parsed.part(part)]

    def _seen(self, part: str) -> Body:
        nodes: list[Node] = []
        for passage in self._parsed.part(part):
            if _is_caption(self._parsed.trees[passage]):
                self.status += [*self._parsed.trees[passage], Text("\n")]
            else:
                nodes += [PARAGRAPH, self._include(passage), PARAGRAPH]
        return nodes


def _is_caption(tree: Body) -> bool:
    varies = any(queries.is_rolled(term) or uses(term, "passage", "previous", "history") for term in all_terms(tree))
    return not varies and not contains(tree, Set, Link, Goto, Include, Loop)


def _aside(body: Body) -> Body:
    """Mark the links that lead to the same place from every passage."""
    return [
        replace(node, aside=not queries.variables(goto.target for goto in find(node.body, Goto)))
        if isinstance(node, Link)
        else with_bodies(node, _aside)
        for node in body
    ]


def what_it_shows(body: Body) -> Body:
    """The part of the sidebar that is fit for the status line."""
    nodes: list[Node] = []
    for node in body:
        if isinstance(node, Print | If) and any(queries.is_rolled(t) or uses(t, "previous") for t in terms_read(node)):
            nodes.append(Lost(Reason.VALUE, node.origin if isinstance(node, Print) else node.branches[0].origin))
        elif not isinstance(node, Set | Link | Goto):
            nodes.append(with_bodies(node, what_it_shows))
    return nodes


def what_it_does(body: Body) -> list[Node]:
    """The links and changes in the sidebar."""
    return [
        replace(node, in_prose=False) if isinstance(node, Link) else with_bodies(node, what_it_does)
        for node in body
        if contains([node], Set, Link, Goto)
    ]
