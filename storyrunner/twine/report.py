"""The account of an import, for the writer to go through."""

from collections.abc import Iterator

from storyrunner.support.files import for_shell
from storyrunner.support.words import closest, code, plural, series, shorten
from storyrunner.twine.conversion.pipeline import ConvertedPassage
from storyrunner.twine.conversion.queries import destinations
from storyrunner.twine.importer import Import
from storyrunner.twine.passages import CURLY_QUOTES, Origin, Reason, has_curly_quotes

_MOST_GUESSES = 20
_LENIENT = "is matched without regard to capitals and spaces"


def problems(result: Import) -> Iterator[str]:
    """Warnings about the input, and the mistakes in it."""
    yield from (f"{notice.place}: warning: {notice.message}" for notice in result.twine.notices)
    yield from (f"{each.origin.place}: error: {_within(each.origin)}: {each.detail}" for each in result.mistakes)


def lists(result: Import) -> Iterator[str]:
    """All that the writer should go through, each item with its place."""
    for section in (_losses, _endings, _changes, _broken_links):
        yield from (*lines, "") if (lines := list(section(result))) else ()


def _within(origin: Origin) -> str:
    return f"{code(origin.passage.name)}, line {origin.line}"


def _losses(result: Import) -> Iterator[str]:
    for reason in Reason:
        losses = [(lost.origin, lost.explanation) for lost in result.losses if lost.reason is reason]
        yield from _places(f"Not converted: {reason.value}", losses)
    named = {lost.origin for lost in result.losses}
    others = [each for passage in result.twine.passages for each in passage.departures.items() if each[0] not in named]
    yield from _places("Converted, but not as Twine plays it", others)


def _places(heading: str, items: list[tuple[Origin, str]]) -> Iterator[str]:
    yield from [f"{heading} ({len(items):,})"] if items else ()
    for origin, explanation in items:
        yield f"  {origin.place}: {_within(origin)}: {shorten(origin.source, 70)}"
        yield from [f"    {explanation}"] if explanation else ()


def _passages(heading: str, pages: list[ConvertedPassage]) -> Iterator[str]:
    yield from [f"{heading} ({len(pages):,})"] if pages else ()
    yield from (f"  {page.passage.place}: {code(page.passage.name)}" for page in pages)


def _endings(result: Import) -> Iterator[str]:
    yield from _passages("Endings to review: passages with no way out", result.writer.endings)
    yield from _passages("Endings to review: passages that sometimes have no way out", result.writer.part_endings)
    if result.writer.endings or result.writer.part_endings:
        yield "Change `ending: neutral` to `win` or `lose` where it fits, or give the state a way on."
    else:
        yield "Every passage has a way out, so the story has no ending. Mark its last states with `ending`."
        start = result.story.parsed.start.name
        restarts = [page for page in result.story.pages.values() if set(destinations(page.body)) == {start}]
        yield from _passages("Perhaps these, which lead only back to the start", restarts)


def _changes(result: Import) -> Iterator[str]:
    if left := sorted(result.story.left_to_play):
        yield f"Links that only {series(left, 'or')} are left out: play has its own {series([*map(code, left)])}."
    if pages := result.story.side_pages:
        yield f"These passages are pages, which the reader opens by name: {series([*map(code, pages)])}."
    if files := result.story.parsed.media.files:
        yield f"Pictures and sounds: {plural(len(files), 'file')} beside the story."
    for address, file in result.story.parsed.media.copies.items():
        yield f"  {code(file)} stands for a web address, which is never fetched: {address}"
    for old, variable in result.story.formulas.variables.all.items():
        if variable.name and variable.asked and (variable.bound or old in result.story.formulas.variables.compared):
            rule = f"must be a whole number from -{variable.bound:,} to {variable.bound:,}"
            yield f"What is typed for {code(variable.name)} {rule if variable.bound else _LENIENT}, unlike in Twine."
        if variable.name and old[0] == "$" and old[1:].isidentifier() and old[1:] != variable.name:
            yield f"The variable {code(old)} is now {code(variable.name)}, since a story cannot use that name."


def _broken_links(result: Import) -> Iterator[str]:
    if result.story.broken_links:
        yield f"Links that were already broken ({len(result.story.broken_links):,})"
    names = [passage.name for passage in result.story.parsed.trees]
    for index, (target, origin) in enumerate(result.story.broken_links):
        meant = closest(target, names) if index < _MOST_GUESSES else None
        guess = f" Did you mean {code(meant)}?" if meant else ""
        yield f"  {origin.place}: {_within(origin)}: there is no passage {code(target)}.{guess}"
        yield from [f"    {CURLY_QUOTES}"] if has_curly_quotes(origin.source) else ()


def summary(result: Import, path: str) -> Iterator[str]:
    story, parsed = result.story, result.story.parsed
    total, whole = len(parsed.trees), result.whole()
    title = f"“{shorten(result.twine.title)}”" if result.twine.title else "the story"
    yield f"Imported {title} from {shorten(parsed.format)} to {path}: {plural(len(result.writer.states), 'state')}."
    yield f"{whole:,} of {plural(total, 'passage')} converted whole ({100 * whole // total}%)."
    if only_looks := result.whole(only_logic=True) - whole:
        yield f"{only_looks:,} more lost no logic, only such things as pictures, sound or styling."
    if result.losses:
        yield "What was not converted is listed above, and stays in the story as comments."
    if unlinked := len(story.pages) - len(story.linked):
        yield f"No converted link leads from the start to {plural(unlinked, 'passage')}."
    if result.lacks_logic:
        yield "The proof is incomplete while an `unconverted` key stands: mend what each names, then remove it."
        yield "After the last, remove the `ignore` at the top, which holds back findings that may be due to them."
    quoted = for_shell(path)
    if result.story.broken_links:
        yield f"The story will not load until its broken links are mended: `storyrunner check {quoted}` shows them."
    else:
        yield f"Next: `storyrunner check {quoted}`, then `storyrunner play {quoted}`."
