"""Lifting a passage's links out of its prose, as options.

Twine decides whether to show a link at the point in the passage where it stands. A story decides when the
passage is over. Where the answer could change in between, it is kept in a flag.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import fold_step, negated
from storyrunner.twine.conversion.validation import UNDECIDED
from storyrunner.twine.conversion.variables import Variables, in_passage
from storyrunner.twine.notes import Remark
from storyrunner.twine.passages import Origin
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, op, parts
from storyrunner.twine.traversal import bodies, contains, find, plain_text, transform, with_bodies
from storyrunner.twine.tree import Body, Goto, If, Link, Node, Pick, Print, Set, Shared, Text

LIFTED = "\ue000"
"""Marks where a link stood, so that a bullet or a number that is left alone on its line can go too."""


@dataclass
class Option:
    link: Link
    conditions: list[Term]
    body: Body = ()
    once: bool = False


def keep_labels_in_sentences(body: Body) -> Body:
    """A link's words stay in the text if they are part of a sentence. Links that do nothing go."""
    return _Labels().place(body, False) if contains(body, Link) else body


class _Labels:
    def __init__(self) -> None:
        self._in_sentence = False

    def place(self, body: Body, line_goes_on: bool) -> Body:
        nodes: list[Node] = []
        for index, node in enumerate(body):
            if isinstance(node, Link | If | Pick | Shared):
                ahead = queries.line_goes_on(body, index + 1)
                goes_on = line_goes_on if ahead is None else ahead
                nodes += self._link(node, goes_on) if isinstance(node, Link) else [self._choice(node, goes_on)]
                continue
            if isinstance(node, Text):
                self._in_sentence = queries.leaves_sentence_open(node.text, self._in_sentence)
            self._in_sentence |= isinstance(node, Print)
            nodes.append(node)
        return nodes

    def _choice(self, node: Node, goes_on: bool) -> Node:
        before, after = self._in_sentence, []

        def branch(body: Body) -> Body:
            self._in_sentence = before
            placed = self.place(body, goes_on)
            after.append(self._in_sentence)
            return placed

        node = with_bodies(node, branch)
        self._in_sentence = any(after)
        return node

    def _link(self, link: Link, goes_on: bool) -> Body:
        stays = link.in_prose and (self._in_sentence or goes_on)
        nodes = list(self.place(link.label, goes_on) if stays else [Text(LIFTED)])
        if link.ask or contains(link.body, Goto, Set, Link) or queries.has_words(link.body):
            return [*nodes, replace(link, body=_Labels().place(link.body, False))]
        notes = queries.notes([link])
        label = plain_text(link.label)
        return [*nodes, *notes, *([Remark(f"Left out: the link “{label}”.")] if label and not link.aside else ())]


