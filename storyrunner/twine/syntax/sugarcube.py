"""SugarCube's markup: `<<macros>>`, which may hold markup and other macros."""

import re
from collections import Counter

from storyrunner.twine.passages import Lost, Origin, Reason
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax import sugarcube_macros as macros
from storyrunner.twine.syntax.expression_parser import LONGEST_CODE, STRING
from storyrunner.twine.syntax.markup import COMMON, Markup, Run, link_to, pattern, split_link
from storyrunner.twine.syntax.sugarcube_expressions import expression, statements
from storyrunner.twine.syntax.sugarcube_macros import Clause
from storyrunner.twine.terms import UNKNOWN, Const, Term, op, uses
from storyrunner.twine.tree import Body, Group, Node, Print, Role, Text

_LINE_STRING = r"""(?<!\\)(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""
_NAME = r"<<(?:/?[A-Za-z][\w-]*+|[=-])"
_IN_MACRO = re.compile(rf"{_LINE_STRING}|`[^`]*+`|\[\[[^\[\]\n]*+\]\]|>>|<<", re.DOTALL)
_CLOSER = re.compile(r"<<(?:/|end)([A-Za-z][\w-]*)\s*>>")
_INDEX = rf"\[(?:[0-9]+|{STRING}|[$_]\w+)\]"
_VARIABLE = rf"(?:\$|(?<!\w)_)[A-Za-z][A-Za-z0-9_$]*+(?:\.[A-Za-z_$][A-Za-z0-9_$]*+|{_INDEX})*+"
_CODE = re.compile(r"""[$_][A-Za-z]|setup\.|["']|(?:previous|passage|either)\(""")
_CUSTOM_STYLE = re.compile(r"(?:[ \t]*(?:[.#][\w.#-]++|[\w-]++[ \t]*:[^;|\n]{0,500}+)[ \t]*;)*")
_LABEL_AFTER = re.compile(r"[^<\n\[$]{0,300}")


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

    def on_dollar(self, match: re.Match[str], run: Run) -> None:
        run.nodes.append(Text("$"))

    def on_variable(self, match: re.Match[str], run: Run) -> None:
        run.nodes.append(Print(expression(match[0]), self.origin(match.start())))

    def on_custom_style(self, match: re.Match[str], run: Run) -> None:
        if run.close("@@"):
            return
        styles = self.passed(_CUSTOM_STYLE)
        name, origin = re.search(r"(?<![:\s])#[\w-]+|^#[\w-]+", styles), self.origin(match.start())
        run.open("@@", lambda body: [Group(Role.REGION, body, origin, name[0])] if name else body)

    def on_image(self, match: re.Match[str], run: Run) -> None:
        inside = self.until("]]")
        if inside is None:
            run.nodes.append(Text(match[0]))
            return
        origin = self.origin(match.start())
        picture, target, effects = self.image_parts(inside, origin)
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
        return words, name, self.setter(setter, origin)

    def setter(self, source: str, origin: Origin) -> Body:
        return [n for term in statements(source) for n in controls.statement(term, origin)]

    def on_macro(self, match: re.Match[str], run: Run) -> None:
        clause = self._clause(match)
        if clause is None and match[0] in ("<<-", "<<="):
            run.nodes.append(Text(match[0]))  # More likely an arrow than a macro.
            return
        if clause is None:
            detail = f"The macro `{match[0]}` is never closed: a `>>` or a quotation mark is missing."
            run.nodes.append(self.mistake(match.start(), detail))
            return
        name = clause.name
        closes = name[0] == "/" and name[1:] in self._open
        if closes or (self._open and self._open[-1] in macros.DIVIDERS.get(name, ())):
            self._ended_by, run.finished = clause, True
        elif name[0] == "/" or name in macros.DIVIDERS:
            detail = f"`<<{name}>>` stands outside the macro that it belongs to."
            run.nodes.append(Lost(Reason.SYNTAX, clause.origin, detail))
        elif len(clause.source) > LONGEST_CODE and name not in macros.CONTAINERS:
            detail = f"The macro has more than {LONGEST_CODE:,} characters. Split it into several."
            run.nodes.append(Lost(Reason.LIMIT, clause.origin, detail))
        elif name == "script":
            closed = self.until("<</script>>") is not None or self.until("<<endscript>>") is not None
            origin = self.origin(match.start())
            run.nodes += macros.script(origin) if closed else [_never_closed(clause)]
        elif name in macros.CONTAINERS or self._closers_left[name] > self._open.count(name):
            run.nodes += self._container(clause)
        else:
            run.nodes += macros.single(clause, self)

    def _clause(self, opening: re.Match[str]) -> Clause | None:
        name, start = opening[0][2:], self.position
        limit = self.scan_limit(start)
        end = next((t for t in _IN_MACRO.finditer(self.text, start, limit) if t[0] in ("<<", ">>")), None)
        if not end or end[0] == "<<":
            self.failed_scans += 1
            return None
        self.position = end.end()
        source = self.text[start : end.start()].strip()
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
        nodes = macros.container(clauses, self.origin(first.origin.start), self)
        if self.gave_up or (ending and ending.name[1:] == first.name):
            return nodes
        if ending:
            # It closes a macro further out, which has to meet it too.
            self.position = self.text.rindex("<<", 0, self.position)
            self._closers_left[ending.name[1:]] += 1
        return [_never_closed(first), *nodes]

    def label_after(self) -> str:
        """The words that follow a checkbox or a radio button, which name it."""
        return self.passed(_LABEL_AFTER).strip()


def _never_closed(clause: Clause) -> Lost:
    detail = f"The macro `<<{clause.name}>>` is never closed: `<</{clause.name}>>` is missing."
    return Lost(Reason.SYNTAX, clause.origin, detail)


def _split_setter(inside: str) -> tuple[str, str]:
    depth = 0
    for index, character in enumerate(inside):
        if depth == 0 and inside.startswith("][", index):
            return inside[:index], inside[index + 2 :].replace("][$", "; $")
        depth += (character == "[") - (character == "]")
    return inside, ""
