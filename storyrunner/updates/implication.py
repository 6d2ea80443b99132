"""Whether one condition plainly implies another."""

from math import inf

from storyrunner.core.expression import FALSE, TRUE, Expr


def implies(known: Expr, wanted: Expr) -> bool:
    """False proves nothing. Parts that are equal must be the same object."""
    if known is wanted or known is FALSE or wanted is TRUE:
        return True
    if wanted.op == "and":
        return all(implies(known, part) for part in wanted.args)
    if known.op == "or":
        return all(implies(part, wanted) for part in known.args)
    if wanted.op == "or" and (known in wanted.args or any(implies(known, part) for part in wanted.args)):
        return True
    if known.op == "and":
        return any(implies(part, wanted) for part in known.args)
    if known.op == wanted.op == "not":
        return implies(wanted.args[0], known.args[0])
    (subject, low, high), (other, least, most) = _bounds(known), _bounds(wanted)
    return subject is other and least <= low and high <= most


def _bounds(test: Expr) -> tuple[Expr, float, float]:
    """A value, and the range in which the test holds. Any other test is itself such a value."""
    if len(test.args) == 2 and test.args[1].op == "const":
        edge = test.args[1].value
        spans = {"<": (-inf, edge - 1), "<=": (-inf, edge), "==": (edge, edge), ">=": (edge, inf), ">": (edge + 1, inf)}
        if test.op in spans:
            return test.args[0], *spans[test.op]
    return test, 1, 1
