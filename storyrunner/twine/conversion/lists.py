"""Arrays and records. A bag of things becomes a flag or a count for each, and any other a variable for each part."""

import re
from dataclasses import replace
from functools import reduce
from itertools import count

from storyrunner.core.expression import COMPARISONS
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import fold, fold_step, negated
from storyrunner.twine.conversion.queries import assuming
from storyrunner.twine.conversion.values import Values
from storyrunner.twine.passages import Origin
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, joined, op, parts, shown, substitute
from storyrunner.twine.traversal import find, terms_read, transform, with_terms
from storyrunner.twine.tree import Body, Branch, If, Loop, Node, Print, Set, Text, when

_MOST_MEMBERS = 200
_MOST_LISTED = 40
_ON_WORDS = ("upper", "lower", "trim", "length", "contains", "visits", "number")
_Steps = list[tuple[str, tuple[Term, ...]]]


class Lists:
    def __init__(self, story: Body) -> None:
        self._values = Values(story)
        members: dict[str, dict[Const, None]] = {}
        resized: set[str] = set()
        self._counted: set[str] = set()
        changes = [(node.target.name, node) for node in find(story, Set) if isinstance(node.target, Var)]
        for name, node in changes:
            for sign, things in _steps(node.target, node.value):
                members.setdefault(name, {}).update((v, None) for t in things for v in self._possible(t) or ())
                resized.update([name] if sign != "=" else ())
                self._counted.update([name] if sign == "less one" else ())
        tests = list(queries.operations(story, *COMPARISONS)) if members else []
        emptiness = {id(test.args[0]) for test in tests if _emptiness(test) is not None}
        sizes = (
            size
            for size in queries.operations(story if members else (), "length", "count")
            if id(size) not in emptiness
        )
        self._counted |= queries.variables(size.args[0] for size in sizes if size.args)
        self._sets = {name for name, node in changes if re.search(r"\((ds|data-?set):", node.origin.source)}
        indexed = {name.rpartition(".")[0] for name in queries.reads(story)} if members else set()
        self._rows = (
            indexed | queries.subjects_of("get", story) | queries.subjects_of("nth", story)
        ) & members.keys() - resized
        self._bags = {
            n: list(items) for n, items in members.items() if n not in self._rows and len(items) <= _MOST_MEMBERS
        }
        self._parts: dict[str, dict[str, None]] = {}
        for _ in range(2):  # A copy of a record has the parts of its original, which may be a copy too.
            for part in (part for _, change in changes for part in self._in_parts(change)):
                path = (queries.written(part) or "").split(".")
                for cut in range(1, len(path)):
                    self._parts.setdefault(".".join(path[:cut]), {})[path[cut]] = None

    def convert(self, body: Body) -> Body:
        return transform(body, self._node)

    def _possible(self, term: Term) -> list[Const] | None:
        if isinstance(term, Var) and self._values.are_all_known(term.name):
            return self._values.of(term.name) if 0 < len(self._values.of(term.name)) <= _MOST_LISTED else None
        return [term] if isinstance(term, Const) else None

    def _in_parts(self, change: Set, depth: int = 4) -> Body:
        match change:
            case Set(Var(name), Op("list", items), origin) if name in self._rows or (
                depth < 4 and name not in self._bags
            ):
                pairs = list(zip(map(str, count()), items, strict=False))
            case Set(Var(name), Var(source), origin) if source in self._parts and depth:
                pairs = [(key, Var(f"{source}.{key}")) for key in self._parts[source]]
            case Set(Var(name), Op("record", entries), origin) if all(isinstance(key, Const) for key in entries[::2]):
                pairs = [
                    (shown(k.value), v)
                    for k, v in zip(entries[::2], entries[1::2], strict=False)
                    if isinstance(k, Const)
                ]
                if not pairs:
                    pairs = [(key, Const(None)) for key in self._parts.get(name, ())]
            case _:
                return [change]
        return [n for key, value in pairs for n in self._in_parts(Set(Var(f"{name}.{key}"), value, origin), depth - 1)]

    def _node(self, node: Node) -> Body:
        match node:
            case Set(Var(name) as target, value, origin) if name in self._bags and (steps := _steps(target, value)):
                changes = [self._change(name, sign, thing, origin) for sign, things in steps for thing in things]
                first = {thing for sign, things in steps if sign == "=" for thing in things}
                fresh = [
                    m for m in self._bags[name] if steps[0][0] == "=" and (m not in first or name in self._counted)
                ]
                emptied = [Set(_held(name, thing), self._blank(name), origin) for thing in fresh]
                return (
                    [node] if None in changes else _merged([*emptied, *(n for change in changes for n in change or ())])
                )
            case Set(Op("get" | "nth") as target, value, origin):
                key = next(
                    (part for part in parts(target) if isinstance(part, Var) and part.name not in self._parts), None
                )
                known = key and self._possible(key)
                choices = known or [
                    Const(int(k) + (target.name == "nth"))
                    for k in self._parts.get(queries.root(target), ())
                    if k.isdecimal()
                ]
                ways = [(choice, fold(substitute(target, key, choice))) for choice in choices if key]
                if key and ways and all(isinstance(place, Var) for _, place in ways) and not queries.is_rolled(target):
                    each = ((c, self._node(Set(place, fold(substitute(value, key, c)), origin))) for c, place in ways)
                    return [If(tuple(Branch(op("==", key, choice), body, origin) for choice, body in each))]
            case Print(Op("join", (Var(name), Const(str(between)))), origin) if name in self._bags:
                return self._listing(name, between, origin) or [node]
            case Print(Var(name), origin) if name in self._bags:
                return self._listing(name, ", " if origin.source[0] in "<$" else ",", origin) or [node]
            case Loop(body, origin, items=Var(name), item=Var() as item) if name in self._bags:
                if len(self._bags[name]) <= _MOST_LISTED and not queries.writes(body) - queries.temporaries(body):
                    rounds = [(thing, self.convert(assuming(body, {item: thing}))) for thing in self._bags[name]]
                    return [when(self._has(name, thing), inner, origin) for thing, inner in rounds]
        node = with_terms(node, self._term) if terms_read(node) else node
        return self._in_parts(node) if isinstance(node, Set) else [node]

    def _blank(self, bag: str) -> Const:
        return Const(0) if bag in self._counted else FALSE

    def _has(self, bag: str, thing: Const) -> Term:
        return op(">", _held(bag, thing), Const(0)) if bag in self._counted else _held(bag, thing)

    def _change(self, bag: str, sign: str, thing: Term, origin: Origin) -> Body | None:
        if not isinstance(thing, Const):
            ways = [(v, self._change(bag, sign, v, origin) or ()) for v in self._possible(thing) or ()]
            return [If(tuple(Branch(op("==", thing, v), body, origin) for v, body in ways))] if ways else None
        held = _held(bag, thing)
        if sign == "-" or bag not in self._counted:
            return [Set(held, self._blank(bag) if sign == "-" else TRUE, origin)]
        if sign == "less one":
            return [Set(held, op("max", op("-", held, Const(1)), Const(0)), origin)]
        is_unique = sign == "with" or bag in self._sets
        return [Set(held, op("max", held, Const(1)) if is_unique else op("+", held, Const(1)), origin)]

    def _term(self, term: Term) -> Term:
        match term := fold_step(term):
            case Op("contains", (Var(name), wanted)) if name in self._bags and not queries.is_rolled(wanted):
                things = [thing for thing in self._possible(wanted) or self._bags[name] if thing in self._bags[name]]
                tests = [fold(op("and", op("==", wanted, thing), self._has(name, thing))) for thing in things]
                return joined("or", tests)
            case Op("count", (Var(name), Const() as thing)) if name in self._bags:
                return _held(name, thing) if thing in self._bags[name] else Const(0)
            case Op("length", (Var(name),)) if name in self._bags and name in self._counted:
                return joined("+", [_held(name, thing) for thing in self._bags[name]] or [Const(0)])
            case Op(_, (Op("length", (Var(name),)), _)) if name in self._bags and _emptiness(term) is not None:
                any_held = joined("or", [self._has(name, thing) for thing in self._bags[name]])
                return negated(any_held) if _emptiness(term) else any_held
            case Op("get" | "nth" | "contains" | "length" as kind, (Var(name), *rest)) if name in self._parts:
                values = [Var(f"{name}.{key}") for key in self._parts[name]]
                if name in self._rows:
                    return fold_step(op(kind, op("list", *values), *rest))
                entries = (part for pair in zip(map(Const, self._parts[name]), values, strict=True) for part in pair)
                return fold_step(op(kind, op("record", *entries), *rest)) if kind in ("get", "nth") else term
            case Op(kind, args) if kind in _ON_WORDS and len(names := queries.variables(args)) == 1:
                subject = Var(names.pop())
                words = self._possible(subject) or []
                if any(word.kind is str for word in words):
                    table = [
                        (word, fold(substitute(term, subject, word))) for word in dict.fromkeys([*words, Const("")])
                    ]
                    return reduce(
                        lambda rest, row: op("if", op("==", subject, row[0]), row[1], rest), table[-2::-1], table[-1][1]
                    )
        return term

    def _listing(self, bag: str, between: str, origin: Origin) -> Body:
        """The things in the bag, in the order in which the story first names them."""
        things = self._bags[bag] if len(self._bags[bag]) <= _MOST_LISTED else []
        nodes: list[Node] = []
        for index, thing in enumerate(things):
            earlier = joined("or", [self._has(bag, other) for other in things[:index]])
            words: Body = [when(earlier, [Text(between)], origin), Text(shown(thing.value))]
            nodes.append(when(self._has(bag, thing), words, origin))
        return nodes


