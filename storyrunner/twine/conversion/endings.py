"""Deciding where a story ends. Twine has no endings: a passage just has no way out."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import both, fold_step, negated
from storyrunner.twine.conversion.formulas import Untranslatable, as_kind
from storyrunner.twine.conversion.variables import Variables
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, is_op, joined, op, parts, rewrite
from storyrunner.twine.traversal import bodies, contains
from storyrunner.twine.tree import Body, Goto, If, Link, Node, Pick, Print, Shared, Text

_MOST_EFFORT = 3000
_KINDS = {
    "win": re.compile(r"(win|won|victory|success|good|happy|true)([-_]?end(ing)?)?|end(ing)?[-_]?(good|win)"),
    "lose": re.compile(r"(los[est]|death|dead|fail(ure)?|bad|game[-_]?over)([-_]?end(ing)?)?|end(ing)?[-_]?bad"),
    "neutral": re.compile(r"(the[-_]?)?end(ings?)?|final"),
}


def kind_of_ending(*tags: str) -> str | None:
    """`win`, `lose` or `neutral`, if one of the tags marks an ending."""
    return next((kind for kind, words in _KINDS.items() if any(words.fullmatch(tag.lower()) for tag in tags)), None)


def way_out(body: Body) -> Term:
    """When the passage jumps, or shows a link that can lead out of it."""
    return _when(body, lambda n: isinstance(n, Goto) or (isinstance(n, Link) and n.repeats and contains([n], Goto)))


def has_last_words(body: Body, way_out: Term, variables: Variables) -> bool:
    """There are words for a case that has no way out. Without them it is a slip, for `check` to find."""
    cases = [node for node in body if isinstance(node, If | Pick) or (isinstance(node, Link) and not node.aside)]
    speaks = _when(cases, lambda node: isinstance(node, Text | Print) and queries.has_words([node]))
    return may_hold(both(speaks, negated(way_out)), variables) is True


def _when(body: Body, wanted: Callable[[Node], bool]) -> Term:
    cases: list[Term] = []
    answers: list[Term] = []
    for node in body:
        if wanted(node):
            return TRUE
        if isinstance(node, Link):
            (answers if node.is_answer else cases).append(_when(node.body, wanted))
        if not isinstance(node, If | Pick | Shared):
            continue
        outcomes = [_when(inner, wanted) for inner in bodies(node)]
        if queries.is_total(node) and set(outcomes) == {TRUE}:
            return TRUE
        if not isinstance(node, If):
            cases.append(outcomes[0] if len(set(outcomes)) == 1 else op("either", *outcomes))
            continue
        missed: Term = TRUE
        for branch, outcome in zip(node.branches, outcomes, strict=True):
            cases += [both(both(missed, branch.condition or TRUE), outcome)] if outcome != FALSE else ()
            missed = both(missed, negated(branch.condition or TRUE))
    cases += answers[:1] if len(set(answers)) < 2 else [op("either", *answers)]
    cases = [case for case in cases if case != FALSE]
    return TRUE if TRUE in cases else joined("or", cases)


def may_hold(condition: Term, variables: Variables) -> bool | None:
    """Whether some values of what it reads make it true. None if there are too many to try."""
    effort, pending = 0, [condition]
    while pending:
        term = pending.pop()
        if isinstance(term, Const) and not term.value:
            continue
        unknown = next((part for part in parts(term) if isinstance(part, Var) or is_op(part, "visits", "random")), None)
        if unknown is None:
            return True
        values = _trial_values(unknown, term, variables)
        effort += len(values) * (term.size if isinstance(term, Op) else 1)
        if effort > _MOST_EFFORT:
            return None
        pending += [rewrite(term, partial(_assuming, unknown, value)) for value in values]
    return False


def _assuming(unknown: Term, value: Const, term: Term) -> Term:
    match term:
        case Op("and", (_, Const(False) as decisive)) | Op("or", (_, Const(True) as decisive)):
            return decisive
    return value if term == unknown else fold_step(term)


def _trial_values(unknown: Term, condition: Term, variables: Variables) -> list[Const]:
    """The values that it is ever given, or else those on each side of what it is compared with."""
    kind = variables.kind_of(unknown)
    if kind == "flag":
        return [FALSE, TRUE]
    if isinstance(unknown, Var) and kind and variables.values.are_all_known(unknown.name):
        with suppress(Untranslatable):
            if known := dict.fromkeys(Const(as_kind(v.value, kind)) for v in variables.values.of(unknown.name)):
                return list(known)
    tests = (part for part in parts(condition) if isinstance(part, Op) and unknown in part.args)
    marks = dict.fromkeys(side.value for test in tests for side in test.args if isinstance(side, Const))
    if kind == "text":
        return [*(Const(mark) for mark in marks if isinstance(mark, str)), Const("\0")]
    numbers = {mark + step for mark in marks if type(mark) is int for step in (-1, 0, 1)} | {0, 1}
    match unknown:
        case Op("random", (Const(int(low)), Const(int(high)))):
            return [Const(number) for number in sorted({low, high, *numbers}) if low <= number <= high]
    return [Const(number) for number in sorted(numbers) if number >= 0 or isinstance(unknown, Var)]
