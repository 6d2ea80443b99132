"""The public `check`, which can hold a story against an older version of itself."""

import os

from storyrunner.checks.check import DEFAULT_MEGABYTES, DEFAULT_SECONDS, Report
from storyrunner.checks.check import check as check_alone
from storyrunner.story import Story, draft_of, program_of, read_draft
from storyrunner.support.memory import resident
from storyrunner.support.problems import Problem


def check(
    story: str | os.PathLike[str] | Story,
    *,
    quick: bool = False,
    budget: float = DEFAULT_SECONDS,
    against: str | os.PathLike[str] | Story | None = None,
) -> Report:
    """Check a story or its file, and unless `quick`, prove it within `budget` seconds. Raises OSError.

    `against` is an older version whose saves must not be stranded: a story, its file, or a git revision. If that cannot
    be found or does not load, this raises ValueError.
    """
    if against is None:
        return check_alone(story, quick=quick, budget=budget)
    if quick:
        raise ValueError("`against` is a proof, so it cannot go with `quick`.")
    from storyrunner.updates.check import check_update
    from storyrunner.updates.older import Older, find_older, is_page

    draft = draft_of(story) if isinstance(story, Story) else read_draft(story)
    path = os.fspath(story) if not isinstance(story, Story) else draft.model.files[0] if draft.model else ""
    if isinstance(against, Story):
        older = Older("the older story", program_of(against))
    elif is_page(old := os.fspath(against)):
        raise ValueError("Only the command `storyrunner check` reads a published page. Give the older story's file.")
    else:
        try:
            older = find_older(old, path, draft.model)
        except Problem as problem:
            raise ValueError(f"{problem.message} {problem.help}") from None
    return check_update(path, draft, older, budget, DEFAULT_MEGABYTES + (resident() >> 20))
