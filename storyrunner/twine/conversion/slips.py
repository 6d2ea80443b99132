"""Macros that Twine stops with an error. The import does what was meant, so its story may take another course."""

import re
from fractions import Fraction

from storyrunner.core.expression import COMPARISONS
from storyrunner.twine.conversion import queries
from storyrunner.twine.passages import Origin
from storyrunner.twine.syntax.expression_parser import STRING
from storyrunner.twine.syntax.harlowe_expressions import POSSESSIVE
from storyrunner.twine.terms import TRUE, Const, Op, Term, Var, is_op, op, parts
from storyrunner.twine.traversal import find, placed_terms, walk
from storyrunner.twine.tree import Body, If, Include, Link, Loop, Node, Print, Set

WRITERS = r"\$(?!setup|settings|args)\w+"
STOPS = "Twine may stop this with an error, but the import does what was meant: "
_NOT_CODE = re.compile(rf"{POSSESSIVE}|({STRING}|\[\[.*?\]\]|<!--.*?(?:-->|\Z))", re.DOTALL)
_SPELLINGS = {
    r"^\(.*?(?:[-+*/=]=|!|&&|\|\||[\w)](?:\.[A-Za-z]|\[))": "Harlowe 3.3 has none of JavaScript's signs, such as `-=`.",
    r"^\((?:set:.*\binto|put:.*\bto)\b": "`(set:)` needs `to`, and `(put:)` needs `into`.",
    r"^(?:\(else:\s*+[^)]|<<else\s++[^>])": "`else` takes no condition.",
    r"^<<(?:click\b|display\b|remember\b|.*\.contains\()": "SugarCube 2.37 has another name for it.",
    r"^<<(?:timed|repeat)[\s\d.]*+>>": "the time needs a unit, such as `2s`.",
    r"^<<(?:\w+box|textarea|radiobutton|cycle)\s++[$_]": "the variable's name needs quotes.",
    r'^<<(?:set\s.*(?:[\d"]|true|false) ++[$_][\w.]++ *+(?:to\b|=)|(?:link|button) "",)': "check its commas.",
}
_BARE_SET = re.compile(r"[ \t]*\((?:set|put):")
_WRONG_KIND = "a value is missing or of the wrong kind, such as a number where true or false is needed."
_TAKES: dict[str, type] = {
    **dict.fromkeys(("*", "/", "%", "<", "<=", ">", ">=", "random"), int),
    **dict.fromkeys(("prompt", "number", "upper", "lower"), str),
    **dict.fromkeys(("not", "and", "or"), bool),
}
_GIVES: dict[str, type] = {
    **dict.fromkeys(("*", "/", "%", "random", "number", "floor", "round", "visits", "length"), int),
    **dict.fromkeys(("text", "prompt", "upper", "lower"), str),
    **dict.fromkeys(("list", "record"), list),
    **dict.fromkeys(("not", "and", "or", "contains", "confirm", *COMPARISONS), bool),
}


class Slips:
    def __init__(self, story: Body, is_harlowe: bool) -> None:
        sets = [(name, node.value) for node in find(story, Set) if (name := queries.written(node))]
        first = [(name, value) for name, value in sets if name not in queries.variables([value])]
        self._given: dict[str, set[type]] = {name: set() for name, _ in first}
        self._given |= {name: {str} for link in find(story, Link) if (name := queries.written(link))}
        self._given |= {loop.item.name: {object} for loop in find(story, Loop) if isinstance(loop.item, Var)}
        for name, value in first:
            self._given[name] |= self._kinds(value) or {object}
        self._given |= {name: {int} for name, value in sets if is_op(value, "number")}
        self.found: dict[Origin, str] = {}
        for node in walk(story):
            own = [(getattr(node, "target", TRUE), node.origin)] if isinstance(node, Set | Link | Include) else []
            for term, origin in (*own, *placed_terms(node)):
                causes = [*self._in_any_format(node, term, origin), *self._in_harlowe(node, term, origin) * is_harlowe]
                self.found |= {origin: STOPS + causes[0]} if causes else {}

    def _in_any_format(self, node: Node, term: Term, origin: Origin) -> list[str]:
        code = _NOT_CODE.sub(lambda found: '""' if found[1] else " ", origin.source[:1000])
        causes = [cause for form, cause in _SPELLINGS.items() if re.match(form, code, re.DOTALL)]
        if isinstance(node, If) and origin.source == "<<else>>" and origin != node.branches[-1].origin:
            causes.append("`else` must come last.")
        owners = (part.args[0] for part in parts(term) if is_op(part, "get", "nth", "contains") and part.args)
        names = sorted(name for name in map(queries.root, owners) if re.fullmatch(WRITERS, name))
        return causes + [f"`{name}` is never given a first value." for name in names if name not in self._given]

    def _in_harlowe(self, node: Node, term: Term, origin: Origin) -> list[str]:
        is_test = isinstance(node, If) and origin.source[:1] == "("
        if is_test and _BARE_SET.match(origin.passage.text, origin.end):
            return ["the `(set:)` after it needs a hook."]
        is_label = isinstance(node, Print) and origin.source.startswith(("(link", "(alert", "(dialog"))
        uses = op("not", term) if is_test else op("upper", term) if is_label else term
        return [_WRONG_KIND] * any(self._is_misused(part) for part in parts(uses) if isinstance(part, Op))

    def _is_misused(self, term: Op) -> bool:
        kinds = {kind for argument in term.args for kind in self._kinds(argument)} - {object}
        if term.name in ("and", "or") and any(is_op(side, *COMPARISONS, "and", "or") for side in term.args):
            return False  # Harlowe completes `$a and $b is 2`.
        wanted = _TAKES.get(term.name)
        is_missing = type(None) in kinds or (term.name == "prompt" and len(term.args) < 2)
        return is_missing or (not kinds <= {wanted} if wanted else term.name in "+-" and len(kinds) > 1)

    def completed(self, term: Op) -> Term:
        """Harlowe reads `$a and $b is 2` as two comparisons, unless `$a` is true or false."""
        for place, bare in enumerate(term.args):
            test, kinds = term.args[1 - place], self._kinds(bare)
            if is_op(test, *COMPARISONS) and isinstance(bare, Var) and kinds and kinds <= {int, str}:
                return op(term.name, test, op(test.name, *((test.args[0], bare) if place else (bare, test.args[1]))))
        return term

    def _kinds(self, term: Term) -> set[type]:
        if isinstance(term, Const):
            return {int if term.kind is Fraction else term.kind}
        if isinstance(term, Var):
            return self._given.get(term.name, {type(None) if term.temporary else int})
        return {_GIVES[term.name]} if term.name in _GIVES else set()
