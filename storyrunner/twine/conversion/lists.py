"""Arrays and records. A bag of things becomes a flag or a count for each, and any other a variable for each part."""

import re
from collections.abc import Iterator

from storyrunner.core.expression import COMPARISONS
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import both, by_cases, entries_of, fold, fold_step, negated
from storyrunner.twine.conversion.variables import Values
from storyrunner.twine.passages import Origin
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, is_op, joined, op, shown, substitute
from storyrunner.twine.traversal import concatenated, find, transform, with_terms
from storyrunner.twine.tree import Body, Branch, If, Loop, Node, Print, Set, Text, when

SHOWN_ONCE = "Each thing is shown once, even if the array holds it twice."
_MOST_THINGS = 200
_DATASET = re.compile(r"\((ds|data-?set):")
_USES = ("length", "count", "get", "nth", *COMPARISONS)
_MOST_LISTED = 40
_ON_WORDS = ("upper", "lower", "trim", "length", "contains", "visits", "number")
_Steps = list[tuple[str, tuple[Term, ...]]]


class Lists:
    def __init__(self, story: Body) -> None:
        self._values = Values(story)
        self._bags: dict[str, dict[Const, None]] = {}
        signs: dict[str, set[str]] = {}
        changes = [(node.target.name, node) for node in find(story, Set) if isinstance(node.target, Var)]
        for name, node in (each for pair in changes for each in _with_fields(*pair)):
            for sign, things in _steps(node.target, node.value):
                self._bags.setdefault(name, {}).update((v, None) for thing in things for v in self._possible(thing))
                signs.setdefault(name, set()).add("set" if _DATASET.search(node.origin.source) else sign)
        found = [part for part in queries.operations(story if signs else (), *_USES) if part.args]
        emptiness = {id(test.args[0]) for test in found if _emptiness(test) is not None}
        sized = queries.variables(t.args[0] for t in found if t.name in ("length", "count") and id(t) not in emptiness)
        self._counted = sized | {name for name in signs if "less one" in signs[name]}
        self._sets = {name for name in signs if "set" in signs[name]}
        indexed = {name.rpartition(".")[0] for name in (queries.reads(story) | queries.writes(story) if signs else ())}
        indexed |= queries.variables(term.args[0] for term in found if term.name in ("get", "nth"))
        self._rows = {name for name in indexed if signs.get(name) == {"="}}
        self._bags = {n: bag for n, bag in self._bags.items() if n not in self._rows and len(bag) <= _MOST_THINGS}
        plain = {name for name, bag in self._bags.items() if not any(map(queries.has_markup, bag))}
        self._listable = {name for name in plain if len(self._bags[name]) <= _MOST_LISTED}
        self._growing = {name for name in signs if "+" in signs[name]} - self._sets
        self._parts: dict[str, dict[str, None]] = {}
        for _, change in changes * 2:  # A copy of a record has the parts of its original, which may come later.
            for path in (name.split(".") for name in sorted(queries.writes(self._in_parts(change)))):
                for cut in range(1, len(path)):
                    self._parts.setdefault(".".join(path[:cut]), {})[path[cut]] = None

    def convert(self, body: Body) -> Body:
        return transform(body, self._node)

    def _possible(self, term: Term) -> list[Const]:
        """Its values, if they are known and few."""
        known = self._values.of(term.name) if isinstance(term, Var) and self._values.are_all_known(term.name) else []
        return [term] if isinstance(term, Const) else known if len(known) <= _MOST_LISTED else []

    def _in_parts(self, change: Set, depth: int = 4) -> Body:
        name, value, pairs = queries.written(change), change.value, list[tuple[Term, Term]]()
        is_row = name in self._rows or (depth < 4 and name not in self._bags)
        if is_op(value, "record") or (is_op(value, "list") and is_row):
            new = {shown(key.value): part for key, part in entries_of(value, 0) if isinstance(key, Const)}
            keys = self._parts.get(name or "", {}) | new if len(new) == len(entries_of(value, 0)) else {}
            pairs = [(Const(key), new.get(key, Const(None))) for key in keys]
        elif isinstance(value, Var) and depth:
            pairs = [(Const(key), Var(f"{value.name}.{key}")) for key in sorted(self._parts.get(value.name, ()))]
        each = (Set(fold_step(op("get", change.target, key)), part, change.origin) for key, part in pairs)
        return concatenated(self._in_parts(part, depth - 1) for part in each) or [change]

    def _node(self, node: Node) -> Body:
        match node:
            case Set(Var(name) as target, value, origin) if name in self._bags and (steps := _steps(target, value)):
                if all(self._possible(thing) for _, things in steps for thing in things):
                    return self._changes(name, steps, origin)
            case Set(Var(name), Const(str() | int()), origin) if name in self._bags:
                return [*self._changes(name, [("=", ())], origin), node]
            case Set(Op("get" | "nth", (Var(), Var() as key)) as target, value, origin) if self._possible(key):
                changes = {v: Set(fold(substitute(target, key, v)), value, origin) for v in self._possible(key)}
                return [If(tuple(Branch(op("==", key, v), self._node(each), origin) for v, each in changes.items()))]
            case Print(Op("join", (Var(name), Const(str(between)))), origin) if name in self._listable:
                return self._listing(name, between, origin) or [node]
            case Print(Var(name), origin) if name in self._listable:
                return self._listing(name, ", ", origin) or [node]
            case Loop(body, origin, items=Var(name), item=Var() as item) if name in self._listable:
                if not queries.writes(queries.only(body, Set)) - queries.temporaries(body):
                    rounds = {thing: queries.assuming(body, {item: thing}) for thing in self._in_order(name, origin)}
                    return [when(self._has(name, t), self.convert(inner), origin) for t, inner in rounds.items()]
        node = with_terms(node, self._term)
        sets = self._in_parts(node) if isinstance(node, Set) else [node]
        return concatenated(self._node(f) if f is not node and queries.written(f) in self._bags else [f] for f in sets)

    def _has(self, bag: str, thing: Const) -> Term:
        return op(">", _held(bag, thing), Const(0)) if bag in self._counted else _held(bag, thing)

    def _changes(self, bag: str, steps: _Steps, origin: Origin) -> Body:
        held: dict[Const, Term] = dict.fromkeys(self._bags[bag] if steps[0][0] == "=" else (), Const(0))
        for sign, thing, value in ((s, t, v) for s, things in steps for t in things for v in self._possible(t)):
            before = held.get(value, _held(bag, value))
            after: Term = Const(0) if sign == "-" else TRUE
            if sign != "-" and bag in self._counted:
                step = -1 if sign == "less one" else int(sign != "with" and bag not in self._sets)
                after = op("+" if step > 0 else "-", before, Const(1)) if step else before
                after = after if step > 0 else op("max", after, Const(step + 1))
            held[value] = fold(op("if", op("==", thing, value), after, before))
        blank = Const(0) if bag in self._counted else FALSE
        return [Set(_held(bag, thing), blank if value == Const(0) else value, origin) for thing, value in held.items()]

    def _term(self, term: Term) -> Term:
        match term := fold_step(term):
            case Op("contains", (Var(name), wanted)) if name in self._bags and not queries.is_rolled(wanted):
                things = [thing for thing in self._possible(wanted) or self._bags[name] if thing in self._bags[name]]
                return joined("or", [both(fold(op("==", wanted, thing)), self._has(name, thing)) for thing in things])
            case Op("==" | "!=", (Var(name), Const())) if name in self._bags or name in self._parts:
                return Op("unknown")  # Its parts do not say whether it holds a plain value instead.
            case Op("count", (Var(name), Const() as thing)) if name in self._bags:
                return _held(name, thing) if thing in self._bags[name] else Const(0)
            case Op("length", (Var(name),)) if name in self._bags and name in self._counted:
                return joined("+", [_held(name, thing) for thing in self._bags[name]] or [Const(0)])
            case Op(_, (Op("length", (Var(name),)), _)) if name in self._bags and _emptiness(term) is not None:
                any_held = joined("or", [self._has(name, thing) for thing in self._bags[name]])
                return negated(any_held) if _emptiness(term) else any_held
            case Op("get" | "nth" | "contains" | "length" as kind, (Var(name), *rest)) if name in self._rows:
                row = op("list", *(Var(f"{name}.{place}") for place in range(len(self._parts.get(name, ())))))
                return fold_step(op(kind, row, *rest))
            case Op("get" | "nth", (Var(name), key)) if name in self._parts and not queries.is_rolled(key):
                return by_cases(key, [(Const(k), Var(f"{name}.{k}")) for k in sorted(self._parts[name])], Const(None))
            case Op("random", bounds) if len(read := sorted(queries.variables(bounds))) in (1, 2):
                if values := self._possible(subject := Var(read[0])):
                    *table, last = [(v, self._term(fold(substitute(term, subject, v)))) for v in (*values, Const(0))]
                    return by_cases(subject, table, last[1])
            case Op(kind, args) if kind in _ON_WORDS and len(names := queries.variables(args)) == 1:
                words = self._possible(subject := Var(names.pop()))
                if any(word.kind is str for word in words):
                    *table, last = [(word, fold(substitute(term, subject, word))) for word in (*words, Const(""))]
                    return by_cases(subject, table, last[1])
        return term

    def _in_order(self, bag: str, origin: Origin) -> list[Const]:
        """The things in the bag, as the story first names them."""
        if bag in self._growing:
            origin.departs(SHOWN_ONCE)
        return list(self._bags[bag])

    def _listing(self, bag: str, between: str, origin: Origin) -> Body:
        things = self._in_order(bag, origin)
        tests = [self._has(bag, thing) for thing in things]
        gaps = (when(joined("or", tests[:place]), [Text(between)], origin) for place in range(len(things)))
        return [when(self._has(bag, thing), [next(gaps), Text(shown(thing.value))], origin) for thing in things]


def _with_fields(name: str, change: Set) -> Iterator[tuple[str, Set]]:
    yield name, change
    for key, value in entries_of(change.value, 0) if is_op(change.value, "record") else ():
        if isinstance(field := fold_step(op("get", change.target, key)), Var):
            yield from _with_fields(field.name, Set(field, value, change.origin))


def _held(bag: str, thing: Const) -> Var:
    return Var(f"{bag} has {shown(thing.value).replace('.', '․')}")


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
