"""Finding a save's `once` marks again in a story that may have been edited."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import product

from storyrunner.core.program import OnceMark
from storyrunner.parser.grammar import plain_words
from storyrunner.support.graphs import components

# From the surest likeness to the least sure. A mark that has no such trait gives None.
_TRAITS: tuple[Callable[[OnceMark], Hashable], ...] = (
    lambda mark: (mark.owner, mark.id) if mark.id else None,
    lambda mark: mark.id,
    lambda mark: (mark.owner, mark.label, mark.within, mark.prose, mark.shape),
    lambda mark: (mark.owner, mark.label, mark.prose, mark.shape),
    lambda mark: (mark.owner, mark.label, mark.shape) if mark.label else None,
    lambda mark: (
        (mark.owner, mark.label, mark.within, mark.shape[:1]) if mark.label or mark.within == "itself" else None
    ),
)
# With another label, these are shared by a `once` that was reworded, and by chance by one that is new.
_WEAK_TRAITS: tuple[Callable[[OnceMark], Hashable], ...] = (
    lambda mark: (mark.owner, mark.prose, mark.shape),
    lambda mark: (mark.owner, mark.prose, mark.shape[:1]) if mark.prose else None,
    lambda mark: (mark.owner, mark.shape),
)
_MOST_COMPARED = 50
_NO_EFFECTS = "\nNone\nFalse\nNone\n\n0"

Fits = Callable[[OnceMark, OnceMark], bool]


def match_marks(old: list[OnceMark], new: list[OnceMark]) -> dict[int, int]:
    """The new slot for each old one that is still there. Unspent marks take part, so that they keep their own.

    In doubt a mark counts as new: an option that is offered twice does less harm than one that is never seen.
    """
    matched: dict[int, int] = {}
    uses = [Counter(map(_essence, marks)) for marks in (old, new)]

    def is_reworded(was: OnceMark, now: OnceMark) -> bool:
        essence = _essence(was)
        is_unique = essence == _essence(now) and uses[0][essence] == uses[1][essence] == 1
        return (is_unique and is_telling(was)) or _alike(was.label, now.label)

    for trait in (*_TRAITS, *_WEAK_TRAITS):
        candidates: dict[Hashable, tuple[list[OnceMark], list[OnceMark]]] = defaultdict(lambda: ([], []))
        for side, marks in enumerate((old, new)):
            for mark in marks:
                if (key := trait(mark)) is not None:
                    candidates[key][side].append(mark)
        for olds, news in candidates.values():
            matched.update(_pair(olds, news, is_reworded if trait in _WEAK_TRAITS else lambda was, now: True))
        claimed = set(matched.values())
        old = [mark for mark in old if mark.slot not in matched]
        new = [mark for mark in new if mark.slot not in claimed]
    return matched


def rivalries(old: list[OnceMark], new: list[OnceMark]) -> Iterator[tuple[list[OnceMark], list[OnceMark]]]:
    """The marks in groups, each of which `match_marks` matches in the same way whatever else a save holds.

    Every trait goes by the owner, but for a bare `id`, which is tried only if the owner has too few with that id.
    """
    spare = Counter((mark.owner, mark.id) for mark in new)
    spare.subtract((mark.owner, mark.id) for mark in old)
    strays = {mark.id for mark in old if mark.id and spare[mark.owner, mark.id] < 0}
    links: dict[Hashable, set[Hashable]] = defaultdict(set)
    for mark in (mark for mark in (*old, *new) if mark.id in strays):
        links[mark.owner].add(mark.id)
        links[mark.id].add(mark.owner)
    leaders = {each: part[0] for part in components(links, links.__getitem__) for each in part}
    groups: dict[Hashable, tuple[list[OnceMark], list[OnceMark]]] = defaultdict(lambda: ([], []))
    for side, marks in enumerate((old, new)):
        for mark in marks:
            groups[leaders.get(mark.owner, mark.owner)][side].append(mark)
    return (group for group in groups.values() if all(group))


def _essence(mark: OnceMark) -> tuple[tuple[str, str], str, str]:
    """All but its label. An event's text is its label."""
    return mark.owner, mark.shape, mark.prose if mark.shape.startswith("o") else ""


def is_telling(mark: OnceMark) -> bool:
    """It has a result, or does more than stay where it is. The shapes are those that compiler/once_marks.py gives."""
    idle = (f"{zlib.crc32(f'{to}{_NO_EFFECTS}'.encode('utf-8', 'replace')):08x}" for to in (None, mark.owner[1]))
    return bool(_essence(mark)[2]) or mark.shape[1:] not in idle


def _alike(old: str, new: str) -> bool:
    """Words were only added, cut or respelt, or most of a long text is kept. `Ask about Tom` is not `Ask about Ann`."""
    from difflib import get_close_matches

    fewer, more = sorted((plain_words(label[:200].replace("*", "")) for label in (old, new)), key=len)
    kept = sum(word in more or (len(word) > 4 and bool(get_close_matches(word, more, 1, 0.7))) for word in fewer)
    if not fewer:
        return not more
    return (kept == len(fewer) and 2 * kept >= len(more)) or (kept >= 5 and 3 * kept >= 2 * len(more))


def _pair(olds: list[OnceMark], news: list[OnceMark], fits: Fits) -> dict[int, int]:
    """The most alike labels first, and otherwise in their order. Two different ids are never one mark."""
    is_many = max(len(olds), len(news)) > _MOST_COMPARED
    pairs = [
        (old, new)
        for old, new in (zip(olds, news, strict=False) if is_many else product(olds, news))
        if (not old.id or not new.id or old.id == new.id) and fits(old, new)
    ]
    if len(pairs) > 1 and not is_many:
        from difflib import SequenceMatcher

        pairs.sort(key=lambda pair: -SequenceMatcher(None, pair[0].label[:200], pair[1].label).ratio())
    paired: dict[int, int] = {}
    for old, new in pairs:
        if is_many or (old.slot not in paired and new.slot not in paired.values()):
            paired[old.slot] = new.slot
    return paired
