"""Converting a Twine story, and the account of how it went."""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from storyrunner.support.graphs import reachable
from storyrunner.support.memory import collector_paused
from storyrunner.twine.conversion.book import Book
from storyrunner.twine.conversion.formulas import as_kind, clean
from storyrunner.twine.conversion.routes import destinations
from storyrunner.twine.conversion.story import Converted
from storyrunner.twine.passages import Notice, Origin, Passage, TwineStory
from storyrunner.twine.syntax.terms import shown
from storyrunner.twine.syntax.tree import Lost, Reason, Remark, plain_text, walk
from storyrunner.twine.writing.comments import Commenter, unconverted
from storyrunner.twine.writing.document import Formula, Item, Map, Prose, comment, dump
from storyrunner.twine.writing.events import EventWriter
from storyrunner.twine.writing.order import only_prose
from storyrunner.twine.writing.prose import escaped
from storyrunner.twine.writing.states import StateWriter


@dataclass(frozen=True)
class Import:
    yaml: str
    title: str
    format: str
    passages: list[Passage]
    """Those with story in them: not the scripts, style sheets and other wrapping."""
    states: int
    unlinked: int
    """How many passages no chain of links leads to."""
    losses: list[Lost]
    lacks_logic: bool
    notices: list[Notice]
    broken_links: list[tuple[str, Origin]]
    endings: list[Passage]
    part_endings: list[Passage]
    """They have a way out only under some condition."""
    restarts: list[Passage]
    """They lead only to the start, so they may be meant as endings."""
    left_to_play: list[str]
    renamed: dict[str, str]

    @property
    def mistakes(self) -> list[Lost]:
        return [lost for lost in self.losses if lost.reason is Reason.SYNTAX]

    def whole(self, only_logic: bool = False) -> int:
        """How many passages have nothing in them, or no logic, that stays behind."""
        damaged = {lost.origin.passage for lost in self.losses if lost.is_logic or not only_logic}
        return sum(passage not in damaged for passage in self.passages)


def convert(twine: TwineStory) -> Import:
    """Raises TwineError if there is no story to convert."""
    # Each step walks a passage by recursion, and macros may nest a hundred deep.
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, 5000))
    try:
        with collector_paused():
            return _convert(twine)
    finally:
        sys.setrecursionlimit(usual)


def _convert(twine: TwineStory) -> Import:
    book = Book(twine)
    story = Converted(book)
    commenter = Commenter()
    events = EventWriter(story.formulas, commenter)
    opening = commenter.lines(story.notes)
    document = Map(_heading(twine, book), spaced=True)
    status = events.prose.text(only_prose(story.status))
    states = StateWriter(story, events)
    closing = commenter.lines(_left_over(story))
    if missing := [*book.unconverted, *_mark_states(story, states.states, commenter.losses.values())]:
        document.entries["unconverted"] = list(missing)
    if next(iter(states.states)) != book.start.name:
        document.entries["start"] = book.start.name
    if status:
        document.entries["status"] = status
    if variables := _variables(story):
        document.entries["vars"] = Map(variables, opening)
    else:
        document.comments = opening
    if events.named:
        document.entries["events"] = Map(events.named, spaced=True)
    document.entries["states"] = Map(dict(states.states), spaced=True)
    order = {passage: index for index, passage in enumerate(twine.passages)}
    return Import(
        yaml=dump(document) + "".join(f"\n{line}" for line in comment(closing)) + "\n" * bool(closing),
        title=twine.title,
        format=book.format,
        passages=list(book.trees),
        states=len(states.states),
        unlinked=len(story.pages) - len(reachable([book.start.name], story.onward.__getitem__)),
        losses=sorted(commenter.losses.values(), key=lambda lost: (order[lost.origin.passage], lost.origin.start)),
        lacks_logic=any("unconverted" in part.entries for part in (document, *states.states.values())),
        notices=book.notices,
        broken_links=story.broken_links,
        endings=[page.passage for page in states.endings],
        part_endings=[page.passage for page in states.part_endings],
        restarts=[p.passage for p in story.pages.values() if set(destinations(p.body)) == {book.start.name}],
        left_to_play=sorted(story.left_to_play),
        renamed=_renamed(story),
    )


def _mark_states(story: Converted, states: dict[str, Map], losses: Iterable[Lost]) -> list[str]:
    """Say on each state what logic it lacks. Returns what all of them lack, as in a header, and what has no state."""
    lacks = {name: unconverted(walk(page.body)) for name, page in story.pages.items()}
    counts = Counter(note for notes in lacks.values() for note in notes)
    everywhere = [note for note, count in counts.items() if count == len(lacks) > 1]
    for name, notes in lacks.items():
        if own := [note for note in notes if not counts[note] == len(lacks) > 1]:
            states[name].entries = {"unconverted": list(own), **states[name].entries}
    return everywhere + [note for note in unconverted(losses) if note not in counts]


def _heading(twine: TwineStory, book: Book) -> dict[str, Item]:
    author, subtitle = (" ".join(plain_text(book.trees[p]) for p in book.part(part)) for part in ("author", "subtitle"))
    words = {"title": " ".join(twine.title.split()), "author": author.removeprefix("by "), "intro": escaped(subtitle)}
    return {key: Prose(clean(text)) if key == "intro" else clean(text) for key, text in words.items() if text}


def _variables(story: Converted) -> dict[str, Item]:
    variables = story.formulas.variables
    starts = {variables.name(name): value.value for name, value in story.start_values.items()}
    entries: dict[str, Item] = {}
    for variable in variables.used():
        value = as_kind(starts.get(variable.name), variable.kind)
        if isinstance(value, str):
            looks_typed = value.strip().lower() in ("true", "false") or any(map(str.isdigit, value))
            entries[variable.name] = Map({"start": value, "type": "text"}, compact=True) if looks_typed else value
        else:
            entries[variable.name] = Formula(shown(value))
    return entries


def _left_over(story: Converted) -> list[Lost | Remark]:
    """What has found no place in a state."""
    book = story.book
    placed = (node for page in story.pages.values() for node in walk(page.body) if isinstance(node, Lost))
    unplaced = (node for tree in book.trees.values() for node in walk(tree) if isinstance(node, Lost))
    notes = [Remark(f"{passage.name}:\n{passage.text}") for passage in book.notes]
    unused = [replace(node, inert=True) for node in walk(story.unused_widgets) if isinstance(node, Lost)]
    unused += [Lost(Reason.MACRO, w.origin, "This widget is never used.", inert=True) for w in story.unused_widgets]
    return [*placed, *unused, *unplaced, *book.set_aside, *notes]


def _renamed(story: Converted) -> dict[str, str]:
    """The writer's own variables that cannot keep their names."""
    return {
        name: variable.name
        for name, variable in story.formulas.variables.all.items()
        if variable.name and name[0] == "$" and name[1:].isidentifier() and name[1:] != variable.name
    }
