"""Statements and form controls, which mean the same in both story formats."""

import re
from collections.abc import Sequence
from fractions import Fraction

from storyrunner.twine.passages import Lost, Origin, Reason
from storyrunner.twine.terms import Const, Op, Term, Var, may_do_more, op, parts, shown
from storyrunner.twine.tree import Body, Branch, Goto, Group, If, Include, Link, Print, Role, Set, Text, when

UNDO = Op("undo")
PLAY_COMMANDS = (UNDO, Op("restart"), Op("save"), Op("load"))  # A jump to one is a link that play has a command for.
STOPPED = Var("_timer stopped")
_PLAYER = re.compile(
    r"""\s*+(?:(?:var|let|const)\s+)?(\w+)\s*=\s*(?:document\.createElement\(.audio.\)|new Audio\((.[^"']*+.)??\))"""
    r"""(?:[\s;]*+\1\.(?:src\s*=\s*(["'][^"']*+["'])|(?:loop|volume)\s*=\s*[\w.]++|play\(\)))*+[\s;]*+"""
)


def timer(body: Body, delay: Term | None, origin: Origin, repeats: bool = False, after: int = 0) -> Link:
    """`after` is when the one before it fires, if it counts from then."""
    time = re.fullmatch(r"([0-9]{0,9}\.?[0-9]{1,9})(m?s)?", shown(delay.value) if isinstance(delay, Const) else "")
    wait = int(Fraction(time[1]) * (1000 if time[2] == "s" else 1)) if time else 0
    return Link((), body, origin, repeats, in_prose=False, delay=after + wait)


def statement(term: Term, origin: Origin) -> Body:
    """Code that is run for what it does."""
    match term:
        case Op("=", (target, Op("=", (inner, value)) as rest)) if inner not in parts(value) or "+=" in origin.source:
            return [*statement(rest, origin), Set(target, inner, origin)]
        case Op("=", (target, value)):
            return [Set(target, value, origin)]
        case Op("play", (target,)):
            return [Goto(target, origin)]
        case Op("alert", (message,)):
            return [Group(Role.UPDATE, [Print(message, origin)], origin)]
        case Op("dialog", (passage,)):
            return [Group(Role.UPDATE, [Include(passage, origin)], origin)]
        case Op("==" | "!=" | "unseen") if not may_do_more(term):
            return ()  # A comparison here is a slip for `=`, and does nothing.
        case _ if term in PLAY_COMMANDS:
            return [Goto(term, origin)]
    return [Lost(Reason.VALUE if isinstance(term, Var | Const) or term == Op("unknown") else Reason.SCRIPT, origin)]


def media(kind: str, source: Term, alt: str, origin: Origin) -> Body:
    return [Print(op(kind, source, Const(" ".join(alt.split()))), origin)]


def sound(track: Term, actions: Sequence[Term], origin: Origin) -> Body:
    """A sound stands where it starts. How loud it is and when it stops are, like colours, left to the page."""
    names = {shown(action.value).lower() if isinstance(action, Const) else "play" for action in actions}
    starts = names & {"play", "playwhenpossible", "fadein", "fadeto", "fadeoverto"} and not names & {"stop", "pause"}
    is_fade = "play" not in names and Const(0) in actions[-1:]
    return media("sound", op("played", track), described(track), origin) if starts and not is_fade else ()


def script(source: str, origin: Origin) -> Body:
    """JavaScript is never run, but the usual few lines that play a file are a sound."""
    file = (player := _PLAYER.fullmatch(source)) and ".play()" in source and (player[3] or player[2])
    return media("sound", Const(file[1:-1]), "", origin) if file else [Lost(Reason.SCRIPT, origin)]


def described(variable: Term) -> str:
    """`$heroName` as the words `hero name`."""
    names = [p.name if isinstance(p, Var) else str(p.value) for p in parts(variable) if not isinstance(p, Op)]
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


def chooser(target: Term, choices: Sequence[tuple[Term, Term]], origin: Origin, keeps: bool = False) -> Body:
    """A list or a cycling link over (label, value) pairs, of which the first is chosen to begin with."""
    if not choices:
        return [Lost(Reason.MACRO, origin)]
    buttons = [node for label, value in choices for node in radio_button(target, value, [Print(label, origin)], origin)]
    first: Body = [Set(target, choices[0][1], origin), Print(choices[0][0], origin)]
    kept = [Branch(op("==", target, value), [Print(label, origin)], origin) for label, value in choices if keeps]
    return [If((*kept, Branch(None, first, origin))), *buttons]
