"""Loading a story."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from storyrunner.findings.finding import Finding, Log, StoryError
from storyrunner.messages.languages import language_tag
from storyrunner.model.reading import read_model
from storyrunner.model.story import Model
from storyrunner.project.translations import translations_of
from storyrunner.support.files import for_shell
from storyrunner.support.memory import collector_paused
from storyrunner.support.problems import Problem
from storyrunner.support.words import series
from storyrunner.syntax.decoding import check_size, read_source, text_source

if TYPE_CHECKING:
    from storyrunner.core.program import Program


class Story:
    """A story that is free of errors. Get one from `load` or `loads`; any number of games can share it."""

    def __init__(self, model: Model, warnings: list[Finding]) -> None:
        self._model = model
        self._warnings = warnings
        self._original = self
        self._translated: dict[str, Story] = {}

    @property
    def title(self) -> str | None:
        return self._model.title

    @property
    def author(self) -> str | None:
        return self._model.author

    @property
    def language(self) -> str:
        """Its tag, such as `en` or `pt-BR`."""
        return self._model.language if self._original is self else self._program.language

    @property
    def translations(self) -> list[str]:
        """The languages of the .po files beside it."""
        return [*translations_of(self._model)]

    def translated(self, language: str) -> Story:
        """The same story in one of its `translations`, or in its own language. A save of one loads in any other.

        Raises LookupError if there is no such translation, StoryError if its file cannot be read, or OSError.
        """
        original, tag = self._original, language_tag(language) or language
        if tag == original.language:
            return original
        if tag not in original._translated:
            if not (path := translations_of(original._model).get(tag)):
                raise LookupError(f"The story has no translation into `{language}`.")
            from storyrunner.translation.lines import Original
            from storyrunner.translation.opening import open_translation

            with collector_paused():
                translation = open_translation(Original(original._model), tag, path)
            story = original._translated[tag] = Story(translation.model, translation.findings)
            story._original, story._program = original, translation.program
        return original._translated[tag]

    @cached_property
    def _program(self) -> Program:
        from storyrunner.compiler.story import compile_story

        with collector_paused():
            return compile_story(self._model)

    def __repr__(self) -> str:
        return f"<Story {self.title or self._model.files[0]!r}>"


def model_of(story: Story) -> Model:
    """The model and the program are for this package alone, so they are not attributes of the public class."""
    return _checked(story)._model


def program_of(story: Story) -> Program:
    return _checked(story)._program


def translation_of(story: Story, language: str) -> Story:
    """For a command. `es` and `es-MX` stand in for each other. Raises Problem if there is no such translation."""
    known = [story.language, *story.translations]
    near = (tag for tag in known if tag.partition("-")[0] == language.partition("-")[0])
    if not (tag := language if language in known else next(near, None)):
        path = story._model.files[0]
        help = f"It is in {series(known)}. To start one, run `storyrunner translate {for_shell(path)} {language}`."
        raise Problem(f"`{path}` has no translation into `{language}`.", help)
    return story.translated(tag)


def warnings_of(story: Story) -> list[Finding]:
    """Those of a translation are about its own file, and may be errors in lines that it leaves in the original."""
    return story._warnings


def _checked(story: object) -> Story:
    if not isinstance(story, Story):
        raise TypeError(f"Expected a Story, not {type(story).__name__}. Get one from storyrunner.load(path).")
    return story


def draft_of(story: Story) -> Draft:
    return Draft(story._original._model, story._original._warnings)


class Draft(NamedTuple):
    """A story as far as it could be read, and what is wrong with it."""

    model: Model | None
    findings: list[Finding]

    @property
    def has_errors(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)

    def story(self) -> Story:
        if self.model is None or self.has_errors:
            raise StoryError(self.findings)
        return Story(self.model, self.findings)


def read_draft(path: str | os.PathLike[str], text: str | None = None) -> Draft:
    """Read the file, or `text` under that name. Raises OSError if the file cannot be read."""
    log = Log()
    try:
        with collector_paused():
            if text is None:
                source = read_source(path, log)
            else:
                check_size(os.fspath(path), len(text), log)
                source = text_source(os.fspath(path), text)
            return Draft(read_model(source, log, is_file=text is None), log.findings)
    except StoryError as error:
        return Draft(None, error.findings)


def load(path: str | os.PathLike[str]) -> Story:
    """Read a story from a YAML or JSON file. Raises StoryError if it has errors, or OSError."""
    return read_draft(path).story()


def loads(text: str) -> Story:
    """Read a story from YAML or JSON text. Raises StoryError if it has errors."""
    return read_draft("<story>", text).story()
