"""Finding each line's entry in a .po file that was made before the story was edited. It takes linear time."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from itertools import chain, pairwise

from storyrunner.translation.po_file import Entry

Id = tuple[str, str]
"""A context and a source."""

_WORD = re.compile(r"\w+")
_CANDIDATES = 8
"""For each way of finding a changed line's entry."""
_RAREST_WORDS = 3
_ALIKE = 0.5


def _owner(context: str) -> str:
    return "/".join(context.split("/", 2)[:2])


def _key(context: str) -> str:
    """What kind of text it is, such as `label`."""
    if "/set/" in context:
        return "set"
    last = context.rstrip("0123456789").rstrip("/")
    return context if context.startswith("messages/") else last.rpartition("/")[2]


_WAYS: tuple[Callable[[str, str], Hashable], ...] = (
    lambda context, source: (context, source),
    lambda context, source: (_owner(context), _key(context), source),
    lambda context, source: (_key(context), source),
)


def unchanged(ids: Sequence[Id], entries: Sequence[Entry]) -> list[Entry | None]:
    """For each line, an entry with its very source: from its place, or else its state, or else anywhere.

    No entry serves twice, and of two that fit the earlier is taken.
    """
    found: list[Entry | None] = [None] * len(ids)
    missing = list(range(len(ids)))
    for way in _WAYS:
        if not missing or not entries:
            break
        pool: dict[Hashable, deque[Entry]] = defaultdict(deque)
        for entry in entries:
            pool[way(entry.context, entry.source)].append(entry)
        for at in missing:
            if fitting := pool.get(way(*ids[at])):
                found[at] = fitting.popleft()
        missing, taken = [at for at in missing if not found[at]], set(found)
        entries = [entry for entry in entries if entry not in taken]
    return found


def changed(ids: Sequence[Id], entries: Sequence[Entry]) -> list[Entry | None]:
    """For each line, an entry whose source is much like its own, or else the one that stood in its place."""
    words = {entry: _words(entry.source) for entry in entries} if ids else {}
    by_word: dict[str, list[Entry]] = defaultdict(list)
    by_owner: dict[str, list[Entry]] = defaultdict(list)
    for entry in words:
        by_owner[_owner(entry.context)].append(entry)
        for word in words[entry]:
            by_word[word].append(entry)
    in_place = {entry.context: entry for entry in words if not entry.is_obsolete}
    pairs = []
    for at, (context, source) in enumerate(ids if words else ()):
        own = _words(source)
        rarest = sorted(own & by_word.keys(), key=lambda word: (len(by_word[word]), word))[:_RAREST_WORDS]
        groups = (
            [in_place[context]] if context in in_place else [],
            by_owner[_owner(context)],
            *map(by_word.get, rarest),
        )
        for entry in dict.fromkeys(chain.from_iterable((group or [])[:_CANDIDATES] for group in groups)):
            likeness = len(own & words[entry]) / (len(own | words[entry]) or 1)
            is_in_place = entry is in_place.get(context)
            if likeness >= _ALIKE or is_in_place:
                is_near = _owner(entry.context) == _owner(context)
                pairs.append((likeness, is_in_place, is_near, at, entry))
    found: list[Entry | None] = [None] * len(ids)
    taken = set()
    for *_, at, entry in sorted(pairs, key=lambda pair: pair[:3], reverse=True):
        if not found[at] and entry not in taken:
            found[at] = entry
            taken.add(entry)
    return found


def _words(source: str) -> set[str]:
    """Chinese and Japanese have no spaces, so pairs of their letters stand in for words."""
    found: set[str] = set()
    for word in _WORD.findall(source.casefold()):
        found.update(map("".join, pairwise(word)) if len(word) > 1 and word[-1] > "\u3000" else (word,))
    return found
