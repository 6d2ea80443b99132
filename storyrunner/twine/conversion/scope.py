"""What is known, at one point of one passage, about the names in an expression."""

from storyrunner.support.words import nfc
from storyrunner.twine.conversion.constant_folding import fold, fold_step, is_data
from storyrunner.twine.conversion.constants import is_style
from storyrunner.twine.conversion.parsed_story import ParsedStory
from storyrunner.twine.passages import Passage
from storyrunner.twine.terms import TRUE, Const, Op, Term, Var, is_op, op, rewrite, uses

TURNS = Var("$turns played")
"""The space keeps it apart from any variable of the writer's."""
# They are copied at each condition.
_MOST_KNOWN = 200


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
