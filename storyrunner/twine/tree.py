"""What a passage says and does, in the order in which it happens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from storyrunner.twine.passages import Lost, Origin, Remark
from storyrunner.twine.terms import Term, op


@dataclass(frozen=True, slots=True)
class Text:
    """Prose. A line feed in it is a line break that the reader sees."""

    text: str
    style: str = ""  # The mark to put around it: nothing, `*` or `**`.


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
    condition: Term | None  # None for the `else`.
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
    in_prose: bool = True  # The label stands in the passage's text at this point.
    anchor: str = ""  # The words, or the `?region`, elsewhere in the passage on which the reader clicks.
    ask: Term | None = None
    gate: Term | None = None  # It is on the page only while this holds.
    aside: bool = False  # Part of a header, a footer or the sidebar, and so no way out of the passage.
    delay: int | None = None  # For a timer, the milliseconds after which it is followed with no click.
    redraws: bool = False  # Each click takes away what the one before put on the page.
    is_answer: bool = False  # A button of a dialog box. They all go when one is clicked.
    leads_back: bool = False


@dataclass(frozen=True, slots=True)
class Again:
    """Starts the Shared around it afresh."""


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
    body: "Body" = ()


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
    INVISIBLE = auto()  # The same, unless a script shows it.
    UPDATE = auto()  # Put into the page from inside something silent.
    CAPTURE = auto()  # Its links keep the present values of the variables that it names.
    REGION = auto()  # A named part of the page.
    HIDDEN = auto()  # A region that waits to be shown.
    WIDGET = auto()  # The definition of a widget.
    SHOW = auto()  # Shows the hidden region of this name.
    HIDE = auto()
    CLEAR = auto()  # Takes the region of this name off the page, and puts its own body there.


@dataclass(frozen=True, slots=True)
class Group:
    role: Role
    body: "Body"
    origin: Origin
    name: str = ""


Node = Text | Print | Set | If | Pick | Shared | Again | Link | Goto | Include | Loop | Group | Lost | Remark
Body = Sequence[Node]


def when(condition: Term, body: Body, origin: Origin, otherwise: Body = ()) -> If:
    rest = (Branch(None, otherwise, origin),) if otherwise else ()
    return If((Branch(condition, body, origin), *rest))


def gated(link: Link, test: Term) -> Link:
    return replace(link, gate=op("and", link.gate, test) if link.gate else test)
