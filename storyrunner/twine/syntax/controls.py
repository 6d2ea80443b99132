"""Statements and form controls, which mean the same in both story formats."""

import re
from collections.abc import Sequence

from storyrunner.twine.notes import Lost, Reason
from storyrunner.twine.passages import Origin
from storyrunner.twine.terms import Const, Op, Term, Var, op, parts
from storyrunner.twine.tree import Body, Goto, Link, Print, Set, Text, when

UNDO = Op("undo")
PLAY_COMMANDS = (UNDO, Op("restart"), Op("save"), Op("load"))
"""Play has these of its own. A jump to one stands for a link that does the same."""


def statement(term: Term, origin: Origin) -> Body:
    """Code that is run for what it does."""
    match term:
        case Op("=", (target, Op("=", (inner, _)) as rest)):
            return [*statement(rest, origin), Set(target, inner, origin)]
        case Op("=", (target, value)):
            return [Set(target, value, origin)]
        case Op("play", (target,)):
            return [Goto(target, origin)]
        case _ if term in PLAY_COMMANDS:
            return [Goto(term, origin)]
    return [Lost(Reason.VALUE if isinstance(term, Var | Const) or term == Op("unknown") else Reason.SCRIPT, origin)]


def described(variable: Term) -> str:
    """`$heroName` as the words `hero name`."""
    names = [
        part.name if isinstance(part, Var) else str(part.value) for part in parts(variable) if not isinstance(part, Op)
    ]
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", " ".join(names)).lower().split())


def text_box(target: Term, initial: Term, origin: Origin, then: Body = ()) -> Body:
    label = [Text(f"Enter {described(target)}")]
    return [Set(target, initial, origin), Link(label, then, origin, repeats=True, in_prose=False, ask=target)]


def checkbox(target: Term, off: Term, on: Term, label: Body, origin: Origin) -> Body:
    ticked = op("==", target, on)
    mark = when(ticked, [Text("[x] ")], origin, [Text("[ ] ")])
    toggle = Set(target, op("if", ticked, off, on), origin)
    return [Link([mark, *label], [toggle], origin, repeats=True, in_prose=False)]


def radio_button(target: Term, value: Term, label: Body, origin: Origin) -> Body:
    mark = when(op("==", target, value), [Text("(x) ")], origin, [Text("( ) ")])
    return [Link([mark, *label], [Set(target, value, origin)], origin, repeats=True, in_prose=False)]


def chooser(target: Term, choices: Sequence[tuple[Term, Term]], origin: Origin) -> Body:
    """A list or a cycling link over (label, value) pairs, of which the first is chosen to begin with."""
    if not choices:
        return [Lost(Reason.MACRO, origin)]
    buttons = [node for label, value in choices for node in radio_button(target, value, [Print(label, origin)], origin)]
    first_label, first_value = choices[0]
    return [Set(target, first_value, origin), Print(first_label, origin), *buttons]
