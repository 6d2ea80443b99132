"""The few things that can be learnt from a SugarCube story's JavaScript by reading it. It is never run."""

import re
from collections.abc import Iterator

from storyrunner.twine.conversion.constant_folding import fold, is_data
from storyrunner.twine.passages import Origin
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.expression_parser import STRING
from storyrunner.twine.syntax.sugarcube_expressions import expression
from storyrunner.twine.terms import Const, Op, Var, op
from storyrunner.twine.tree import Node, Set, when

_ASSIGNMENT = re.compile(r"^(?:window\.)?((?:setup|State\.variables)(?:\.\w+)*+\s*=[^;=]{1,20000}+);", re.MULTILINE)
_SETTING = re.compile(rf"Setting\.add(?:Toggle|List|Range)\(\s*({STRING})\s*,\s*\{{([^{{}}]{{0,1000}})")
_DEFAULT = re.compile(rf"\bdefault\s*:\s*({STRING}|[\w.]+)")
_FIRST_LISTED = re.compile(rf"\blist\s*:\s*\[\s*({STRING})")
NO_LINE_BREAKS = re.compile(r"^\s{0,40}Config\.passages\.nobr\s*=\s*true", re.MULTILINE)
_LAST_PASSAGE = re.compile(
    r"""tags(?:\(\))?\.(?:includes|contains)\(["'](\w+)["']\)\s*(?:\)\s*\{|\|\|\s*\()\s*"""
    r"State\.variables\.(\w+)\s*=\s*(?:(?:\w+\.)*passage\.(?:title|name)|passage\(\)|State\.passage)"
)


def first_values(script: Origin) -> Iterator[Set]:
    """The plain data that it puts in `setup` and in variables, and the defaults of its settings."""
    for match in _ASSIGNMENT.finditer(script.source):
        for node in controls.statement(expression(match[1]), Origin(script.passage, *match.span())):
            if isinstance(node, Set) and is_data(fold(node.value)):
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
