"""Making and filling in .po files, as a translator's editor would."""

from pathlib import Path
from textwrap import dedent

import storyrunner
from storyrunner.findings.finding import Log
from storyrunner.story import model_of
from storyrunner.translation.po_file import po_text, read_po
from storyrunner.translation.updating import update_file


class Project:
    def __init__(self, folder, text, language="es", name="story.yaml"):
        self.path, self.language = Path(folder, name), language
        self.po = self.path.with_suffix(f".{language}.po")
        self.edit(text)

    def edit(self, text, update=True):
        self.path.write_text(dedent(text), encoding="utf-8")
        return self.update() if update else None

    def update(self):
        return update_file(model_of(self.story), self.language, str(self.po), Log())

    @property
    def story(self):
        return storyrunner.load(self.path)

    @property
    def entries(self):
        return [entry for entry in read_po(str(self.po), Log()).entries if not entry.is_header]

    def live(self):
        """The translations by their sources. A fuzzy one has a `?` before it."""
        entries = (entry for entry in self.entries if not entry.is_obsolete)
        return {entry.source: "?" * ("fuzzy" in entry.flags) + entry.words for entry in entries}

    def obsolete(self):
        return {entry.source: entry.words for entry in self.entries if entry.is_obsolete}

    def fill(self, words):
        """`words` is a function of the entry, or has translations by context or by source."""
        entries = read_po(str(self.po), Log()).entries
        for entry in entries[1:]:
            new = words(entry) if callable(words) else words.get(entry.context, words.get(entry.source))
            if new is not None and not entry.is_obsolete:
                entry.words, entry.flags = new, set()
        self.po.write_text(po_text(entries), encoding="utf-8", newline="\n")
        return self

    def game(self, seed=0):
        return storyrunner.Game(self.story.translated(self.language), seed=seed)

    def findings(self):
        return [each for each in storyrunner.check(self.path, quick=True).findings if each.file == str(self.po)]
