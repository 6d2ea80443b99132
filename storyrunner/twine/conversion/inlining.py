"""Writing a passage out in full: included passages, widgets and loops in place, and constants worked out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from storyrunner.support.words import code, nfc
from storyrunner.twine import tree
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import entries_of, fold, is_data
from storyrunner.twine.conversion.dead_code import never_shown
from storyrunner.twine.conversion.parsed_story import ParsedStory
from storyrunner.twine.conversion.questions import asks
from storyrunner.twine.conversion.scope import Scope, find_constants, is_style
from storyrunner.twine.conversion.variables import Values, case_split
from storyrunner.twine.passages import SHOWN_AGAIN, STOPS, Lost, Origin, Passage, Reason, Remark
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.syntax.sugarcube import add_on
from storyrunner.twine.terms import MEDIA, UNKNOWN, Const, Op, Term, Var, is_op, may_do_more, op, shown, uses
from storyrunner.twine.traversal import contains, find, raw_text
from storyrunner.twine.tree import Body, Goto, Group, If, Include, Link, Loop, Node, Pick, Print, Role, Set, Text, when

_MOST_DEPTH = 120
_MOST_ROUNDS = 200
# How many nodes may be added by writing things out, to one passage and to the story for each of its passages.
_PASSAGE_GROWTH = 20_000
_STORY_GROWTH = 1000
_CHARACTERS_PER_NODE = 100  # A long text or a large expression counts as several nodes.
_TERMS_PER_NODE = 10
_CLASS = re.compile(r"""\A<<\w+class\s.*["'\s]([\w-]+)["'\s]*>>""")
_SHOWN = "A style hides or disables a part of the page at times, but here it is always shown."
_TOO_MUCH = "Includes, widgets and loops nest too deeply or add too much here. Use fewer of them."


class Inliner:
    def __init__(self, parsed: ParsedStory) -> None:
        self.parsed = parsed
        self.included: set[str] = set()
        self.widgets_used: set[str] = set()
        self.constants = find_constants(parsed)
        self._values = Values(parsed.everything, Scope(parsed, parsed.start, self.constants).anywhere)
        self._story_room = 5 * _PASSAGE_GROWTH + _STORY_GROWTH * len(parsed.trees)
        self._uses = Counter(include.name for include in find(parsed.everything, Include))

    def expand(self, body: Body, passage: Passage, silent: bool = False) -> list[Node]:
        """The body as it runs while the reader is at this passage. A silent one runs before any passage."""
        self._unsteady: set[str] = set()
        nodes = self._expand(body, passage, silent)
        # A link sees the last value of a temporary variable, so one that has several is not known inside it.
        changes = {(node.target, node.value) for node in find(nodes if self._assumed else (), Set)}
        changes |= {(link.ask, UNKNOWN) for link in find(nodes if self._assumed else (), Link) if link.ask}
        counts = Counter(queries.root(target) for target, _ in changes)
        self._unsteady = {name for name in self._assumed if counts[name] > 1}
        return self._expand(body, passage, silent) if self._unsteady else nodes

    def _expand(self, body: Body, passage: Passage, silent: bool) -> list[Node]:
        self._scope = Scope(self.parsed, replace(passage, name="") if silent else passage, self.constants)
        self._silent, self._style = silent, ""
        self._depth = self._copying = 0
        self._room = _PASSAGE_GROWTH
        self._callers = [passage.name]
        self._in_link = False
        self._contents: Body = ()
        self._assumed: set[str] = set()
        self._captured: list[str] = []
        self._aliases: set[str] = set()
        self._numbers = count(1)
        return self._body(body)

    def _body(self, body: Body) -> list[Node]:
        self._spend(len(body) + 1)
        self._depth += 1
        nodes: list[Node] = []
        for new in (new for node in body for new in self._node(node)):
            # Neighbouring texts become one, so that every later step has fewer nodes to visit.
            if isinstance(new, Text) and nodes and isinstance(nodes[-1], Text) and nodes[-1].style == new.style:
                new = Text(raw_text([nodes.pop(), new]), new.style)
            nodes.append(new)
        self._depth -= 1
        return nodes

    def _spend(self, nodes: int) -> None:
        if self._copying:
            self._room -= nodes
            self._story_room -= nodes

    def _has_room(self) -> bool:
        return min(self._room, self._story_room) > 0

    def _value(self, term: Term) -> Term:
        if isinstance(value := self._scope.value(term), Op) and not is_data(value):
            self._spend(value.size // _TERMS_PER_NODE)
        return value

    def _node(self, node: Node) -> Body:
        match node:
            case Text(text):
                self._spend(len(text) // _CHARACTERS_PER_NODE)
                return () if self._silent or not text else [Text(text, self._style) if self._style else node]
            case Lost(Reason.STYLE, origin) if "." + "".join(_CLASS.findall(origin.source)) in self.parsed.hidden:
                return [Lost(Reason.UNLIKE, origin, _SHOWN)]
            case Lost() | Remark() | tree.Shared() | tree.Again():
                return [node]
            case Goto(target, origin):
                return [Goto(self._value(target), origin)]
            case Set(target, value, origin):
                place = self._scope.place(target)
                return [*self._aliasing(place, value, origin), *self._set(place, self._value(value), origin)]
            case Pick(bodies):
                return [Pick(tuple(self._alternatives(bodies)))]
            case If(branches):
                return self._if(branches) if self._depth < _MOST_DEPTH else _too_much(branches[0].origin)
            case _ if self._depth >= _MOST_DEPTH:
                return _too_much(node.origin)
            case Print(Var("_contents")):
                contents, self._contents = self._contents, ()
                nodes, self._contents = self._body(contents), contents
                return nodes
            case Print(value, origin):
                return self._print(self._value(value), origin)
            case Link():
                return () if self._silent and node.delay is None else self._link(node)
            case Include():
                return self._widget(node) if node.widget else self._include(node)
            case Loop():
                return self._loop(node)
        return self._group(node)

    def _copy(self, body: Body, origin: Origin) -> Body:
        """A body that stands elsewhere, or that is written out more than once."""
        if not self._has_room():
            return _too_much(origin)
        self._copying += 1
        nodes = self._body(body)
        self._copying -= 1
        return nodes if self._has_room() else _too_much(origin)

    def _showing(self, body: Body, silent: bool, style: str, captured: Sequence[str] = ()) -> Body:
        before = self._silent, self._style, self._captured
        self._silent, self._style, self._captured = silent, style, [*self._captured, *captured]
        body = self._body(body)
        self._silent, self._style, self._captured = before
        return body

    def _group(self, group: Group) -> Body:
        role = group.role
        if role is Role.INVISIBLE or (role is Role.REGION and group.name in self.parsed.hidden):
            is_sure, acts = self.parsed.hidden.get(group.name, True), contains(group.body, Link, Include)
            if is_sure and not self.parsed.may_restyle(group):
                role = Role.SILENT
            elif acts or (is_sure and queries.has_words(group.body)):
                return [Lost(Reason.UNLIKE, group.origin, _SHOWN, inert=not acts), *self._body(group.body)]
        if role in (Role.UPDATE, Role.CLEAR):
            body = self._showing([PARAGRAPH, *group.body, PARAGRAPH] if group.body else (), False, "")
            return [replace(group, body=body)] if group.name else body
        if role in (Role.WIDGET, Role.HIDDEN):
            return () if role is Role.WIDGET else [replace(group, body=self._alternatives([group.body, ()])[0])]
        style = "**" if role is Role.STRONG else self._style or "*" * (role is Role.EMPHASIS)
        captured = group.name.split() if role is Role.CAPTURE else ()
        body = self._showing(group.body, self._silent or role is Role.SILENT, style, captured)
        is_named = role is Role.REGION and (group.name[:1] not in "#." or group.name in self.parsed.replaced)
        return [replace(group, body=body)] if is_named or role in (Role.SHOW, Role.HIDE) else body

    def _alternatives(self, bodies: Sequence[Body]) -> list[Body]:
        """Bodies of which one runs. Afterwards, only what is the same after each is known."""
        before, expanded, outcomes = self._scope.known, [], []
        for body in bodies:
            self._scope.known = dict(before)
            expanded.append(self._body(body))
            outcomes.append(self._scope.known)
        self._scope.known = {k: v for k, v in outcomes[0].items() if all(known.get(k) == v for known in outcomes[1:])}
        return list(expanded)

    def _if(self, branches: tuple[tree.Branch, ...]) -> Body:
        live: list[tree.Branch] = []
        remarks: list[Node] = []
        for branch in branches:
            condition = branch.condition and self._value(branch.condition)
            if condition is None or (isinstance(condition, Const) and condition.value):
                live.append(replace(branch, condition=None))
                break
            if not isinstance(condition, Const):
                live.append(replace(branch, condition=condition))
            elif not self._copying:
                remarks += never_shown(branch.body)
        if not live or live[0].condition is None:
            return [*remarks, *self._body(live[0].body if live else ())]
        bodies = self._alternatives([*(branch.body for branch in live), *([()] if live[-1].condition else [])])
        return [*remarks, If(tuple(replace(b, body=body) for b, body in zip(live, bodies, strict=False)))]

    def _aliasing(self, target: Term, value: Term, origin: Origin) -> Body:
        """In SugarCube, two variables can be one object until the passage is left."""
        path = target.name if isinstance(target, Var) else f"{queries.root(target)}.?"
        changed = path + "." * (is_op(value, "+", "-", "with", "less one") and is_op(value.args[-1], "list"))
        if any(changed.startswith(f"{name}.") for name in self._aliases):
            return [Lost(Reason.UNLIKE, origin, "Another variable holds the same object, and is not changed with it.")]
        if not self.parsed.is_harlowe and queries.root(value):
            source = self._scope.place(value)
            self._aliases |= {path, source.name if isinstance(source, Var) else queries.root(source)}
        return ()

    def _set(self, target: Term, value: Term, origin: Origin) -> Body:
        if target == value or (isinstance(target, Var) and target.name in self.constants):
            return ()
        self._scope.known.pop(queries.root(target), None)
        if isinstance(target, Var) and target.name[0] == "_" and self._scope.learn(target, value) and is_style(value):
            return ()
        return [Set(target, value, origin)]

    def _link(self, link: Link) -> Body:
        label = self._body(link.label)
        beside = [node for node in label if queries.has_media([node])]
        if beside and not queries.has_words(label := [node for node in label if node not in beside]):
            alts = [Print(picture.args[1], link.origin) for picture in queries.operations(beside, *MEDIA)]
            link, label = replace(link, in_prose=False), self._body(alts[:1])
        before, captured = self._scope.known, self._captured
        self._scope.known = {k: v for k, v in before.items() if k in captured or k not in self._unsteady}
        self._assumed |= before.keys() - captured
        for name in dict.fromkeys(captured):
            if name not in before:
                copy = self._scope.known[name] = Var(f"_{name[1:].replace('.', ' ')} {next(self._numbers)}")
                beside.append(Set(copy, Var(name), link.origin))
        was_in_link, self._in_link = self._in_link, True
        body = self._showing(link.body, self._silent, self._style if link.delay is not None else "")
        self._scope.known, self._in_link = before, was_in_link
        back = any(isinstance(node, Goto) and node.target in (controls.UNDO, Op("previous")) for node in body)
        ask = link.ask and self._scope.place(link.ask)
        return [*beside, replace(link, label=label, body=body, ask=ask, leads_back=back)]

    def _print(self, value: Term, origin: Origin) -> Body:
        match value:
            case Const(str(text)) if self.parsed.markup.PATTERN.search(text):  # Twine reads it as markup.
                return self._copy(self.parsed.markup(origin.passage, text, origin).parse(), origin)
            case Const(other):
                return self._node(Text(shown(other)))
            case Op("track" | "sound" as kind):  # A sound is heard even where nothing is seen.
                return [Print(value, origin)] if kind == "sound" else ()
            case Op("=", (target, new)) if "++" not in origin.source and "--" not in origin.source:
                return [*self._set(target, new, origin), *self._print(target, origin)]
            case Op("text", (inner,)):
                return self._print(inner, origin)
            case Op("either", outcomes) if len(outcomes) > 1:
                return self._node(Pick(tuple([Print(outcome, origin)] for outcome in outcomes)))
            case Op("if", (condition, chosen, other)):
                return self._node(when(condition, [Print(chosen, origin)], origin, [Print(other, origin)]))
            case Op("+") if len(pieces := _text_pieces(value)) > 1:
                written = [p.name if isinstance(p, Var) else p.value if isinstance(p, Const) else None for p in pieces]
                if None not in written and any(map(queries.has_markup, pieces)):
                    markup = [Print(Const("".join(map(shown, written))), origin)]
                    return self._showing(markup, self._silent, self._style, sorted(queries.variables(pieces)))
                return [node for piece in pieces for node in self._print(piece, origin)]
            case Var(name) if self._values.are_all_known(name) and any(map(queries.has_markup, self._values.of(name))):
                values = [*self._values.of(name), Const(None)]
                cases = case_split(value, lambda _: values, lambda v: [Print(v, origin)], origin)
                return self._copy(cases or _too_much(origin), origin)
        unseen = [Lost(Reason.VALUE, origin)] if may_do_more(value) else []
        return unseen if self._silent else [Print(value, origin, self._style)]

    def _include(self, include: Include) -> Body:
        name, origin = self._value(include.name), include.origin
        if not isinstance(name, Const) and not self._has_room():
            return _too_much(origin)
        if not isinstance(name, Const):
            has = self.parsed.passages.__contains__
            cases = case_split(name, self._values.of, lambda v: [Include(v, origin)] if has(v.value) else None, origin)
            return self._body(cases or [Lost(Reason.TARGET, origin)])
        if not (passage := self.parsed.passages.get(nfc(shown(name.value)))):
            return [Lost(Reason.MISSING, origin, f"There is no passage {code(shown(name.value))} to show.")]
        if self._in_link and passage.name == self._callers[0]:
            origin.departs(SHOWN_AGAIN)
            return [Goto(name, origin)]
        self.included.add(passage.name)
        is_shared = self._uses[name] > 1 or origin.passage is passage
        return self._call(passage.name, self.parsed.trees[passage], origin, is_shared)

    def _call(self, name: str, body: Body, origin: Origin, is_shared: bool) -> Body:
        if name in self._callers:
            return [Lost(Reason.LIMIT, origin, "It includes itself.")]
        self._callers.append(name)
        nodes = self._copy(body, origin)
        self._callers.pop()
        stands_alone = is_shared and not contains(nodes, Group) and not asks(nodes)
        stands_alone &= all(link.delay is None and not link.anchor for link in find(nodes, Link))
        return [tree.Shared(name.strip("<>") or name, nodes)] if stands_alone and nodes else nodes

    def _widget(self, call: Include) -> Body:
        assert isinstance(call.name, Const)
        if not (widget := self.parsed.widgets.get(name := shown(call.name.value))):
            known = add_on(call) if self.parsed.mentions[name] else ()
            return self._body(known or [Lost(Reason.MACRO, call.origin), *(call.body or self._likely_link(call))])
        self.widgets_used.add(widget.name)
        if {"widget", "init", "StoryInit"}.isdisjoint([*widget.origin.passage.tags, widget.origin.passage.name]):
            call.origin.departs(f"{STOPS}the passage of a widget needs the tag `widget`.")
        nodes: list[Node] = []
        arguments = [self._value(argument) for argument in call.arguments]
        written = {queries.written(replace(node, target=fold(node.target))) for node in find(widget.body, Set)}
        for index, argument in enumerate(arguments):
            changes = not is_data(argument) and queries.variables([argument]) & queries.writes(widget.body)
            is_object = re.search(rf"args\[{index}\][.\[]\w", widget.origin.source)
            waits = contains(widget.body, Link) and queries.variables([argument]) and not is_object
            if changes or waits or f"_args.{index}" in written or queries.is_rolled(argument):
                arguments[index] = Var(f"_{widget.name} {next(self._numbers)}")
                nodes.append(Set(arguments[index], argument, call.origin))
        outer = self._scope.arguments, self._contents
        self._scope.arguments, self._contents = op("list", *arguments), call.body
        is_shared = self._uses[call.name] > 1 and not arguments and not call.body
        nodes += self._call(f"<<{widget.name}>>", widget.body, call.origin, is_shared)
        self._scope.arguments, self._contents = outer
        return nodes

    def _likely_link(self, call: Include) -> Body:
        """An unknown macro that is given some words and a passage most likely leads there."""
        match call.arguments:
            case [Const(str()) as words, *_, Const(str(name)) as target] if name in self.parsed.passages:
                return [Link([Print(words, call.origin)], [Goto(target, call.origin)], call.origin)]
        return ()

    def _loop(self, loop: Loop) -> Body:
        """A loop is written out if the number of its rounds is fixed."""
        nodes: list[Node] = []
        origin = loop.origin
        match loop.condition, loop.body[-1:]:
            case Op("<", (Var() as i, Op("length", (row,)))), [Set(_, Op("+", (j, Const(1))))] if i == j:
                # Counting through an array whose length is not fixed is going through its things.
                if self._scope.known.get(i.name) == Const(0) and isinstance(self._value(row), Var):
                    body = queries.assuming(loop.body[:-1], {op("get", row, i): Var("_each")})
                    loop = Loop(body, origin, items=row, key=i, item=Var("_each"))
        if loop.items and isinstance(loop.item, Var):
            self._aliases |= {loop.item.name} if queries.root(loop.items) and not self.parsed.is_harlowe else set()
            match items := self._value(loop.items):
                case (Var() as bag) | Op("list", (Op("spread", (Var() as bag,)),)):
                    # What it can hold is known only when every passage has been written out.
                    unknown = [Set(n, Op(v), origin) for n in (loop.key, loop.item) if n for v in ("first", "last")]
                    for name in queries.writes([*unknown, *loop.body]):
                        self._scope.known.pop(name, None)
                    each = self._scope.known[loop.item.name] = Var(f"_each {next(self._numbers)}")
                    return [Loop([*unknown, *self._alternatives([loop.body, ()])[0]], origin, items=bag, item=each)]
                case Const(int(rounds)) if 0 <= rounds <= _MOST_ROUNDS:
                    return self._loop(replace(loop, items=op("list", *map(Const, range(rounds)))))
                case Op("list" | "record") if not uses(items, "spread"):
                    for key, item in entries_of(items, 0):
                        names = [Set(name, v, origin) for name, v in ((loop.key, key), (loop.item, item)) if name]
                        nodes += self._copy([*names, *loop.body], origin)
                    return nodes
        for _ in range(_MOST_ROUNDS + 1):
            condition = self._value(loop.condition or UNKNOWN)
            if not isinstance(condition, Const) or not self._has_room():
                return [Lost(Reason.VALUE, origin, "" if self._has_room() else _TOO_MUCH)]
            if not condition.value:
                return nodes
            nodes += self._copy(loop.body, origin)
        return [Lost(Reason.VALUE, origin, f"A loop can have at most {_MOST_ROUNDS} rounds.")]


def _too_much(origin: Origin) -> Body:
    return [Lost(Reason.LIMIT, origin, _TOO_MUCH)]


def _text_pieces(term: Term) -> list[Term]:
    """What a sum joins, if it is plainly a joining of text. Otherwise just the term."""
    if is_op(term, "+"):
        left, right = _text_pieces(term.args[0]), _text_pieces(term.args[1])
        if any(p.name == "text" if isinstance(p, Op) else isinstance(p, Const) and p.kind is str for p in left + right):
            return left + right
    return [term]
