"""Keeping only what a story can say. The rest becomes a comment at its place."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import fold_step, negated
from storyrunner.twine.conversion.formulas import Formulas, Untranslatable
from storyrunner.twine.conversion.values import case_split
from storyrunner.twine.conversion.variables import Variable, in_passage, temporary_name
from storyrunner.twine.notes import Lost, Reason
from storyrunner.twine.passages import Origin
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, is_op, joined, op, shown
from storyrunner.twine.traversal import bodies, concatenated, contains, find, unshared, walk, with_bodies
from storyrunner.twine.tree import Body, Branch, Goto, If, Link, Node, Pick, Print, Set, Text, when

UNDECIDED = FALSE
"""Stands for a condition that could not be converted. Those that are truly false are gone by now."""
_GAP = "[…]"
_LONGEST_CHAIN = 8
_MOST_NESTING = 50
_MOST_COPIED = 50_000
_COMMAND = re.compile(r"[^\W_]+(?: [^\W_]+)*")


class Validator:
    def __init__(self, formulas: Formulas, unset_is_zero: bool, story: Body) -> None:
        self._formulas = formulas
        self._variables = formulas.variables
        self._unset_is_zero = unset_is_zero
        self._room = _MOST_COPIED
        self._story = story

    def validate(self, body: Body, number: int) -> Body:
        """`number` tells this passage's temporary variables from those of the others."""
        self._number, self._helpers, self._nesting = number, 0, 0
        return self._body(body)

    def _body(self, body: Body) -> Body:
        nodes: list[Node] = []
        in_doubt = False
        for node in body:
            new = self._node(node)
            # Where it cannot be known which jump is taken, the reader is offered each.
            in_doubt = in_doubt or any(map(_has_doubtful_way_out, new))
            nodes += _offer_jumps(new) if in_doubt else new
        return nodes

    def _node(self, node: Node) -> Body:
        match node:
            case Set():
                return self._set(node)
            case Print():
                return self._print(node)
            case If():
                return self._if(node)
            case Link():
                return self._link(node)
        return [with_bodies(node, lambda body: self._nested(body, 2))]

    def _nested(self, body: Body, levels: int) -> Body:
        """A body that will stand this many levels further down in the YAML, which has a limit on depth."""
        self._nesting += levels
        if self._nesting > _MOST_NESTING:
            flat = _without_conditions(body)
            places = [node.origin for node in flat if isinstance(node, Set | Print | Goto | Link)]
            places += [branch.origin for node in find(body, If) for branch in node.branches]
            if flat != list(body):
                detail = "Conditions nest too deeply here, so the inner ones are ignored. Join them with `and`."
                kept = [node for node in _offer_jumps(flat) if not isinstance(node, Set)]
                body = [*(Lost(Reason.LIMIT, origin, detail) for origin in places[-1:]), *kept]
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
        if variable.kind == "text" and not isinstance(value, Const):
            return self._set_text(node, variable) or [Lost(Reason.VALUE, origin)]
        if value in (op("+", target, Const(0)), op("-", target, Const(0))):
            return ()
        notes = self._attempt(lambda: self._formulas.write(value, variable.kind), origin)
        return [Lost(Reason.VALUE, origin)] if notes is None else [*notes, node]

    def _set_text(self, node: Set, variable: Variable) -> Body | None:
        origin = node.origin
        match node.value:
            case Op("either", outcomes) if len(outcomes) > 1:
                return self._node(Pick(tuple([replace(node, value=outcome)] for outcome in outcomes)))
            case Op("if", (test, chosen, other)):
                return self._if(when(test, [replace(node, value=chosen)], origin, [replace(node, value=other)]))
            case value if value == node.target:
                return [Text("")]
        if not variable.free:
            if not all(map(self._variables.values.are_all_known, queries.variables([node.value]))):
                return None
            spelt = case_split(node.value, self._candidates, lambda v: [replace(node, value=v)], origin)
            return spelt and self._body(spelt)
        before: list[Node] = []
        pieces: list[Term] = []
        for piece in self._pieces(node.value):
            shown_piece = [] if isinstance(piece, Const) else self._printable(Print(piece, origin))
            if shown_piece is None:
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

    def _print(self, node: Print) -> Body:
        name = node.value.name if isinstance(node.value, Var) else ""
        if name and self._variables.is_never_set(name) and (name[0] == "_" or not self._unset_is_zero):
            return [Text(temporary_name(name), node.style)]
        nodes: list[Node] = []
        for piece in self._pieces(node.value):
            if isinstance(piece, Const):
                nodes.append(Text(shown(piece.value), node.style))
            elif (printed := self._printable(replace(node, value=piece))) is not None:
                nodes += printed
            else:
                # Printed text can hold links and macros.
                is_number = self._variables.kind_of(piece) == "number" and not queries.may_do_more(piece)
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
        if kind == "text" and not self._comes_apart(node.value):
            return None
        roll = self._helper("roll", Variable(kind, free=kind == "text"))
        return [*self._set(Set(roll, node.value, node.origin)), replace(node, value=roll)]

    def _comes_apart(self, text: Term) -> bool:
        """Whether `_set_text` can break it into smaller terms. If not, it would only hand it back here."""
        is_fork = is_op(text, "either", "if") and len(text.args) > 1
        return is_fork or self._pieces(text) != [text]

    def _if(self, node: If) -> Body:
        branches: list[Branch] = []
        notes: list[Node] = []
        is_short = len(node.branches) <= _LONGEST_CHAIN
        for index, (condition, origin) in enumerate((b.condition or TRUE, b.origin) for b in node.branches):
            if isinstance(condition, Const) and not condition.value:
                continue
            body = self._nested(node.branches[index].body, 2 + 2 * index * is_short)
            if (tried := self._attempt(partial(self._formulas.condition, condition), origin)) is not None:
                notes += tried
            elif (condition := self._best_guess(condition, origin)) == FALSE:
                detail = "It is taken as false, but its links are offered."
                branches.append(Branch(UNDECIDED, [Lost(Reason.CONDITION, origin, detail), *body], origin))
                continue
            elif condition == TRUE:
                others = node.branches[index + 1 :]
                unused = self._nested([If(others)], 4) if others else ()
                lost = Lost(Reason.CONDITION, origin, "It is taken as true.")
                branches.append(Branch(UNDECIDED, [lost, *unused], origin))
            else:
                notes.append(Lost(Reason.CONDITION, origin, "Only a part of it is tested."))
            branches.append(Branch(None if isinstance(condition, Const) else condition, body, origin))
            if isinstance(condition, Const):
                break
        if not branches or branches[0].condition is None:
            return [*notes, *(branches[0].body if branches else ())]
        return [*notes, *self._shortened(branches)]

    def _best_guess(self, condition: Term, origin: Origin) -> Term:
        """The condition, with each test that cannot be converted taken to find nothing."""
        if self._attempt(partial(self._formulas.condition, condition), origin) is not None:
            return Const(bool(condition.value)) if isinstance(condition, Const) else condition
        match condition:
            case Op("not", (inner,)):
                return negated(self._best_guess(inner, origin))
            case Op("and" | "or" as name, sides):
                guesses = [self._best_guess(side, origin) for side in sides]
                decisive = Const(name == "or")
                return decisive if decisive in guesses else fold_step(op(name, *guesses))
        return Const(is_op(condition, "!="))

    def _shortened(self, branches: list[Branch]) -> Body:
        """A long chain would nest too deep as `else` within `else`, so it becomes a row of tests."""
        if len(branches) <= _LONGEST_CHAIN or all(queries.always_leaves(branch.body) for branch in branches[:-1]):
            return [If(tuple(branches))]
        tests = [branch.condition for branch in branches if branch.condition]
        origin = branches[0].origin
        none_held = joined("and", [negated(test) for test in tests])
        stable = queries.variables(tests).isdisjoint(queries.writes([If(tuple(branches))]))
        if stable and _exclude_each_other(tests) and len(tests) < 200:
            return [when(branch.condition or none_held, branch.body, origin) for branch in branches]
        done = self._helper("matched", Variable("flag"))
        rows = []
        for branch in branches:
            test = joined("and", [negated(done), *filter(None, [branch.condition])])
            body = [Set(done, TRUE, origin), *branch.body]
            rows.append(when(UNDECIDED if branch.condition == UNDECIDED else test, body, origin))
        return [Set(done, FALSE, origin), *rows]

    def _link(self, link: Link) -> Body:
        label = self._body(unshared(link.label))
        before = [node for node in label if isinstance(node, Set | Lost)]
        label = [node for node in label if not isinstance(node, Set | Lost)]
        if any(isinstance(n, Set | Link | Goto) or queries.rolls(n) for n in walk(label)):
            before.append(Lost(Reason.VALUE, link.origin))
            label = list(find(label, Text))
        nesting, self._nesting = self._nesting, 0
        link = replace(link, label=label, body=self._body(link.body))
        self._nesting = nesting
        if not link.ask:
            return [*before, link]
        name = link.ask.name if isinstance(link.ask, Var) else ""
        variable = self._variables.all.get(name)
        if variable and variable.free:
            return [*before, link]
        if variable and variable.kind == "text":
            return [*before, *self._password(link, name)]
        return [*before, Lost(Reason.VALUE, link.origin), replace(link, ask=None)]

    @cached_property
    def _answers(self) -> dict[str, dict[Const, None]]:
        """The texts that the story compares each variable with."""
        answers: dict[str, dict[Const, None]] = {}
        for test in queries.operations(self._story, "==", "!="):
            texts = [side for side in test.args if isinstance(side, Const) and side.kind is str and side.value]
            for compared in queries.variables([test]):
                answers.setdefault(compared, {}).update(dict.fromkeys(texts))
        return answers

    def _password(self, link: Link, name: str) -> Body:
        """Each answer that the story tests for is a command, which the menu does not give away."""
        origin, answers = link.origin, self._answers.get(name, {})
        # What follows is copied for each answer, so questions within questions multiply.
        copied = len(answers) * sum(1 for _ in walk([link]))
        if copied > self._room:
            detail = "Too much follows this typed answer to repeat it for each one. Move that to another passage."
            return [Lost(Reason.LIMIT, origin, detail), replace(link, ask=None)]
        self._room -= copied
        answered = self._helper("answered", Variable("flag"))
        spent = [] if link.repeats else [Set(answered, TRUE, origin)]
        gate = link.gate if link.repeats else joined("and", [negated(answered), *filter(None, [link.gate])])

        def answering(value: Const, label: str, command: str = "") -> Link:
            body = [*spent, Set(Var(name), value, origin), *link.body]
            return Link([Text(label)], body, origin, repeats=True, in_prose=False, command=command, gate=gate)

        commands = {shown(answer.value).lower(): answer for answer in reversed(answers)}
        links = [
            answering(answer, shown(answer.value), words if _COMMAND.fullmatch(words) else "")
            for words, answer in reversed(commands.items())
        ]
        prompt = [Text("\n\n"), *link.label, Text(" (type your answer)\n\n")]
        other = answering(Const("?"), "Give some other answer")
        return [*(replace(change, value=FALSE) for change in spent), *prompt, *links, other]


