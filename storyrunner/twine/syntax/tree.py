"""What a passage says and does, in the order in which it happens."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from storyrunner.twine.passages import Origin
from storyrunner.twine.syntax import quotes
from storyrunner.twine.syntax.terms import Term


@dataclass(frozen=True, slots=True)
class Text:
    """Prose. A line feed in it is a line break that the reader sees."""

    text: str
    style: str = ""
    """The mark to put around it: nothing, `*` or `**`."""


@dataclass(frozen=True, slots=True)
class Print:
    value: Term
    origin: Origin
    style: str = ""


@dataclass(frozen=True, slots=True)
class Set:
    target: Term
    value: Term
    origin: Origin


@dataclass(frozen=True, slots=True)
class Branch:
    condition: Term | None
    """None for the `else`."""
    body: "Body"
    origin: Origin


@dataclass(frozen=True, slots=True)
class If:
    branches: tuple[Branch, ...]


@dataclass(frozen=True, slots=True)
class Pick:
    """One of the bodies, drawn evenly."""

    bodies: tuple["Body", ...]


@dataclass(frozen=True, slots=True)
class Shared:
    """A passage or a widget that is written out here and in other places too."""

    name: str
    body: "Body"


@dataclass(frozen=True, slots=True)
class Link:
    """Something to click. One that leads to a passage has a Goto at the end of its body."""

    label: "Body"
    body: "Body"
    origin: Origin
    repeats: bool = False
    in_prose: bool = True
    """The label stands in the passage's text at this point."""
    anchor: str = ""
    """The words, or the `?region`, elsewhere in the passage on which the reader clicks."""
    ask: Term | None = None
    command: str = ""
    gate: Term | None = None
    """It is on the page only while this holds."""
    aside: bool = False
    """Part of the frame around every passage, and so no way out of this one."""


@dataclass(frozen=True, slots=True)
class Goto:
    target: Term
    origin: Origin


@dataclass(frozen=True, slots=True)
class Include:
    """Another passage shown here, or a widget: a macro that the story defines."""

    name: Term
    origin: Origin
    widget: bool = False
    arguments: tuple[Term, ...] = ()
    contents: "Body" = ()


@dataclass(frozen=True, slots=True)
class Loop:
    """Runs while the condition holds or, with `items`, once for each of them."""

    body: "Body"
    origin: Origin
    condition: Term | None = None
    items: Term | None = None
    key: Term | None = None
    item: Term | None = None


class Role(Enum):
    EMPHASIS = auto()
    STRONG = auto()
    SILENT = auto()  # Its effects happen, but nothing in it is seen.
    UPDATE = auto()  # Put into the page from inside something silent.
    LATER = auto()  # Happens after a pause.
    REGION = auto()  # A named part of the page.
    HIDDEN = auto()  # A region that waits to be shown.
    WIDGET = auto()  # The definition of a widget.
    SHOW = auto()  # Shows the hidden region of this name.
    CLEAR = auto()  # Takes the region of this name off the page, and puts its own body there.


@dataclass(frozen=True, slots=True)
class Group:
    role: Role
    body: "Body"
    origin: Origin
    name: str = ""


class Reason(Enum):
    """Why something stays behind as a comment."""

    STYLE = "styling"
    MEDIA = "picture or sound"
    SCRIPT = "JavaScript"
    MACRO = "macro with no counterpart"
    VALUE = "value that cannot be worked out"
    CONDITION = "condition that cannot be worked out"
    TARGET = "passage name that cannot be worked out"
    UNLIKE = "behaviour that differs from Twine's"
    ROUNDED = "fraction, now rounded down"
    MISSING = "passage that does not exist"
    LIMIT = "too deeply nested or too large"
    SYNTAX = "mistake in the markup"


