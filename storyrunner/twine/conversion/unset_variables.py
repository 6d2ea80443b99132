"""A variable that has not been set is `undefined` in SugarCube and 0 in Harlowe, and so equals neither false nor "".

Where a reader may meet one in that state and it matters, it gets a flag that says whether it has been set.
"""

import re
from collections import deque
from dataclasses import replace
from functools import partial, reduce

from storyrunner.core.expression import COMPARISONS
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import fold_step, negated
from storyrunner.twine.conversion.slips import WRITERS
from storyrunner.twine.passages import STOPS, Lost, Origin, Reason
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, is_op, op, parts, shown, uses
from storyrunner.twine.traversal import concatenated, find, placed_terms, terms_read, transform, with_bodies, with_terms
from storyrunner.twine.tree import Body, Goto, If, Link, Node, Print, Set, Text, when

_BLANKS = {FALSE, Const(0), Const("")}
_SUM = Op("sum")
_OR_NULL = " or null"  # `null` passes `def`, though no other test.
SHOWN_UNSET = "The variable may not be set yet, and SugarCube then shows `[undefined]`."
_NAN = "The variable has no first value, so Twine gets NaN. Here it starts at 0."


class UnsetVariables:
    """A set of variables is held as a number, with a bit for each."""

    def __init__(self, pages: dict[str, Body], startup: str, start: str, is_harlowe: bool) -> None:
        self._unset = unset = Const(0 if is_harlowe else None)
        self._given: dict[str, set[Term]] = {}
        for node in (changes := list(find(concatenated(pages.values()), Set))):
            self._given.setdefault(queries.written(node) or "", set()).add(_SUM if _is_sum(node) else node.value)
        self._nulls = {queries.written(n) for n in changes if n.value == unset and "null" in n.origin.source}
        self._bits = {name: 1 << place for place, name in enumerate(self._given) if unset not in self._given[name]}
        self._flagged: set[str] = set()
        self._too_early: dict[Origin, str] = {}
        self._jumps: list[tuple[str, int]] = []
        first, onward = self._flow(pages[startup], 0)[1], dict[str, list[tuple[str, int]]]()
        for name, body in pages.items():
            self._jumps = onward[name] = []
            self._flow(body, first)
        sure = {name: 0 if name == startup else first if name[0] == "\n" else -1 for name in pages}
        pending = deque([(start, first)])
        while pending:
            name, known = pending.popleft()
            if sure.get(name, 0) & ~known:
                sure[name] &= known
                pending += [(target, sure[name] | gained) for target, gained in onward[name]]
        if self._flagged or self._too_early:
            self._flagged, self._too_early = set(), {}
            pages = {name: self._flow(body, sure[name])[0] for name, body in pages.items()}
        for origin, how in self._too_early.items():
            origin.departs(how)
        self.pages = {name: transform(body, self._keep_flags) for name, body in pages.items()}

    def _flow(self, body: Body, sure: int) -> tuple[Body, int]:
        """The body with its tests mended, given the variables that are surely set before it, and those after it."""
        nodes: list[Node] = []
        afters: list[int] = []

        def inside(known: int, inner: Body) -> Body:
            mended, after = self._flow(inner, known)
            afters.append(after)
            return mended

        for node in body:
            for term, origin in placed_terms(node):
                for name in self._needed(term, isinstance(node, If) and origin.source[:1] == "("):
                    if self._bits.get(name, 0) & ~sure and re.fullmatch(WRITERS, whole := queries.wholes(name)[-1]):
                        self._too_early[origin] = f"{STOPS}`{whole}` may not be set yet."
            node = with_terms(node, partial(self._test, sure)) if terms_read(node) else node
            known = sure if _is_sum(node) else sure | self._bits.get(queries.written(node) or "", 0)
            if isinstance(node, Goto) and isinstance(node.target, Const):
                self._jumps.append((shown(node.target.value), sure))
                known = -1
            afters.clear()
            node = with_bodies(node, partial(inside, known))
            nodes.append(self._shown(node, sure) if isinstance(node, Print) else node)
            sure = reduce(int.__and__, afters) if queries.is_total(node) else sure if isinstance(node, Link) else known
        return nodes, sure

    def _needed(self, term: Term, is_test: bool) -> list[str]:
        """The variables that must be set by now: parts of others, and in Harlowe those for which 0 will not do."""
        names = sorted(name for name in queries.variables([term]) if queries.wholes(name) != [name])
        strict = (part for part in parts(op("not", term) if is_test else term) if is_op(part, "not", "and", "or", "+"))
        bare = [arg.name for part in strict for arg in part.args if isinstance(arg, Var) and self._unset.value == 0]
        return names + [name for name in bare if self._is_no_number(name)]

    def _is_no_number(self, name: str) -> bool:
        return any(isinstance(value, Const) and value.kind in (bool, str) for value in self._given.get(name, ()))

    def _may_be_unset(self, name: str, sure: int) -> bool:
        is_writers = name[0] == "$" and " " not in name and self._given.get(name) != {_SUM}
        return is_writers and sure != -1 and not sure & self._bits.get(name, 0)

    def _flag(self, name: str) -> Var:
        self._flagged.add(name)
        return Var(f"{name.replace('.', ' ')} is set")

    def _test(self, sure: int, term: Term) -> Term:
        match term:
            case Op("defined", (Var(name),)):
                return self._flag(name + _OR_NULL * (name in self._nulls))
            case Op(sign, (Var(name), Const() as mark)) if sign in COMPARISONS and self._may_be_unset(name, sure):
                given = self._given.get(name, set())
                if sign == "!=":
                    return term if (equal := self._test(sure, negated(term))) == negated(term) else op("not", equal)
                if (sign, mark) == ("==", self._unset):
                    return op("not", self._flag(name)) if given & (_BLANKS - {mark}) else term
                # `undefined` passes no test, nor does the NaN that comes of adding to it.
                fails = self._unset.value is None and (_SUM in given or fold_step(op(sign, Const(0), mark)) == TRUE)
                fails &= name not in self._nulls  # But `null` counts as 0.
                return op("and", self._flag(name), term) if fails or (sign == "==" and mark in _BLANKS) else term
        return term

    def _shown(self, node: Print, sure: int) -> Node:
        if not isinstance(node.value, Var) or not self._may_be_unset(name := node.value.name, sure):
            return node
        self._too_early |= {node.origin: SHOWN_UNSET} if re.match(rf"<<.*{WRITERS}", node.origin.source) else {}
        if not (self._is_no_number(name) if self._unset.value == 0 else name in self._given):
            return node
        words = "0" if self._unset.value == 0 else name * (node.origin.source[:2] != "<<")
        return when(self._flag(name), [node], node.origin, [Text(words, node.style)])

    def _keep_flags(self, node: Node) -> Body:
        if not isinstance(node, Set | Link) or not (name := queries.written(node)):
            return [node]
        if _is_sum(node):
            is_nan = self._unset.value is None and self._given[name] == {_SUM} and re.fullmatch(r"\$\w+", name)
            return [Lost(Reason.UNLIKE, node.origin, _NAN), node] if is_nan else [node]
        if isinstance(node, Set) and isinstance(node.value, Var) and " before" in name + node.value.name:  # An undo's.
            is_flagged = name in self._flagged or node.value.name in self._flagged
            return [node, Set(self._flag(name), self._flag(node.value.name), node.origin)] if is_flagged else [node]
        value = Const(isinstance(node, Link) or node.value != self._unset)
        flags = [Set(self._flag(n), value, node.origin) for n in queries.wholes(name) if n in self._flagged]
        if name + _OR_NULL in self._flagged:
            flags.append(Set(self._flag(name + _OR_NULL), TRUE if "null" in node.origin.source else value, node.origin))
        return [replace(node, body=[*flags, *node.body])] if isinstance(node, Link) else [node, *flags]


def _is_sum(node: Node) -> bool:
    if not isinstance(node, Set) or re.search(r"(?:\|\||\?\?|\bor)\s*0\s*\)", node.origin.source):
        return False  # `($n || 0) + 1` needs no first value.
    return is_op(node.value, "+", "-", "*", "/") and node.value.args[0] == node.target and not uses(node.value, "list")
