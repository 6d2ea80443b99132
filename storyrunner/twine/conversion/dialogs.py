"""Dialog boxes, which hold up a passage until the reader answers."""

from dataclasses import replace

from storyrunner.twine.passages import Origin
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, is_op
from storyrunner.twine.traversal import find, with_bodies
from storyrunner.twine.tree import Body, Group, If, Link, Node, Print, Role, Set, Text, with_else

_MOST_QUESTIONS = 12


def ask_questions(body: Body) -> Body:
    """The body with each dialog box turned into links."""
    return _ask_questions(body, (), _MOST_QUESTIONS) if asks(body) else body


def asks(body: Body) -> bool:
    return any(is_op(change.value, "prompt", "answer", "confirm") for change in find(body, Set))


def _ask_questions(body: Body, tail: Body, room: int) -> Body:
    """A dialog box holds up the rest of the passage, which so becomes what happens on answering it."""
    done: list[Node] = []
    for index, node in enumerate(body):
        if not room or not asks([node]):
            done.append(node)
            continue
        rest = [*body[index + 1 :], *tail]
        if isinstance(node, Set):
            single = is_op(node.value, "prompt")
            return [*done, *_question(node, _ask_questions(rest, (), room - 1 if single else room // 3))]
        if isinstance(node, If) and not asks(rest):
            branches = (replace(b, body=_ask_questions(b.body, rest, room - 1)) for b in with_else(node))
            return [*done, If(tuple(branches))]
        done.append(_ask_inside(node, room - 1))
    return [*done, *tail]


def _ask_inside(node: Node, room: int) -> Node:
    if isinstance(node, Link):
        match [inner for inner in node.body if not isinstance(inner, Text) or inner.text.strip()][:1]:
            case [Set(target, Op("prompt")) as first]:
                rest = [inner for inner in node.body if inner is not first]
                return replace(node, ask=target, body=_ask_questions(rest, (), room))
    return with_bodies(node, lambda body: _ask_questions(body, (), room))


def _question(question: Set, rest: Body) -> Body:
    assert isinstance(question.value, Op)
    kind, args, origin = question.value.name, question.value.args, question.origin
    if kind == "prompt":
        label = _words(args[0], origin) if args else [Text(f"Enter {controls.described(question.target)}")]
        start = [Set(question.target, args[1], origin)] if args[1:] else []
        return [*start, Link(label, rest, origin, in_prose=False, ask=question.target)]
    intro: Body = ()
    answers = [(_words(answer, origin), answer) for answer in args]
    if kind == "confirm":
        intro = [PARAGRAPH, *(_words(args[0], origin) if args else ()), PARAGRAPH]
        answers = [([Text("OK")], TRUE), ([Text("Cancel")], FALSE)]
    region = f"dialog {origin.line}"
    closed = Group(Role.CLEAR, (), origin, region)
    links = [
        Link(label, [closed, Set(question.target, value, origin), *rest], origin, repeats=True, in_prose=False)
        for label, value in answers
    ]
    return [*intro, Group(Role.REGION, links, origin, region)]


def _words(term: Term, origin: Origin) -> Body:
    return [Text(term.value) if isinstance(term, Const) and isinstance(term.value, str) else Print(term, origin)]
