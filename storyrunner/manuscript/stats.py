"""The size of a story, by chapter."""

from collections import Counter

from storyrunner.manuscript.words import all_words, count_words
from storyrunner.model.reading_order import Manuscript, Part, wordings
from storyrunner.model.story import Model, Option, StateDef

COUNTS = ("words", "states", "options", "endings")


def counts_by_chapter(model: Model) -> dict[str | None, Counter[str]]:
    """In reading order, and last, under None, what is in no chapter."""
    manuscript, chapters = Manuscript(model), dict[str | None, Counter[str]]()
    for chapter, section in manuscript.chapters():
        if chapter not in chapters:
            chapters[chapter] = Counter(words=count_words(chapter or ""))
        counts = chapters[chapter]
        if section.key in ("vars", "formulas"):
            counts["words"] += sum(map(count_words, manuscript.values[section.id]))
        if isinstance(section.subject, StateDef):
            counts["states"] += 1
            counts["endings"] += section.subject.ending is not None
        for part in manuscript.within(section):
            counts["options"] += isinstance(part.subject, Option)
            counts["words"] += _words_of(part)
    outside = chapters.pop(None)
    return {**chapters, None: outside} if outside.total() else chapters


def _words_of(part: Part) -> int:
    subject = part.subject
    unread = {"author", "article", "type"}
    if isinstance(subject, StateDef) and not subject.title and not subject.room:
        unread.add("title")
    elif part.key == "opening":
        unread.add("description")
    return sum(
        count_words(words if isinstance(words, str) else all_words(words))
        for key, words in wordings(part)
        if not isinstance(words, list) and key not in unread
    )
