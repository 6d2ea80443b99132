"""Keeping only what a story can say. The rest becomes a comment at its place."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import combinations

from storyrunner.twine import traversal
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import both, implies, negated
from storyrunner.twine.conversion.dead_code import never_shown
from storyrunner.twine.conversion.formulas import Formulas, Untranslatable
from storyrunner.twine.conversion.variables import Variable, case_split, in_passage, temporary_name
from storyrunner.twine.media import Media, NoFile, described_file
from storyrunner.twine.passages import Lost, Origin, Reason
from storyrunner.twine.syntax import controls
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, is_op, joined, may_do_more, op, parts, shown
from storyrunner.twine.traversal import concatenated, contains, find, on_the_spot, transform, walk, with_bodies
from storyrunner.twine.tree import Again, Body, Branch, Goto, If, Link, Loop, Node, Pick, Print, Set, Text, when

UNDECIDED = FALSE  # Stands for a condition that could not be converted. Those that are truly false are gone by now.
_STRICT = re.compile(r"\bis(not)?\b|[=!]==")
_GAP = "[…]"
_LONGEST_CHAIN = 8
_MOST_NESTING = 50
_MOST_COPIED = 20_000


class Validator:
    def __init__(self, formulas: Formulas, unset_is_zero: bool, media: Media) -> None:
        self._formulas, self._variables = formulas, formulas.variables
        self._unset_is_zero, self._media = unset_is_zero, media
        self._room, self._spellings = _MOST_COPIED, cache(self._variables.values.spellings)

    def validate(self, body: Body, number: int) -> Body:
        """`number` tells this passage's temporary variables from those of the others."""
        self._number, self._helpers, self._nesting, self._in_doubt = number, 0, 0, False
        return self._body(body)

    def _body(self, body: Body) -> Body:
        return [new for node in body for new in self._node(node)]

    def _node(self, node: Node) -> Body:
        match node:
            case Goto() if self._in_doubt:  # Where it cannot be known which jump is taken, the reader is offered each.
                return [_offered(node)]
            case Set():
                return self._set(node)
            case Print(Op("image" | "sound" as kind, (source, Const(alt))), origin):
                return self._show(kind, source, shown(alt), origin)
            case Print():
                return self._print(node)
            case If() if self._nesting > _MOST_NESTING:
                detail = "Conditions nest too deeply here. Join them with `and`."
                return [Lost(Reason.LIMIT, node.branches[0].origin, detail), *never_shown([node])]
            case If():
                return self._if(node)
            case Link():
                return self._link(node)
            case Loop():
                return [Lost(Reason.VALUE, node.origin)]
        node = with_bodies(node, lambda body: self._nested(body, 2))
        if traversal.is_loop(node) and any(lost.is_logic for lost in find([node], Lost)):  # It might never end.
            return transform([node], lambda inner: () if isinstance(inner, Again) else [inner])
        return [node]

    def _nested(self, body: Body, levels: int) -> Body:
        """A body that will stand this many levels further down in the YAML, which has a limit on depth."""
        self._nesting += levels
        body = self._body(body)
        self._nesting -= levels
        return body

    def _attempt(self, write: Callable[[], object], origin: Origin) -> Body | None:
        """None if it cannot be written. Otherwise the comments that go with it."""
        self._formulas.rounded = False
        try:
            write()
        except Untranslatable:
            return None
        return [Lost(Reason.ROUNDED, origin)] if self._formulas.rounded else []

    def _helper(self, name: str, variable: Variable) -> Var:
        self._helpers += 1
        name = in_passage(f"_{name}" if self._helpers == 1 else f"_{name} {self._helpers}", self._number)
        self._variables.all[name] = variable
        return Var(name)

    def _set(self, node: Set) -> Body:
        target, value, origin = node.target, node.value, node.origin
        variable = self._variables.all.get(target.name) if isinstance(target, Var) else None
        if not variable:
            return () if value == Const(None) else [Lost(Reason.VALUE, origin)]
        if value in (target, op("+", target, Const(0)), op("-", target, Const(0))):
            return ()
        if variable.kind == "text" and not isinstance(value, Const):
            return [Lost(Reason.VALUE, origin)] if (changes := self._set_text(node, variable)) is None else changes
        notes = self._attempt(lambda: self._formulas.write(value, variable.kind, variable.scale), origin)
        steps = (part.value for part in parts(value) if isinstance(part, Const) and isinstance(part.value, Fraction))
        is_tested = isinstance(value, Op) and queries.written(node) in self._variables.compared
        if notes == [] and is_tested and variable.scale > 1 and any(step.denominator % 5 == 0 for step in steps):
            notes = [Lost(Reason.UNLIKE, origin, "Decimals are exact here. In Twine, 0.1 + 0.2 is not quite 0.3.")]
        return [Lost(Reason.VALUE, origin)] if notes is None else [*notes, node]

    def _set_text(self, node: Set, variable: Variable) -> Body | None:
        origin = node.origin
        match node.value:
            case Op("either", outcomes) if len(outcomes) > 1:
                return self._node(Pick(tuple([replace(node, value=outcome)] for outcome in outcomes)))
            case Op("if", (test, chosen, other)):
                return self._if(when(test, [replace(node, value=chosen)], origin, [replace(node, value=other)]))
        if not variable.free:
            if self._room < 0 or not self._variables.values.are_all_known(*queries.reads([node])):
                return None
            spelt = case_split(node.value, self._candidates, lambda v: [replace(node, value=v)], origin)
            self._room -= sum(1 for _ in walk(spelt or ()))
            return spelt and self._body(spelt)
        before: list[Node] = []
        pieces: list[Term] = []
        for piece in self._pieces(node.value):
            if (shown_piece := [] if isinstance(piece, Const) else self._printable(Print(piece, origin))) is None:
                return None
            before += shown_piece[:-1]
            pieces.append(next((n.value for n in shown_piece[-1:] if isinstance(n, Print)), piece))
        return [*before, replace(node, value=op("template", *pieces))]

    def _candidates(self, name: str) -> list[Const]:
        """The values that it is given, and the one that it starts with."""
        return [*self._variables.values.of(name), Const("" if self._variables.kind_of(Var(name)) == "text" else 0)]

    def _pieces(self, term: Term) -> list[Term]:
        if is_op(term, "+", "text") and self._variables.kind_of(term) == "text":
            return [piece for side in term.args for piece in self._pieces(side)]
        return [term]

    def _show(self, kind: str, source: Term, alt: str, origin: Origin) -> Body:
        """A picture or a sound: the first of its files that is at hand."""
        cause, values = "Its file cannot be worked out.", self._variables.values
        for file in source.args if is_op(source, "files") else [source]:
            if isinstance(file, Const):
                try:
                    name = self._media.file(kind, shown(file.value))
                except NoFile as error:
                    cause = str(error)
                    continue
                return controls.media(kind, Const(name), alt or described_file(kind, name), origin)
            known = values.of if values.are_all_known(*queries.variables([file])) else lambda name: ()
            if cases := case_split(file, known, lambda value: controls.media(kind, value, alt, origin), origin):
                return self._body(cases)
        return [Lost(Reason.MEDIA, origin, cause)]

    def _print(self, node: Print) -> Body:
        name = node.value.name if isinstance(node.value, Var) else ""
        if name and self._variables.is_never_set(name):
            return [Text("0" if self._unset_is_zero and name[0] == "$" else temporary_name(name), node.style)]
        if name in self._variables.all and (scale := self._variables.all[name].scale) > 1:
            return _with_point(node, op("abs", op("units", node.value)), scale)
        nodes: list[Node] = []
        for piece in self._pieces(node.value):
            if isinstance(piece, Const):
                nodes.append(Text(shown(piece.value), node.style))
            elif (printed := self._printable(replace(node, value=piece))) is not None:
                nodes += printed
            else:
                # Printed text can hold links and macros.
                is_number = self._variables.kind_of(piece) == "number" and not may_do_more(piece)
                nodes += [Lost(Reason.VALUE, node.origin, inert=is_number), Text(_GAP, node.style)]
        return nodes

    def _printable(self, node: Print) -> Body | None:
        """Nodes that end in a Print. Showing text never rolls, so a roll is made beforehand."""
        kind = self._variables.kind_of(node.value)
        notes = kind and self._attempt(lambda: self._formulas.write(node.value, kind), node.origin)
        if kind is None or notes is None:
            return None
        if not queries.is_rolled(node.value):
            return [Lost(Reason.ROUNDED, node.origin, inert=True), node] if notes else [node]
        is_fork = is_op(node.value, "either", "if") and len(node.value.args) > 1
        if kind == "text" and not is_fork and self._pieces(node.value) == [node.value]:
            return None  # `_set_text` could not take it apart, and would only hand it back here.
        roll = self._helper("roll", Variable(kind, free=kind == "text"))
        return [*self._set(Set(roll, node.value, node.origin)), replace(node, value=roll)]

    def _if(self, node: If) -> Body:
        branches: list[Branch] = []
        notes: list[Node] = []
        for index, branch in enumerate(node.branches):
            condition, origin = branch.condition or TRUE, branch.origin
            if isinstance(condition, Const) and not condition.value:
                continue
            body = self._nested(branch.body, 2 + 2 * index * (len(node.branches) <= _LONGEST_CHAIN))
            if (tried := self._attempt(partial(self._formulas.condition, condition), origin)) is None:
                lost = Lost(Reason.CONDITION, origin, "It is taken as false, but its links are offered.")
                notes += [lost, *(node for node in on_the_spot(list(map(_offered, body))) if isinstance(node, Link))]
                self._in_doubt |= contains(body, Goto)
                condition, body = UNDECIDED, transform(body, lambda n: () if isinstance(n, Link | Goto) else [n])
            elif any(self._mixes_kinds(test, origin.source) for test in parts(condition)):
                notes.append(Lost(Reason.UNLIKE, origin, "Only Twine tells 0 from false, 7 from “7”, “a ” from “a”."))
            notes += tried or ()
            is_sure = tried is not None and isinstance(condition, Const)
            branches.append(Branch(None if is_sure else condition, body, origin))
            if is_sure:
                break
        is_choice = branches and branches[0].condition
        return [*notes, *(self._shortened(branches) if is_choice else concatenated(b.body for b in branches))]

    def _mixes_kinds(self, test: Term, source: str) -> bool:
        match test:
            case Op("==" | "!=", (Var(name), Const(str(words)))) if self._spellings(name)[words.strip()] - {words}:
                return True
            case Op("==" | "!=", (Var(name), Const(value) as mark)) if value is not None:
                others = {v.value for v in self._variables.values.of(name) if v != mark} - {None}
                if (is_spelt_alike := shown(value) in map(shown, others)) or not _STRICT.search(source):
                    return is_spelt_alike and (not value or mark.kind is not int or bool(_STRICT.search(source)))
                is_alike = not self._unset_is_zero and any(v == value or not (v or value) for v in others)
                kinds = mark.kind, self._variables.kind_of(Var(name))
                return is_alike or (bool(value) and kinds in ((int, "text"), (int, "flag"), (bool, "number")))
        sides = test.args if is_op(test, "==", "!=") and _STRICT.search(source) else ()
        return set(map(self._variables.kind_of, sides)) == {"number", "flag"}

    def _shortened(self, branches: list[Branch]) -> Body:
        """A long chain would nest too deep as `else` within `else`, so it becomes a row of tests."""
        if len(branches) <= _LONGEST_CHAIN or all(queries.always_leaves(branch.body) for branch in branches[:-1]):
            return [If(tuple(branches))]
        tests, origin = [branch.condition for branch in branches if branch.condition], branches[0].origin
        is_steady = len(tests) < 200 and queries.variables(tests).isdisjoint(queries.writes([If(tuple(branches))]))
        if is_steady and all(implies(a, negated(b)) for a, b in combinations(tests, 2)):
            return [when(b.condition or joined("and", [*map(negated, tests)]), b.body, origin) for b in branches]
        done = self._helper("matched", Variable("flag"))
        tests = [FALSE if b.condition == UNDECIDED else both(negated(done), b.condition or TRUE) for b in branches]
        rows = [when(test, [Set(done, TRUE, origin), *b.body], origin) for test, b in zip(tests, branches, strict=True)]
        return [Set(done, FALSE, origin), *rows]

    def _link(self, link: Link) -> Body:
        label = self._body(traversal.unshared(link.label))
        before = [node for node in label if isinstance(node, Set | Lost)]
        label = [node for node in label if not isinstance(node, Set | Lost)]
        if any(isinstance(n, Set | Link | Goto) or queries.rolls(n) for n in walk(label)):
            before.append(Lost(Reason.VALUE, link.origin))
            label = list(find(label, Text))
        outer, self._nesting, self._in_doubt = (self._nesting, self._in_doubt), 0, False
        link = replace(link, label=label, body=self._body(link.body))
        self._nesting, self._in_doubt = outer
        if not link.ask or (isinstance(link.ask, Var) and self._variables.kind_of(link.ask) in ("text", "number")):
            return [*before, link]
        return [*before, Lost(Reason.VALUE, link.origin), replace(link, ask=None)]


def _with_point(node: Print, size: Term, scale: int) -> Body:
    """A number that counts in tenths or the like, with as many decimal places as it needs."""
    origin, whole = node.origin, replace(node, value=op("floor", op("/", size, Const(scale))))
    nodes: list[Node] = [when(op("<", node.value, Const(0)), [Text("-", node.style)], origin), whole]
    for place in (place for place in (1000, 100, 10) if place <= scale):
        rest = op("%", size, Const(place))
        digit = replace(node, value=op("floor", op("/", rest, Const(place // 10))))
        nodes.append(when(rest, [Text("." * (place == scale), node.style), digit], origin))
    return nodes


def _offered(node: Node) -> Node:
    if isinstance(node, Goto) and isinstance(node.target, Const):
        return Link([Text(shown(node.target.value))], [node], node.origin, in_prose=False)
    return node if isinstance(node, Link) else with_bodies(node, lambda body: list(map(_offered, body)))
