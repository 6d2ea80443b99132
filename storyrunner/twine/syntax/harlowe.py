"""Harlowe's markup: macros, and the hooks that they attach to."""

import re
from collections import Counter
from dataclasses import replace

from storyrunner.twine.passages import Lost, Origin, Reason, Remark
from storyrunner.twine.syntax import harlowe_macros as macros
from storyrunner.twine.syntax.expression_parser import STRING
from storyrunner.twine.syntax.harlowe_expressions import POSSESSIVE, arguments, macro_name
from storyrunner.twine.syntax.harlowe_macros import Macro
from storyrunner.twine.syntax.markup import COMMON, Markup, Run, link_to, pattern, split_link
from storyrunner.twine.terms import FALSE, TRUE, UNKNOWN, Const, Term, Var, joined, op, uses
from storyrunner.twine.traversal import contains, raw_text, walk
from storyrunner.twine.tree import Body, Branch, Group, If, Include, Node, Print, Role, Set, Text, when

_MACRO = r"\([A-Za-z0-9][\w-]*+:(?!/)"
_VARIABLE = r"\$\w*[^\W\d]\w*+|(?<!\w)_[^\W\d_]\w*+(?<!_)"
_HOOK = r"(?:\|[\w-]++[>)])?\["
_IN_MACRO = re.compile(rf"{POSSESSIVE}|{STRING}|[()]", re.DOTALL)
_CHAINED = re.compile(rf"\s*\+\s*({_MACRO}|{_VARIABLE})")
_NEXT_MACRO = re.compile(rf"[ \t]*({_MACRO})")
_ATTACHED_HOOK = re.compile(rf"(?:\s|\\\n)*+({_HOOK})")
_LINK = re.compile(r"\[\[(?!\[)(?:[^\[\]]|\[[^\[\]\n]*+\](?=[^\[]*?\]\])|\[(?=[^\[\]\n]*+\]\](?!\]))){1,1000}?\]\]")
_TAG_AFTER = re.compile(r"([<(])([\w-]+)\|")
_TEMPORARY_SET = re.compile(r"(?<![\w$])(_\w+) to ")
_OPEN_ENDED = re.compile(r"=+")


