"""Reading and writing .po files, with nothing of the translator's lost.

Babel parses the entries and spells the strings. Its `Catalog` and `write_po` are passed by: they drop unknown headers,
a repeated entry and the flags of an obsolete one, and wrap a long previous text into lines that gettext refuses.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, PoFileParser, escape, normalize, unescape

from storyrunner.findings.finding import Log, StoryError
from storyrunner.support.places import Place, Source
from storyrunner.support.words import code, nfc
from storyrunner.syntax.decoding import read_source, text_source
from storyrunner.syntax.yaml.nodes import Scalar

_STRING = r'"(?:[^"\\]++|\\[\\"abfnrtv])*+"'
_LINE = re.compile(rf"(?:#~\s*+)?(msgctxt|msgid|msgstr)?\s*+({_STRING})")
_PREVIOUS = re.compile(rf"#~?\|\s*+(msgid\b)?\s*+({_STRING})")
_CHARSET = re.compile(r"(charset=)([-\w]+)", re.IGNORECASE)
_MSGSTR = re.compile(rf"^[^\S\n]*+msgstr\s*+((?:{_STRING}\s*+)+)", re.MULTILINE)
_MAY_FOLLOW = {"msgctxt": ("msgid",), "msgid": ("msgstr",), "msgstr": ("msgctxt", "msgid")}
# Babel adds these to whatever has a `%` or a brace, and they would make editors refuse a good translation.
_GUESSED_FLAGS = {"python-format", "python-brace-format", ""}
_END = ('msgctxt "end of file"', 'msgid ""', 'msgstr ""')


@dataclass(slots=True, eq=False)
class Entry:
    context: str
    source: str
    words: str = ""
    """The translation."""
    flags: set[str] = field(default_factory=set)
    comments: list[str] = field(default_factory=list)
    """The translator's."""
    previous: str | None = None
    """The source that a fuzzy translation was made for."""
    is_obsolete: bool = False
    line: int = 0
    """Of its `msgid`, if it was read from a file."""
    notes: Iterable[str] = ()
    location: str = ""
    """These two are written afresh each time, and never read."""

    @property
    def is_header(self) -> bool:
        return not self.source and not self.context

    @property
    def is_finished(self) -> bool:
        """Spaces alone translate only spaces, such as those between sentences."""
        return bool(self.words.strip() if self.source.strip() else self.words) and "fuzzy" not in self.flags


@dataclass
class PoFile:
    source: Source
    entries: list[Entry]

    def scalar(self, entry: Entry) -> Scalar:
        """An entry's translation, as a text that knows its place."""
        found = _MSGSTR.search(self.source.text, self.source.line_starts[entry.line - 1])
        start, end = (found.start(1), found.start(1) + len(found[1].rstrip())) if found else (0, 0)
        return Scalar(self.source, start, end, entry.words, '"')


def read_po(path: str, log: Log) -> PoFile:
    """Raises StoryError unless all of it can be read, or OSError."""
    source = _decoded(path, log)
    messages, lines = _Messages(), source.text.split("\n")
    try:
        PoFileParser(messages, abort_invalid=True).parse([*_checked(source, lines, log), *_END])
    except PoFileError as error:
        _refuse(source, error.lineno, log, "This entry is cut in two.", "Put its comments above its first line.")
    *entries, end = (_entry(message, lines) for message in messages.read)
    if end.comments:
        entries = entries or [Entry("", "")]
        entries[-1].comments += end.comments
    return PoFile(source, entries)


def _decoded(path: str, log: Log) -> Source:
    """A file that is not Unicode is in the character set that its header names, if it names one."""
    noted = Log()
    try:
        source = read_source(path, noted)
    except StoryError as error:
        failure = error.findings[0]
        log.stop("bad-po-file", failure.place, failure.message, failure.help.replace("the story", "the translation"))
    for guess in noted.findings:
        with suppress(LookupError, UnicodeError):
            if (declared := _CHARSET.search(source.text)) and not declared[2].lower().startswith("utf"):
                return text_source(path, Path(path).read_bytes().decode(declared[2]))
        log.add(guess.rule, guess.place, guess.message, guess.help)
    return source


