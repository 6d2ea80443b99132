"""Opening one translation of a story."""

from dataclasses import replace
from typing import NamedTuple

from storyrunner.core.program import Program
from storyrunner.findings.finding import Finding, Log
from storyrunner.model.story import Model, Option
from storyrunner.parser.glossary import glossary_of
from storyrunner.support.words import code
from storyrunner.translation.commands import CommandTranslator
from storyrunner.translation.lines import Original
from storyrunner.translation.po_file import read_po
from storyrunner.translation.program import translated_program
from storyrunner.translation.progress import Progress
from storyrunner.translation.wording import Wording


class Translation(NamedTuple):
    model: Model
    """The original's, with the title, the author and the description in translation."""
    program: Program
    progress: Progress
    findings: list[Finding]


def open_translation(original: Original, language: str, path: str) -> Translation:
    """Raises StoryError if the file cannot be read, or OSError. An entry with a mistake is left in the original."""
    log = Log()
    wording = Wording(original, language, read_po(path, log), log)
    program = translated_program(original, language, wording)
    if lost := CommandTranslator(original, program, wording, log).translate():
        _give_back_words(lost, program, wording, log)
        program = translated_program(original, language, wording)
        CommandTranslator(original, program, wording, log).translate()
    description = wording.words.get("story/description", original.model.description)
    model = replace(original.model, title=program.title, author=program.author, description=description)
    progress = Progress(language, path, wording.lines, wording.translated, wording.fuzzy, wording.missing)
    return Translation(model, program, progress, log.findings)


def _give_back_words(lost: list[Option], program: Program, wording: Wording, log: Log) -> None:
    """Names, verbs or other commands have taken the words of these options, which could then never be picked."""
    tokens = glossary_of(program).tokens
    needed = {word for option in lost for command in option.commands for word in tokens(command)}
    for context in wording.drop_words(lambda words: not needed.isdisjoint(tokens(words.replace("|", " ")))):
        message = f"With these words, the player could not type {code(lost[0].caption)}."
        log.add("same-translation", wording.place(context), message, "Translate that command, or use other words here.")
