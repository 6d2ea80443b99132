"""Lifting a passage's links out of its prose, as options.

Twine decides whether to show a link at the point in the passage where it stands. A story decides when the
passage is over. Where the answer could change in between, it is kept in a flag.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import implies, negated
from storyrunner.twine.conversion.queries import link_leaves
from storyrunner.twine.conversion.validation import UNDECIDED
from storyrunner.twine.conversion.variables import Variable, Variables, in_passage
from storyrunner.twine.passages import Origin
from storyrunner.twine.terms import FALSE, TRUE, Term, Var, uses
from storyrunner.twine.traversal import contains, find, is_loop, on_the_spot, plain_text, with_bodies
from storyrunner.twine.tree import Body, Goto, If, Link, Node, Pick, Set, Shared, Text

_MOST_LEFT_OVER = 3
_DEEPEST_MENU = 8
_Changes = Callable[[str], bool]
LIFTED = "\ue000"  # Marks where a link stood, so that a bullet or a number that is left alone on its line can go too.


@dataclass
class Option:
    link: Link
    conditions: list[Term]
    body: Body = ()
    once: bool = False
    inner: list["Option"] = field(default_factory=list)  # The links that it reveals.
    flags: list[Var] = field(default_factory=list)  # Those that say which of them were shown.


def keep_labels_in_sentences(body: Body) -> Body:
    """A link's words stay in the text if they are part of a sentence. Links that do nothing go."""
    return _Labels().place(body, False) if contains(body, Link) else body


class _Labels:
    _in_sentence = False

    def place(self, body: Body, line_goes_on: bool) -> Body:
        nodes: list[Node] = []
        for index, node in enumerate(body):
            if isinstance(node, Link | If | Pick | Shared):
                ahead = queries.line_goes_on(body, index + 1)
                goes_on = line_goes_on if ahead is None else ahead
                nodes += self._link(node, goes_on) if isinstance(node, Link) else [self._choice(node, goes_on)]
                continue
            self._in_sentence = queries.ends_mid_sentence([node], self._in_sentence)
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
        if link.ask or contains(link.body, Goto, Set, Link) or queries.has_words(link.body) or link.is_answer:
            return [*nodes, replace(link, body=_Labels().place(link.body, False))]
        return nodes


