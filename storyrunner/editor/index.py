"""One reading of a story, with where each of its names is defined and used."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

from storyrunner.checks.check import check_draft
from storyrunner.editor.spelling import exact
from storyrunner.findings.finding import Finding, Log, StoryError
from storyrunner.model import keys
from storyrunner.model.mentions import Mention, Term, noting_mentions
from storyrunner.model.story import HERE, PLAYER, Model
from storyrunner.project.file_kinds import has_walkthrough_name, includes_of, text_of
from storyrunner.project.search import folders_above
from storyrunner.project.stories import bundled_stories
from storyrunner.story import read_draft
from storyrunner.support.files import files_under
from storyrunner.support.places import Place
from storyrunner.support.words import nfc
from storyrunner.syntax.decoding import read_source
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, elements
from storyrunner.syntax.yaml.reader import Reader
from storyrunner.walkthrough.conditions import read_names
from storyrunner.walkthrough.reading import draft_walkthrough, locate_story

Kind = Literal["state", "event", "thing", "variable"]
KINDS: dict[str, Kind] = {
    **dict.fromkeys(("state", "room"), "state"),
    "event": "event",
    **dict.fromkeys(("item", "character", "item or character"), "thing"),
    **dict.fromkeys(("flag", "variable", "flag or variable"), "variable"),
}
"""By what a mention wants. A `place` is a state or a thing."""


class Symbol(NamedTuple):
    kind: Kind
    """Flags and formulas count as variables, since they share their names."""
    name: str


class Walk(NamedTuple):
    path: str
    mentions: list[Mention]
    findings: list[Finding]


class Index:
    def __init__(self, path: str) -> None:
        """Raises OSError."""
        self.path = path
        with noting_mentions() as self.mentions:
            self.draft = read_draft(path)
        self.model = self.draft.model
        self._trees: dict[str, Node | None] = {}

    @cached_property
    def findings(self) -> list[Finding]:
        return check_draft(self.path, self.draft, quick=True).findings

    @cached_property
    def files(self) -> list[str]:
        return self.model.files if self.model else [self.path, *includes_of(self.path, text_of(self.path) or "")]

    @cached_property
    def definitions(self) -> dict[Symbol, Place]:
        return {symbol: place for symbol, place, _ in parts_of(self.model)} if self.model else {}

    def symbol_of(self, mention: Mention) -> Symbol | None:
        if mention.wanted != "place":
            return Symbol(KINDS[mention.wanted], mention.name)
        if not self.model or mention.name in (PLAYER, HERE):
            return None
        state = self.model.states.get(mention.name)
        is_thing = mention.name in self.model.things and not (state and state.room)
        return Symbol("thing" if is_thing else "state", mention.name)

    def uses(self, symbol: Symbol, walks: Iterable[Walk] = ()) -> list[Scalar | Term]:
        mentions = chain(self.mentions, *(walk.mentions for walk in walks))
        return [each.place for each in mentions if each.name == symbol.name and self.symbol_of(each) == symbol]

    def at(self, file: str, offset: int, walks: Iterable[Walk] = ()) -> tuple[Symbol, Place] | None:
        """The name that touches this offset of a file, which is named as in its places."""

        def is_there(place: Place) -> bool:
            around = place.scalar if isinstance(place, Term) else place
            if not around.start <= offset <= around.end or around.source.name != file:
                return False
            return around is place or exact(place).start <= offset <= exact(place).end

        for mention in chain(self.mentions, *(walk.mentions for walk in walks)):
            if is_there(mention.place) and (symbol := self.symbol_of(mention)):
                return symbol, exact(mention.place)
        written = (each for each in self.definitions.items() if is_there(each[1]))
        return next(((symbol, exact(place)) for symbol, place in written if spells(place, symbol)), None)

    def tree(self, file: str) -> Mapping | None:
        """The model keeps no nodes around its parts, so the file is read again."""
        if file not in self._trees:
            self._trees[file] = None
            with suppress(OSError, StoryError):
                self._trees[file] = Reader(Log(), keys.VOCABULARY).read(read_source(file, Log()))
        root = self._trees[file]
        return root if isinstance(root, Mapping) else None

    def entries(self, file: str) -> Iterator[tuple[str, Scalar, Node | None]]:
        """What the file defines: the top-level key, the name, and its value. A listed flag has none."""
        root = self.tree(file)
        for section, (_, value) in root.entries.items() if root else ():
            for element in elements(value) if section in keys.INCLUDED.keys else ():
                if isinstance(element, Mapping):
                    yield from ((section, *entry) for entry in element.entries.values())
                elif isinstance(element, Scalar) and section == "flags" and element.text:
                    yield section, element, None

    def walk(self, path: str) -> Walk:
        log = Log()
        with noting_mentions() as mentions, suppress(StoryError):
            walk = draft_walkthrough(path, log)
            if self.model:
                read_names(walk, self.model, log)
        return Walk(path, mentions, log.findings)

    def walks(self, home: str | None) -> list[Walk]:
        """Those in the story's repository. Outside one, those in `home` if that is near, or else in its folder."""
        above = [os.path.realpath(folder) for folder in folders_above(self.path)]
        folder = home if home and os.path.realpath(home) in above[:3] else os.path.dirname(self.path)
        folder = above[-1] if os.path.exists(os.path.join(above[-1], ".git")) else folder or os.curdir
        paths = filter(has_walkthrough_name, files_under(folder))
        return [self.walk(path) for path in paths if self._may_be_played_by(path)]

    def _may_be_played_by(self, path: str) -> bool:
        try:
            return story_of(path, Log()) == os.path.realpath(self.path)
        except OSError:
            return False
        except StoryError as error:
            # One that cannot be read is taken for this story's if it speaks of it.
            is_unread = any(finding.rule == "syntax" for finding in error.findings)
            return is_unread and os.path.basename(self.path) in (text_of(path) or "")


def story_of(walkthrough: str, log: Log) -> str:
    """Its real path. Raises StoryError or OSError."""
    return os.path.realpath(locate_story(draft_walkthrough(walkthrough, log), bundled_stories()))


def parts_of(model: Model) -> Iterator[tuple[Symbol, Place, tuple[str, ...]]]:
    """Each with its place and its `was`."""
    for id, state in model.states.items():
        yield Symbol("state", id), state.place, state.was
    for id, event in model.events.items():
        yield Symbol("event", id), event.place, event.was
    for id, thing in model.things.items():
        yield Symbol("thing", id), thing.place, thing.was
    for name, variable in model.variables.items():
        yield Symbol("variable", name), variable.place, variable.was
    for name, formula in model.formulas.items():
        yield Symbol("variable", name), formula.place, ()


def spells(definition: Place, symbol: Symbol) -> bool:
    """Health, and the `death` that comes with it, are defined by a number."""
    return isinstance(definition, Scalar) and nfc(definition.text) == symbol.name