class Harlowe(Markup):
    PATTERN = pattern(
        macro=_MACRO,
        hook=_HOOK,
        hook_end=r"\]",
        nothing=r"\\[ \t]*\n|\n\\|^[ \t]*(?:==+>|<==+>?|=+><=+|=*\|+=+\|*|=+\|+)[ \t]*$",
        **COMMON,
        variable=_VARIABLE,
        verbatim=r"`+",
        collapse=r"\{=*",
        collapse_end=r"\}",
        rule=r"^[ \t]*-{3,}[ \t]*$",
        heading=r"^[ \t]*#{1,6}[ \t]*",
        bullet=r"^[ \t]*(?:\*+|(?:0\.)+)[ \t]+",
        style=r"''|//|\*\*?|~~|\^\^",
    )

    def parse(self) -> list[Node]:
        self._open_hooks = 0
        self._hook_closed = False
        self._braces = 0
        self._temporaries: list[str] = []
        self._times_set = Counter(_TEMPORARY_SET.findall(self.text))
        return self.sequence()

    def on_collapse(self, match: re.Match[str], run: Run) -> None:
        if match[0] == "{" and self.find("}") < 0:
            self.say(match[0], run)
        else:
            self._braces += 1
            self.collapsing = True

    def on_collapse_end(self, match: re.Match[str], run: Run) -> None:
        if self._braces:
            self._braces -= 1
            self.collapsing = self._braces > 0
        else:
            self.say(match[0], run)

    def on_hook(self, match: re.Match[str], run: Run) -> None:
        self.position = match.start()
        if match[0] == "[" and self.find("]") < 0 and not _OPEN_ENDED.match(self.text, match.end()):
            self.position = match.end()
            self.say("[", run)
        else:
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
        opener = self.text[start : self.position]
        open_ended = self.passed(_OPEN_ENDED)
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
        macro = self._macro(match.start())
        name = macro_name(match[0][1:-1])
        if macro is None and name in macros.KNOWN:
            detail = f"The macro `{match[0]}` is never closed: a `)` or a quotation mark is missing."
            run.nodes.append(self.mistake(match.start(), detail))
        elif macro is None or (name not in macros.KNOWN and any(uses(a, "unknown", "word") for a in macro.args)):
            self.position = match.end()  # `(note: mind the step)` is prose, and no call of an unknown macro.
            self.say(match[0], run)
        elif name in macros.COMMANDS or not self._attach(macro, run):
            run.nodes += macros.command(macro)
            self._temporaries += _TEMPORARY_SET.findall(macro.origin.source) if name == "set" else ()

    def _macro(self, start: int) -> Macro | None:
        colon = self.text.index(":", start)
        depth = 1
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
        if hook := _ATTACHED_HOOK.match(self.text, self.position):
            self.position = hook.start(1)
            body = self._hook(attached=True)
        elif first.name and (command := self._next_command()):
            body = macros.command(command)
        else:
            self.position = back
            return False
        sequel = next((changer for changer in changers if changer.name in ("else", "elseif")), None)
        for changer in reversed(changers):
            body = macros.change(changer, body, self)
        if sequel:
            _continue_conditional(sequel, body, run)
            return True
        run.nodes += body
        if first.name and not any(changer.name in ("if", "unless") for changer in changers):
            run.last_changer = len(run.nodes)
        return True

    def _next_changer(self) -> Macro | None:
        found = _CHAINED.match(self.text, self.position)
        if found and found[1][0] != "(":
            self.position = found.end()
            return Macro("", [Var(found[1])], self.origin(found.start(1)))
        return self._macro(found.start(1)) if found else None

    def _next_command(self) -> Macro | None:
        """In `(if: $lit)(goto: "Loft")`, a command takes the place of the hook."""
        found = _NEXT_MACRO.match(self.text, self.position)
        return self._macro(found.start(1)) if found and macro_name(found[1][1:-1]) in macros.COMMANDS else None


def _continue_conditional(sequel: Macro, body: Body, run: Run) -> None:
    """Join an `(else:)` or `(else-if:)` hook to the last conditional hook before it."""
    condition = None if sequel.name == "else" else macros.condition(sequel)
    earlier = reversed(range(max(0, len(run.nodes) - 200), len(run.nodes)))
    index = next((i for i in earlier if isinstance(run.nodes[i], If)), None)
    if index is None:
        run.nodes.append(when(UNKNOWN, body, sequel.origin))
        return
    chain, gap = run.nodes[index], run.nodes[index + 1 :]
    assert isinstance(chain, If)
    if run.last_changer > index:  # An `(else:)` looks at the last hook with any changer, and that one was shown.
        run.nodes.append(when(FALSE, body, sequel.origin))
    elif chain.branches[-1].condition is None:
        # After an `(else:)`, another is shown when that one was not.
        shown = op("and", op("not", _none_of(chain)), condition or TRUE)
        run.nodes.append(when(shown, body, sequel.origin))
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
    if uses(missed, "random", "either") or contains(run.nodes[index:], Set, Include):
        # The conditions may not give the same answer twice, so the answer is remembered.
        flag = Var(f"_shown_{origin.line}_{index}")
        marked = [replace(b, body=[Set(flag, TRUE, origin), *b.body]) for b in chain.branches]
        run.nodes[index] = If((*marked, Branch(None, [Set(flag, FALSE, origin)], origin)))
        missed = op("not", flag)
    if branch.condition is None:
        run.nodes.append(If((replace(branch, condition=missed),)))
    else:
        run.nodes.append(If((Branch(op("not", missed), (), origin), branch)))
