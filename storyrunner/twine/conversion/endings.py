"""Deciding where a story ends. Twine has no endings: a passage just has no way out."""

import re
from collections.abc import Callable
from itertools import islice, product

from storyrunner.twine.conversion import facts
from storyrunner.twine.conversion.folding import fold, fold_step, negated
from storyrunner.twine.conversion.formulas import Untranslatable, as_kind
from storyrunner.twine.conversion.variables import Variables
from storyrunner.twine.conversion.vetting import UNDECIDED
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.syntax.terms import FALSE, TRUE, Const, Op, Term, Var, joined, op, parts, rewrite
from storyrunner.twine.syntax.tree import Body, Goto, If, Link, Node, Pick, Set, transform, walk

_MOST_TRIALS = 256
_KINDS = {
    "win": re.compile(r"(win|won|victory|success|good|happy|true)([-_]?end(ing)?)?|end(ing)?[-_]?(good|win)"),
    "lose": re.compile(
        r"(lose|loss|lost|death|dead|fail|failure|bad|game[-_]?over)([-_]?end(ing)?)?|end(ing)?[-_]?bad"
    ),
    "neutral": re.compile(r"(the[-_]?)?end(ings?)?|final"),
}


def kind_of_tag(tag: str) -> str | None:
    """`win`, `lose` or `neutral`, if the tag marks an ending."""
    return next((kind for kind, words in _KINDS.items() if words.fullmatch(tag.lower())), None)


def kind_of_ending(tags: tuple[str, ...]) -> str:
    kinds = set(map(kind_of_tag, tags))
    return "win" if "win" in kinds else "lose" if "lose" in kinds else "neutral"


def own_links(body: Body) -> Body:
    return transform(body, lambda node: () if isinstance(node, Link) and node.aside else [node])


def can_be_read_through(body: Body) -> bool:
    """All that its links do is to show more text."""
    links = (node for node in walk(body) if isinstance(node, Link))
    return not any(link.ask or link.gate or facts.contains(link.body, Set, Goto) for link in links)


def read_through(body: Body) -> Body:
    """The passage as it stands once every link has been clicked."""

    def opened(node: Node) -> Body:
        return [*node.label, PARAGRAPH, *node.body] if isinstance(node, Link) else [node]

    return transform(body, opened)


def way_out(body: Body) -> Term:
    """When the passage jumps, or shows a link that can lead out of it."""
    return _when(
        body, lambda node: isinstance(node, Goto) or (isinstance(node, Link) and facts.contains(node.body, Goto))
    )


def last_words(body: Body) -> Term:
    """When the passage shows words that were written for just that case."""
    cases = [node for node in body if isinstance(node, If | Pick)]
    return _when(cases, lambda node: not isinstance(node, If | Pick | Link) and facts.has_words([node]))


def _when(body: Body, wanted: Callable[[Node], bool]) -> Term:
    cases: list[Term] = []
    for node in body:
        if wanted(node):
            return TRUE
        if isinstance(node, Pick):
            outcomes = [_when(inner, wanted) for inner in node.bodies]
            cases.append(outcomes[0] if len(set(outcomes)) == 1 else op("either", *outcomes))
        elif isinstance(node, If):
            missed: Term = TRUE
            for branch in node.branches:
                test = TRUE if branch.condition in (None, UNDECIDED) else branch.condition or TRUE
                cases.append(fold(op("and", op("and", missed, test), _when(branch.body, wanted))))
                if branch.condition != UNDECIDED:
                    missed = fold_step(op("and", missed, negated(test)))
    return joined("or", [case for case in cases if case != FALSE])


def may_hold(condition: Term, variables: Variables) -> bool:
    """False only if the condition fails for every telling value of what it reads."""
    marks = {part for part in parts(condition) if isinstance(part, Const)}
    numbers = sorted({m.value + step for m in marks if type(m.value) is int for step in (-1, 0, 1)} | {0})
    unknowns = list(dict.fromkeys(filter(_is_unknown, parts(condition))))
    choices = [_trial_values(unknown, marks, numbers, variables) for unknown in unknowns]
    trials = list(islice(product(*choices), _MOST_TRIALS + 1))
    for trial in trials[:_MOST_TRIALS]:
        values = dict(zip(unknowns, trial, strict=True))
        outcome = rewrite(condition, lambda part: fold_step(values.get(part, part)))  # noqa: B023
        if not isinstance(outcome, Const) or outcome.value:
            return True
    return len(trials) > _MOST_TRIALS


def _is_unknown(term: Term) -> bool:
    return isinstance(term, Var) or (isinstance(term, Op) and term.name in ("visits", "random"))


def _trial_values(unknown: Term, marks: set[Const], numbers: list[int], variables: Variables) -> list[Const]:
    kind = variables.kind_of(unknown)
    if isinstance(unknown, Var) and kind and variables.values.are_all_known(unknown.name):
        try:
            known = [Const(as_kind(value.value, kind)) for value in variables.values.of(unknown.name)]
        except Untranslatable:
            known = []
        if known and kind != "flag":
            return list(dict.fromkeys(known))
    if kind == "flag":
        return [FALSE, TRUE]
    if kind == "text":
        return [*sorted((m for m in marks if m.kind is str), key=repr), Const("\0")]
    match unknown:
        case Op("random", (Const(int(low)), Const(int(high)))):
            return [Const(n) for n in sorted({low, high, *numbers}) if low <= n <= high]
    return [Const(n) for n in numbers if n >= 0 or isinstance(unknown, Var)]
