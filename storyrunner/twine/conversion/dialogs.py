"""Dialog boxes, which hold up a passage until the reader answers."""

from dataclasses import replace

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.queries import assuming
from storyrunner.twine.passages import Origin
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, is_op, op, parts
from storyrunner.twine.traversal import find, terms_read, transform, with_bodies
from storyrunner.twine.tree import Body, Branch, Goto, If, Link, Node, Print, Set, Text, gated, with_else

_MOST_QUESTIONS = 12
_QUESTIONS = ("prompt", "answer", "confirm")
_OPEN = Var("_dialog open")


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
            question = next((part for part in parts(terms_read(node)[0]) if is_op(part, *_QUESTIONS)), None)
            if question:
                is_own = isinstance(node, Set) and not queries.reads([node]) & queries.writes([node])
                answer = node.target if isinstance(node, Set) and is_own else Var(f"_answer {origin.start}")
                after = assuming([node], {question: answer})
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
                return [*before, If(tuple(replace(b, body=_ask([*b.body, *rest], left)) for b in with_else(node)))]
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
        no, yes = [*args[1:3], *[Const("Cancel"), Const("OK")][len(args[1:3]) :]]
        answers = [(yes, TRUE), *([(no, FALSE)] if no != Const("") else [])]
    is_steady = not queries.variables([target]) & queries.writes(rest)
    for words, value in answers:
        then = assuming(rest, {target: value}) if is_steady and isinstance(value, Const) else rest
        body = [Set(target, value, origin), *_ask(then, room // max(len(answers), 2))]
        nodes.append(Link(_words(words, origin), body, origin, in_prose=False, is_answer=True))
    return nodes


def _words(term: Term, origin: Origin) -> Body:
    return [Text(term.value) if isinstance(term, Const) and isinstance(term.value, str) else Print(term, origin)]
