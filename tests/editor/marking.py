from textwrap import dedent


def sides(marked):
    """A text with `«before→after»` or `«added»` in it, as it is before and after."""
    first, *rest = dedent(marked).split("«")
    before = after = first
    for part in rest:
        change, _, same = part.partition("»")
        old, _, new = change.rpartition("→")
        before, after = before + old + same, after + new + same
    return before, after
