"""The CFG of a reader who never drops, puts or closes."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

from storyrunner.analysis.cfg.graph import CFG, Kind, Node
from storyrunner.core.expression import COMPARISONS, FALSE, Expr, build, const
from storyrunner.support.graphs import reachable

_ROUNDS = 2


def without_tidying(cfg: CFG) -> CFG:
    """Its nodes keep their numbers. It is the same object if the story has no tidying."""
    if not any(offer.tidies for node in cfg.nodes for offer in node.offers):
        return cfg
    nodes = [
        _with(node, [FALSE if o.tidies else c for o, c in zip(node.offers, node.conditions, strict=True)])
        if node.offers
        else node
        for node in cfg.nodes
    ]
    cfg = CFG(nodes, cfg.vars, cfg.live)
    for _ in range(_ROUNDS):
        cfg = _sharpened(cfg)
    return cfg


def _sharpened(cfg: CFG) -> CFG:
    """A thing that is never dropped can be in few places, which settles most of the conditions on it."""
    written: dict[int, set[Expr]] = defaultdict(set)
    for number in reachable([0], cfg.after):
        for var, expr in cfg.nodes[number].writes:
            written[var].add(expr)
    values = {
        number: {var.start, *(min(max(expr.value, var.low), var.high) for expr in written[number])}
        for number, var in enumerate(cfg.vars)
        if var.kind != "dice" and all(expr.op == "const" for expr in written[number])
    }

    @cache
    def sharpen(expr: Expr) -> Expr:
        if not expr.args:
            return expr
        if expr.op in COMPARISONS and expr.args[0].op == "slot" and expr.args[1].op == "const":
            truths = {COMPARISONS[expr.op](value, expr.args[1].value) for value in values.get(expr.args[0].value, ())}
            return const(truths.pop()) if len(truths) == 1 else expr
        return build(expr.op, *map(sharpen, expr.args))

    nodes = [
        _with(node, list(map(sharpen, node.conditions))) if node.kind in (Kind.WAIT, Kind.TEST) else node
        for node in cfg.nodes
    ]
    return CFG(nodes, cfg.vars, cfg.live)


def _with(node: Node, conditions: list[Expr]) -> Node:
    """A copy with these conditions, and without the ways that they close."""
    ways = [way for way, condition in enumerate(conditions) if condition is not FALSE]
    return replace(
        node,
        next=[node.next[way] for way in ways],
        conditions=tuple(conditions[way] for way in ways),
        offers=tuple(node.offers[way] for way in ways if node.offers),
    )
