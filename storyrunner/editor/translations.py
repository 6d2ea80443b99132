"""Renaming inside a story's .po files. A library would write each file afresh, and change its layout."""

import re
from collections.abc import Iterator

from storyrunner.core.expression import Expr
from storyrunner.core.printing import spelled
from storyrunner.core.steps import path_to
from storyrunner.editor.index import Index, Symbol
from storyrunner.editor.spelling import escaped
from storyrunner.findings.finding import Edit, Log
from storyrunner.model.mentions import Term, noting_mentions
from storyrunner.model.text_reading import TextReader
from storyrunner.project.translations import translation_files
from storyrunner.support.places import Place, Source
from storyrunner.syntax.decoding import read_source
from storyrunner.syntax.yaml.nodes import Scalar

# An obsolete entry, or an earlier wording, is behind `#~` or `#|`.
_STRING = r'"((?:[^"\\\n]|\\.)*+)"'
_FIELD = re.compile(rf"^[#~| \t]*+(msg\w+)(?:\[\d+\])?((?:(?:\s|#[~|]+)*+{_STRING})+)", re.MULTILINE)
_LETTER = re.compile(r"\\.|.")
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": "\r"}
_SECTIONS = {"state": ("states",), "thing": ("things",), "event": ("events",), "variable": ("vars", "formulas")}


def translation_edits(index: Index, symbol: Symbol, new: str) -> Iterator[Edit]:
    for path in translation_files(index.path).values():
        source, context = read_source(path, Log()), ""
        for field in _FIELD.finditer(source.text):
            if field[1] != "msgctxt" and "{" not in field[2]:
                continue
            strings = re.compile(_STRING).finditer(source.text, *field.span(2))
            letters = [letter for string in strings for letter in _LETTER.finditer(source.text, *string.span(1))]
            text = "".join(_ESCAPES.get(letter[0], letter[0][-1]) for letter in letters)
            if field[1] == "msgctxt":
                changes = _in_context(context := text, symbol, new)
            else:
                # The braces of a built-in sentence are its holes.
                changes = iter(()) if context.startswith("messages/") else _in_text(text, index, symbol, new)
            for start, end, words in changes:
                # A name that a line's end cuts in two leaves its quotes where they are.
                places = _stretches(source, letters[start:end])
                yield from (Edit(place, "" if at else escaped(words, '"')) for at, place in enumerate(places))


def _stretches(source: Source, letters: list[re.Match[str]]) -> list[Place]:
    places: list[Place] = []
    for letter in letters:
        if places and places[-1].end == letter.start():
            places[-1].end = letter.end()
        else:
            places.append(Place(source, *letter.span()))
    return places


def _in_context(context: str, symbol: Symbol, new: str) -> Iterator[tuple[int, int, str]]:
    for section in _SECTIONS[symbol.kind]:
        if f"{context}/".startswith(f"{(old := path_to(section, symbol.name))}/"):
            yield 0, len(old), path_to(section, new)
    if symbol.kind == "variable" and (assigned := re.search(rf"/set/({re.escape(symbol.name)})(?:/|$)", context)):
        yield *assigned.span(1), new


def _in_text(text: str, index: Index, symbol: Symbol, new: str) -> Iterator[tuple[int, int, str]]:
    assert index.model
    with noting_mentions() as mentions:
        reader = TextReader(index.model, Log())
        reader.text(Scalar(Source("", text), 0, len(text), text, '"'))
        reader.check_types()
    for mention in mentions:
        if isinstance(mention.place, Term) and index.symbol_of(mention) == symbol:
            yield *mention.place.span, spelled(Expr("id", value=new))
