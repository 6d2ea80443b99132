"""What each of SugarCube's macros means."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from storyrunner.twine import tree
from storyrunner.twine.passages import Lost, Origin, Reason, has_curly_quotes
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.expression_parser import STRING
from storyrunner.twine.syntax.markup import link_to
from storyrunner.twine.syntax.sugarcube_expressions import expression, statements
from storyrunner.twine.terms import TRUE, UNKNOWN, Const, Op, Term, Var, is_op, joined, op, shown
from storyrunner.twine.tree import Body, Goto, Group, If, Include, Link, Loop, Node, Print, Role, Set, Text, when

if TYPE_CHECKING:
    from storyrunner.twine.syntax.sugarcube import SugarCube

_REVEALS = ("linkreplace", "linkappend", "linkprepend")
_WRAPPERS = ("nobr", "capture", "do")
_CHOOSERS = ("cycle", "listbox")
CONTAINERS = frozenset(
    {"if", "switch", "for", "link", "button", "click", "silently", "silent", "timed", "repeat", "done", "type"}
    | {"replace", "append", "prepend", "widget", "createplaylist", "createaudiogroup"}
    | {*_REVEALS, *_WRAPPERS, *_CHOOSERS}
)
# The macros that divide a container, and the containers that each can divide.
DIVIDERS: dict[str, tuple[str, ...]] = {
    "else": ("if",),
    "elseif": ("if",),
    "case": ("switch",),
    "default": ("switch",),
    "next": ("timed",),
    "option": _CHOOSERS,
    "optionsfrom": _CHOOSERS,
}
_ARGUMENT = re.compile(rf"\[\[.*?\]\](?!\])|\[[<>]?img\[.*?\]\]|{STRING}|`[^`]*`|[^\s\"'`]+", re.DOTALL)
_VALUE = re.compile(r"""["'`]|[$_][A-Za-z]|setup[.\[]|-?[0-9.]+$|(?:true|false|null|undefined)$""")
_RANGE = re.compile(r"(?:([$_]\w+)\s*,\s*)?([$_]\w+)\s+range\s(.+)", re.DOTALL)
_PLAY = re.compile(rf"\b(?:Engine\.play|state\.display)\(((?:{STRING}|[^()\"']){{1,300}})\)")


@dataclass
class Clause:
    """A macro's tag, with the markup that follows it inside a container."""

    name: str
    source: str
    origin: Origin
    body: Body = ()

    @property
    def words(self) -> list[str]:
        return [word for word in _ARGUMENT.findall(self.source) if word != ","]

    @property
    def args(self) -> list[Term]:
        return [expression(word.strip("`")) if _VALUE.match(word) else Const(word) for word in self.words]


def _variable(name: Term) -> Term:
    """Form controls name their variable in quotes."""
    return expression(shown(name.value)) if isinstance(name, Const) else name


def _link_parts(clause: Clause, markup: "SugarCube") -> tuple[Body, Term | None, Body]:
    """The label, target and effects, from `[[label|target]]`, an image link, or `"label" "target"`."""
    words, args, origin = clause.words, clause.args, clause.origin
    if not words or words[0].startswith("[["):
        return markup.link_parts(words[0][2:-2], origin) if words else ((), None, ())
    if words[0].startswith("[") and words[0].endswith("]]"):
        return markup.image_parts(words[0][1:-2].partition("[")[2], origin)
    has_target = len(args) > 1 and words[1] not in ("t8n", "transition", "class", "id")
    return [Print(args[0], origin)], args[1] if has_target else None, ()


def _target(clause: Clause, markup: "SugarCube") -> Term:
    if clause.source.startswith("[["):
        return _link_parts(clause, markup)[1] or UNKNOWN
    is_call = re.match(r"(?:either|previous|passage)\(", clause.source)
    return expression(clause.source) if is_call else next(iter(clause.args), UNKNOWN)


