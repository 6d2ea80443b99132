"""What each of Harlowe's macros means."""

import re
from dataclasses import dataclass, replace

from storyrunner.twine.passages import Lost, Origin, Reason
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.harlowe_expressions import call
from storyrunner.twine.syntax.markup import PARAGRAPH, Markup, hidden_by, link_to, outside_link
from storyrunner.twine.terms import UNKNOWN, Const, Op, Term, Var, is_op, op, shown
from storyrunner.twine.traversal import all_terms, find
from storyrunner.twine.tree import Body, Goto, Group, Include, Link, Loop, Print, Role, Set, Text, when

# These change only how a hook looks or appears.
STYLING = frozenset(
    """align b4r b4rcolor b4rcolour b4rsize background bg border bordercolor bordercolour bordersize box
    button charstyle collapse color colour cornerradius css floatbox font hoverstyle linestyle linkstyle nobr
    opacity size t8n t8narrive t8ndelay t8ndepart t8nskip t8ntime textcolor textcolour textindent textrotate
    textrotatex textrotatey textrotatez textsize textstyle transition transitionarrive transitiondelay
    transitiondepart transitionskip transitiontime verbatim v6m action""".split()
)
_ACTIVE = re.compile(r"\((?:link(?!-?style)|click|mouse|hidden|replace)[\w-]*:|display\s*:|visibility", re.IGNORECASE)
_LINKS = {"link", "linkreplace", "linkreveal", "linkappend", "linkrepeat", "linkrerun"}
_CLICKS = {
    action + kind
    for action in ("click", "mouseover", "mouseout")
    for kind in ("", "replace", "append", "prepend", "rerun")
}
_CHANGERS = {
    *("if", "unless", "elseif", "else", "live", "after", "event", "for", "loop", "hidden", "hook", "more"),
    *("replace", "append", "prepend", "linkrevealgoto"),
    *(_LINKS | _CLICKS | STYLING),
}
_VALUES = {
    *("either", "random", "cond", "str", "string", "text", "num", "number", "min", "max", "abs"),
    *("round", "floor", "ceil", "trunc", "uppercase", "lowercase", "upperfirst", "count", "joined", "nth"),
}
_GO_ON_CLICK = {"clickgoto", "mouseovergoto", "mouseoutgoto"}
_CHOOSERS = {"cyclinglink", "seqlink", "sequencelink", "dropdown"}
_SOUND = {"track", "newtrack", "masteraudio", "playlist", "newplaylist", "group", "newgroup"}
_PLAY_COMMANDS = {"undo": "undo", "restart": "restart", "reload": "restart", "savegame": "save", "loadgame": "load"}
COMMANDS = {
    *("set", "put", "move", "print", "goto", "redirect", "display", "linkgoto", "linkshow", "linkundo"),
    *("show", "hide", "stop", "input", "inputbox", "checkbox", "alert", "dialog", "enchant", "change", "gotourl"),
    *("openurl", "metadata", *_PLAY_COMMANDS, *_VALUES, *_GO_ON_CLICK, *_CHOOSERS, *_SOUND),
}
KNOWN = COMMANDS | _CHANGERS


@dataclass(frozen=True)
class Macro:
    name: str
    """Empty for a variable that stands before a hook."""
    args: list[Term]
    origin: Origin


def condition(macro: Macro) -> Term:
    return macro.args[0] if len(macro.args) == 1 else UNKNOWN


def command(macro: Macro) -> Body:
    """A macro with no hook."""
    name, origin = macro.name, macro.origin
    match name, macro.args:
        case "set" | "put", [_, *_]:
            changes = [node for argument in macro.args for node in controls.statement(argument, origin)]
            twice = len({change.target for change in find(changes, Set)}) < len([*find(changes, Set)])
            return [Lost(Reason.UNLIKE, origin, "Here, `it` sees the first change."), *changes] if twice else changes
        case "print", [value]:
            return [Print(value, origin)]
        case _ if name in _VALUES:
            return [Print(call(name, macro.args), origin)]
        case "goto" | "redirect", [target]:
            return [Goto(target, origin)]
        case "display", [target]:
            return [Include(target, origin)]
        case "linkgoto" | "linkrevealgoto", [label, *_]:
            return link_to([Print(label, origin)], macro.args[-1], (), origin)
        case _, [anchor, target] if name in _GO_ON_CLICK:
            return _click(anchor, [Goto(target, origin)], origin)
        case "linkshow", [label, *regions]:
            return [Link([Print(label, origin)], _each_region(Role.SHOW, regions, origin), origin)]
        case "linkundo", [label, *_]:
            return [Link([Print(label, origin)], [Goto(controls.UNDO, origin)], origin)]
        case _ if name in _PLAY_COMMANDS:
            return [Goto(Op(_PLAY_COMMANDS[name]), origin)]
        case "show" | "hide", regions:
            return _each_region(Role.SHOW if name == "show" else Role.HIDE, regions, origin)
        case "stop", _:
            return [Set(controls.STOPPED, Const(True), origin)]
        case "alert" | "dialog", [message, *buttons] if not is_op(message, "bind", "2bind") and not buttons[1:]:
            return [PARAGRAPH, Print(message, origin), PARAGRAPH]
        case "dialog", [Op("bind" | "2bind", (target,)), message, *buttons] if buttons:
            return [PARAGRAPH, Print(message, origin), PARAGRAPH, Set(target, op("answer", *buttons), origin)]
        case "gotourl" | "openurl", [Const(str(address))]:
            return outside_link([Text(address)], address)
        case "input" | "inputbox", [Op("bind", (target,)), *_, Const(str(text))] if len(set(text.strip("="))) > 1:
            return controls.text_box(target, Const(text), origin)  # It is not a sizing line such as `=XX=`.
        case "input" | "inputbox", [Op("bind" | "2bind" as way, (target,)), *_]:
            return controls.text_box(target, Const("") if way == "bind" else target, origin)
        case "checkbox", [Op("bind" | "2bind" as way, (target,)), label]:
            box = controls.checkbox(target, Const(False), Const(True), [Print(label, origin)], origin)
            return [Set(target, Const(False), origin), *box] if way == "bind" else box
        case _, [Op("bind" | "2bind" as way, (target,)), *values] if name in _CHOOSERS and values:
            choices = [(value, value) for value in values if value != Const("")]
            return controls.chooser(target, choices, origin, keeps=way == "2bind")
        case _, [first, *_] if name in _CHOOSERS:
            return [Print(first, origin), Lost(Reason.MACRO, origin)]
        case "newtrack", [_, _, *_]:
            return [Print(op("track", *macro.args), origin)]
        case "track" | "playlist" | "group", [track, *actions]:
            return controls.sound(track, actions, origin)
        case "masteraudio" | "metadata" | "iconundo" | "iconredo" | "iconrestart" | "iconfullscreen", _:
            return ()
        case _ if name in STYLING or (name in ("enchant", "enchantin", "change") and not _ACTIVE.search(origin.source)):
            return [Lost(Reason.STYLE, origin)]
    return [Lost(Reason.MEDIA if name in _SOUND else Reason.MACRO, origin)]


