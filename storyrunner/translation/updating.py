"""Writing a translation's file, or bringing it up to date with the story."""

import os
from dataclasses import replace
from typing import NamedTuple

from babel.messages.plurals import get_plural

from storyrunner.findings.finding import Log
from storyrunner.messages.languages import babel_locale, english_name
from storyrunner.model.story import Model
from storyrunner.support.files import write_atomically
from storyrunner.support.words import printable, shorten
from storyrunner.translation import matching
from storyrunner.translation.lines import Original
from storyrunner.translation.notes import Notes
from storyrunner.translation.po_file import Entry, po_text, read_po
from storyrunner.translation.progress import Progress
from storyrunner.translation.sentences import all_lines

_ADVICE = """\
Keep what is in braces, such as {gold}, but translate the words in {if wet}this{else}that{end} and {cycle: a | b}.
Stars mark *emphasis*, and a line break starts a paragraph. A line that is empty or fuzzy is shown in the original."""


class Update(NamedTuple):
    progress: Progress
    changed: int
    """Those that have become fuzzy in this update."""
    removed: int
    """The translations that have become obsolete in it."""


def update_file(model: Model, language: str, path: str, log: Log) -> Update:
    """Raises StoryError if the file cannot be read whole, or OSError. It is then left as it is."""
    old = read_po(path, log) if os.path.lexists(path) else None
    entries, update = updated(Original(model), language, path, old.entries if old else [])
    text = po_text(entries)
    if not old or text != old.source.text or log.findings:
        write_atomically(path, text)
    return update


def updated(original: Original, language: str, path: str, old: list[Entry]) -> tuple[list[Entry], Update]:
    header = next((entry for entry in old if entry.is_header), Entry("", ""))
    lines = all_lines(original, language, old)
    ids, notes = [line.id for line in lines], Notes(original.manuscript)
    work = _without_repeats([entry for entry in old if entry is not header])
    kept = matching.unchanged(ids, [entry for entry in work if entry.words or entry.comments or entry.flags])
    taken = set(kept)
    known = {(entry.context, entry.source) for entry in work if entry not in taken and not entry.is_obsolete}
    spare = [entry for entry in work if entry not in taken and (entry.words or entry.comments)]
    # A line that the file already had is not changed, even if its translator has emptied it.
    new = [at for at, id in enumerate(ids) if not kept[at] and id not in known]
    heirs = dict(zip(new, matching.changed([ids[at] for at in new], spare), strict=True))
    entries = []
    for at, line in enumerate(lines):
        entry = Entry(*ids[at], notes=notes.about(line), location=notes.location(line))
        if before := kept[at] or heirs.get(at):
            entry.words, entry.comments = before.words, before.comments
            entry.flags, entry.previous = before.flags, before.previous
            if before is not kept[at] and before.words:
                entry.flags = before.flags | {"fuzzy"}
                entry.previous = before.source if before.is_finished else before.previous or before.source
        entries.append(entry)
    inherited = set(heirs.values())
    obsolete = _obsolete(spare, inherited, entries)
    finished = sum(entry.is_finished for entry in entries)
    fuzzy = sum("fuzzy" in entry.flags for entry in entries if entry.words)
    removed = sum(not entry.is_obsolete and entry not in inherited for entry in obsolete)
    update = Update(Progress(language, path, len(entries), finished, fuzzy), len(inherited - {None}), removed)
    if not header.words:
        header = _header(original.model, language, header.comments)
    return [header, *entries, *(replace(entry, is_obsolete=True) for entry in obsolete)], update


def _obsolete(spare: list[Entry], inherited: set[Entry | None], entries: list[Entry]) -> list[Entry]:
    """A finished translation stays even when it has a fuzzy heir, so that it comes back if the edit is undone."""
    is_needed = not all(entry.is_finished for entry in spare)
    live = {(entry.words, *entry.comments) for entry in entries} if is_needed else set()
    return [entry for entry in spare if entry.is_finished or (entry.words, *entry.comments) not in live]


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """A merge can leave one line in the file twice, which gettext refuses. The other translation becomes a comment."""
    firsts: dict[tuple[str, str], Entry] = {}
    for entry in sorted(entries, key=lambda entry: (entry.is_obsolete, not entry.is_finished)):
        first = firsts.setdefault((entry.context, entry.source), entry)
        if first is not entry:
            first.comments = first.comments + [each for each in entry.comments if each not in first.comments]
            if not first.words:
                first.words, first.flags, first.previous = entry.words, entry.flags, entry.previous
            elif entry.words not in ("", first.words):
                first.comments += f"Also translated as: {entry.words}".splitlines()
    return [entry for entry in entries if firsts[entry.context, entry.source] is entry]


def _header(model: Model, language: str, comments: list[str]) -> Entry:
    title = printable(shorten(model.title or os.path.basename(model.files[0])))
    fields = {
        "Project-Id-Version": title,
        "PO-Revision-Date": "",
        "Last-Translator": "",
        "Language-Team": "",
        "Language": language.replace("-", "_"),
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": str(get_plural(babel_locale(language) or "en")),
        "X-Source-Language": model.language.replace("-", "_"),
    }
    comments = [*comments, f"{title}, in {english_name(language)}.", *_ADVICE.splitlines()]
    return Entry("", "", "".join(f"{name}: {value}\n" for name, value in fields.items()), comments=comments)
