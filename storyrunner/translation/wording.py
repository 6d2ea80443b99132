"""The words of a translation that are fit to use, and what is wrong with the rest."""

import re
from collections import defaultdict
from collections.abc import Callable

from storyrunner.core.expression import fold
from storyrunner.core.text import Text, plain
from storyrunner.findings.finding import Log
from storyrunner.messages.catalogue import originals, split_id
from storyrunner.messages.rewording import flaws
from storyrunner.support.places import Place
from storyrunner.support.words import code, series
from storyrunner.syntax.markup import is_plain
from storyrunner.syntax.markup_slips import ORDERS
from storyrunner.translation import matching
from storyrunner.translation.lines import Line, Original
from storyrunner.translation.po_file import Entry, PoFile
from storyrunner.translation.prose import ProseReader
from storyrunner.translation.sentences import NOTHING, SECTION, all_lines, inherited, name_forms

_BETWEEN = re.compile(r"[|｜\n]")
_KEYWORD = re.compile(rf"\{{\s*({'|'.join(('if', 'else', 'end', 'plural', *ORDERS))})\b")


class Wording:
    """All by their contexts. What is missing here is shown in the original."""

    def __init__(self, original: Original, language: str, file: PoFile, log: Log) -> None:
        self.texts: dict[str, Text] = {}
        self.words: dict[str, str] = {}
        self.lists: dict[str, list[str]] = {}
        self.values: dict[str, dict[str, str]] = defaultdict(dict)
        self.answers: dict[str, dict[str, str]] = defaultdict(dict)
        """For each variable, the answer that each translated one stands for, by its folded form."""
        self.messages: dict[str, str] = {}
        self._original, self._file, self._log = original, file, log
        self._reader = ProseReader(original.model, language)
        self.forms = name_forms(language, file.entries)
        self._entries: dict[str, Entry] = {}
        lines = all_lines(original, language, file.entries)
        live = [entry for entry in file.entries if not entry.is_obsolete]
        work = sorted((entry for entry in live if entry.words), key=lambda entry: not entry.is_finished)
        found = list(zip(lines, matching.unchanged([line.id for line in lines], work), strict=True))
        self.lines = len(lines)
        self.translated = sum(self._take(line, entry) for line, entry in found if entry and entry.is_finished)
        self.fuzzy = sum("fuzzy" in entry.flags for _, entry in found if entry)
        known = {(entry.context, entry.source) for entry in live}
        self.missing = sum(not entry and line.id not in known for line, entry in found)
        """The lines that the file lacks, since the story has been edited."""
        self._settle_messages([pair for pair in found if pair[0].kind == "message"], inherited(original, language))

    def place(self, context: str) -> Place:
        return self._file.scalar(self._entries[context])

    def drop_words(self, is_meant: Callable[[str], bool]) -> list[str]:
        """Leave out the entries that bear on what is typed, if they have such words. Gives their contexts."""
        messages = (SECTION + id for id in self.messages if id.startswith(("words.", "way.", "toward.")))
        named = (
            context for context in (*self.words, *self.texts) if "/forms/" in context or context.endswith("/label")
        )
        contexts = (*self.lists, *named, *messages)
        dropped = [each for each in contexts if each in self._entries and is_meant(self._entries[each].words)]
        for context in dropped:
            for table in (self.lists, self.words, self.texts, self.messages):
                table.pop(context.removeprefix(SECTION), None)
        self.translated -= len(dropped)
        return dropped

    def _take(self, line: Line, entry: Entry) -> bool:
        self._entries[line.context] = entry
        if line.prose:
            return self._take_prose(line, entry)
        if line.key == "message":
            return self._take_message(line, entry)
        words, several = _one_line(entry.words), [*filter(None, map(_one_line, _BETWEEN.split(entry.words)))]
        if line.key == "answer":
            return self._take_answers(line, entry, several)
        if line.key == "word":
            self.messages[line.part.id] = ", ".join(several)
        elif line.kind == "value":
            # The spaces at the ends of a value join it to a sentence.
            self.values[line.context][line.source] = words if line.key == "chapter" else entry.words
        elif line.kind == "words":
            self.words[line.context] = words
        elif several:
            self.lists[line.context] = several
        return line.kind != "list" or bool(several)

    def _take_prose(self, line: Line, entry: Entry) -> bool:
        assert line.prose
        if is_plain(entry.words) and not line.prose.verbatim:
            self.texts[line.context] = plain(entry.words.strip())
            return True
        text, findings = self._reader.translated(self._file.scalar(entry), line.prose, line.context)
        for finding in findings:
            self._log.add(finding.rule, finding.place, finding.message, _keyword_help(line, entry) or finding.help)
        if text and not findings:
            self.texts[line.context] = text
        return line.context in self.texts

    def _take_message(self, line: Line, entry: Entry) -> bool:
        words = "" if entry.words == NOTHING else entry.words
        found = list(flaws(originals()[line.part.id], words, self.forms if self._original.model.things else ()))
        for start, end, message, help in found:
            self._log.add("bad-translation", self._file.scalar(entry).part(start, end), message, help)
        if not found:
            self.messages[line.context.removeprefix(SECTION)] = words
        return not found

    def _take_answers(self, line: Line, entry: Entry, answers: list[str]) -> bool:
        """One that the story already takes for another answer would hide that."""
        program, meanings = self._original.program, self.answers[line.part.id]
        if not meanings:
            meanings.update((fold(each), each) for each in program.answers[program.variables[line.part.id]])
        fit = [answer for answer in answers if meanings.setdefault(fold(answer), line.source) == line.source]
        for answer in (answer for answer in answers if answer not in fit):
            message = f"{code(answer)} already stands for the answer {code(meanings[fold(answer)])}."
            self._log.add("same-translation", self._file.scalar(entry), message, "Use other words for one of the two.")
        if fit:
            self.values[f"{line.part.path}/value"].setdefault(line.source, fit[0])
        return bool(fit)

    def _settle_messages(self, found: list[tuple[Line, Entry | None]], standing: dict[str, str]) -> None:
        """A sentence is used only with all of its plural forms."""
        forms: dict[str, dict[str, Entry | None]] = defaultdict(dict)
        for line, entry in found:
            forms[line.part.id][line.context.removeprefix(SECTION)] = entry
        for entries in forms.values():
            given = [id for id in entries if id in self.messages]
            if given and len(given) < len(entries):
                self.translated -= len(given)
                for id in given:
                    del self.messages[id]
                if empty := [code(split_id(id)[1]) for id, entry in entries.items() if not entry]:
                    message = f"This sentence has no form for {series(empty, 'or')}."
                    help = f"Translate the entries beside it, whose contexts end in {series(empty)}."
                    self._log.add("missing-plural", self.place(SECTION + given[0]), message, help)
        done = {split_id(id)[0] for id in self.messages}
        self.messages = {id: words for id, words in standing.items() if split_id(id)[0] not in done} | self.messages


def _keyword_help(line: Line, entry: Entry) -> str:
    """For `{si wet}`, which has all of the original's braces and not their keywords."""
    kept = _KEYWORD.findall(entry.words)
    lost = [code(word) for word in dict.fromkeys(_KEYWORD.findall(line.source)) if word not in kept]
    if not lost or entry.words.count("{") < line.source.count("{"):
        return ""
    return f"The keywords in braces are not translated: write {series(lost)} as the original does."


def _one_line(words: str) -> str:
    """A no-break space stays."""
    return re.sub(r"[ \t\r\n]+", " ", words).strip()
