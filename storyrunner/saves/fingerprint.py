"""Telling whether a story is the one that some saves were made in. docs/saves.md gives the rules."""

import re
from functools import cached_property
from typing import Any, NamedTuple

from storyrunner.core.program import Program
from storyrunner.core.text import stored_sketch
from storyrunner.project import starter
from storyrunner.runtime.saves import file_name

_SAMPLES = 120
_PHRASE = 16
# What `new` writes is in many stories, so it says nothing about any of them.
_STARTER = " ".join(re.sub(r"\{\w+\}", "{…}", starter.STORY.replace("*", "")).split())


class Likeness(NamedTuple):
    """How much of an earlier story is in the present one."""

    titles: tuple[str | None, str | None]
    states: float
    words: float | None
    """None if the earlier one had no words of its own."""
    main_words: float | None = None
    """Those of the main file alone, since two stories may include the same files."""
    is_rough: bool = False
    """So little was compared that a few edits could have changed all of it."""
    same_id: bool | None = None
    """None unless both have an id. It settles the matter."""

    @property
    def same_title(self) -> bool:
        return self.titles[0] == self.titles[1]

    @property
    def share(self) -> float:
        return self.states if self.words is None else self.words

    def is_same(self, in_place: bool) -> bool:
        """Having the same path is some evidence, and a story that has moved needs more of other kinds."""
        if self.same_id is not None:
            return self.same_id
        has_states = self.states > 1 / 2
        if all(self.titles) and self.same_title:
            return self.share >= 1 / 3 or (in_place and (has_states or self.share >= 1 / 5))
        if self.words is None:
            return has_states and (in_place or self.same_title)
        share = min(self.words, 1 if self.main_words is None else self.main_words)
        if in_place and not all(self.titles):
            return share >= 1 / 3 or (has_states and (self.is_rough or share >= 1 / 8))
        return share >= (1 / 2 if in_place or self.same_title else 2 / 3)


class Fingerprint:
    def __init__(self, program: Program) -> None:
        self._program = program
        texts = [
            (program.place, program.intro),
            *((state.place, state.text) for state in program.states if state.written),
        ]
        texts += ((offer.place or program.place, offer.label) for offer in program.written)
        sourced = [(place.source is program.place.source, text) for place, text in texts]
        sourced += ((False, thing.description) for thing in program.world.things)
        self._texts = [(is_main, " ".join(stored_sketch(text).split())) for is_main, text in sourced]
        self.sample: dict[str, Any] = {
            "id": program.id,
            "title": program.title,
            "states": _spread([state.id for state in program.states if state.written]),
            "words": _phrases([text for _, text in self._texts]),
            "main_words": _phrases([text for is_main, text in self._texts if is_main]),
        }

    def compare(self, sample: dict[str, Any]) -> Likeness:
        titles, same_id = (sample["title"], self._program.title), self._same_id(sample)
        if sample == self.sample:
            return Likeness(titles, 1, 1 if sample["words"] else None, same_id=same_id)
        words, main_words = (self._share(sample[name]) for name in ("words", "main_words"))
        return Likeness(titles, self._kept(sample["states"]), words, main_words, len(sample["words"]) < 3, same_id)

    def compare_save(self, story: dict[str, Any]) -> Likeness:
        """By the `story` field of a save, which has checksums of whole states."""
        sample = {id: digest for id, digest in story["sample"].items() if id not in self._supplied}
        own = [digest in self._digests for digest in sample.values() if self._digests.get(digest, digest)]
        words = sum(own) / len(own) if own else None
        # The first state sampled is the first of the main file.
        first = next(iter(sample.values()), 0)
        is_another_main = first and first not in self._digests and story["file"] != file_name(self._program)
        main_words = 0 if is_another_main and self._has_includes else None
        titles = story["title"], self._program.title
        return Likeness(titles, self._kept(list(sample)), words, main_words, True, self._same_id(story))

    def _same_id(self, story: dict[str, Any]) -> bool | None:
        return story["id"] == self._program.id if story.get("id") and self._program.id else None

    def _kept(self, ids: list[str]) -> float:
        return sum(id in self._ids for id in ids) / max(len(ids), 1)

    def _share(self, phrases: list[str]) -> float | None:
        kept = sum(len(phrase) for phrase in phrases if phrase in self._wording)
        return kept / sum(map(len, phrases)) if any(phrases) else None

    @cached_property
    def _wording(self) -> str:
        return "\n".join(text for _, text in self._texts)

    @cached_property
    def _ids(self) -> set[str]:
        return {id for state in self._program.states for id in (state.id, *state.was)}

    @cached_property
    def _supplied(self) -> set[str]:
        return {state.id for state in self._program.states if not state.written}

    @cached_property
    def _has_includes(self) -> bool:
        return any(state.place.source is not self._program.place.source for state in self._program.states)

    @cached_property
    def _digests(self) -> dict[int, bool]:
        """For the text of each state, whether it is the writer's own."""
        return {state.digest: stored_sketch(state.text) not in _STARTER for state in self._program.states}


def _phrases(texts: list[str]) -> list[str]:
    pieces = [text[start : start + _PHRASE] for text in texts for start in range(0, len(text), _PHRASE)]
    return [piece for piece in _spread(pieces) if piece not in _STARTER]


def _spread(items: list[str]) -> list[str]:
    return items[:: 1 + len(items) // _SAMPLES]