def single(clause: Clause, markup: "SugarCube") -> Body:
    """A macro with no closing tag."""
    name, origin = clause.name, clause.origin
    if name in ("set", "run", "remember"):
        return markup.setter(clause.source, origin)
    if name in ("print", "=", "-"):
        return [Print(expression(clause.source), origin)]
    match name, clause.args:
        case "unset", _:
            names = re.findall(r"[$_][\w$.]+", clause.source)
            return [Set(expression(variable), Const(None), origin) for variable in names]
        case "goto", _:
            return [Goto(_target(clause, markup), origin)]
        case "include" | "display", _:
            return [Include(_target(clause, markup), origin)]
        case "back" | "return", _:
            label, target, effects = _link_parts(clause, markup)
            back = controls.UNDO if name == "back" else Op("previous")
            if name == "back" and target:
                effects = [Lost(Reason.UNLIKE, origin, "It leads there, but undoes no change."), *effects]
            return link_to(label or [Text(name.title())], target or back, effects, origin)
        case "choice", [first, *rest]:
            label, target, effects = [Print(rest[0] if rest else first, origin)], first, ()
            if clause.source.startswith("[["):
                label, target, effects = _link_parts(clause, markup)
            chosen = op("get", Var("$chose in"), Op("passage"))
            link = link_to(label, target or UNKNOWN, [Set(chosen, TRUE, origin), *effects], origin)
            return [when(op("not", chosen), link, origin)]
        case "actions", [_, *_]:
            return [node for word in clause.words for node in _action(Clause(name, word, origin), markup)]
        case "textbox" | "textarea" | "numberbox", [variable, initial, *rest]:
            target = _variable(variable)
            onward = [Goto(rest[0], origin)] if rest and rest[0] != Const("autofocus") else []
            number = [Set(target, op("number", target), origin)] if name == "numberbox" else []
            return controls.text_box(target, initial, origin, [*number, *onward])
        case "checkbox", [variable, off, on, *rest]:
            target = _variable(variable)
            box = controls.checkbox(target, off, on, [Text(markup.label_after() or controls.described(target))], origin)
            start = on if Const("checked") in rest else off
            return box if Const("autocheck") in rest else [Set(target, start, origin), *box]
        case "radiobutton", [variable, value, *rest]:
            target, words = _variable(variable), markup.label_after()
            button = controls.radio_button(target, value, [Text(words) if words else Print(value, origin)], origin)
            return [Set(target, value, origin), *button] if Const("checked") in rest else button
        case "remove", [Const(str(selector))]:
            return [Group(Role.CLEAR, (), origin, selector)]
        case "stop", _:
            return [Set(controls.STOPPED, TRUE, origin)]
        case "addclass" | "removeclass" | "toggleclass", _:
            return [Lost(Reason.STYLE, origin)]
        case "cacheaudio", [_, _, *_]:
            return [Print(op("track", *clause.args), origin)]
        case "audio" | "playlist", [track, *actions]:
            return controls.sound(track, actions, origin)
        case "masteraudio" | "waitforaudio" | "removeaudiogroup" | "removeplaylist" | "track", _:
            return ()
    return [Include(Const(name), origin, widget=True, arguments=tuple(clause.args))]


def _action(clause: Clause, markup: "SugarCube") -> Body:
    """A link that is offered until it, or another action with its target, has been clicked."""
    label, target, effects = _link_parts(clause, markup)
    target = target or clause.args[0]
    taken, origin = op("get", Var("$took action"), target), clause.origin
    link = link_to(label, target, [Set(taken, TRUE, origin), *effects], origin)
    return [Text("\n"), when(op("not", taken), link, origin)]


