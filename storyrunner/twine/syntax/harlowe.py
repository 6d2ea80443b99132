"""Harlowe's markup: its macros, the hooks that they attach to, and what each means."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from storyrunner.twine import tree
from storyrunner.twine.passages import STOPS, Lost, Origin, Reason, Remark
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.expression_parser import STRING
from storyrunner.twine.syntax.harlowe_expressions import CODE_HOOK, POSSESSIVE, arguments, call, macro_name
from storyrunner.twine.syntax.markup import COMMON, PARAGRAPH, Markup, Run, link_to, pattern, split_link
from storyrunner.twine.syntax.style_sheets import INVISIBLE, background, hidden_by
from storyrunner.twine.terms import FALSE, TRUE, UNKNOWN, Const, Op, Term, Var, is_op, joined, op, parts, shown, uses
from storyrunner.twine.traversal import all_terms, contains, raw_text, walk
from storyrunner.twine.tree import Body, Branch, Goto, Group, If, Link, Node, Print, Role, Set, Text, when

_MACRO = r"\([A-Za-z0-9][\w-]*+:(?!/)"
_VARIABLE = r"\$\w*[^\W\d]\w*+|(?<!\w)_[^\W\d_]\w*+(?<!_)"
_HOOK = r"(?:\|[\w-]++[>)])?\["
_IN_MACRO = re.compile(rf"{POSSESSIVE}|{STRING}|{CODE_HOOK}|[()]", re.DOTALL)
_CHAINED = re.compile(rf"\s*\+\s*({_MACRO}|{_VARIABLE})")
_NEXT_MACRO = re.compile(rf"[ \t]*({_MACRO})")
_ATTACHED_HOOK = re.compile(rf"(?:\s|\\\n)*+({_HOOK})")
_LINK = re.compile(r"\[\[(?!\[)(?:[^\[\]]|\[[^\[\]\n]*+\](?=[^\[]*?\]\])|\[(?=[^\[\]\n]*+\]\](?!\]))){1,1000}?\]\]")
_TAG_AFTER = re.compile(r"([<(])([\w-]+)\|")
_TEMPORARY_SET = re.compile(r"(?<![\w$])(_\w+) to ")
_ELSE = re.compile(r"\s*+\(else", re.IGNORECASE)
_OPEN_ENDED = re.compile(r"=+")
# These change only how a hook looks or appears.
STYLING = frozenset(
    """align b4r b4rcolor b4rcolour b4rsize background bg border bordercolor bordercolour bordersize box
    button charstyle collapse color colour cornerradius css floatbox font hoverstyle linestyle linkstyle nobr
    opacity size t8n t8narrive t8ndelay t8ndepart t8nskip t8ntime textcolor textcolour textindent textrotate
    textrotatex textrotatey textrotatez textsize textstyle transition transitionarrive transitiondelay
    transitiondepart transitionskip transitiontime action""".split()
)
_ACTIVE = re.compile(r"\((?:link(?!-?style)|click|mouse|hidden|replace)[\w-]*:|display\s*:|visibility", re.IGNORECASE)
_NEEDS_HOOK = "Harlowe 3.3 may not run this as meant, but the import does: what follows it needs a hook, `[ … ]`."
_HOOKS = (Role.REGION, Role.HIDDEN)
_RESTYLING = {"enchant", "enchantin", "change", "animate", "scroll"}
_CONDITIONS = {"if", "unless", "elseif", "else"}
_LINKS = {"link", "linkreplace", "linkreveal", "linkappend", "linkrepeat", "linkrerun"}
_POINTING = ("click", "mouseover", "mouseout")
_CLICKS = {action + kind for action in _POINTING for kind in ("", "replace", "append", "prepend", "rerun")}
_CHANGERS = {"live", "after", "event", "for", "loop", "hidden", "hook", "more", "replace", "append", "prepend"}
_CHANGERS |= {"linkrevealgoto", *_CONDITIONS, *_LINKS, *_CLICKS, *STYLING}
_VALUES = {"either", "random", "cond", "str", "string", "text", "num", "number", "min", "max", "abs", "nth"}
_VALUES |= {"round", "floor", "ceil", "trunc", "uppercase", "lowercase", "upperfirst", "count", "joined", "print"}
_GO_ON_CLICK = {f"{action}goto" for action in _POINTING}
_CHOOSERS = {"cyclinglink", "seqlink", "sequencelink", "dropdown"}
_SOUND = {"track", "newtrack", "masteraudio", "playlist", "newplaylist", "group", "newgroup"}
_PLAY_COMMANDS = {"undo": "undo", "restart": "restart", "reload": "restart", "savegame": "save", "loadgame": "load"}
_ICONS = {"iconundo", "iconredo", "iconrestart", "iconfullscreen"}
_COMMANDS = {"set", "put", "move", "goto", "redirect", "display", "linkgoto", "linkshow", "linkundo", "show"}
_COMMANDS |= {"hide", "stop", "input", "inputbox", "checkbox", "alert", "dialog", "gotourl", "openurl", "metadata"}
_COMMANDS |= {"meter", *_ICONS, *_RESTYLING, *_PLAY_COMMANDS, *_VALUES, *_GO_ON_CLICK, *_CHOOSERS, *_SOUND}
_KNOWN = {"iconcounter", *_COMMANDS, *_CHANGERS}


@dataclass(frozen=True)
class Macro:
    name: str  # Empty for a variable that stands before a hook.
    args: list[Term]
    origin: Origin


class Harlowe(Markup):
    OPEN_ENDED = ("line", "<span", "<div")
    PATTERN = pattern(
        macro=_MACRO,
        hook=_HOOK,
        hook_end=r"\]",
        nothing=r"\\[ \t]*\n|\n\\|^[ \t]*(?:==+>|<==+>?|=+><=+|=*\|+=+\|*|=+\|+)[ \t]*$",
        **COMMON,
        variable=_VARIABLE,
        verbatim=r"`+",
        collapse=r"\{=*|\}",
        rule=r"^[ \t]*-{3,}[ \t]*$",
        heading=r"^[ \t]*#{1,6}[ \t]*",
        bullet=r"^[ \t]*(?:\*+|(?:0\.)+)[ \t]+",
        style=r"''|//|\*\*?|~~|\^\^",
    )

    def parse(self) -> list[Node]:
        self._open_hooks, self._hook_closed, self._braces = 0, False, 0
        self._temporaries: list[str] = []
        self._times_set = Counter(_TEMPORARY_SET.findall(self.text))
        return self.sequence()

    def on_comment(self, match: re.Match[str], run: Run) -> None:
        at, depth = self.position, 1  # Harlowe's comments nest.
        while depth and (inside := self.until("-->")) is not None:
            depth += inside.count("<!--") - 1
        run.nodes.append(Remark(self.text[at : self.position - 3].strip()) if self.position > at else Text(match[0]))

    def on_collapse(self, match: re.Match[str], run: Run) -> None:
        if (match[0] == "{" and self.find("}") < 0) or (match[0] == "}" and not self._braces):
            self.say(match[0], run)
        else:
            self._braces += -1 if match[0] == "}" else 1
            self.collapsing = self._braces > 0

    def on_hook(self, match: re.Match[str], run: Run) -> None:
        if match[0] == "[" and self.find("]") < 0 and not _OPEN_ENDED.match(self.text, match.end()):
            self.say("[", run)
        else:
            self.position = match.start()
            run.nodes += self._hook(attached=False)

    def on_hook_end(self, match: re.Match[str], run: Run) -> None:
        if self._open_hooks:
            run.finished = self._hook_closed = True
        else:
            self.say("]", run)

    def _hook(self, attached: bool) -> Body:
        """The hook or the link that starts here."""
        start = self.position
        if link := self.passed(_LINK):
            return self.link(link[2:-2], self.origin(start))
        self.position = self.text.index("[", start) + 1
        opener, open_ended = self.text[start : self.position], self.passed(_OPEN_ENDED)
        self._open_hooks += 1
        body = self._scoped(len(self._temporaries), start)
        self._open_hooks -= 1
        closed, self._hook_closed = self._hook_closed, False
        if open_ended and closed:
            self.position -= 1  # That bracket closes the hook around this one.
        elif not closed and not open_ended:
            if not attached:
                return [Text(opener), *body]
            if not self.gave_up:
                detail = "This hook is never closed: a `]` is missing."
                body.insert(0, Lost(Reason.SYNTAX, self.origin(start, start + 40), detail))
        name, hidden = opener[1:-2], opener.endswith(")[")
        if not name and (tag := _TAG_AFTER.match(self.text, self.position)):
            name, hidden, self.position = tag[2], tag[1] == "(", tag.end()
        role = Role.HIDDEN if hidden else Role.REGION
        return [Group(role, body, self.origin(start), macro_name(name))] if name else body

    def _scoped(self, outer: int, start: int) -> list[Node]:
        """A temporary variable that is first set in a hook is its own, whatever bears that name elsewhere."""
        body, own = self.sequence(), self._temporaries[outer:][:20]
        del self._temporaries[outer:]
        own = [n for n in own if n not in self._temporaries and self.text.count(f"{n} to", start, self.position) == 1]
        reused = " ".join(name for name in own if self._times_set[name] > 1)
        return [Group(Role.CAPTURE, body, self.origin(start), reused)] if reused else body

    def link(self, inside: str, origin: Origin) -> Body:
        label, written = split_link(inside.removesuffix("->"))
        nodes = [node for node in walk(self.inline(written, origin)) if not isinstance(node, Group)]
        pieces = [Const(n.text) if isinstance(n, Text) else n.value if isinstance(n, Print) else UNKNOWN for n in nodes]
        words, name = self.inline(label, origin), joined("+", pieces)
        if all(isinstance(node, Text) for node in nodes) and raw_text(nodes) == written:
            return link_to(words, Const(written), (), origin)
        if inside != written:  # Its variables count even though Twine's editor makes a passage called `$room`.
            return link_to(words, name if contains(nodes, Print) else op("name", Const(written), name), (), origin)
        is_name = op("name", Const(written), FALSE)  # A link that is just a passage's name is not read as markup.
        words = [node for node in words if not isinstance(node, Lost)]
        return link_to([when(is_name, [Text(label)], origin, words)], op("name", Const(written), name), (), origin)

    def on_variable(self, match: re.Match[str], run: Run) -> None:
        variable = Macro("", [Var(match[0])], self.origin(match.start()))
        attaches = self.text.startswith(("[", "|"), self.position) or _CHAINED.match(self.text, self.position)
        if not attaches or not self._attach(variable, run):
            run.nodes.append(Print(Var(match[0]), variable.origin))

    def on_macro(self, match: re.Match[str], run: Run) -> None:
        macro, name = self._macro(match.start()), macro_name(match[0][1:-1])
        if macro is None and name in _KNOWN:
            detail = f"The macro `{match[0]}` is never closed: a `)` or a quotation mark is missing."
            run.nodes.append(self.mistake(match.start(), detail))
        elif macro is None or (name not in _KNOWN and uses(joined("+", macro.args), "unknown", "word")):
            self.position = match.end()  # `(note: mind the step)` is prose, and no call of an unknown macro.
            self.say(match[0], run)
            if macro:
                macro.origin.departs(f"{STOPS}Harlowe takes `{match[0]}` for a macro, and the import for prose.")
        elif name in _COMMANDS or not self._attach(macro, run):
            run.nodes += _command(macro)
            self._temporaries += _TEMPORARY_SET.findall(macro.origin.source) if name == "set" else ()

    def _macro(self, start: int) -> Macro | None:
        colon, depth = self.text.index(":", start), 1
        for token in _IN_MACRO.finditer(self.text, colon, self.scan_limit(colon)):
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if depth == 0:
                self.position = token.end()
                name = macro_name(self.text[start + 1 : colon])
                return Macro(name, arguments(self.text[colon + 1 : token.start()]), self.origin(start))
        self.failed_scans += 1
        return None

    def _attach(self, first: Macro, run: Run) -> bool:
        """Read the changers that follow this one and their hook, if there is a hook."""
        back, changers = self.position, [first]
        while len(changers) < 8 and (changer := self._next_changer()):
            changers.append(changer)
        after = _NEXT_MACRO.match(self.text, self.position)
        is_command = first.name and after and macro_name(after[1][1:-1]) in _COMMANDS
        if hook := _ATTACHED_HOOK.match(self.text, self.position):
            self.position, bare = hook.start(1), "linkgoto" * bool(_LINK.match(self.text, hook.start(1)))
            body = self._hook(attached=True)
        elif after and is_command and (command := self._macro(after.start(1))):
            body, bare = _command(command), command.name  # In `(if: $lit)(goto: "Loft")`, it takes the hook's place.
        else:
            self.position = back
            return False
        can_attach = bare in ("linkgoto", "print", "display") and not _ELSE.match(self.text, self.position)
        if bare and not {changer.name for changer in changers} <= STYLING | (_CONDITIONS if can_attach else set()):
            first.origin.departs(_NEEDS_HOOK)
        for changer in (changer for changer in reversed(changers) if changer.name not in ("else", "elseif")):
            body = _change(changer, body, self)
        if sequel := next((changer for changer in changers if changer.name in ("else", "elseif")), None):
            _continue_conditional(sequel, body, run)
        else:
            run.nodes += body
        if first.name and _CONDITIONS.isdisjoint(changer.name for changer in changers):
            run.last_changer = len(run.nodes)
        else:
            run.last_condition = run.nodes[-1]
        return True

    def _next_changer(self) -> Macro | None:
        found = _CHAINED.match(self.text, self.position)
        if found and found[1][0] != "(":
            self.position = found.end()
            return Macro("", [Var(found[1])], self.origin(found.start(1)))
        return self._macro(found.start(1)) if found else None


def _continue_conditional(sequel: Macro, body: Body, run: Run) -> None:
    """Join an `(else:)` or `(else-if:)` hook to the last conditional hook before it."""
    condition = None if sequel.name == "else" else _condition(sequel)
    earlier, chain = reversed(range(max(0, len(run.nodes) - 200), len(run.nodes))), run.last_condition
    index = next((i for i in earlier if run.nodes[i] is chain), len(run.nodes))
    gap = run.nodes[index + 1 :]
    if index == len(run.nodes) or not isinstance(chain, If):
        run.nodes.append(when(UNKNOWN, body, sequel.origin))
    elif run.last_changer > index:  # An `(else:)` looks at the last hook with any changer, and that one was shown.
        run.nodes.append(when(FALSE, body, sequel.origin))
    elif chain.branches[-1].condition is None:  # After an `(else:)`, another is shown when that one was not.
        run.nodes.append(when(op("and", op("not", _none_of(chain)), condition or TRUE), body, sequel.origin))
    elif all(isinstance(node, Remark) or (isinstance(node, Text) and not node.text.strip()) for node in gap):
        spacing = [node for node in gap if isinstance(node, Text)]
        *before, last = chain.branches
        added = Branch(condition, [*spacing, *body], sequel.origin)
        joined_up = (*before, replace(last, body=[*last.body, *spacing]), added)
        run.nodes[index:] = [*(node for node in gap if isinstance(node, Remark)), If(joined_up)]
        run.openings = [(key, at, wrap) for key, at, wrap in run.openings if at < index]
    else:
        _continue_after_gap(chain, index, Branch(condition, body, sequel.origin), run)


def _none_of(chain: If) -> Term:
    return joined("and", [op("not", b.condition) for b in chain.branches if b.condition])


def _continue_after_gap(chain: If, index: int, branch: Branch, run: Run) -> None:
    missed, origin = _none_of(chain), branch.origin
    if uses(missed, "random", "either") or contains(run.nodes[index:], Set, tree.Include):
        # The conditions may not give the same answer twice, so the answer is remembered.
        flag = Var(f"_shown_{origin.line}_{index}")
        marked = [replace(b, body=[Set(flag, TRUE, origin), *b.body]) for b in chain.branches]
        run.nodes[index] = If((*marked, Branch(None, [Set(flag, FALSE, origin)], origin)))
        missed = op("not", flag)
    if branch.condition is None:
        run.nodes.append(If((replace(branch, condition=missed),)))
    else:
        run.nodes.append(If((Branch(op("not", missed), (), origin), branch)))


def _condition(macro: Macro) -> Term:
    return macro.args[0] if len(macro.args) == 1 else UNKNOWN


def _command(macro: Macro) -> Body:
    """A macro with no hook."""
    name, origin = macro.name, macro.origin
    match name, macro.args:
        case "set" | "put", [_, *_]:
            return _at_once([node for argument in macro.args for node in controls.statement(argument, origin)])
        case _ if name in _VALUES:
            return [Print(call(name, macro.args), origin)]
        case "goto" | "redirect", [target]:
            return [Goto(target, origin)]
        case "display", [target]:
            return [tree.Include(target, origin)]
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
            return [Set(controls.STOPPED, TRUE, origin)]
        case "alert" | "dialog", [message, *buttons] if not is_op(message, "bind", "2bind") and not buttons[1:]:
            return [PARAGRAPH, Print(message, origin), PARAGRAPH]
        case "dialog", [Op("bind" | "2bind", (target,)), message, *buttons] if buttons:
            return [PARAGRAPH, Print(message, origin), PARAGRAPH, Set(target, op("answer", *buttons), origin)]
        case "gotourl" | "openurl", [Const(str(address))]:
            return [Text(address)]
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
        case _, [Const(), *_] if name in _CHOOSERS:
            return _command(replace(macro, args=[op("bind", Var(f"_chosen {origin.start}")), *macro.args]))
        case "newtrack", [_, _, *_]:
            return [Print(op("track", *macro.args), origin)]
        case "track" | "playlist" | "group", [track, *actions]:
            return controls.sound(track, actions, origin)
        case _ if name in ("masteraudio", "metadata", *_ICONS):
            return ()
        case _ if name in STYLING or (name in _RESTYLING and not _ACTIVE.search(origin.source)):
            return [Lost(Reason.STYLE, origin), *background(origin.source, origin)]
    return [Lost(Reason.MEDIA if name in _SOUND else Reason.MACRO, origin)]


def _at_once(changes: list[Node]) -> Body:
    """Harlowe works out all the sums of one `(set:)` before it makes any change."""
    sums: list[Node] = []
    first = {node.target: at for at, node in reversed([*enumerate(changes)]) if isinstance(node, Set)}
    for at, node in enumerate(changes):
        if isinstance(node, Set) and type(node.value) is Op and any(first.get(p, at) < at for p in parts(node.value)):
            sums.append(replace(node, target=(kept := Var(f"_sum {node.origin.start} {at}"))))
            changes[at] = replace(node, value=kept)
    return [*sums, *changes]


def _change(macro: Macro, body: Body, markup: Markup) -> Body:
    """What a macro makes of the hook that it is attached to."""
    name, origin, hook = macro.name, macro.origin, Group(Role.REGION, body, macro.origin)
    hook = body[0] if len(body) == 1 and isinstance(body[0], Group) and body[0].role in _HOOKS else hook
    match name, macro.args:
        case "", [variable]:
            return [when(op("applies", variable), body, origin)]
        case "if", [Op("macro", (Const("savegame"), *_))]:
            return [when(TRUE, body if contains(body, Link, Goto, Set) else [Goto(Op("save"), origin)], origin)]
        case "if", [Op("contains", (Op("macro", (Const("savedgames"),)), _))] if {*all_terms(body)} & {Op("load")}:
            return [when(Const(False), body, origin)]
        case "if", [Const(False)] if hook.name:
            return [replace(hook, role=Role.HIDDEN), when(FALSE, (), origin)]  # `(show:)` can still reveal it.
        case "if" | "unless", _:
            return [when(_condition(macro) if name == "if" else op("not", _condition(macro)), body, origin)]
        case "textstyle", [Const("bold" | "italic" as style)]:
            return [Group(Role.STRONG if style == "bold" else Role.EMPHASIS, body, origin)]
        case _ if name in STYLING and (name == "css" or not INVISIBLE.search(origin.source)):
            return [*background(origin.source, origin), *hidden_by(origin.source, body, origin)]
        case "live" | "after", delay:
            return [replace(controls.timer(body, next(iter(delay), None), origin, name == "live"), redraws=True)]
        case ("hook", [Const()]) | ("hidden", []):
            names = [macro_name(shown(each.value)) for each in macro.args if isinstance(each, Const)]
            return [replace(hook, name=names[0]) if names else replace(hook, role=Role.HIDDEN, origin=origin)]
        case "replace" | "append" | "prepend", [Op("region", (Const(str(what)),)) | Const(str(what)), *others]:
            role, what = Role.CLEAR if name == "replace" else Role.UPDATE, '"' * (type(macro.args[0]) is Const) + what
            return [*_each_region(role, others, origin), Group(role, body, origin, what)]
        case "linkrevealgoto", [label, *_]:
            return [Link([Print(label, origin)], [*body, Goto(macro.args[-1], origin)], origin)]
        case _, [label, *_] if name in _LINKS:
            repeats = name in ("linkrepeat", "linkrerun")
            return [Link([Print(label, origin)], body, origin, repeats, redraws=name == "linkrerun")]
        case _, [anchor, *_] if name in _CLICKS:
            cleared = _each_region(Role.CLEAR, [anchor] * ("replace" in name and is_op(anchor, "region")), origin)
            return _click(anchor, [*cleared, *body], origin, repeats=name.endswith("rerun"))
        case "for" | "loop", [Op("each", (Var() as item,)) | (Var() as item), *items]:
            rounds = [Group(Role.CAPTURE, body, origin, item.name)]
            return [tree.Loop(rounds, markup.origin(origin.start), items=op("list", *items), item=item)]
        case "event", [Op("each", (Op(">" | ">=", (Op("word", (Const("time"),)), Const() as delay)),))]:
            return [controls.timer(body, delay, origin)]
        case "event", [Op("each", (test,))]:
            stop = Set(controls.STOPPED, TRUE, origin)
            return [controls.timer([when(test, [stop, *body], origin)], None, origin, repeats=True)]
    return [Lost(Reason.MACRO, origin), *body]


def _each_region(role: Role, regions: list[Term], origin: Origin) -> Body:
    names = [part for region in regions for part in parts(region) if not is_op(part, "region", "+")]
    lost = Lost(Reason.VALUE, origin)
    return [Group(role, (), origin, shown(name.value)) if isinstance(name, Const) else lost for name in names]


def _click(anchor: Term, body: Body, origin: Origin, repeats: bool = False) -> Body:
    match anchor:
        case Op("region", (Const(str(name)),)):
            label = Text("Continue" if name in ("page", "passage") else name)
            return [Link([label], body, origin, repeats, in_prose=False, anchor=f"?{name}", redraws=True)]
        case Const(str(words)):
            return [Link([Text(words)], body, origin, repeats, in_prose=False, anchor=words, redraws=True)]
    return [Link([Print(anchor, origin)], body, origin, repeats, in_prose=False)]