def _without_conditions(body: Body) -> list[Node]:
    nodes: list[Node] = []
    for node in body:
        is_leaf = isinstance(node, Link) or not bodies(node)
        nodes += [node] if is_leaf else _without_conditions(concatenated(bodies(node)))
    return nodes


def _exclude_each_other(tests: list[Term]) -> bool:
    sides = [test.args for test in tests if is_op(test, "==")]
    subjects, marks = {left for left, _ in sides}, {right for _, right in sides if isinstance(right, Const)}
    blanks = sum(not mark.value for mark in marks)
    return len(marks) == len(tests) and blanks < 2 and len(subjects) == 1 and isinstance(subjects.pop(), Var)


def _has_doubtful_way_out(node: Node) -> bool:
    if isinstance(node, If) and any(b.condition == UNDECIDED and contains(b.body, Goto) for b in node.branches):
        return True
    return not isinstance(node, Link) and any(_has_doubtful_way_out(n) for body in bodies(node) for n in body)


def _offer_jumps(body: Body) -> Body:
    return [
        Link([Text(shown(node.target.value))], [node], node.origin, in_prose=False)
        if isinstance(node, Goto) and isinstance(node.target, Const)
        else node
        if isinstance(node, Link)
        else with_bodies(node, _offer_jumps)
        for node in body
    ]
