"""Macros that Twine stops with an error. The import does what was meant, so its story may take another course."""

import re
from collections.abc import Container
from fractions import Fraction

from storyrunner.core.expression import COMPARISONS
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import entries_of
from storyrunner.twine.passages import STOPS, Origin
from storyrunner.twine.syntax.expression_parser import STRING
from storyrunner.twine.syntax.harlowe_expressions import POSSESSIVE
from storyrunner.twine.terms import TRUE, Const, Op, Term, Var, is_op, op, parts
from storyrunner.twine.traversal import find, placed_terms, walk
from storyrunner.twine.tree import Body, Goto, If, Include, Link, Loop, Node, Print, Set

WRITERS = r"\$(?!setup|settings|args)\w+"
_NOT_CODE = re.compile(rf"{POSSESSIVE}|({STRING}|\[\[.*?\]\]|<!--.*?(?:-->|\Z))", re.DOTALL)
_SPELLINGS = {
    r"^\(.*?(?:[-+*/=]=|!|&&|\|\||[\w)](?:\.[A-Za-z]|\[))": "Harlowe 3.3 has none of JavaScript's signs, such as `-=`.",
    r"^\((?:set:.*\binto|put:.*\bto)\b": "`(set:)` needs `to`, and `(put:)` needs `into`.",
    r"^(?:\(else:\s*+[^)]|<<else\s++[^>])": "`else` takes no condition.",
    r"^<<(?:click\b|display\b|remember\b|.*\.contains\()": "SugarCube 2.37 has another name for it.",
    r"^<<(?:timed|repeat)[\s\d.]*+>>": "the time needs a unit, such as `2s`.",
    r"^<<(?:\w+box|textarea|radiobutton|cycle)\s++[$_]": "the variable's name needs quotes.",
    r'^<<(?:set\s.*(?:[\d"]|true|false) ++[$_][\w.]++ *+(?:to\b|=)|(?:link|button) "",)': "check its commas.",
    r"^<<(?:set|run|if|elseif)\b.*(?<![\w.])0\d": "a number cannot start with 0.",
    r'^\(.*(?:is not [\w$"]++ (?:and|or) [\d"]++ *+\)|" \w+ "" is not in)': "each side needs its own `is not`.",
    r'^<<(?:cycle|listbox) "" ++(?!autoselect\b|once\b|>>)': "it takes no such word.",
    r"^<a(?=.*href=)(?=.*data-passage=)": "a link cannot have both `href` and `data-passage`.",
}
_WRONG_KIND = "a value is missing or of the wrong kind, such as a number where true or false is needed."
_TAKES: dict[str, type] = dict.fromkeys(("*", "/", "%", "<", "<=", ">", ">=", "random"), int)
_TAKES |= dict.fromkeys(("prompt", "number", "upper", "lower"), str) | dict.fromkeys(("not", "and", "or"), bool)
_GIVES: dict[str, type] = dict.fromkeys(("*", "/", "%", "random", "number", "floor", "round", "visits", "length"), int)
_GIVES |= dict.fromkeys(("text", "prompt", "upper", "lower"), str) | dict.fromkeys(("list", "record"), list)
_GIVES |= dict.fromkeys(("not", "and", "or", "contains", "confirm", *COMPARISONS), bool)


class Slips:
    def __init__(self, story: Body, is_harlowe: bool, passages: Container[str]) -> None:
        changes = list(find(story, Set))
        sets = [(name, node.value) for node in changes if (name := queries.written(node))]
        first = [(name, value) for name, value in sets if name not in queries.variables([value])]
        self._given: dict[str, set[type]] = {name: set() for name, _ in first}
        self._given |= {name: {str} for link in find(story, Link) if (name := queries.written(link))}
        self._given |= {loop.item.name: {object} for loop in find(story, Loop) if isinstance(loop.item, Var)}
        for name, value in first:
            self._given[name] |= self._kinds(value) or {object}
        self._given |= {name: {int} for name, value in sets if is_op(value, "number")}
        self._passages = passages
        made = [part for node in changes for part in parts(node.value) if is_op(part, "record", "list")]
        self._keys = {key for part in made for key, _ in entries_of(part, 1)} | {Const(1), Const(-1)}
        self._keys |= {part for node in changes for part in parts(node.target) if isinstance(part, Const)}
        for node in walk(story):
            own = [(getattr(node, "target", TRUE), node.origin)] if isinstance(node, Set | Link | Include) else []
            for term, origin in (*own, *placed_terms(node)):
                if causes := self._in_any(node, term, origin) or (is_harlowe and self._in_harlowe(node, term, origin)):
                    origin.departs(STOPS + causes[0])

    def _in_any(self, node: Node, term: Term, origin: Origin) -> list[str]:
        code = _NOT_CODE.sub(lambda found: '""' if found[1] else " ", origin.source[:1000])
        causes = [cause for form, cause in _SPELLINGS.items() if re.match(form, code, re.DOTALL)]
        if isinstance(node, If) and origin.source == "<<else>>" and origin != node.branches[-1].origin:
            causes.append("`else` must come last.")
        owners = (part.args[0] for part in parts(term) if is_op(part, "get", "nth", "contains") and part.args)
        names = sorted(name for name in map(queries.root, owners) if re.fullmatch(WRITERS, name))
        return causes + [f"`{name}` is never given a first value." for name in names if name not in self._given]

    def _in_harlowe(self, node: Node, term: Term, origin: Origin) -> list[str]:
        is_test = isinstance(node, If) and origin.source[:1] == "("
        for part in parts(term) if term is not getattr(node, "target", None) else ():
            match part:
                case Op("nth", (owner, key)) if queries.root(owner) and key not in self._keys:
                    return [f"`{queries.root(owner)}` may lack that key or place."]
                case Op("visits", (Const(str(name)),)) if name not in self._passages:
                    return ["it asks after a passage that does not exist."]
        is_text = isinstance(node, Print | Goto) and origin.source.startswith(("(link", "(alert", "(dialog", "(go"))
        uses = op("not", term) if is_test else op("upper", term) if is_text else term
        return [_WRONG_KIND] * any(self._is_misused(part) for part in parts(uses) if isinstance(part, Op))

    def _is_misused(self, term: Op) -> bool:
        kinds = {kind for argument in term.args for kind in self._kinds(argument)} - {object}
        wanted = _TAKES.get(term.name)
        is_missing = type(None) in kinds or (term.name == "prompt" and len(term.args) < 2)
        return is_missing or (not kinds <= {wanted} if wanted else term.name in "+-" and len(kinds) > 1)

    def is_compared(self, bare: Term) -> bool:
        """Harlowe reads `$a and $b is 2` as two comparisons, unless `$a` is true or false."""
        return set() < self._kinds(bare) <= {int, str} or is_op(bare, "+", "-", "negative")

    def _kinds(self, term: Term) -> set[type]:
        if isinstance(term, Const):
            return {int if term.kind is Fraction else term.kind}
        if isinstance(term, Var):
            return self._given.get(term.name, {type(None) if term.name[0] == "_" else int})
        return {_GIVES[term.name]} if term.name in _GIVES else set()
