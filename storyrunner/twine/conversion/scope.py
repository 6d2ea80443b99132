"""What is known about the names in an expression: throughout the story, and at one point of one passage."""

import re
from collections import Counter

from storyrunner.support.words import nfc
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import fold, fold_step, is_data
from storyrunner.twine.conversion.parsed_story import ParsedStory
from storyrunner.twine.passages import Lost, Passage, Reason
from storyrunner.twine.syntax.harlowe_macros import STYLING
from storyrunner.twine.terms import TRUE, UNKNOWN, Const, Op, Term, Var, is_op, op, parts, rewrite, uses
from storyrunner.twine.traversal import terms_read, walk
from storyrunner.twine.tree import Include, Loop, Node, Set

_FIXED_DATA = ("$setup", "$settings")
_MENTION = re.compile(r"(?:\$|\bvariables(?:\(\))?\.)(\w+)")
TURNS = Var("$turns played")
"""The space keeps it apart from any variable of the writer's."""
# They are copied at each condition.
_MOST_KNOWN = 200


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
            name = target.name if isinstance(target, Var) else queries.root(target)
            if queries.root(target) not in _FIXED_DATA:
                name = queries.root(target)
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
                changing.add(queries.root(part.args[0]))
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


class Scope:
    def __init__(self, parsed: ParsedStory, passage: Passage, constants: dict[str, Term]) -> None:
        self._parsed = parsed
        self._here = Const(passage.name)
        self._constants = constants
        self.known: dict[str, Term] = {}
        """The temporary variables whose values are certain."""
        self.arguments: Term | None = None

    def value(self, term: Term) -> Term:
        return rewrite(term, self._resolve)

    def anywhere(self, term: Term) -> Term:
        """As much of its value as is the same in every passage."""
        return fold(term) if uses(term, "passage", "history") else self.value(term)

    def place(self, target: Term) -> Term:
        """The variable that is assigned to, with its keys worked out."""
        if is_op(target, "get", "nth"):
            return fold_step(op(target.name, self.place(target.args[0]), self.value(target.args[1])))
        return self.arguments if target in (Var("_args"), Var("$args")) and self.arguments else target

    def learn(self, variable: Var, value: Term) -> bool:
        certain = "." not in variable.name and len(self.known) < _MOST_KNOWN and (is_data(value) or is_style(value))
        if certain:
            self.known[variable.name] = value
        return certain

    def forget(self, name: str) -> None:
        self.known.pop(name, None)

    def _resolve(self, term: Term) -> Term:
        match term := fold_step(term):
            case Var("_args" | "$args") if self.arguments:
                return self.arguments
            case Var(name):
                return self.known.get(name) or self._constants.get(name, term)
            case Op("passage"):
                return self._here
            case Op("played", (track,)) if track in self._parsed.tracks:
                return self.value(self._parsed.tracks[track])
            case Op("words", (Op("list", given),)):
                return fold_step(op("join", op("list", *given), Const(" ")))
            case Op("turns"):
                return TURNS
            case Op("applies", (changer,)):
                return TRUE if is_style(changer) else changer
            case Op("name", (Const(written) as literal, computed)):
                return literal if written in self._parsed.passages else computed
            case Op("tags", (Const(str(name)),)) if name in self._parsed.passages:
                return op("list", *map(Const, self._parsed.passages[name].tags))
            case Op("clone", (original,)):
                return original
            case Op("contains", (Op("history", ()), Var() as name)):
                return op(">", op("visits", name), op("if", op("==", name, self._here), Const(1), Const(0)))
            case Op("contains", (Op("history", ()), Const(str(name)))):
                return op(">", op("visits", Const(nfc(name))), Const(int(Const(name) == self._here)))
            case Op("count", (Op("history", ()), Const(str(name)))):
                visits = op("visits", Const(nfc(name)))
                return op("-", visits, Const(1)) if Const(name) == self._here else visits
            case Op("length", (Op("history", ()),)):
                return op("-", TURNS, Const(1))
            case Op("nth", (Op("history", ()), Const(-1))):
                return Op("previous")
            case Op("and" | "or", sides) if any(is_op(s, "contains") for s in sides):
                # `includesAll` and its like have just been split into single tests.
                return fold(op(term.name, *map(self._resolve, sides)))
        return term
