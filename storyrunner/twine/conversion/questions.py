"""What the reader is asked: dialog boxes, which hold up a passage, and typed answers."""

from dataclasses import replace
from itertools import product

from storyrunner.core.expression import COMPARISONS
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import fold_step
from storyrunner.twine.conversion.variables import Values
from storyrunner.twine.passages import Lost, Origin, Reason
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, is_op, joined, op, parts, uses
from storyrunner.twine.traversal import all_terms, find, placed_terms, terms_read, transform, with_bodies, with_terms
from storyrunner.twine.tree import Body, Branch, Goto, If, Link, Node, Print, Set, Text, gated

_MOST_QUESTIONS = 12
_MOST_PASSWORDS = 12
_QUESTIONS = ("prompt", "answer", "confirm")
_OPEN = Var("_dialog open")
_TIDYING = ("trim", "lower", "upper")
_ARITHMETIC = ("number", "-", "*", "/", "%", "<", "<=", ">", ">=")
_LOGIC = ("not", "and", "or")
_USUAL_BOUND = 9999


def ask_questions(body: Body) -> Body:
    """The body with each dialog box turned into links."""
    if not asks(body) or not asks(body := transform(body, _taken_out)):
        return body
    # Links that are on the page already cannot be clicked until the box has gone.
    last = max(place for place, node in enumerate(body) if asks([node]))
    earlier = body if asks(list(find(body, Link))) else body[: last + 1]
    is_behind = any(link.repeats or not asks([link]) for link in find(earlier, Link))
    return _ask(transform(body, _held_up) if is_behind else body, _MOST_QUESTIONS)


def asks(body: Body) -> bool:
    return any(queries.operations(body, *_QUESTIONS))


def _taken_out(node: Node) -> Body:
    """A question inside an expression is asked first. One with which a link begins is that link's own."""
    match node:
        case Link(body=[Set(target, Op("prompt")), *rest] | [Text(), Set(target, Op("prompt")), *rest], delay=None):
            return [replace(node, ask=target, body=[*(n for n in node.body[:1] if isinstance(n, Text)), *rest])]
        case Set(origin=origin) | Print(origin=origin) | Goto(origin=origin) | If((Branch(origin=origin), *_)):
            question = next((p for term in terms_read(node)[:1] for p in parts(term) if is_op(p, *_QUESTIONS)), None)
            if question:
                is_own = isinstance(node, Set) and not queries.reads([node]) & queries.writes([node])
                answer = node.target if isinstance(node, Set) and is_own else Var(f"_answer {origin.start}")
                after = queries.assuming([node], {question: answer})
                return [Set(answer, question, origin), *(n for n in after if n != Set(answer, answer, origin))]
    return [node]


def _held_up(node: Node) -> Body:
    if isinstance(node, Set) and asks([node]):
        return [Set(_OPEN, TRUE, node.origin), node, Set(_OPEN, FALSE, node.origin)]
    return [gated(node, op("not", _OPEN)) if isinstance(node, Link) else node]


def _ask(body: Body, room: int) -> Body:
    """The rest of the passage becomes what happens on answering."""
    for index, node in enumerate(body if room else ()):
        if not isinstance(node, Link) and asks([node]):
            before, rest = _ask(body[:index], room), body[index + 1 :]
            if isinstance(node, Set) and isinstance(node.value, Op):
                return [*before, *_question(node.target, node.value, rest, node.origin, room)]
            if isinstance(node, If) and asks(queries.only([node], Set)):
                left = room // 2 if asks(rest) else room - 1
                ways = [*node.branches, *[Branch(None, (), node.branches[0].origin)] * (not queries.is_total(node))]
                return [*before, If(tuple(replace(way, body=_ask([*way.body, *rest], left)) for way in ways))]
    return [with_bodies(node, lambda inner: _ask(inner, room - 1)) if room and asks([node]) else node for node in body]