def _checked(source: Source, lines: list[str], log: Log) -> Iterator[str]:
    """Line for line, as Babel needs it. It would take a string with no closing quote, and cut its last letter."""
    last, last_line, in_previous = "msgstr", 0, False
    for number, line in enumerate(map(str.strip, lines)):
        if line[:2] in ("#.", "#:", "") or line == "#~":
            yield ""
        elif found := _LINE.fullmatch(line):
            if found[1] and found[1] not in _MAY_FOLLOW[last]:
                message = f"This `{found[1]}` follows a `{last}`." if last_line else "This `msgstr` has no `msgid`."
                _refuse(source, number, log, message, "Each entry has a `msgctxt`, a `msgid` and a `msgstr`, in turn.")
            last, last_line, in_previous = found[1] or last, number + 1, False
            yield f"{found[1]} {found[2]}" if found[1] else found[2]
        elif line.startswith(("#|", "#~|")):
            found = _PREVIOUS.fullmatch(line)
            in_previous = bool(found and (found[1] or in_previous))
            # Babel keeps only extracted comments apart from the translator's, and drops one that repeats.
            yield f"#. {number} {found[2]}" if found and in_previous else ""
        elif line[0] == "#" and not line.startswith("#~"):
            yield line if line.startswith("#,") else f"# {line[1:]}"
        else:
            _refuse(source, number, log, *_diagnosis(line.removeprefix("#~").strip()))
    if last != "msgstr":
        _refuse(source, last_line - 1, log, "The file ends before this entry's `msgstr`.", "Check that it is whole.")


def _diagnosis(line: str) -> tuple[str, str]:
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "This is the mark of a conflict in a merge.", "Keep one side, and remove the marks."
    if line.startswith(("msgid_plural", "msgstr[")):
        return "A story has no entries with a plural.", "Remove it. Plural forms are written `{plural n: … | …}`."
    if not re.match(r'(msgctxt|msgid|msgstr)\b|"', line):
        return f"{code(line)} is no part of a .po file.", "Put it in straight quotes, or after `#` as a comment."
    if slip := next((each for each in re.findall(r"\\.", line) if each[1] not in '\\"abfnrtv'), None):
        return f"{code(slip)} is not an escape.", "Write the letter itself. For a backslash, write `\\\\`."
    return (
        "The quotes on this line do not pair.",
        'Put the words between straight quotes, and write one inside as `\\"`.',
    )


def _refuse(source: Source, index: int, log: Log, message: str, help: str) -> NoReturn:
    line = min(index + 1, len(source.line_starts))
    start = source.line_starts[line - 1]
    log.stop("bad-po-file", Place(source, start, start + len(source.line_text(line))), message, help)


class _Messages(Catalog):
    """Keeps every entry as it comes."""

    def __init__(self) -> None:
        super().__init__()
        self.read: list[Message] = []

    def __setitem__(self, id: Any, message: Message) -> None:
        self.read.append(message)


def _entry(message: Message, lines: list[str]) -> Entry:
    line = message.lineno or 0
    parts = message.auto_comments
    previous = "".join([unescape(part.partition(" ")[2]) for part in parts]) if parts else None
    is_obsolete = line <= len(lines) and lines[line - 1].lstrip().startswith("#~")
    context, source, words = nfc(message.context or ""), nfc(str(message.id)), nfc(str(message.string))
    flags = message.flags - _GUESSED_FLAGS
    return Entry(context, source, words, flags, message.user_comments, previous, is_obsolete, line)


def po_text(entries: Iterable[Entry]) -> str:
    """To be written as UTF-8. Lines are not wrapped, so that a changed sentence is one changed line."""
    return "\n".join(map(_written, entries))


def _written(entry: Entry) -> str:
    prefix = "#~ " if entry.is_obsolete else ""
    lines = [f"# {comment}".rstrip() for comment in entry.comments]
    lines += [f"#. {note}" for note in entry.notes]
    if entry.location:
        lines.append(f"#: {entry.location}")
    if entry.flags:
        lines.append(f"#, {', '.join(sorted(entry.flags))}")
    if entry.previous and "fuzzy" in entry.flags:
        lines.append(_field("#~| " if entry.is_obsolete else "#| ", "msgid", entry.previous))
    if entry.context:
        lines.append(_field(prefix, "msgctxt", entry.context))
    words = _CHARSET.sub(r"\1UTF-8", entry.words) if entry.is_header else entry.words
    lines += _field(prefix, "msgid", entry.source), _field(prefix, "msgstr", words), ""
    return "\n".join(lines)


def _field(prefix: str, keyword: str, words: str) -> str:
    return prefix + keyword + " " + (normalize(words, prefix, width=0) if "\n" in words else escape(words))
