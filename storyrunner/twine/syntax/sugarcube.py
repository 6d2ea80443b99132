"""SugarCube's markup, and what each of its `<<macros>>` means."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

from storyrunner.twine import tree
from storyrunner.twine.passages import Lost, Origin, Reason, has_curly_quotes
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.expression_parser import LONGEST_CODE, STRING
from storyrunner.twine.syntax.markup import COMMON, Markup, Run, link_to, pattern, split_link
from storyrunner.twine.syntax.sugarcube_expressions import expression, statements
from storyrunner.twine.terms import TRUE, UNKNOWN, Const, Op, Term, Var, is_op, joined, may_do_more, op, shown, uses
from storyrunner.twine.tree import Body, Goto, Group, If, Include, Link, Loop, Node, Print, Role, Set, Text, when

_LINE_STRING = r"""(?<!\\)(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""
_NAME = r"<<(?:/?[A-Za-z][\w-]*+|[=-])"
_IN_MACRO = re.compile(rf"{_LINE_STRING}|`[^`]*+`|\[\[[^\[\]\n]*+\]\]|>>|<<", re.DOTALL)
_CLOSER = re.compile(r"<<(?:/|end)([A-Za-z][\w-]*)\s*>>")
_INDEX = rf"\[(?:[0-9]+|{STRING}|[$_]\w+)\]"
_VARIABLE = rf"(?:\$|(?<!\w)_)[A-Za-z][A-Za-z0-9_$]*+(?:\.[A-Za-z_$][A-Za-z0-9_$]*+|{_INDEX})*+"
_CODE = re.compile(r"""[$_][A-Za-z]|setup\.|["']|(?:previous|passage|either)\(""")
_CUSTOM_STYLE = re.compile(r"(?:[ \t]*(?:[.#][\w.#-]++|[\w-]++[ \t]*:[^;|\n]{0,500}+)[ \t]*;)*")
_LABEL_AFTER = re.compile(r"[^<\n\[$]{0,300}")
_REVEALS = ("linkreplace", "linkappend", "linkprepend")
_WRAPPERS = ("nobr", "capture", "do")
_CHOOSERS = ("cycle", "listbox")
_CONTAINERS = {"if", "switch", "for", "link", "button", "click", "silently", "silent", "timed", "repeat", "done"}
_CONTAINERS |= {"replace", "append", "prepend", "widget", "createplaylist", "createaudiogroup", "type"}
_CONTAINERS |= {*_REVEALS, *_WRAPPERS, *_CHOOSERS}
# The macros that divide a container, and the containers that each can divide.
_DIVIDERS: dict[str, tuple[str, ...]] = {"next": ("timed",)} | dict.fromkeys(("else", "elseif"), ("if",))
_DIVIDERS |= dict.fromkeys(("case", "default"), ("switch",)) | dict.fromkeys(("option", "optionsfrom"), _CHOOSERS)
_ARGUMENT = re.compile(rf"\[\[.*?\]\](?!\])|\[[<>]?img\[.*?\]\]|{STRING}|`[^`]*`|[^\s\"'`]+", re.DOTALL)
_VALUE = re.compile(r"""["'`]|[$_][A-Za-z]|setup[.\[]|-?[0-9.]+$|(?:true|false|null|undefined)$""")
_RANGE = re.compile(r"(?:([$_]\w+)\s*,\s*)?([$_]\w+)\s+range\s(.+)", re.DOTALL)
_SIMPLE_COMMANDS = ("restart", "undo", "save", "play", "unseen", "dialog", "alert")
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


class SugarCube(Markup):
    PATTERN = pattern(
        macro=_NAME,
        link=r"\[\[(?!\[)",
        image=r"\[[<>]?[Ii][Mm][Gg]\[",
        verbatim=r'"""|\{\{\{|<nowiki>',
        nothing=r"\\[ \t]*(?:\n|\Z)|\n[ \t]*+\\|^>+",
        **COMMON | {"comment": r"<!--|/\*|/%"},
        dollar=r"\$\$",
        variable=_VARIABLE,
        custom_style=r"@@",
        rule=r"^-{4,}[ \t]*$",
        heading=r"^!{1,6}",
        bullet=r"^[*#]+[ \t]*",
        style=r"''|//|__|==|~~|\^\^",
    )

    def parse(self) -> list[Node]:
        self.collapsing |= "nobr" in self.passage.tags
        self._open: list[str] = []
        self._ended_by: Clause | None = None
        self._closers_left = Counter(_CLOSER.findall(self.text))
        return self.sequence()

    def on_variable(self, match: re.Match[str], run: Run) -> None:
        run.nodes.append(Print(expression(match[0]), self.origin(match.start())))

    def on_custom_style(self, match: re.Match[str], run: Run) -> None:
        if run.close("@@"):
            return
        styles = self.passed(_CUSTOM_STYLE)
        names, origin = re.sub(r":[^;]*+", "", styles), self.origin(match.start())
        details = {key: " ".join(re.findall(rf"{at}([\w-]+)", names)) for key, at in (("id", "#"), ("class", "[.]"))}
        run.open("@@", lambda body: self._element("span", details | {"style": styles}, body, origin))

    def on_image(self, match: re.Match[str], run: Run) -> None:
        if (inside := self.until("]]")) is None:
            run.nodes.append(Text(match[0]))
            return
        picture, target, effects = self.image_parts(inside, origin := self.origin(match.start()))
        run.nodes += link_to(picture, target, effects, origin) if target else picture

    def image_parts(self, inside: str, origin: Origin) -> tuple[Body, Term | None, Body]:
        """The picture, target and effects of `[img[title|file][target][setter]]`."""
        picture, link = _split_setter(inside)
        title, file = map(str.strip, split_link(picture))
        source = computed if _CODE.match(file) and (computed := expression(file)) != UNKNOWN else Const(file)
        _, target, effects = self.link_parts(link, origin)
        return controls.media("image", source, title * (title != file), origin), target if link else None, effects

    def attribute(self, details: dict[str, str], name: str) -> Term | None:
        code = details.get(f"@{name}") or details.get(f"sc-eval:{name}")
        return expression(code) if code else super().attribute(details, name)

    def link(self, inside: str, origin: Origin) -> Body:
        return link_to(*self.link_parts(inside, origin), origin)

    def link_parts(self, inside: str, origin: Origin) -> tuple[Body, Term, Body]:
        """The label, target and effects of `[[label|target][setter]]`."""
        link, setter = _split_setter(inside)
        label, target = map(str.strip, split_link(link))
        name: Term = Const(target)
        # A passage may have a name that only looks like code, so the name as written is kept too.
        if _CODE.match(target) and (computed := expression(target)) != UNKNOWN:
            name = op("name", name, computed)
        value = expression(label) if _CODE.match(label) else UNKNOWN
        words: Body = [Text(label) if uses(value, "unknown", "global") else Print(value, origin)]
        if link.strip() == target and is_op(name, "name"):  # The name of a passage is shown as it stands.
            words = [when(op("name", Const(target), Const(False)), [Text(label)], origin, words)]
        return words, name, self.setter(setter.replace("][$", "; $"), origin)

    def setter(self, source: str, origin: Origin) -> Body:
        return [n for term in statements(source) for n in controls.statement(term, origin)]

    def on_macro(self, match: re.Match[str], run: Run) -> None:
        if not (clause := self._clause(match)):  # `<<-` is then more likely an arrow than a macro.
            detail = f"The macro `{match[0]}` is never closed: a `>>` or a quotation mark is missing."
            run.nodes.append(Text(match[0]) if match[0] in ("<<-", "<<=") else self.mistake(match.start(), detail))
            return
        name = clause.name
        closes = name[0] == "/" and name[1:] in self._open
        if closes or (self._open and self._open[-1] in _DIVIDERS.get(name, ())):
            self._ended_by, run.finished = clause, True
        elif name[0] == "/" or name in _DIVIDERS:
            detail = f"`<<{name}>>` stands outside the macro that it belongs to."
            run.nodes.append(Lost(Reason.SYNTAX, clause.origin, detail))
        elif len(clause.source) > LONGEST_CODE and name not in _CONTAINERS:
            detail = f"The macro has more than {LONGEST_CODE:,} characters. Split it into several."
            run.nodes.append(Lost(Reason.LIMIT, clause.origin, detail))
        elif name == "script":
            closed = self.until("<</script>>") is not None or self.until("<<endscript>>") is not None
            run.nodes += _script(self.origin(match.start())) if closed else [_never_closed(clause)]
        elif name in _CONTAINERS or self._closers_left[name] > self._open.count(name):
            run.nodes += self._container(clause)
        else:
            run.nodes += _single(clause, self)

    def _clause(self, opening: re.Match[str]) -> Clause | None:
        name, start, limit = opening[0][2:], self.position, self.scan_limit(self.position)
        end = next((t for t in _IN_MACRO.finditer(self.text, start, limit) if t[0] in ("<<", ">>")), None)
        if not end or end[0] == "<<":
            self.failed_scans += 1
            return None
        self.position, source = end.end(), self.text[start : end.start()].strip()
        if name.startswith("end") and name[3:] in self._open:
            name = "/" + name[3:]
        elif name == "else" and source.startswith("if "):
            name, source = "elseif", source[3:]
        if name[0] == "/":
            self._closers_left[name[1:]] -= 1
        return Clause(name, source, self.origin(opening.start()))

    def _container(self, first: Clause) -> Body:
        clauses, was_collapsing = [first], self.collapsing
        self.collapsing = was_collapsing or first.name == "nobr"
        self._open.append(first.name)
        while True:
            clauses[-1].body = self.sequence()
            ending, self._ended_by = self._ended_by, None
            if ending is None or ending.name[0] == "/":
                break
            clauses.append(ending)
        self._open.pop()
        self.collapsing = was_collapsing
        nodes = _container(clauses, self.origin(first.origin.start), self)
        if self.gave_up or (ending and ending.name[1:] == first.name):
            return nodes
        if ending:  # It closes a macro further out, which has to meet it too.
            self.position = self.text.rindex("<<", 0, self.position)
            self._closers_left[ending.name[1:]] += 1
        return [_never_closed(first), *nodes]


def _never_closed(tag: Clause) -> Lost:
    return Lost(Reason.SYNTAX, tag.origin, f"The macro `<<{tag.name}>>` is never closed: `<</{tag.name}>>` is missing.")


def _split_setter(inside: str) -> tuple[str, str]:
    depths = enumerate(accumulate((character == "[") - (character == "]") for character in inside))
    cut = next((index for index, depth in depths if depth == -1 and inside.startswith("][", index)), len(inside))
    return inside[:cut], inside[cut + 2 :]


def _variable(name: Term) -> Term:
    """Form controls name their variable in quotes."""
    return expression(shown(name.value)) if isinstance(name, Const) else name


def _link_parts(clause: Clause, markup: SugarCube) -> tuple[Body, Term | None, Body]:
    """The label, target and effects, from `[[label|target]]`, an image link, or `"label" "target"`."""
    words, args, origin = clause.words, clause.args, clause.origin
    if not words or words[0].startswith("[["):
        return markup.link_parts(words[0][2:-2], origin) if words else ((), None, ())
    if words[0].startswith("[") and words[0].endswith("]]"):
        return markup.image_parts(words[0][1:-2].partition("[")[2], origin)
    has_target = len(args) > 1 and words[1] not in ("t8n", "transition", "class", "id")
    return [Print(args[0], origin)], args[1] if has_target else None, ()


def _target(clause: Clause, markup: SugarCube) -> Term:
    if clause.source.startswith("[["):
        return _link_parts(clause, markup)[1] or UNKNOWN
    is_call = re.match(r"(?:either|previous|passage)\(", clause.source)
    return expression(clause.source) if is_call else next(iter(clause.args), UNKNOWN)


def _single(clause: Clause, markup: SugarCube) -> Body:
    """A macro with no closing tag."""
    name, origin = clause.name, clause.origin
    if name in ("set", "run", "remember"):
        return markup.setter(clause.source, origin)
    if name in ("print", "=", "-"):
        return [Print(expression(clause.source), origin)]
    match name, clause.args:
        case "unset", _:
            return [Set(expression(each), Const(None), origin) for each in re.findall(r"[$_][\w$.]+", clause.source)]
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
            jumps = [Goto(passage, origin) for passage in rest[:1] if passage != Const("autofocus")]
            onward = [Link([Text("Continue")], jumps, origin, in_prose=False)] if jumps else []
            number = [Set(target, op("number", target), origin)] if name == "numberbox" else []
            return [*controls.text_box(target, initial, origin, number), *onward]
        case "checkbox", [variable, off, on, *rest]:
            target, words = _variable(variable), markup.passed(_LABEL_AFTER).strip()
            box = controls.checkbox(target, off, on, [Text(words or controls.described(target))], origin)
            start = on if Const("checked") in rest else off
            return box if Const("autocheck") in rest else [Set(target, start, origin), *box]
        case "radiobutton", [variable, value, *rest]:
            target, words = _variable(variable), markup.passed(_LABEL_AFTER).strip()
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


def _action(clause: Clause, markup: SugarCube) -> Body:
    """A link that is offered until it, or another action with its target, has been clicked."""
    label, target, effects = _link_parts(clause, markup)
    target = target or clause.args[0]
    taken, origin = op("get", Var("$took action"), target), clause.origin
    link = link_to(label, target, [Set(taken, TRUE, origin), *effects], origin)
    return [Text("\n"), when(op("not", taken), link, origin)]


def _container(clauses: list[Clause], whole: Origin, markup: SugarCube) -> Body:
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
    if name in (*_WRAPPERS, "silently", "silent"):
        return body if name in _WRAPPERS else [Group(Role.SILENT, body, origin)]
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
    return [Include(Const(name), origin, widget=True, arguments=tuple(first.args), body=body)]


def add_on(call: Include) -> Body:
    """Chapel's macros for dialog boxes, notices, messages, speech and fading in, which many stories paste in."""
    origin, first = call.origin, [Print(argument, call.origin) for argument in call.arguments[:1]]
    match call.name if call.body else None:
        case Const("dialog" | "notify" | "say" as name):
            title: Body = [Group(Role.STRONG, first, origin), Text("\n")] if name != "notify" else []
            face = [n for f in call.arguments[1:2] * (name == "say") for n in controls.media("image", f, "", origin)]
            return [Group(Role.UPDATE, [*face, *title, *call.body], origin)]
        case Const("message") if first:
            return [Link(first, call.body, origin, repeats=True, redraws=True)]
    return call.body if call.name == Const("fadein") else ()


def _switch(subject: Term, cases: list[Clause], origin: Origin) -> Body:
    before: list[Node] = []
    if not isinstance(subject, Var | Const):  # It is worked out once, which matters if it is random.
        before, subject = [Set(Var("_switch"), subject, origin)], Var("_switch")

    def matches(case: Clause) -> Term:
        return UNKNOWN if has_curly_quotes(case.source) else joined("or", [op("==", subject, v) for v in case.args])

    return [*before, _chain(cases, matches)]


def _chain(clauses: list[Clause], test: Callable[[Clause], Term]) -> If:
    return If(tuple(tree.Branch(None if c.name in ("else", "default") else test(c), c.body, c.origin) for c in clauses))


def _loop(clause: Clause, whole: Origin, markup: SugarCube) -> Body:
    if over := _RANGE.fullmatch(clause.source):
        return [Loop(clause.body, whole, None, expression(over[3]), Var(over[1]) if over[1] else None, Var(over[2]))]
    parts = clause.source.split(";")
    start, test, step = parts if len(parts) == 3 else ("", clause.source, "")
    body = [*clause.body, *markup.setter(step, clause.origin)]
    return [*markup.setter(start, clause.origin), Loop(body, whole, expression(test) if test.strip() else TRUE)]


def _chooser(target: Term, options: list[Clause], whole: Origin, keeps: bool) -> Body:
    if any(option.name != "option" or not option.args for option in options):
        return [Set(target, UNKNOWN, whole)]
    selected = Const("selected")
    in_order = sorted(options, key=lambda option: selected not in option.args[1:])
    values = [[option.args[0], *(arg for arg in option.args[1:] if arg != selected)] for option in in_order]
    return controls.chooser(target, [(pair[0], pair[-1]) for pair in values], whole, keeps)


def _script(origin: Origin) -> Body:
    """JavaScript is never run. The passages that it names in `Engine.play` are offered as links."""
    inside = origin.source.partition(">>")[2].rpartition("<<")[0]
    commands = statements(inside) if len(inside) < 500 else []
    values = [command.args[1] for command in commands if is_op(command, "=") and not uses(command, "global")]
    plain = sum(not may_do_more(value) for value in values if "$" not in inside)  # `$gold` is no variable here.
    if commands and plain + sum(is_op(command, *_SIMPLE_COMMANDS) for command in commands) == len(commands):
        return [node for command in commands for node in controls.statement(command, origin)]
    literals = (name for call in _PLAY.findall(inside) for name in re.findall(STRING, call))
    targets = dict.fromkeys(map(expression, literals))
    links = [Link([Print(name, origin)], [Goto(name, origin)], origin, in_prose=False) for name in targets]
    return [*controls.script(inside, origin), *links]
