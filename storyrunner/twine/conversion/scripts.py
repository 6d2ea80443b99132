"""The few things that can be learnt from a SugarCube story's JavaScript by reading it. It is never run."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from storyrunner.twine.conversion.queries import is_rolled
from storyrunner.twine.notes import Lost, Reason
from storyrunner.twine.passages import Origin
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.expression_parser import STRING
from storyrunner.twine.syntax.sugarcube_expressions import expression
from storyrunner.twine.terms import UNKNOWN, Const, Op, Term, Var, is_op, op, parts, rewrite, uses
from storyrunner.twine.tree import Goto, Link, Node, Set, Text, when

_ASSIGNMENT = re.compile(r"^(?:window\.)?((?:setup|State\.variables)(?:\.\w+)*+\s*=[^;=]{1,20000}+);", re.MULTILINE)
_SETTING = re.compile(rf"Setting\.add(?:Toggle|List|Range)\(\s*({STRING})\s*,\s*\{{([^{{}}]{{0,1000}})")
_DEFAULT = re.compile(rf"\bdefault\s*:\s*({STRING}|[\w.]+)")
_FIRST_LISTED = re.compile(rf"\blist\s*:\s*\[\s*({STRING})")
_NO_BREAKS = re.compile(r"^\s{0,40}Config\.passages\.nobr\s*=\s*true", re.MULTILINE)
_LAST_PASSAGE = re.compile(
    r"""tags\.(?:includes|contains)\(["'](\w+)["']\)\)\s*\{\s*"""
    r"State\.variables\.(\w+)\s*=\s*ev\.(?:detail\.)?passage\.(?:title|name)"
)
_FUNCTION = re.compile(
    r"^(?:(?:window|setup)\.(\w+)\s*=\s*(?:function\s*)?|function\s+(\w+)\s*)"
    r"\(([\w, ]{0,100})\)\s*(?:=>\s*)?\{([^{}]{1,1000})\}",
    re.MULTILINE,
)
_STEP = re.compile(r"\s*(?:(?:const|let|var)\s+(\w+)\s*=|return\b)([^;]+)(?:;|\Z)")
_TABLE_ENTRY = re.compile(r"""[{,]\s{0,20}["']?([\w -]{1,80})["']?\s?:(?=[^"'`:]{0,60}["'`]([^"'`\n]{1,80})["'`])""")


class Function(NamedTuple):
    """One that does nothing but work out a value."""

    parameters: list[str]
    value: Term

    def applied(self, arguments: Sequence[Term]) -> Term:
        if len(arguments) != len(self.parameters) or any(map(is_rolled, arguments)):
            return UNKNOWN
        return _with_names(self.value, dict(zip(self.parameters, arguments, strict=True)))


def _with_names(term: Term, values: dict[str, Term]) -> Term:
    names: dict[Term, Term] = {op("global", Const(name)): value for name, value in values.items()}
    return rewrite(term, lambda part: names.get(part, part))


def functions(script: Origin) -> Iterator[tuple[str, Function]]:
    """The functions that are only some definitions and a `return`."""
    for match in _FUNCTION.finditer(script.source):
        values: dict[str, Term] = {}
        position = 0
        while step := _STEP.match(match[4], position):
            position = step.end()
            value = _with_names(expression(step[2]), values)
            if not step[1]:
                if not uses(value, "call", "method", "="):
                    yield match[1] or match[2], Function(re.findall(r"\w+", match[3]), value)
                break
            if is_rolled(value) and len(re.findall(rf"\b{step[1]}\b", match[4])) > 2:
                break  # Written out twice, it would be rolled twice.
            values[step[1]] = value


def onward_links(script: Origin, passages: Container[str]) -> Iterator[tuple[str, Link]]:
    """A table that pairs the names of two passages most likely leads from the one to the other."""
    for match in _TABLE_ENTRY.finditer(script.source):
        if match[1] in passages and match[2] in passages and match[1] != match[2]:
            origin = Origin(script.passage, match.start(1), match.end(2) + 1)
            guess = Lost(Reason.SCRIPT, origin, "It is taken to be a link.")
            yield match[1], Link([Text("Continue")], [guess, Goto(Const(match[2]), origin)], origin, in_prose=False)


def joins_lines(script: Origin) -> bool:
    """It turns line breaks off in every passage."""
    return _NO_BREAKS.search(script.source) is not None


def first_values(script: Origin) -> Iterator[Set]:
    """The plain data that it puts in `setup` and in variables, and the defaults of its settings."""
    for match in _ASSIGNMENT.finditer(script.source):
        for node in controls.statement(expression(match[1]), Origin(script.passage, *match.span())):
            if isinstance(node, Set) and all(
                isinstance(part, Const) or (is_op(part, "list", "record", "negative")) for part in parts(node.value)
            ):
                yield node
    for match in _SETTING.finditer(script.source):
        found = _DEFAULT.search(match[2]) or _FIRST_LISTED.search(match[2])
        value = expression(found[1] if found else "false")
        if isinstance(value, Const):
            yield Set(Var(f"$settings.{match[1][1:-1]}"), value, Origin(script.passage, *match.span()))


def on_each_passage(script: Origin) -> Iterator[Node]:
    """SugarCube's manual has a recipe that keeps the name of the last passage that is not a menu."""
    for match in _LAST_PASSAGE.finditer(script.source):
        origin = Origin(script.passage, *match.span())
        is_menu = op("contains", op("tags", Op("passage")), Const(match[1]))
        yield when(op("not", is_menu), [Set(Var(f"${match[2]}"), Op("passage"), origin)], origin)