def container(clauses: list[Clause], whole: Origin, markup: "SugarCube") -> Body:
    """A macro with a closing tag. `whole` spans all of it."""
    first = clauses[0]
    name, origin, body = first.name, first.origin, first.body
    if name == "if":
        return [_chain(clauses, lambda clause: expression(clause.source))]
    if name == "switch":
        return _switch(expression(first.source), clauses[1:], origin)
    if name == "for":
        return _loop(first, whole, markup)
    if name == "capture":
        return [Group(Role.CAPTURE, body, origin, " ".join(re.findall(r"[$_][\w$]+", first.source)))]
    if name in _WRAPPERS:
        return body
    if name in ("silently", "silent"):
        return [Group(Role.SILENT, body, origin)]
    if name in ("timed", "done", "repeat", "type"):
        timers: list[Link] = []
        delay: Term | None = None
        for clause in clauses:
            delay, after = next(iter(clause.args), delay), timers[-1].delay if timers else 0
            inside = [Group(Role.SILENT, body, origin)] if name == "done" else clause.body
            timers.append(controls.timer(inside, delay, clause.origin, name == "repeat", after or 0))
        return timers
    if name in ("createplaylist", "createaudiogroup"):
        tracks = [op("played", expression(track)) for track in re.findall(rf"<<track\s+({STRING})", whole.source)]
        return [Print(op("track", *first.args[:1], *tracks), origin)] if tracks[:1] and not tracks[1:] else ()
    if name in ("link", "button", "click"):
        label, target, _ = _link_parts(first, markup)  # These macros ignore a setter.
        effects = [Group(Role.SILENT, body, origin)]
        return link_to(label, target, effects, origin) if target else [Link(label, effects, origin, repeats=True)]
    match name, first.args:
        case _, [text, *_] if name in _REVEALS:
            return [Link([Print(text, origin)], body, origin)]
        case "replace" | "append" | "prepend", [Const(str(selector)), *_]:
            return [Group(Role.CLEAR if name == "replace" else Role.UPDATE, body, origin, selector)]
        case "replace" | "append" | "prepend", _:
            return [Lost(Reason.VALUE, origin), Group(Role.UPDATE, body, origin)]
        case "widget", [Const(str(widget)), *_]:
            return [Group(Role.WIDGET, body, whole, widget)]
        case _, [variable, *_] if name in _CHOOSERS:
            return _chooser(_variable(variable), clauses[1:], whole, Const("autoselect") in first.args)
    return [Include(Const(name), origin, widget=True, arguments=tuple(first.args), contents=body)]


def _switch(subject: Term, cases: list[Clause], origin: Origin) -> Body:
    before: list[Node] = []
    if not isinstance(subject, Var | Const):
        # It is worked out once, which matters if it is random.
        before, subject = [Set(Var("_switch"), subject, origin)], Var("_switch")

    def matches(case: Clause) -> Term:
        return UNKNOWN if has_curly_quotes(case.source) else joined("or", [op("==", subject, v) for v in case.args])

    return [*before, _chain(cases, matches)]


def _chain(clauses: list[Clause], test: Callable[[Clause], Term]) -> If:
    return If(tuple(tree.Branch(None if c.name in ("else", "default") else test(c), c.body, c.origin) for c in clauses))


def _loop(clause: Clause, whole: Origin, markup: "SugarCube") -> Body:
    if over := _RANGE.fullmatch(clause.source):
        key = Var(over[1]) if over[1] else None
        return [Loop(clause.body, whole, items=expression(over[3]), key=key, item=Var(over[2]))]
    parts = clause.source.split(";")
    start, test, step = parts if len(parts) == 3 else ("", clause.source, "")
    body = [*clause.body, *markup.setter(step, clause.origin)]
    condition = expression(test) if test.strip() else TRUE
    return [*markup.setter(start, clause.origin), Loop(body, whole, condition)]


def _chooser(target: Term, options: list[Clause], whole: Origin, keeps: bool) -> Body:
    if any(option.name != "option" or not option.args for option in options):
        return [Set(target, UNKNOWN, whole)]
    selected = Const("selected")
    in_order = sorted(options, key=lambda option: selected not in option.args[1:])
    values = [[option.args[0], *(arg for arg in option.args[1:] if arg != selected)] for option in in_order]
    return controls.chooser(target, [(pair[0], pair[-1]) for pair in values], whole, keeps)


def script(origin: Origin) -> Body:
    """JavaScript is never run. The passages that it names in `Engine.play` are offered as links."""
    inside = origin.source.partition(">>")[2].rpartition("<<")[0]
    commands = statements(inside) if len(inside) < 500 else []
    if commands and all(is_op(c, "restart", "undo", "save", "play", "unseen", "dialog") for c in commands):
        return [node for command in commands for node in controls.statement(command, origin)]
    literals = (name for call in _PLAY.findall(inside) for name in re.findall(STRING, call))
    targets = dict.fromkeys(map(expression, literals))
    links = [Link([Print(name, origin)], [Goto(name, origin)], origin, in_prose=False) for name in targets]
    return [*controls.script(inside, origin), *links]
