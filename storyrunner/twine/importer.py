"""Converting a Twine story, and the account of how it went."""

import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fractions import Fraction

from storyrunner.support.memory import collector_paused
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.formulas import as_kind, clean
from storyrunner.twine.conversion.parsed_story import ParsedStory
from storyrunner.twine.conversion.pipeline import Conversion
from storyrunner.twine.passages import Lost, Reason, Remark, TwineStory
from storyrunner.twine.terms import shown
from storyrunner.twine.traversal import find, plain_text, walk
from storyrunner.twine.writing.comments import Commenter, unconverted
from storyrunner.twine.writing.events import EventWriter
from storyrunner.twine.writing.prose import escaped
from storyrunner.twine.writing.states import StateWriter
from storyrunner.twine.writing.step_order import only_prose
from storyrunner.twine.writing.yaml_emitter import Formula, Item, Map, Prose, Row, comment, dump

# While logic is missing, these findings may be due to that alone.
_UNFOUNDED = ["trap", "unreachable", "never-offered", "never-fires", "unused"]


@dataclass(frozen=True)
class Import:
    yaml: str
    twine: TwineStory
    story: Conversion
    writer: StateWriter
    losses: list[Lost]
    lacks_logic: bool

    @property
    def mistakes(self) -> list[Lost]:
        return [lost for lost in self.losses if lost.reason is Reason.SYNTAX]

    def whole(self, only_logic: bool = False) -> int:
        """How many passages have nothing in them, or no logic, that stays behind."""
        damaged = {lost.origin.passage for lost in self.losses if lost.is_logic or not only_logic}
        return sum(passage not in damaged for passage in self.story.parsed.trees)


def convert(twine: TwineStory) -> Import:
    """Raises TwineError if there is no story to convert."""
    # Each step walks a passage by recursion, and macros may nest a hundred deep.
    with ExitStack() as afterwards, collector_paused():
        afterwards.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))
        return _convert(twine)


def _convert(twine: TwineStory) -> Import:
    story = Conversion(parsed := ParsedStory(twine))
    commenter, events = Commenter(), EventWriter(story.formulas)
    opening, status = commenter.lines(story.notes), events.prose.text(only_prose(story.status))
    pages: dict[str, Item] = {}
    for name, (title, body) in story.side_pages.items():
        text = events.prose.text(only_prose(body)) or ""
        pages[name] = Map({"text": text} if title == name else {"title": clean(title), "text": text})
    states = StateWriter(story, events, commenter)
    closing = commenter.lines(_left_over(story))
    missing: list[Item] = [*parsed.unconverted, *_mark_states(story, states.states, commenter.losses.values())]
    lacks_logic = bool(missing) or any("unconverted" in state.entries for state in states.states.values())
    variables = _variables(story)
    author, subtitle = (" ".join(plain_text(parsed.trees[p]) for p in parsed.parts[k]) for k in ("author", "subtitle"))
    entries: dict[str, Item | None] = {
        "title": clean(" ".join(twine.title.split())),
        "author": clean(author.removeprefix("by ")),
        "intro": Prose(clean(escaped(subtitle))),
        "unconverted": missing,
        "ignore": Row(_UNFOUNDED if lacks_logic else ["unused"] * _reads_less(story)),
        "start": parsed.start.name * (next(iter(states.states)) != parsed.start.name),
        "status": status,
        "vars": Map(variables, opening) if variables else None,
    }
    sections = {"pages": pages, "events": events.named, "states": dict[str, Item](states.states)}
    entries |= {key: Map(section, spaced=True) for key, section in sections.items() if section}
    document = Map({key: item for key, item in entries.items() if item}, [] if variables else opening, spaced=True)
    order = {passage: index for index, passage in enumerate(twine.passages)}
    losses = sorted(commenter.losses.values(), key=lambda lost: (order[lost.origin.passage], lost.origin.start))
    yaml = dump(document) + "".join(f"\n{line}" for line in comment(closing)) + "\n" * bool(closing)
    return Import(yaml, twine, story, states, losses, lacks_logic)


def _mark_states(story: Conversion, states: dict[str, Map], losses: Iterable[Lost]) -> list[str]:
    """Say on each state what logic it lacks. Returns what all of them lack, as in a header, and what has no state."""
    lacks = {name: unconverted(walk(page.body)) for name, page in story.pages.items()}
    counts = Counter(note for notes in lacks.values() for note in notes)
    everywhere = [note for note, count in counts.items() if count == len(lacks) > 1]
    for name, notes in lacks.items():
        if own := [note for note in notes if not counts[note] == len(lacks) > 1]:
            states[name].entries = {"unconverted": list(own), **states[name].entries}
    return everywhere + [note for note in unconverted(losses) if note not in counts]


def _reads_less(story: Conversion) -> bool:
    """A variable goes unread only because of how the story was converted, so `unused` would not be true of it."""
    unread = [name for name, v in story.formulas.variables.all.items() if v.name and v.name not in story.formulas.read]
    read = {name.partition(".")[0] for name in queries.reads(story.parsed.everything if unread else ())}
    return any(name[0] == "_" or name.split(".")[0].split()[0] in read for name in unread)


def _variables(story: Conversion) -> dict[str, Item]:
    variables = story.formulas.variables
    starts = {variables.name(name): value.value for name, value in story.start_values.items()}
    entries: dict[str, Item] = {}
    for variable in (variable for variable in variables.all.values() if variable.name):
        start = starts.get(variable.name)
        value = as_kind(int(Fraction(start) * variable.scale) if start and variable.scale > 1 else start, variable.kind)
        if isinstance(value, str):
            looks_typed = value.strip().lower() in ("true", "false") or any(map(str.isdigit, value))
            entries[variable.name] = Map({"start": value, "type": "text"}, compact=True) if looks_typed else value
        elif variable.bound:
            numbers = {"start": value, "min": -variable.bound, "max": variable.bound}
            entries[variable.name] = Map({key: Formula(number) for key, number in numbers.items()}, compact=True)
        else:
            entries[variable.name] = Formula(shown(value))
    return entries


def _left_over(story: Conversion) -> list[Lost | Remark]:
    """What has found no place in a state."""
    parsed = story.parsed
    notes = [Remark(f"{passage.name}:\n{passage.text}") for passage in parsed.notes]
    unused = [replace(node, inert=True) for node in find(story.unused_widgets, Lost)]
    unused += [Lost(Reason.MACRO, w.origin, "This widget is never used.", inert=True) for w in story.unused_widgets]
    return [*unused, *find(parsed.everything, Lost), *parsed.set_aside, *notes]
