"""A module for each rule, named after it. Each defines a `RULE`, which `findings.rule` finds with no list to add to.

A rule about the file that has no `check` is reported by the loader, in words that suit the key being read.
Loading a story can import these modules, so they import nothing heavier than the model.
"""

from storyrunner.support.words import series


def few(names: list[str], last: str = "and") -> str:
    return series(names if len(names) <= 5 else [*names[:4], f"{len(names) - 4:,} more"], last)
