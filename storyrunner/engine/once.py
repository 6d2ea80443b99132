"""Finding a save's `once` marks again in a story that may have been edited."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from storyrunner.core.program import OnceMark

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
    lambda mark: (mark.owner, mark.prose, mark.shape),
    lambda mark: (mark.owner, mark.prose, mark.shape[:1]) if mark.prose else None,
    lambda mark: (mark.owner, mark.shape),
)
_MOST_COMPARED = 50


def match_marks(old: list[OnceMark], new: list[OnceMark]) -> dict[int, int]:
    """The new slot for each old one that is still there. Unspent marks take part, so that they keep their own."""
    matched: dict[int, int] = {}
    for trait in _TRAITS:
        candidates: dict[Hashable, tuple[list[OnceMark], list[OnceMark]]] = defaultdict(lambda: ([], []))
        for side, marks in enumerate((old, new)):
            for mark in marks:
                if (key := trait(mark)) is not None:
                    candidates[key][side].append(mark)
        for olds, news in candidates.values():
            matched.update(_pair(olds, news))
        claimed = set(matched.values())
        old = [mark for mark in old if mark.slot not in matched]
        new = [mark for mark in new if mark.slot not in claimed]
    return matched


def _pair(olds: list[OnceMark], news: list[OnceMark]) -> dict[int, int]:
    """The most alike labels first, and otherwise in their order. Two different ids are never one mark."""
    if max(len(olds), len(news)) > _MOST_COMPARED:
        return {old.slot: new.slot for old, new in zip(olds, news, strict=False)}
    pairs = [(old, new) for old in olds for new in news if not old.id or not new.id or old.id == new.id]
    if len(pairs) > 1:
        from difflib import SequenceMatcher

        pairs.sort(key=lambda pair: -SequenceMatcher(None, pair[0].label[:200], pair[1].label).ratio())
    paired: dict[int, int] = {}
    for old, new in pairs:
        if old.slot not in paired and new.slot not in paired.values():
            paired[old.slot] = new.slot
    return paired