def _held(bag: str, thing: Const) -> Var:
    return Var(f"{bag} has {shown(thing.value).replace('.', '․')}")


def _merged(changes: Body) -> Body:
    """With each count that is set and then raised given its last value at once."""
    if not all(isinstance(change, Set) for change in changes):
        return changes
    values: dict[Term, Set] = {}
    for change in find(changes, Set):
        before = values[change.target].value if change.target in values else change.target
        values[change.target] = replace(change, value=fold(substitute(change.value, change.target, before)))
    return list(values.values())


def _emptiness(test: Term) -> bool | None:
    """True for a test that a length is 0, and false for a test that it is not."""
    match test:
        case Op(sign, (Op("length"), Const(int(size)))):
            outcomes = [fold_step(op(sign, Const(length), Const(size))) for length in (0, 1, max(size, 1), size + 2)]
            return outcomes[0] == TRUE if outcomes[0] not in outcomes[1:] and size >= 0 else None
    return None


def _steps(target: Term, value: Term) -> _Steps:
    """An assignment as things put in (`+`, `with`), taken out (`-`, `less one`), or made the whole contents (`=`)."""
    match value:
        case Op("list", things):
            return [("=", things)]
        case Op("+" | "-" | "with" | "less one" as sign, (rest, Op("list", things))):
            earlier = _steps(target, rest)
            return [*earlier, (sign, things)] if earlier or rest == target else []
        case Op("+", (Op("list", things), rest)) if rest == target:
            return [("+", things)]
    return []
