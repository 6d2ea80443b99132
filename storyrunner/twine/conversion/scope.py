"""What is known about the names in an expression: throughout the story, and at one point of one passage."""

import re
from collections import Counter
from collections.abc import Iterable

from storyrunner.support.words import nfc
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import fold, fold_step, is_data
from storyrunner.twine.conversion.parsed_story import ParsedStory
from storyrunner.twine.passages import Lost, Passage, Reason
from storyrunner.twine.syntax.harlowe import STYLING
from storyrunner.twine.syntax.harlowe_expressions import BARE
from storyrunner.twine.syntax.style_sheets import INVISIBLE
from storyrunner.twine.terms import TRUE, UNKNOWN, Const, Op, Term, Var, is_op, joined, op, parts, rewrite, shown, uses
from storyrunner.twine.traversal import find, terms_read, walk
from storyrunner.twine.tree import Include, Loop, Set

_FIXED_DATA = ("$setup", "$settings")
_MENTION = re.compile(r"(?:\$|\bvariables(?:\(\))?\.)(\w+)")
TURNS = Var("$turns played")  # The space keeps it apart from any variable of the writer's.
_MOST_KNOWN = 200  # They are copied at each condition.


def mentioned_in(losses: Iterable[Lost]) -> set[str]:
    """The variables that code which stays behind may change."""
    code = {lost.origin for lost in losses if lost.reason in (Reason.SCRIPT, Reason.MACRO, Reason.VALUE)}
    return {f"${name}" for origin in code for name in _MENTION.findall(origin.source)}


def is_style(term: Term) -> bool:
    """It is one or more of Harlowe's changers for how a hook looks."""
    if is_op(term, "macro"):
        return isinstance(term.args[0], Const) and term.args[0].value in STYLING and not INVISIBLE.search(str(term))
    return is_op(term, "+") and all(map(is_style, term.args))


def find_constants(parsed: ParsedStory) -> dict[str, Term]:
    """Tables, styles and parts of `setup` that are set once and never changed, by name."""
    values: dict[str, Term] = {}
    assignments: Counter[str] = Counter()
    changing = mentioned_in(find(parsed.everything, Lost))
    read: set[str] = set()
    for node in walk([*parsed.first_values, *parsed.everything]):
        if isinstance(node, Set):
            root = queries.root(target := fold(node.target))
            name = target.name if isinstance(target, Var) and root in _FIXED_DATA else root
            if not (is_style(value := fold(node.value)) and is_style(values.get(name, UNKNOWN))):
                assignments[name] += 1 if target == Var(name) else 2
            values[name] = value
        terms = [node.name, *node.arguments] if isinstance(node, Include) else terms_read(node)
        terms = [node.condition or TRUE, node.items or TRUE] if isinstance(node, Loop) else terms
        for part in (part for term in terms for part in parts(term)):
            if isinstance(part, Var):
                read.add(part.name)
            elif is_op(part, "method", "contains") and part.args:
                changing.add(queries.root(part.args[0]))
    once = {name: value for name, value in values.items() if assignments[name] == 1 and name.startswith("$")}
    tables = {name for name, value in once.items() if isinstance(value, Op) and value.args} & (read - changing)
    fixed = tables | {name for name in once if name.partition(".")[0] in _FIXED_DATA}
    return {name: value for name, value in once.items() if is_style(value) or (name in fixed and is_data(value))}


class Scope:
    def __init__(self, parsed: ParsedStory, passage: Passage, constants: dict[str, Term]) -> None:
        self._parsed, self._here, self._constants = parsed, Const(passage.name), constants
        self.known: dict[str, Term] = {}  # The temporary variables whose values are certain.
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

    def _visits(self, names: list[str], before_now: bool) -> Term:
        visits = joined("+", [op("visits", Const(name)) for name in names] or [Const(0)])
        return op("-", visits, Const(1)) if before_now and self._here.value in names else visits

    def _passages_where(self, test: Term) -> list[str] | None:
        match test:
            case Op("contains" | "==" as sign, (Op("get", (Op("it"), Const("name" | "tags" as key))), Const(mark))):
                having = ((p.name, p.tags if key == "tags" else p.name) for p in self._parsed.passages.values())
                return [name for name, value in having if (mark == value if sign == "==" else shown(mark) in value)]
        return None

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
            case Op("turns"):
                return TURNS
            case Op("applies", (changer,)):
                return TRUE if is_style(changer) else changer
            case Op("name", (Const(written) as literal, computed)):
                return literal if self._parsed.named(shown(written)) in self._parsed.passages else computed
            case Op("tags", (Const(str(name)),)) if name in self._parsed.passages:
                return op("list", *map(Const, self._parsed.passages[name].tags))
            case Op("clone", (original,)):
                return original
            case Op("contains", (Op("history", ()), Var() | Const() as name)):
                return fold(op(">", op("visits", name), op("if", op("==", name, self._here), Const(1), Const(0))))
            case Op("count", (Op("history", ()), Const(str(name)))):
                return self._visits([nfc(name)], before_now=True)
            case Op("length" | "visits" as use, (Op("history", (Op("each", (test,)),)) | Op("each", (test,)),)):
                if (names := self._passages_where(test)) is not None:
                    return self._visits(names, before_now=use == "length")
            case Op("length", (Op("history", ()),)):
                return op("-", TURNS, Const(1))
            case Op("nth", (Op("history", ()), Const(-1))):
                return Op("previous")
            case Op("elided", (side, test)):
                whole = rewrite(test, lambda part: side if part == BARE else self._resolve(part))
                return whole if self._parsed.slips.is_compared(side) else side
            case Op("and" | "or", sides) if any(is_op(s, "contains") for s in sides):
                # `includesAll` and its like have just been split into single tests.
                return fold(op(term.name, *map(self._resolve, sides)))
        return term
