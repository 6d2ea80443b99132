"""The account of an import, for the writer to go through."""

from collections.abc import Iterator

from storyrunner.support.files import for_shell
from storyrunner.support.words import closest, code, plural, series, shorten
from storyrunner.twine.importer import Import
from storyrunner.twine.passages import Origin, Passage
from storyrunner.twine.syntax import quotes
from storyrunner.twine.syntax.tree import Reason

_MOST_GUESSES = 20


def problems(result: Import) -> Iterator[str]:
    """Warnings about the input, and the mistakes in it."""
    for notice in result.notices:
        yield f"{notice.place}: warning: {notice.message}"
    for mistake in result.mistakes:
        yield f"{mistake.origin.place}: error: {_within(mistake.origin)}: {mistake.detail}"


def lists(result: Import) -> Iterator[str]:
    """All that the writer should go through, each item with its place."""
    for section in (_losses, _endings, _changes, _broken_links):
        if lines := list(section(result)):
            yield from (*lines, "")


def _within(origin: Origin) -> str:
    return f"{code(origin.passage.name)}, line {origin.line}"


def _losses(result: Import) -> Iterator[str]:
    for reason in Reason:
        losses = [lost for lost in result.losses if lost.reason is reason]
        if losses:
            yield f"Not converted: {reason.value} ({len(losses):,})"
        for lost in losses:
            yield f"  {lost.origin.place}: {_within(lost.origin)}: {shorten(lost.origin.source, 70)}"
            if lost.explanation:
                yield f"    {lost.explanation}"


def _passages(heading: str, passages: list[Passage]) -> Iterator[str]:
    if passages:
        yield f"{heading} ({len(passages):,})"
    for passage in passages:
        yield f"  {passage.place}: {code(passage.name)}"


def _endings(result: Import) -> Iterator[str]:
    yield from _passages("Endings to review: passages with no way out", result.endings)
    yield from _passages("Endings to review: passages that sometimes have no way out", result.part_endings)
    if result.endings or result.part_endings:
        yield "Change `ending: neutral` to `win` or `lose` where it fits, or give the state a way on."
    else:
        yield "Every passage has a way out, so the story has no ending. Mark its last states with `ending`."
        yield from _passages("Perhaps these, which lead only back to the start", result.restarts)


def _changes(result: Import) -> Iterator[str]:
    if result.left_to_play:
        commands = series([code(command) for command in result.left_to_play])
        yield f"Links that only {series(result.left_to_play, 'or')} are left out: play has its own {commands}."
    for old, new in result.renamed.items():
        yield f"The variable {code(old)} is now {code(new)}, since a story cannot use that name."


def _broken_links(result: Import) -> Iterator[str]:
    if result.broken_links:
        yield f"Links that were already broken ({len(result.broken_links):,})"
    names = [passage.name for passage in result.passages]
    for index, (target, origin) in enumerate(result.broken_links):
        meant = closest(target, names) if index < _MOST_GUESSES else None
        guess = f" Did you mean {code(meant)}?" if meant else ""
        yield f"  {origin.place}: {_within(origin)}: there is no passage {code(target)}.{guess}"
        if quotes.has_curly_quotes(origin.source):
            yield f"    {quotes.ADVICE}"


def summary(result: Import, path: str) -> Iterator[str]:
    total, whole = len(result.passages), result.whole()
    title = f"“{shorten(result.title)}”" if result.title else "the story"
    yield f"Imported {title} from {shorten(result.format)} to {path}: {plural(result.states, 'state')}."
    yield f"{whole:,} of {plural(total, 'passage')} converted whole ({100 * whole // total}%)."
    if only_looks := result.whole(only_logic=True) - whole:
        yield f"{only_looks:,} more lost no logic, only such things as pictures, sound or styling."
    if result.losses:
        yield "What was not converted is listed above, and stays in the story as comments."
    if result.unlinked:
        yield f"No converted link leads from the start to {plural(result.unlinked, 'passage')}: see `check`."
    if result.lacks_logic:
        yield "The proof is incomplete while an `unconverted` key stands: mend what each names, then remove it."
    quoted = for_shell(path)
    if result.broken_links:
        yield f"The story will not load until its broken links are mended: `storyrunner check {quoted}` shows them."
    else:
        yield f"Next: `storyrunner check {quoted}`, then `storyrunner play {quoted}`."
