"""What a translator is told of each line: where it stands, what it is, and what leads to it."""

import os
import re
from functools import cache

from storyrunner.core.steps import path_to
from storyrunner.model.reading_order import Manuscript, Part
from storyrunner.model.story import Event, Model, Option
from storyrunner.support.places import Place, Source
from storyrunner.support.words import printable, shorten
from storyrunner.syntax.yaml.diagnosis.lines import indentation
from storyrunner.translation.lines import Line

_MOST_SOURCES = 3
_QUOTED = 60
_FURTHEST = 10_000
_TYPED = "Give any number, with | between."
_KINDS = {
    "title": "The title.",
    "author": "The author.",
    "description": "The description.",
    "intro": "The introduction.",
    "status": "The status line.",
    "health_name": "What health is called.",
    "chapter": "A chapter's title.",
    "label": "An option's label.",
    "reason": "Why it is locked.",
    "command": f"What the player types for it. {_TYPED}",
    "exit": "The word for an exit, which is shown and typed. Add others to type after a |.",
    "type": "The kind of event, shown beside its text.",
    "dark_text": "Shown in the dark.",
    "name": "Its name, with no article. Add others to type after a |. If only one language has it in the plural, "
    "end the name with (plural) or (singular).",
    "form": "Its name as sentences need it, in the form that the context ends with. German wants the accusative.",
    "to": "The room as an exit names it.",
    "aliases": f"Other names to type. {_TYPED}",
    "read": "Shown when it is read.",
    "fixed": "Why it cannot be taken.",
    "set": "A text that is kept in a variable, and shown later.",
    "value": "A value, as it is shown inside sentences.",
    "answer": f"An answer that the reader may type. {_TYPED}",
    "synonyms": f"Verbs that mean the same. {_TYPED}",
    "word": f"What the player types for this. The first is the one that is shown. {_TYPED}",
    "message": "A built-in sentence.",
}
_SECTIONS = {"states": "state", "events": "event", "things": "thing", "pages": "page", "mends": "mend"}


class Notes:
    def __init__(self, manuscript: Manuscript) -> None:
        self._sources = manuscript.sources
        self._folder = os.path.dirname(manuscript.model.files[0]) or os.curdir
        self._files: dict[Source, str] = {}
        self._start = path_to("states", manuscript.model.start)
        self._section: Part | None = None

    def location(self, line: Line) -> str:
        if line.kind == "message":
            return ""
        place = line.part.subject.place
        if place.source not in self._files:
            name = printable(os.path.relpath(place.source.name, self._folder)).replace(os.sep, "/").replace("\n", " ")
            # gettext's way to keep a name with a space in one piece.
            self._files[place.source] = f"\u2068{name}\u2069" if " " in name else name
        return f"{self._files[place.source]}:{_start_of(line).line}"

    def about(self, line: Line) -> list[str]:
        """A section's first line, and its text, also say what leads to it."""
        part, notes = line.part, []
        if (section := part.section) is not self._section or line.context == f"{section.path}/text":
            self._section = section
            notes += ["The story starts here."] * (section.path == self._start)
            if sources := self._sources.get(section.path):
                ways = "; ".join(map(_way, sources[:_MOST_SOURCES])) + "; …" * (len(sources) > _MOST_SOURCES)
                notes.append(f"Reached from {ways}.")
        words = [_KINDS.get(line.key.partition("/")[0], "")]
        if isinstance(event := part.subject, Event):
            option = _option_of(part.around if line.key == "label" else part)
            words += (
                [f"It follows {_quoted(option)}."] if option and line.key not in ("command", "exit", "reason") else []
            )
            words += [f"Only if {event.condition.written}."] if event.condition and line.key != "reason" else []
            words += [f"It leads to {event.to}."] if event.to is not None else []
        words += line.note.strip(), "Its line breaks are kept." * bool(line.prose and line.prose.verbatim)
        notes += filter(None, [" ".join(filter(None, words))])
        return [note if note.isprintable() else printable(" ".join(note.split())) for note in notes]


def _start_of(line: Line) -> Place:
    """A text keeps no place, so its first letters are looked for among the lines of the part that has it."""
    place = line.part.subject.place
    text, start = place.source.text, place.start
    for length in (24, 8):
        if (found := text.find(line.source[:length], start, start + _FURTHEST)) >= 0:
            if text.find("\n", start, found) < 0:
                break
            depth = indentation(place.source.line_text(place.line))
            if isinstance(line.part.subject, Model) or not _outdent(depth).search(text, start, found + 1):
                return Place(place.source, found, found)
    return place


@cache
def _outdent(depth: int) -> re.Pattern[str]:
    return re.compile(rf"\n {{0,{depth}}}[^\s#]")


def _option_of(part: Part | None) -> Option | None:
    return part and (part.subject if isinstance(part.subject, Option) else _option_of(part.around))


def _quoted(option: Option) -> str:
    caption = option.caption
    return f"“{caption if len(caption) <= _QUOTED else shorten(caption, _QUOTED)}”"


def _way(part: Part) -> str:
    section, option = part.section, _option_of(part)
    where = f"the {_SECTIONS[section.key]} {section.id}" if section.id else "anywhere"
    return f"{where}, by {_quoted(option)}" if option else where
