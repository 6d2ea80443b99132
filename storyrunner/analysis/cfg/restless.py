"""The variables that are worth following exactly when the rest are not. Each set is given as bits."""

from collections import defaultdict

from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.cfg.liveness import Reads
from storyrunner.core.expression import Expr

_MOST_BITS = 4


def restless(cfg: CFG) -> int:
    """The flags and small numbers that `every_turn` can change again and again."""
    written, found = _written(cfg), 0
    for var in {var for node in cfg.nodes if node.in_turn for var, _ in node.writes}:
        is_small = cfg.vars[var].kind != "place" and cfg.vars[var].bits <= _MOST_BITS
        if is_small and (len(written[var]) > 1 or any(expr.op != "const" for expr in written[var])):
            found |= 1 << var
    return self_contained(cfg, found)


def has_busy_turns(cfg: CFG) -> bool:
    """Whether there is more to `every_turn` than a lamp that goes out."""
    found = restless(cfg)
    return sum(var.bits for number, var in enumerate(cfg.vars) if found >> number & 1) > 1


def self_contained(cfg: CFG, variables: int) -> int:
    """Without dice, and without those that are worked out from any that are left out."""
    written, reads, before = _written(cfg), Reads().of, 0
    while variables != before:
        before = variables
        among = (var for var in range(len(cfg.vars)) if before >> var & 1 and cfg.vars[var].kind != "dice")
        variables = sum(1 << var for var in among if not any(reads(expr) & ~before for expr in written[var]))
    return variables


def _written(cfg: CFG) -> dict[int, set[Expr]]:
    written = defaultdict(set)
    for var, expr in (write for node in cfg.nodes for write in node.writes):
        written[var].add(expr)
    return written