def change(macro: Macro, body: Body, markup: Markup) -> Body:
    """What a macro makes of the hook that it is attached to."""
    name, origin = macro.name, macro.origin
    match name, macro.args:
        case "", [variable]:
            return [when(op("applies", variable), body, origin)]
        case "if", [Op("macro", (Const("savegame"), *_))]:
            return [when(Const(True), [Goto(Op("save"), origin)], origin)]
        case "if", [Op("contains", (Op("macro", (Const("savedgames"),)), _))] if {*all_terms(body)} & {Op("load")}:
            return [when(Const(False), body, origin)]
        case "if" | "unless", _:
            return [when(condition(macro) if name == "if" else op("not", condition(macro)), body, origin)]
        case "textstyle", [Const("bold" | "italic" as style)]:
            return [Group(Role.STRONG if style == "bold" else Role.EMPHASIS, body, origin)]
        case "css", [Const(str(style))]:
            return hidden_by(style, body, origin)
        case _ if name in STYLING or name in ("else", "elseif"):
            return body
        case "live" | "after", delay:
            return [replace(controls.timer(body, next(iter(delay), None), origin, name == "live"), redraws=True)]
        case "hook", [Const(value)]:
            return [Group(Role.REGION, body, origin, shown(value).lower())]
        case "hidden", _:
            first = body[0] if len(body) == 1 else None
            if isinstance(first, Group) and first.role in (Role.REGION, Role.HIDDEN):
                return [Group(Role.HIDDEN, first.body, origin, first.name)]
            return [Group(Role.HIDDEN, body, origin)]
        case "replace" | "append" | "prepend", [Op("region", (Const(str(what)),)) | Const(str(what)), *others]:
            role, what = Role.CLEAR if name == "replace" else Role.UPDATE, '"' * (type(macro.args[0]) is Const) + what
            return [*_each_region(role, others, origin), Group(role, body, origin, what)]
        case "linkrevealgoto", [label, *_]:
            return [Link([Print(label, origin)], [*body, Goto(macro.args[-1], origin)], origin)]
        case _, [label, *_] if name in _LINKS:
            repeats = name in ("linkrepeat", "linkrerun")
            return [Link([Print(label, origin)], body, origin, repeats, redraws=name == "linkrerun")]
        case _, [anchor, *_] if name in _CLICKS:
            cleared = _each_region(Role.CLEAR, [anchor], origin) if name.endswith("replace") else ()
            return _click(anchor, [*cleared, *body], origin, repeats=name.endswith("rerun"))
        case "for" | "loop", [Op("each", (Var() as item,)) | (Var() as item), *items]:
            rounds = [Group(Role.CAPTURE, body, origin, item.name)]
            return [Loop(rounds, markup.origin(origin.start), items=op("list", *items), item=item)]
        case "event", [Op("each", (test,))]:
            stop = Set(controls.STOPPED, Const(True), origin)
            return [controls.timer([when(test, [stop, *body], origin)], None, origin, repeats=True)]
    return [Lost(Reason.MACRO, origin), *body]


def _each_region(role: Role, regions: list[Term], origin: Origin) -> Body:
    names = [region.args[0] for region in regions if is_op(region, "region")]
    return [Group(role, (), origin, shown(name.value)) for name in names if isinstance(name, Const)]


def _click(anchor: Term, body: Body, origin: Origin, repeats: bool = False) -> Body:
    match anchor:
        case Op("region", (Const(str(name)),)):
            label = Text("Continue" if name in ("page", "passage") else name)
            return [Link([label], body, origin, repeats, in_prose=False, anchor=f"?{name}", redraws=True)]
        case Const(str(words)):
            return [Link([Text(words)], body, origin, repeats, in_prose=False, anchor=words, redraws=True)]
    return [Link([Print(anchor, origin)], body, origin, repeats, in_prose=False)]
