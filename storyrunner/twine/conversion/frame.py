"""What surrounds every passage: headers, footers and the sidebar."""

from dataclasses import replace

from storyrunner.twine.conversion import facts
from storyrunner.twine.conversion.book import Book
from storyrunner.twine.passages import Origin, Passage
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.syntax.terms import Const, uses
from storyrunner.twine.syntax.tree import (
    Body,
    Goto,
    Group,
    If,
    Include,
    Link,
    Loop,
    Lost,
    Node,
    Print,
    Reason,
    Role,
    Set,
    Text,
    terms_read,
    walk,
    with_bodies,
)


class Frame:
    """A part that only shows values becomes the status line. Any other is written into each passage."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self.status: list[Node] = []
        self.before: list[Node] = [*book.on_each_passage, *self._unseen("ready"), *self._seen("header")]
        self.after: list[Node] = [*self._seen("footer"), *self._unseen("done")]
        self.sidebar: list[Node] = []
        for passage in book.part("sidebar"):
            self.status += [*book.trees[passage], Text("\n")]
            self.sidebar += [] if _is_caption(book.trees[passage]) else [self._include(passage)]

    def _include(self, passage: Passage) -> Include:
        self._book.trees[passage] = [_aside(node) for node in self._book.trees[passage]]
        return Include(Const(passage.name), passage.whole)

    def _unseen(self, part: str) -> Body:
        return [Group(Role.SILENT, [self._include(p)], Origin(p, 0, 0)) for p in self._book.part(part)]

    def _seen(self, part: str) -> Body:
        nodes: list[Node] = []
        for passage in self._book.part(part):
            if _is_caption(self._book.trees[passage]):
                self.status += [*self._book.trees[passage], Text("\n")]
            else:
                nodes += [PARAGRAPH, self._include(passage), PARAGRAPH]
        return nodes


def _is_caption(tree: Body) -> bool:
    return not any(
        isinstance(node, Set | Link | Goto | Include | Loop)
        or any(facts.is_rolled(term) or uses(term, "passage", "previous", "history") for term in terms_read(node))
        for node in walk(tree)
    )


def _aside(node: Node) -> Node:
    """Mark the links that lead to the same place from every passage."""
    if isinstance(node, Link):
        targets = [inner.target for inner in walk(node.body) if isinstance(inner, Goto)]
        return replace(node, aside=not facts.variables(targets))
    return with_bodies(node, lambda body: [_aside(inner) for inner in body])


def what_it_shows(body: Body) -> Body:
    """The part of the sidebar that is fit for the status line."""
    nodes: list[Node] = []
    for node in body:
        if isinstance(node, Print | If) and any(facts.is_rolled(t) or uses(t, "previous") for t in terms_read(node)):
            nodes.append(Lost(Reason.VALUE, node.origin if isinstance(node, Print) else node.branches[0].origin))
        elif not isinstance(node, Set | Link | Goto):
            nodes.append(with_bodies(node, what_it_shows))
    return nodes


def what_it_does(body: Body) -> list[Node]:
    """The links and changes in the sidebar."""
    return [
        replace(node, in_prose=False) if isinstance(node, Link) else with_bodies(node, what_it_does)
        for node in body
        if facts.contains([node], Set, Link, Goto)
    ]
