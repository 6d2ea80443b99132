"""The steps that take a parsed Twine story to passages which a story can express, in their order."""

from collections import deque
from dataclasses import dataclass

from storyrunner.twine.conversion import facts
from storyrunner.twine.conversion.book import Book
from storyrunner.twine.conversion.constants import mentioned_in
from storyrunner.twine.conversion.decimals import Decimals
from storyrunner.twine.conversion.definitions import Definitions
from storyrunner.twine.conversion.expansion import Expander
from storyrunner.twine.conversion.formulas import Formulas
from storyrunner.twine.conversion.frame import Frame, what_it_does, what_it_shows
from storyrunner.twine.conversion.late_jumps import finish_before_leaving
from storyrunner.twine.conversion.lists import Lists
from storyrunner.twine.conversion.page import settle_page
from storyrunner.twine.conversion.routes import Pages, Router, destinations
from storyrunner.twine.conversion.scope import TURNS
from storyrunner.twine.conversion.temporaries import localise
from storyrunner.twine.conversion.unreachable import without_unreachable
from storyrunner.twine.conversion.validation import Vetter
from storyrunner.twine.conversion.variables import Variables
from storyrunner.twine.passages import Origin, Passage
from storyrunner.twine.syntax.harlowe import Harlowe
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.syntax.sugarcube import SugarCube
from storyrunner.twine.syntax.terms import Const, Op, Var, op, parts, shown, uses
from storyrunner.twine.syntax.tree import Body, Goto, Lost, Node, Remark, Set, Text, terms_read, unshared, walk, when

# Keys that no passage can have, for the two bodies that are no passage's.
_STARTUP, _STATUS = " startup", " status"


@dataclass
class Page:
    passage: Passage
    body: Body
    number: int


class Converted:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.notes: list[Lost | Remark] = []
        """Those of the start-up passages and the status line, which belong to no state."""
        self.start_values: dict[str, Const] = {}
        self._expander = Expander(book)
        bodies = self._expand()
        for step in (Lists, Definitions, Decimals):
            converter = step(bodies.values())
            bodies = {name: converter.convert(body) for name, body in bodies.items()}
        router = Router(book, self._expander.included - {book.start.name})
        routed = router.route(bodies)
        bodies = {name: routed[name] for name in (_STARTUP, _STATUS, *book.passages) if name in routed}
        self.left_to_play = router.left_to_play
        starting = self._start_up(bodies)
        self._count_turns(bodies)
        self.pages: dict[str, Page] = {}
        self.formulas = self._vet(bodies, starting)
        self.onward = {n: [t for t in destinations(page.body) if t in self.pages] for n, page in self.pages.items()}
        self.broken_links = self._broken_links()
        self.broken_targets = {name for name, _ in self.broken_links}
        self.tested_tags = self._tested_tags()
        self.unused_widgets = [w for name, w in book.widgets.items() if name not in self._expander.widgets_used]

    def _expand(self) -> Pages:
        book, expand = self.book, self._expander.expand
        frame = Frame(book)
        widget_passages = [node for passage in book.part("widget") for node in book.trees[passage]]
        startup = [*book.first_values, *widget_passages, *(n for p in book.part("startup") for n in book.trees[p])]
        bodies: Pages = {
            _STARTUP: unshared(settle_page(expand(startup, book.start, silent=book.markup is SugarCube))),
            _STATUS: what_it_shows(unshared(settle_page(expand(frame.status, book.start)))),
        }
        wanted = dict.fromkeys([*book.ordinary, book.start])
        pending = deque(wanted)
        while pending:
            passage = pending.popleft()
            page = expand([*frame.before, *book.trees[passage], *frame.after], passage)
            body = settle_page(page + what_it_does(expand(frame.sidebar, passage)))
            bodies[passage.name] = finish_before_leaving(body) if book.markup is SugarCube else body
            # A header or a start-up passage is a state too if a link leads to it.
            for target in filter(None, map(book.passages.get, map(book.named, destinations(body)))):
                if target not in wanted:
                    wanted[target] = None
                    pending.append(target)
        return bodies

    def _start_up(self, bodies: Pages) -> Body:
        """Plain first values become start values. The rest happens on the first visit to the first passage."""
        starting: list[Node] = []
        rest: list[Node] = []
        touched: set[str] = set()
        for node in bodies.pop(_STARTUP):
            name = facts.written(node)
            if isinstance(node, Lost | Remark):
                self.notes.append(node)
            elif isinstance(node, Set) and name and name[0] == "$" and name not in touched and not _is_computed(node):
                starting.append(node)
            else:
                rest.append(node)
                touched |= facts.reads([node]) | facts.writes([node])
        if facts.has_words(rest) or not all(isinstance(node, Text) for node in rest):
            start = self.book.start
            if any(start.name in destinations(body) for body in bodies.values()):
                rest = [when(op("==", op("visits", Const(start.name)), Const(1)), rest, Origin(start, 0, 0))]
            bodies[start.name] = [*rest, PARAGRAPH, *bodies[start.name]]
        return starting

    def _count_turns(self, bodies: Pages) -> None:
        if any(TURNS.name in facts.reads(body) for body in bodies.values()):
            count = Set(TURNS, op("+", TURNS, Const(1)), Origin(self.book.start, 0, 0))
            bodies.update({name: [count, *body] for name, body in bodies.items() if name != _STATUS})

    def _vet(self, bodies: Pages, starting: Body) -> Formulas:
        status = bodies.pop(_STATUS)
        for number, (name, body) in enumerate(bodies.items(), 1):
            passage = self.book.passages[name]
            self.pages[name] = Page(passage, localise(without_unreachable(body), number, Origin(passage, 0, 0)), number)
        trees = [starting, *(page.body for page in self.pages.values()), status]
        everything = [*trees, self.notes, self.book.set_aside]
        lost = {node for body in everything for node in walk(body) if isinstance(node, Lost)}
        formulas = Formulas(Variables(trees, {name for each in lost for name in mentioned_in(each)}), set(self.pages))
        vetter = Vetter(formulas, self.book.markup is Harlowe, trees)
        for page in self.pages.values():
            page.body = vetter.vet(page.body, page.number)
        for node in vetter.vet(starting, 0):
            if isinstance(node, Set) and isinstance(node.target, Var) and isinstance(node.value, Const):
                self.start_values[node.target.name] = node.value
            elif isinstance(node, Lost):
                self.notes.append(node)
        status = vetter.vet(status, 0)
        self.notes += facts.notes(status)
        self.status = status
        formulas.naming = True
        return formulas

    def _broken_links(self) -> list[tuple[str, Origin]]:
        gotos = (node for page in self.pages.values() for node in walk(page.body) if isinstance(node, Goto))
        targets = ((shown(goto.target.value), goto.origin) for goto in gotos if isinstance(goto.target, Const))
        return list(dict.fromkeys((name, origin) for name, origin in targets if name not in self.pages))

    def _tested_tags(self) -> set[str]:
        return {
            shown(part.value)
            for tree in self.book.trees.values()
            for node in walk(tree)
            for term in terms_read(node)
            if uses(term, "tags")
            for part in parts(term)
            if isinstance(part, Const)
        }


def _is_computed(change: Set) -> bool:
    """Its value is worked out from others. An array is not: it stays behind wherever it stands."""
    return not isinstance(change.value, Const) and not (
        isinstance(change.value, Op) and change.value.name in ("list", "record", "unknown")
    )