class OptionLifter:
    def __init__(self, body: Body, variables: Variables, number: int, revisited: bool) -> None:
        self._variables = variables
        self._number = number
        self._revisited = revisited
        self._flags: dict[Var, Origin] = {}
        self._in_doubt = False
        self.options: list[Option] = []
        staying = [link for link in find(body, Link) if not queries.always_leaves(link.body)]
        self._changed_by_clicks = {name for link in staying for name in _writes_on_the_spot(link.body)}
        self._changed_by_clicks.update(filter(None, map(queries.written, staying)))
        lifted = self._lift(body, [], lambda name: False)
        needless = self._flags.keys() - {part for o in self.options for test in o.conditions for part in parts(test)}
        self.body = _without([*(Set(flag, FALSE, origin) for flag, origin in self._flags.items()), *lifted], needless)
        for option in self.options:
            option.body = _without(option.body, needless)

    def _flag(self, verb: str, link: Link) -> Var:
        stem = " ".join([verb, *plain_text(link.label).lower().replace(".", " ").replace("'", "").split()[:3]])
        name = in_passage(f"_{stem}", self._number)
        if Var(name) in self._flags:
            name = in_passage(f"_{stem} {len(self._flags)}", self._number)
        flag = self._variables.declare_flag(name)
        self._flags[flag] = link.origin
        return flag

    def _lift(self, body: Body, conditions: list[Term], changes_later: Callable[[str], bool]) -> Body:
        if not contains(body, Link):
            return body
        last_change = {name: index for index, node in enumerate(body) for name in _writes_on_the_spot([node])}

        def changes(since: int, name: str) -> bool:
            return last_change.get(name, -1) >= since or changes_later(name)

        nodes: list[Node] = []
        for index, node in enumerate(body):
            if isinstance(node, Link):
                self._offer(node, conditions)
            elif isinstance(node, Shared):
                nodes.append(Shared(node.name, self._lift(node.body, conditions, partial(changes, index + 1))))
            elif isinstance(node, If | Pick) and contains([node], Link):
                nodes.append(self._choice(node, conditions, partial(changes, index), partial(changes, index + 1)))
            else:
                nodes.append(node)
        return nodes

    def _choice(
        self, node: If | Pick, outer: list[Term], changes: Callable[[str], bool], changes_after: Callable[[str], bool]
    ) -> Node:
        if isinstance(node, Pick):
            return Pick(tuple(self._remembered(body, changes_after) for body in node.bodies))
        branches, missed, steady = [], list(outer), True
        for branch in node.branches:
            test = branch.condition
            if test == UNDECIDED:
                was_in_doubt, self._in_doubt = self._in_doubt, True
                body = self._lift(branch.body, missed if steady else outer, changes_after)
                branches.append(replace(branch, body=body))
                self._in_doubt = was_in_doubt
                continue
            if test:
                names = queries.variables([test])
                steady &= not (queries.is_rolled(test) or names & self._changed_by_clicks or any(map(changes, names)))
            if steady:
                body = self._lift(branch.body, [*missed, test] if test else missed, changes_after)
            else:
                body = self._remembered(branch.body, changes_after, outer)
            branches.append(replace(branch, body=body))
            missed = [*missed, negated(test)] if test else missed
        return If(tuple(branches))

    def _remembered(self, body: Body, changes_after: Callable[[str], bool], outer: list[Term] | None = None) -> Body:
        link = next(find(body, Link), None)
        if not link or self._in_doubt:
            return self._lift(body, outer or [], changes_after)
        flag = self._flag("can", link)
        return [Set(flag, TRUE, link.origin), *self._lift(body, [flag], changes_after)]

    def _offer(self, link: Link, conditions: list[Term]) -> None:
        needed = [test for test in conditions[:-1] if not _implies(conditions[-1], test)] + conditions[-1:]
        option = Option(link, [*needed, *filter(None, [link.gate])], link.body)
        self.options.append(option)
        if queries.always_leaves(link.body):
            return
        reveals = contains(link.body, Link)
        if not reveals and not self._revisited:
            option.once = not link.repeats
        elif reveals or not link.repeats:
            # Twine offers the link again at each visit, which `once` would not.
            clicked = self._flag("chose", link)
            if not link.repeats:
                option.conditions.append(negated(clicked))
            was_in_doubt, self._in_doubt = self._in_doubt, False
            earlier = len(self._flags)
            body = self._lift(link.body, [clicked], lambda name: False)
            self._in_doubt = was_in_doubt
            afresh = [Set(flag, FALSE, link.origin) for flag in list(self._flags)[earlier:]] if link.repeats else []
            option.body = [Set(clicked, TRUE, link.origin), *afresh, *body]


def _implies(test: Term, other: Term) -> bool:
    """As `n == 2` does `n != 1`. Only comparisons of one variable with constants are looked into."""
    match test, other:
        case Op(sign, (Var() as left, Const() as mark)), Op(other_sign, (right, Const() as other_mark)) if (
            left == right
        ):
            if sign == "==" and mark.kind is other_mark.kind:
                return fold_step(op(other_sign, mark, other_mark)) == TRUE
            marks = [each.value for each in (mark, other_mark) if type(each.value) is int]
            trials = [Const(value + step) for value in marks for step in (-1, 0, 1)]
            return len(marks) == 2 and all(
                fold_step(op(sign, trial, mark)) == FALSE or fold_step(op(other_sign, trial, other_mark)) == TRUE
                for trial in trials
            )
    return False


def _without(body: Body, flags: set[Var]) -> Body:
    return transform(body, lambda n: () if isinstance(n, Set) and n.target in flags else [n]) if flags else body


def _writes_on_the_spot(body: Body) -> set[str]:
    """What the body changes, apart from what its links do when they are clicked."""
    names: set[str] = set()
    for node in body:
        if isinstance(node, Set):
            names.add(queries.written(node) or "")
        elif isinstance(node, If):
            names.update(*(_writes_on_the_spot(b.body) for b in node.branches if b.condition != UNDECIDED))
        elif isinstance(node, Pick | Shared):
            names.update(*map(_writes_on_the_spot, bodies(node)))
    return names
