"""Twine works out a link's words and target when it draws the link. What may change afterwards is copied then."""

from dataclasses import replace
from itertools import count

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.queries import assuming
from storyrunner.twine.terms import Const, Term, Var
from storyrunner.twine.traversal import find, on_the_spot, with_bodies
from storyrunner.twine.tree import Body, Link, Node, Set


def fix_when_drawn(page: Body) -> Body:
    if not any(map(_drawn, find(page, Link))):
        return page
    links = list(find(page, Link))
    by_clicks = queries.writes([link for link in links if not queries.always_leaves(link.body)])
    last_change = {queries.written(node): place for place, node in enumerate(on_the_spot(page))}
    places = {id(node): place for place, node in enumerate(on_the_spot(page))}
    numbers = count(1)

    def fixed(body: Body, known: dict[str, Term]) -> Body:
        done: list[Node] = []
        for node in body:
            new = with_bodies(node, lambda inner: fixed(inner, {}))
            for name in sorted(_drawn(node)) if isinstance(node, Link) else ():
                assert isinstance(new, Link)
                jump = queries.own_jump(new)
                is_own = name in queries.writes(new.body) & queries.reads(jump)
                if is_own or name in by_clicks or last_change.get(name, -1) > places.get(id(node), len(places)):
                    copy = known.get(name) or Var(f"_{name[1:].replace('.', ' ')} as drawn {next(numbers)}")
                    done += () if name in known else [Set(copy, Var(name), new.origin)]
                    effects = [*new.body[: len(new.body) - len(jump)], *assuming(jump, {Var(name): copy})]
                    new = replace(new, label=assuming(new.label, {Var(name): copy}), body=effects)
            for name in () if isinstance(node, Link) else queries.writes([node]):
                known.pop(name, None)
                known |= {name: node.value} if isinstance(node, Set) and isinstance(node.value, Const) else {}
            done.append(new)
        return done

    return fixed(page, {})


def _drawn(link: Link) -> set[str]:
    is_control = link.repeats and not link.in_prose  # A checkbox shows its present value.
    return queries.reads([*(() if is_control else link.label), *queries.own_jump(link)])