class OptionLifter:
    def __init__(self, body: Body, variables: Variables, number: int, revisited: bool, may_nest: bool) -> None:
        self._variables, self._number, self._revisited = variables, number, revisited
        self._flags: dict[Var, Origin] = {}
        self._menu: list[Option] = []
        staying = [link for link in find(body, Link) if not link_leaves(link)]
        is_worth_it = len(staying) == len([*find(body, Link)]) or any(contains(k.body, Link) or k.ask for k in staying)
        is_worth_it |= any(link.is_answer for link in staying)
        self.nests = may_nest and is_worth_it and _can_nest(body, 0, 0)
        self._unsteady = queries.writes([node for node in find(body, Shared) if is_loop(node)])
        for link in () if self.nests else staying:
            self._unsteady |= {*_writes_on_the_spot(link.body), queries.written(link) or ""}
        lifted = self._lift(body, [], lambda name: False)
        self.options = _nested(self._menu, []) if self.nests else self._flat(self._menu, [])
        self.body = [*(Set(flag, FALSE, origin) for flag, origin in self._flags.items()), *lifted]

    def _flag(self, verb: str, link: Link) -> Var:
        stem = " ".join([verb, *plain_text(link.label).lower().replace(".", " ").replace("'", "").split()[:3]])
        flag = Var(in_passage(f"_{stem}", self._number))
        flag = Var(in_passage(f"_{stem} {len(self._flags)}", self._number)) if flag in self._flags else flag
        self._variables.all[flag.name], self._flags[flag] = Variable("flag"), link.origin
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

    def _choice(self, node: If | Pick, outer: list[Term], changes: _Changes, changes_after: _Changes) -> Node:
        if isinstance(node, Pick):
            return Pick(tuple(self._remembered(body, changes_after) for body in node.bodies))
        branches, missed, steady = [], list(outer), True
        for branch in node.branches:
            if test := branch.condition:
                names = queries.variables([test])
                steady &= not (queries.is_rolled(test) or names & self._unsteady or any(map(changes, names)))
            if steady:
                body = self._lift(branch.body, [*missed, test] if test else missed, changes_after)
            else:
                body = self._remembered(branch.body, changes_after, outer)
            branches.append(replace(branch, body=body))
            missed = [*missed, negated(test)] if test and test != UNDECIDED else missed
        return If(tuple(branches))

    def _remembered(self, body: Body, changes_after: Callable[[str], bool], outer: list[Term] | None = None) -> Body:
        if not (link := next((node for node in on_the_spot(body) if isinstance(node, Link)), None)):
            return self._lift(body, outer or [], changes_after)
        flag = self._flag("can", link)
        return [Set(flag, TRUE, link.origin), *self._lift(body, [flag], changes_after)]

    def _offer(self, link: Link, conditions: list[Term]) -> None:
        needed = [test for test in conditions[:-1] if not implies(conditions[-1], test)] + conditions[-1:]
        option = Option(link, [*needed, *filter(None, [link.gate])], link.body)
        self._menu.append(option)
        if not link_leaves(link):
            outer, earlier, self._menu = self._menu, len(self._flags), option.inner
            option.body = self._lift(link.body, [], lambda name: False)
            self._menu, option.flags = outer, list(self._flags)[earlier:]

    def _flat(self, menu: list[Option], revealed: list[Term]) -> list[Option]:
        """All the options side by side, with a flag for each link that has been clicked."""
        options: list[Option] = []
        answered: dict[Origin, Var] = {}
        for option in menu:
            link, origin = option.link, option.link.origin
            option.conditions[:0] = revealed if self._flags.keys().isdisjoint(option.conditions[:1]) else ()
            options.append(option)
            if link.is_answer:
                flag = answered[origin] = answered.get(origin) or self._flag("answered", replace(link, label=()))
                option.conditions.append(negated(flag))
                option.body = [Set(flag, TRUE, origin), *option.body]
            goes = not (link_leaves(link) or link.repeats or link.is_answer)
            # Twine offers the link again at each visit, which `once` would not.
            option.once = goes and not (option.inner or self._revisited or revealed)
            if option.inner or (goes and not option.once):
                clicked, known = self._flag("chose", link), len(self._flags)
                options += self._flat(option.inner, [clicked])
                option.conditions += [negated(clicked)] if goes else ()
                redrawn = [o for o in option.inner if link.redraws or uses(o.link.gate or TRUE, "==")]  # Or replaced.
                gone = [flag for flag in option.flags if any(flag in inner.conditions for inner in redrawn)]
                afresh = [Set(flag, FALSE, origin) for flag in [*gone, *list(self._flags)[known:]] if link.repeats]
                is_read = goes or any(clicked in inner.conditions for inner in option.inner)
                option.body, option.inner = [*[Set(clicked, TRUE, origin)] * is_read, *afresh, *option.body], []
                if not is_read:
                    del self._flags[clicked]
        return options


def _can_nest(body: Body, left_over: int, depth: int) -> bool:
    """A nested menu takes the place of the one before. That is right if each has one reveal and a few plain links."""
    links = [node for node in on_the_spot(body) if isinstance(node, Link)]
    staying = [link for link in links if not link_leaves(link)]
    others = [link for link in links if link_leaves(link) and not link.is_answer]
    is_one = len(staying) == 1 or all(link.is_answer and link.origin == staying[0].origin for link in staying)
    left_over += len(others) if all(link in body and not link.gate for link in others) else _MOST_LEFT_OVER + 1
    fits = is_one and left_over <= _MOST_LEFT_OVER and depth < _DEEPEST_MENU
    return not staying or (fits and all(not k.repeats and _can_nest(k.body, left_over, depth + 1) for k in staying))


def _nested(menu: list[Option], left_over: list[Option]) -> list[Option]:
    left_over = [*left_over, *(option for option in menu if link_leaves(option.link) and not option.link.is_answer)]
    for option in menu:
        if not link_leaves(option.link):
            option.inner = [*_nested(option.inner, left_over), *left_over]
    return menu


def _writes_on_the_spot(body: Body) -> set[str]:
    return {queries.written(node) or "" for node in on_the_spot(body) if isinstance(node, Set)}
