"""All that takes grammar, worked out beforehand: the catalogue, the forms of names, plural rules and labels."""

from collections.abc import Container
from functools import cache
from itertools import chain
from typing import Any

from storyrunner.core.program import Program, Thing
from storyrunner.core.steps import ANY_DIRECTION, ANYTHING_ELSE, Offer
from storyrunner.messages import Catalogue, capital
from storyrunner.messages.catalogue import Entry
from storyrunner.messages.plurals import CATEGORIES, plural_rule
from storyrunner.messages.templates import form_in, parse
from storyrunner.rendering.describe import exit_word
from storyrunner.rendering.menu import _WORDED, _usual_label

# The sections and the entries that the runtime can show.
_SHOWN = (
    "list",
    "game",
    "menu",
    "save",
    "line",
    "advice",
    "help.story_over",
    "help.stuck",
    "help.ways_on",
    "help.ways_on_for_good",
)
_SHOWN_IN_WORLDS = (
    *("command", "done.put", "things", "details", "exit.all", "go", "toward", "take", "drop", "open", "close"),
    *("talk", "unseen", "no_use.doing", "ask"),
)
# The numbers that settle a plural rule: those below 100, the last two digits of the rest, and round thousands.
_TELLING = (*range(100), *range(1100, 1200), *range(10**6, 2 * 10**6, 1000))


def wording(program: Program, sections: Container[str], languages: set[str], has_capitals: bool) -> dict[str, Any]:
    catalogue = program.catalogue
    wanted = {*_SHOWN, *(_SHOWN_IN_WORLDS if program.world.places or program.world.things else ())}
    entries = {
        id: entry
        for id, entry in (catalogue.entries | catalogue.page_entries).items()
        if any(name in wanted or name in sections for name in (id, id.partition(".")[0]))
    }
    languages = languages | {entry["language"] for entry in entries.values() if isinstance(entry, dict)}
    return {
        "language": program.language,
        "healthName": program.health_name or catalogue.message("menu.health_name"),
        "messages": {id: _entry(entry) for id, entry in entries.items()},
        "plurals": {language: _plural_table(language) for language in sorted(languages)},
        "titleCase": _title_case() if has_capitals else {},
    }


def _entry(entry: Entry) -> Any:
    if isinstance(entry, dict):
        variants = [_entry(entry[category]) if category in entry else None for category in CATEGORIES]
        return {"by": entry["by"], "language": entry["language"], "variants": variants}
    first, rest = parse(entry)
    holes = (([name, form_in(styles) or "", *styles], after) for name, styles, after in rest)
    return [part for part in chain([first], *holes) if part]


@cache
def _plural_table(language: str) -> str:
    """A digit for the category of each telling number. Browsers' own rules vary with their age."""
    category = plural_rule(language).category
    return "".join(str(CATEGORIES.index(category(number))) for number in _TELLING).rstrip(str(len(CATEGORIES) - 1))


@cache
def plural_positions(language: str, count: int) -> list[int]:
    """Which of so many texts each category takes."""
    rule = plural_rule(language)
    examples = {rule.category(number): number for number in _TELLING}
    return [rule.position(examples.get(category, 0), count) for category in CATEGORIES]


def _title_case() -> dict[str, str]:
    letters = map(chr, chain(range(0x80, 0x2000), range(0xFB00, 0xFB18)))
    return {letter: letter.title() for letter in letters if letter.title() != letter.upper()}


def name_forms(catalogue: Catalogue, thing: Thing) -> dict[str, Any]:
    forms = {form: catalogue.name(thing, form) for form in ("", *sorted(catalogue.forms))}
    return {"forms": forms, "agrees": CATEGORIES.index("other" if catalogue.is_plural(thing) else "one")}


def labels(program: Program, offer: Offer) -> dict[str, Any]:
    """For an offer that has commands."""
    catalogue, first = program.catalogue, offer.commands[0]
    named = [[noun for noun in command[1::2] if isinstance(noun, int)] for command in offer.commands]
    row: dict[str, Any] = {
        "typed": offer.typed_in(catalogue),
        "usual": _usual_label(offer) if offer.built_in else capital(offer.typed_in(catalogue)),
        "about": sorted({*chain(*named), *([] if offer.thing is None else [offer.thing])}),
    }
    if offer.exit is not None:
        row["exit"], room = (word := exit_word(program, offer)), offer.leads_to
        if room and room.room and room.id != offer.state and room.heading.lower() not in word.lower():
            from storyrunner.messages.english import signpost

            id, name = signpost(room.heading, room.article)
            row["signpost"] = [room.visits, catalogue.message(id, exit=word, room=name)]
    if not offer.built_in and not offer.label and first not in (ANY_DIRECTION, ANYTHING_ELSE):
        own: list[list[int]] = [] if offer.thing is None else [[]]
        alike = [
            things
            for things, command in zip(named, offer.commands, strict=False)
            if things and command[::2] == first[::2]
        ]
        row["listedWith"] = [alike if named[0] else own, own or [things for things in named if things]]
        if first.verb in _WORDED and isinstance(first.noun, int) and not first.preposition:
            label = catalogue.message(f"command.{first.verb}", thing=program.world.things[first.noun])
            row["worded"] = [first.noun, capital(label)]
    return row