def _question(target: Term, question: Op, rest: Body, origin: Origin, room: int) -> Body:
    args = question.args
    if question.name == "prompt":
        label = _words(args[0], origin) if args else [Text(f"Enter {controls.described(target)}")]
        return [Link(label, _ask(rest, room - 1), origin, in_prose=False, ask=target)]
    nodes: list[Node] = []
    answers = [(answer, answer) for answer in args]
    if question.name == "confirm":
        nodes += [PARAGRAPH, *(_words(args[0], origin) if args else ()), PARAGRAPH]
        no, yes = args[1] if args[1:] else Const("Cancel"), args[2] if args[2:] else Const("OK")
        answers = [(yes, TRUE), *([(no, FALSE)] if no != Const("") else [])]
    is_steady = not queries.variables([target]) & queries.writes(rest)
    for words, value in answers:
        then = queries.assuming(rest, {target: value}) if is_steady and isinstance(value, Const) else rest
        body = [Set(target, value, origin), *_ask(then, room // max(len(answers), 2))]
        nodes.append(Link(_words(words, origin), body, origin, in_prose=False, is_answer=True))
    return nodes


def _words(term: Term, origin: Origin) -> Body:
    return [Text(term.value) if isinstance(term, Const) and isinstance(term.value, str) else Print(term, origin)]


class TypedAnswers:
    def __init__(self, story: Body) -> None:
        self._asked = {link.ask.name for link in find(story, Link) if isinstance(link.ask, Var)}
        self.bounds: dict[str, int] = {}  # How far from 0 each typed number may be.
        if not self._asked:
            return
        self._values = Values(story)
        self._shown = queries.variables(node.value for node in find(story, Print))
        self._marks: dict[str, dict[Const, None]] = {}
        spellings: dict[tuple[str, str], set[frozenset[str]]] = {}
        for term in all_terms(story):
            words = {part.value for part in parts(term) if isinstance(part, Const) and isinstance(part.value, str)}
            for name, word in product(self._asked & queries.variables([term]) if uses(term, "==", "!=") else (), words):
                alike = frozenset(other for other in words if other.lower() == word.lower())
                spellings.setdefault((name, word.lower()), set()).add(alike)
        self._clashing = {name for (name, _), ways in spellings.items() if len(ways) > 1}
        for test in queries.operations(story, *COMPARISONS):
            for name in queries.variables([test]):
                self._marks.setdefault(name, {}).update((side, None) for side in test.args if isinstance(side, Const))
        tests = {*all_terms([*find(story, If)]), *(s for t in queries.operations(story, *_LOGIC) for s in t.args)}
        self._may_be_empty = {n for n in self._asked if Var(n) in tests or Const("") in self._marks.get(n, ())}
        sums = {side for term in queries.operations(story, *_ARITHMETIC) for side in term.args}
        changes = [node for node in find(story, Set) if queries.written(node) in self._asked]
        self._changed = {n.target for n in changes if _bare(n.value) != n.target and not isinstance(n.value, Const)}
        for name in (name for name in self._asked if Var(name) in sums):
            marks = [*self._marks.get(name, ()), *(node.value for node in changes if queries.written(node) == name)]
            sizes = [10 * abs(n.value) for n in map(_as_number, marks) if isinstance(n, Const) and type(n.value) is int]
            self.bounds[name] = self.bounds[f"{name} typed"] = min(max([_USUAL_BOUND, *sizes]), 10**15)
        self._as_text = {*map(Var, self.bounds)} - {change.target for change in changes if uses(change.value, "number")}

    def convert(self, body: Body) -> Body:
        return transform(body, self._node) if self._asked else body

    def _node(self, node: Node) -> Body:
        name = queries.written(node) or ""
        for term, origin in placed_terms(node) if self._as_text else ():
            if origin.source[:2] == "<<" and any(is_op(p, "+") and self._as_text & {*p.args} for p in parts(term)):
                origin.departs("SugarCube joins typed text with `+`, but the import adds it as a number.")
        match node := with_terms(node, self._comparison):
            case Link(ask=Var() as number) if name in self.bounds and number in self._changed:
                # Bounds would clamp what the story goes on to work out, so they are on another variable.
                typed = Var(f"{name} typed")
                return [replace(node, ask=typed, body=[Set(number, typed, node.origin), *node.body])]
            case Link() if name in self._clashing:
                return [Lost(Reason.UNLIKE, node.origin, "Answers that differ only in capitals count as one."), node]
            case Link(ask=Var() as answer) if name in self._may_be_empty and name not in self.bounds:
                if any(link.ask for link in find(node.body, Link)):  # Each would double what follows it.
                    return [Lost(Reason.UNLIKE, node.origin, "The answer cannot be empty."), node]
                node, nothing = replace(node, is_answer=not node.repeats), Set(answer, Const(""), node.origin)
                label = [*node.label, Text(" (leave empty)")]
                return [node, replace(node, label=label, body=[nothing, *node.body], ask=None, in_prose=False)]
            case Set(target, value) if name in self._asked and _bare(value) == target:
                return [node] if name in self._shown and uses(value, "lower", "upper") else ()
            case Set(_, Const() as value) if name in self.bounds:
                return [replace(node, value=_as_number(value))]
            case Set(target, value, origin) if name in self._marks and name not in self._shown:
                if isinstance(source := _bare(value), Var) and source.name in self._asked - self.bounds.keys():
                    # A copy of typed words cannot be compared, so it is given whichever of the tested ones they are.
                    ways = [Branch(op("==", source, m), [Set(target, m, origin)], origin) for m in self._marks[name]]
                    return [If((*ways, Branch(None, [Set(target, Const("?"), origin)], origin)))]
        return [node]

    def _comparison(self, term: Term) -> Term:
        match term:
            case Op("==" | "!=" as sign, (left, Const() as mark) | (Const() as mark, left)):
                if isinstance(answer := _bare(left), Var) and answer.name in self._asked:
                    return op(sign, answer, _as_number(mark) if answer.name in self.bounds else mark)
            case Op("==" | "!=" as sign, sides) if len(typed := self._asked & queries.variables(sides)) == 1:
                left, right = sorted(sides, key=lambda side: typed.isdisjoint(queries.variables([side])))
                marks = self._values.of(right.name) if isinstance(right, Var) else []
                if 0 < len(marks) <= _MOST_PASSWORDS and self._values.are_all_known(*queries.variables([right])):
                    tests = [op("and", op("==", right, m), self._comparison(op("==", left, m))) for m in marks]
                    return joined("or", tests) if sign == "==" else op("not", joined("or", tests))
        return term


def _bare(term: Term) -> Term:
    """Typed words are compared without regard to capitals and spaces in any case."""
    return _bare(term.args[0]) if is_op(term, "number", *_TIDYING) and term.args else term


def _as_number(term: Term) -> Term:
    return number if isinstance(number := fold_step(op("number", term)), Const) else term
