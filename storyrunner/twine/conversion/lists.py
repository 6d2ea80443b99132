"""Arrays. One that is used as a bag of things becomes a flag for each, and a fixed row a variable for each."""

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import negated
from storyrunner.twine.passages import Origin
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, joined, op, shown
from storyrunner.twine.traversal import find, transform, with_terms
from storyrunner.twine.tree import Body, Node, Print, Set, Text, when

_MOST_MEMBERS = 200
_MOST_LISTED = 25


class Lists:
    def __init__(self, story: Body) -> None:
        members: dict[str, dict[Const, None]] = {}
        resized: set[str] = set()
        for node in find(story, Set):
            if isinstance(node.target, Var) and (steps := _steps(node.target, node.value)):
                items = members.setdefault(node.target.name, {})
                items.update((item, None) for _, things in steps for item in things if isinstance(item, Const))
                if steps[0][0] != "=" or len(steps) > 1:
                    resized.add(node.target.name)
        tested = queries.subjects_of("contains", story) if members else set()
        indexed = {name.rpartition(".")[0] for name in queries.reads(story)} if members else set()
        self._bags = {n: list(items) for n, items in members.items() if n in tested and 0 < len(items) <= _MOST_MEMBERS}
        self._rows = (indexed & members.keys()) - resized - self._bags.keys()

    def convert(self, body: Body) -> Body:
        return transform(body, self._node) if self._bags or self._rows else body

    def _node(self, node: Node) -> Body:
        match node:
            case Set(Var(name) as target, value, origin) if name in self._bags and (steps := _steps(target, value)):
                return self._changes(name, steps, origin) or [node]
            case Set(Var(name), Op("list", items), origin) if name in self._rows:
                return [Set(Var(f"{name}.{place}"), item, origin) for place, item in enumerate(items)]
            case Print(Op("join", (Var(name), Const(str(between)))), origin) if name in self._bags:
                return self._listing(name, between, origin) or [node]
            case Print(Var(name), origin) if name in self._bags:
                return self._listing(name, ", ", origin) or [node]
        return [with_terms(node, self._test)]

    def _changes(self, bag: str, steps: list[tuple[str, tuple[Term, ...]]], origin: Origin) -> Body:
        held: dict[Const, Term] = {}
        for sign, things in steps:
            if sign == "=":
                held = dict.fromkeys(self._bags[bag], FALSE)
            for thing in things:
                if not isinstance(thing, Const):
                    return ()
                held[thing] = FALSE if sign == "-" else TRUE
        return [Set(_flag(bag, thing), value, origin) for thing, value in held.items()]

    def _test(self, term: Term) -> Term:
        match term:
            case Op("contains", (Var(name), Const() as thing)) if name in self._bags:
                return _flag(name, thing)
            case Op(sign, (Op("length", (Var(name),)), Const(int(count)))) if name in self._bags:
                any_held = joined("or", [_flag(name, thing) for thing in self._bags[name]])
                if (sign, count) in ((">", 0), (">=", 1), ("!=", 0)):
                    return any_held
                if (sign, count) in (("==", 0), ("<", 1), ("<=", 0)):
                    return negated(any_held)
        return term

    def _listing(self, bag: str, between: str, origin: Origin) -> Body:
        """The things in the bag, in the order in which the story first names them."""
        things = self._bags[bag]
        if len(things) > _MOST_LISTED:
            return ()
        nodes: list[Node] = []
        for index, thing in enumerate(things):
            flag, words = _flag(bag, thing), shown(thing.value)
            if index:
                earlier = joined("or", [_flag(bag, other) for other in things[:index]])
                nodes.append(when(op("and", flag, earlier), [Text(between)], origin))
            nodes.append(when(flag, [Text(words)], origin))
        return nodes


def _flag(bag: str, thing: Const) -> Var:
    return Var(f"{bag} has {shown(thing.value).replace('.', '․')}")


def _steps(target: Var, value: Term) -> list[tuple[str, tuple[Term, ...]]]:
    """An assignment as things put in (`+`), taken out (`-`), or made the whole contents (`=`)."""
    match value:
        case Op("list", things):
            return [("=", things)]
        case Op("+" | "-" as sign, (rest, Op("list", things))):
            earlier = _steps(target, rest)
            return [*earlier, (sign, things)] if earlier or rest == target else []
        case Op("+", (Op("list", things), rest)) if rest == target:
            return [("+", things)]
    return []
