"""All that there is to translate in a story, in reading order."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from storyrunner.core.program import Program
from storyrunner.core.steps import Command, path_to
from storyrunner.core.text import Prose
from storyrunner.messages import catalogue_for
from storyrunner.model.reading_order import Manuscript, Part, wordings
from storyrunner.model.story import Model, StateDef, ThingDef
from storyrunner.parser.tokens import words_of
from storyrunner.parser.vocabulary import RESERVED, Vocabulary
from storyrunner.translation.markup import markup, paragraphs

BAR = " | "
_PREPOSITIONS = {"exit.to": "to ", "exit.to_the": "to the "}


class Line(NamedTuple):
    context: str
    """The id of its text in the core, with the paragraph's number from the second on."""
    source: str
    kind: Literal["prose", "words", "list", "value", "message"]
    """A `value` shares its context with others, and is known by its source."""
    part: Part
    key: str
    note: str = ""
    prose: Prose | None = None

    @property
    def id(self) -> tuple[str, str]:
        """Its `msgctxt` and `msgid`, which cannot hold two control characters."""
        return _writable(self.context), _writable(self.source)


def _writable(words: str) -> str:
    return words.replace("\x00", "\ufffd").replace("\x04", "\ufffd")


def paragraph_context(id: str, number: int) -> str:
    return id if number == 1 else f"{id}/{number}"


def is_reserved(command: str) -> bool:
    return Command(" ".join(words_of(command))) in RESERVED


class _Room(NamedTuple):
    name: str
    article: str | None
    forms: dict[str, str] | None
    plural: bool | None = None


class Original:
    """A story that is to be translated. It is compiled only if its commands or answers need that."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.manuscript = Manuscript(model)
        self.catalogue = catalogue_for(model.language, tuple(model.messages.items()))

    @cached_property
    def program(self) -> Program:
        from storyrunner.compiler.story import compile_story

        return compile_story(self.model)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.program)

    def lines(self, forms: list[str]) -> Iterator[Line]:
        """`forms` are those of a name that the translation's sentences use."""
        chapters = set()
        for part in self.manuscript.parts():
            subject = part.subject
            if isinstance(subject, StateDef) and subject.chapter and subject.chapter not in chapters:
                chapters.add(subject.chapter)
                yield Line("story/chapter", subject.chapter, "value", part, "chapter")
            elif part.key in ("vars", "formulas"):
                for value in self.manuscript.values[part.id]:
                    yield Line(f"{part.path}/value", value, "value", part, "value")
            yield from self._wordings(part, forms)
        yield from self._typed_words()

    def _wordings(self, part: Part, forms: list[str]) -> Iterator[Line]:
        for key, words in wordings(part):
            id = f"{part.path}/{key}"
            if isinstance(words, tuple):
                for number, (prose, when) in enumerate(paragraphs(words), 1):
                    if (source := markup(prose)).strip():
                        yield Line(paragraph_context(id, number), source, "prose", part, key, when, prose)
            elif isinstance(words, list):
                if typed := [each for each in words if each.strip() and not is_reserved(each)]:
                    yield Line(id, BAR.join(typed), "list", part, key)
            # The forms of a name take the place of its article, and each language has its own words for directions.
            elif key != "article" and not (key == "exit" and self.vocabulary.exit_commands(words)[0].verb == "go"):
                yield Line(id, words, "list" if key in ("name", "exit") else "words", part, key)
                if forms and key in ("name", "title"):
                    yield from self._forms(part, forms)

    def _forms(self, part: Part, forms: list[str]) -> Iterator[Line]:
        subject = part.subject
        is_behind_an_exit = any(each.key == "exits" for each in self.manuscript.sources.get(part.path, ()))
        if isinstance(subject, ThingDef):
            for form in forms:
                yield Line(f"{part.path}/forms/{form}", self.catalogue.name(subject, form), "words", part, "form")
        elif isinstance(subject, StateDef) and (room := subject.room) and is_behind_an_exit:
            id, name = self.catalogue.signpost(_Room(subject.heading, room.article, room.forms))
            yield Line(f"{part.path}/forms/to", _PREPOSITIONS.get(id, "") + name, "words", part, "to")

    def _typed_words(self) -> Iterator[Line]:
        for verb, synonyms in self.model.verbs.items():
            if typed := BAR.join(filter(str.strip, (verb, *synonyms))):
                part = Part("verbs", path_to("verbs", verb), self.model, None, verb)
                yield Line(f"{part.path}/synonyms", typed, "list", part, "synonyms")
        for name, variable in self.model.variables.items():
            part = Part("vars", path_to("vars", name), variable, None, name)
            for answer in self.program.answers.get(self.program.variables[name], ()) if variable.asked else ():
                if answer.strip():
                    yield Line(f"{part.path}/answer", answer, "value", part, "answer")
