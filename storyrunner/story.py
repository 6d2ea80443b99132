"""Loading a story."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from storyrunner.findings.finding import Finding, Log, StoryError
from storyrunner.model.reading import read_model
from storyrunner.model.story import Model
from storyrunner.support.memory import collector_paused
from storyrunner.syntax.decoding import check_size, read_source, text_source

if TYPE_CHECKING:
    from storyrunner.core.program import Program


class Story:
    """A story that is free of errors. Get one from `load` or `loads`; any number of games can share it."""

    def __init__(self, model: Model, warnings: list[Finding]) -> None:
        self._model = model
        self._warnings = warnings

    @property
    def title(self) -> str | None:
        return self._model.title

    @property
    def author(self) -> str | None:
        return self._model.author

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


def _checked(story: object) -> Story:
    if not isinstance(story, Story):
        raise TypeError(f"Expected a Story, not {type(story).__name__}. Get one from storyrunner.load(path).")
    return story


def draft_of(story: Story) -> Draft:
    return Draft(story._model, story._warnings)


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
