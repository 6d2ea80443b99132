"""The outline of a file: its states by chapter, and then whatever else it defines."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from storyrunner.editor.index import Index
from storyrunner.editor.yaml_edits import entry_end
from storyrunner.support.places import Place
from storyrunner.support.words import nfc


class Heading(NamedTuple):
    name: str
    section: str
    """The top-level key that it stands under. Empty for a chapter, or for such a key."""
    detail: str
    whole: Place
    id: Place
    children: list["Heading"]


def outline(index: Index, file: str) -> Iterator[Heading]:
    """A chapter that is broken up by another is listed once for each stretch, since an outline's parts nest."""
    states, parts = index.model.states if index.model else {}, []
    for section, key, value in sorted(index.entries(file), key=lambda entry: entry[1].start):
        state = states.get(nfc(key.text)) if section == "states" else None
        whole = Place(key.source, key.start, entry_end(key, value) if value else key.end)
        group = section if section != "states" else state and state.chapter
        parts.append((group, Heading(key.text, section, (state and state.title) or "", whole, key, [])))
    for group, members in groupby(parts, lambda part: part[0]):
        children = [heading for _, heading in members]
        first, last = children[0], children[-1]
        if group:
            yield Heading(group, "", "", Place(first.id.source, first.whole.start, last.whole.end), first.id, children)
        else:
            yield from children
