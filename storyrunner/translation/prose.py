"""Reading a translated paragraph, by the rules that the story's own text obeys."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from storyrunner.core.text import Alternatives, Fork, Order, Prose, Text
from storyrunner.findings.finding import Finding, Log, StoryError
from storyrunner.model.names import Names
from storyrunner.model.story import Model
from storyrunner.model.text_reading import TextReader
from storyrunner.support.places import Place
from storyrunner.support.words import code, did_you_mean
from storyrunner.syntax.yaml.nodes import Scalar


class ProseReader(TextReader):
    def __init__(self, model: Model, language: str) -> None:
        # Reading marks variables as used, which a translation must not do for the story.
        variables = {name: replace(each) for name, each in model.variables.items()}
        formulas = {name: replace(each) for name, each in model.formulas.items()}
        super().__init__(replace(model, language=language, variables=variables, formulas=formulas), Log())
        self.names = _Names(self.model, self.log, [])
        self._lists: Iterator[Alternatives] = iter(())

    def translated(self, words: Scalar, original: Prose, context: str) -> tuple[Text, list[Finding]]:
        """The text is of no use if there are findings."""
        self.log = self.names.log = Log()
        self._uses, self._meters, self._lists, self.owner = {}, [], _lists(original), context
        text: Text = ()
        with suppress(StoryError):
            text = self._parsed(replace(words, style="|") if original.verbatim else words)
            self.check_types()
        for finding in self.log.findings:
            is_plural = finding.place.source.text.startswith("{plural", finding.place.start)
            finding.rule = "missing-plural" if is_plural and "`plural` has" in finding.message else "bad-translation"
        return text, self.log.findings

    def _alternatives(self, order: Order, texts: tuple[Text, ...]) -> Alternatives:
        """Each list falls as the original's does, so that a reader who changes language sees the same variation."""
        if original := next(self._lists, None):
            return Alternatives(order, texts, original.salt, original.clock)
        clock = self.owner.startswith(("states/", "things/"))
        return Alternatives(order, texts, self._salt(), "visits" if clock else "moves")


def _lists(paragraph: Prose) -> Iterator[Alternatives]:
    """In the order in which they are closed."""
    for piece, _ in paragraph.runs:
        if isinstance(piece, Fork):
            for inner in (each for text in piece.texts for each in text if isinstance(each, Prose)):
                yield from _lists(inner)
            if isinstance(piece, Alternatives):
                yield piece


class _Names(Names):
    def unknown(self, kind: str, name: str, place: Place, known: Collection[str], help: str | None = None) -> None:
        """Each use is reported, and a translator cannot add a name to the story."""
        meant = self._suggest(kind, name, known)
        help = (
            did_you_mean(name, meant) if meant else "Names in braces are not translated: write it as the original does."
        )
        self.log.add("unknown-name", place, f"The story has no {kind} {code(name)}.", help)