@dataclass(frozen=True, slots=True)
class Lost:
    reason: Reason
    origin: Origin
    detail: str = ""
    inert: bool = False
    """It never runs, or only shows a number."""

    @property
    def is_logic(self) -> bool:
        """It could change the course of the story."""
        return not self.inert and self.reason not in (Reason.STYLE, Reason.MEDIA)

    @property
    def explanation(self) -> str:
        is_code = self.reason in (Reason.VALUE, Reason.CONDITION, Reason.TARGET, Reason.MISSING, Reason.MACRO)
        if is_code and quotes.has_curly_quotes(self.origin.source):
            return f"{quotes.ADVICE} {self.detail}".rstrip()
        return self.detail


@dataclass(frozen=True, slots=True)
class Remark:
    """A comment of the writer's own."""

    text: str


Node = Text | Print | Set | If | Pick | Shared | Link | Goto | Include | Loop | Group | Lost | Remark
Body = Sequence[Node]
_LEAVES = frozenset((Text, Print, Set, Goto, Lost, Remark))


def when(condition: Term, body: Body, origin: Origin, otherwise: Body = ()) -> If:
    rest = (Branch(None, otherwise, origin),) if otherwise else ()
    return If((Branch(condition, body, origin), *rest))


def with_else(node: If) -> tuple[Branch, ...]:
    """Its branches, with an empty `else` added if it has none."""
    return (*node.branches, Branch(None, (), node.branches[0].origin)) if node.branches[-1].condition else node.branches


def bodies(node: Node) -> Sequence[Body]:
    if type(node) in _LEAVES:
        return ()
    if isinstance(node, If):
        return [branch.body for branch in node.branches]
    if isinstance(node, Pick):
        return node.bodies
    if isinstance(node, Link):
        return node.label, node.body
    if isinstance(node, Include):
        return (node.contents,)
    return (node.body,) if isinstance(node, Loop | Group | Shared) else ()


def walk(body: Body) -> Iterator[Node]:
    """Every node, in reading order."""
    pending = list(reversed(body))
    while pending:
        node = pending.pop()
        yield node
        if type(node) not in _LEAVES:
            for inner in reversed(bodies(node)):
                pending.extend(reversed(inner))


def with_bodies(node: Node, change: Callable[[Body], Body]) -> Node:
    if isinstance(node, If):
        return If(tuple(Branch(b.condition, change(b.body), b.origin) for b in node.branches))
    if isinstance(node, Pick):
        return Pick(tuple(map(change, node.bodies)))
    if isinstance(node, Link):
        label, body = change(node.label), change(node.body)
        return node if _same(label, node.label) and _same(body, node.body) else replace(node, label=label, body=body)
    if isinstance(node, Loop | Group | Shared):
        return replace(node, body=change(node.body))
    return node


def _same(first: Body, second: Body) -> bool:
    return len(first) == len(second) and all(map(operator.is_, first, second))


def transform(body: Body, change: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The body with each node replaced by what the change makes of it, from the inside out."""
    nodes: list[Node] = []
    for node in body:
        nodes += change(node if type(node) in _LEAVES else with_bodies(node, lambda inner: transform(inner, change)))
    return nodes


def terms_read(node: Node) -> Sequence[Term]:
    """The expressions that the node itself works out."""
    if isinstance(node, Text):
        return ()
    if isinstance(node, (Print, Set)):
        return (node.value,)
    if isinstance(node, If):
        return [branch.condition for branch in node.branches if branch.condition]
    if isinstance(node, Link):
        return (node.gate,) if node.gate else ()
    return (node.target,) if isinstance(node, Goto) else ()


def with_terms(node: Node, change: Callable[[Term], Term]) -> Node:
    """The node with the change made to each of its `terms_read`."""
    if isinstance(node, Print | Set):
        return replace(node, value=change(node.value))
    if isinstance(node, If):
        return If(tuple(replace(b, condition=b.condition and change(b.condition)) for b in node.branches))
    if isinstance(node, Link) and node.gate:
        return replace(node, gate=change(node.gate))
    return Goto(change(node.target), node.origin) if isinstance(node, Goto) else node


def unshared(body: Body) -> list[Node]:
    return transform(body, lambda node: node.body if isinstance(node, Shared) else [node])


def plain_text(body: Body) -> str:
    return " ".join("".join(node.text for node in walk(body) if isinstance(node, Text)).split())
