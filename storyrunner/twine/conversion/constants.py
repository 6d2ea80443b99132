"""What the story as a whole shows about its variables before any passage is converted."""

import re
from collections import Counter

from storyrunner.twine.conversion.constant_folding import fold, is_data
from storyrunner.twine.conversion.parsed_story import ParsedStory
from storyrunner.twine.conversion.queries import root
from storyrunner.twine.notes import Lost, Reason
from storyrunner.twine.syntax.harlowe_macros import STYLING
from storyrunner.twine.terms import UNKNOWN, Const, Op, Term, Var, is_op, parts
from storyrunner.twine.traversal import terms_read, walk
from storyrunner.twine.tree import Include, Loop, Node, Set

_FIXED_DATA = ("$setup", "$settings")
_MENTION = re.compile(r"(?:\$|\bvariables(?:\(\))?\.)(\w+)")


def mentioned_in(lost: Lost) -> set[str]:
    """The variables that code which stays behind may change."""
    if lost.reason not in (Reason.SCRIPT, Reason.MACRO, Reason.VALUE):
        return set()
    return {f"${name}" for name in _MENTION.findall(lost.origin.source)}


def is_style(term: Term) -> bool:
    """It is one or more of Harlowe's changers for how a hook looks."""
    match term:
        case Op("macro", (Const(name), *_)):
            return name in STYLING
        case Op("+", sides):
            return all(map(is_style, sides))
    return False


def find_constants(parsed: ParsedStory) -> dict[str, Term]:
    """Tables, styles and parts of `setup` that are set once and never changed, by name."""
    values: dict[str, Term] = {}
    assignments: Counter[str] = Counter()
    changing: set[str] = set()
    read: set[str] = set()
    for node in walk([*parsed.first_values, *parsed.everything]):
        if isinstance(node, Set):
            target = fold(node.target)
            name = target.name if isinstance(target, Var) else root(target)
            if root(target) not in _FIXED_DATA:
                name = root(target)
            value = fold(node.value)
            if not (is_style(value) and is_style(values.get(name, UNKNOWN))):
                assignments[name] += 1 if target == Var(name) else 2
            values[name] = value
        elif isinstance(node, Lost):
            changing |= mentioned_in(node)
        for part in (part for term in _terms(node) for part in parts(term)):
            if isinstance(part, Var):
                read.add(part.name)
            elif is_op(part, "method", "contains") and part.args:
                changing.add(root(part.args[0]))
    return {
        name: value
        for name, value in values.items()
        if assignments[name] == 1 and name.startswith("$") and _is_constant(name, value, changing, read)
    }


def _terms(node: Node) -> list[Term]:
    if isinstance(node, Include):
        return [node.name, *node.arguments]
    if isinstance(node, Loop):
        return [term for term in (node.condition, node.items) if term]
    return list(terms_read(node))


def _is_constant(name: str, value: Term, changing: set[str], read: set[str]) -> bool:
    if name.partition(".")[0] in _FIXED_DATA:
        return is_data(value)
    is_table = isinstance(value, Op) and bool(value.args) and is_data(value)
    return is_style(value) or (is_table and name in read and name not in changing)
