"""All that takes grammar, worked out beforehand: the catalogue, the forms of names, plural rules and labels."""

from collections.abc import Container
from functools import cache
from itertools import chain
from typing import Any

from storyrunner.core.program import Program, Thing
from storyrunner.core.steps import Offer
from storyrunner.messages import Catalogue
from storyrunner.messages.catalogue import EUPHONY, Entry
from storyrunner.messages.plurals import CATEGORIES, plural_rule
from storyrunner.messages.templates import form_in, parse
from storyrunner.rendering.describe import exit_word, signposted
from storyrunner.rendering.menu import listed_with, usual_label, worded_label

# The sections and the entries that the runtime can show.
_SHOWN = """list game menu save line advice help.story_over help.stuck help.ways_on help.ways_on_for_good command
    done.put things details exit.all go toward take drop open close talk unseen no_use ask""".split()
# The numbers that settle a plural rule: those below 100, the last two digits of the rest, and round thousands.
_TELLING = (*range(100), *range(1100, 1200), *range(10**6, 2 * 10**6, 1000))


def wording(program: Program, sections: Container[str], languages: set[str], has_capitals: bool) -> dict[str, Any]:
    catalogue = program.catalogue
    entries = {
        id: entry
        for id, entry in (catalogue.entries | catalogue.page_entries).items()
        if any(name in _SHOWN or name in sections for name in (id, id.partition(".")[0]))
    }
    languages = languages | {entry["language"] for entry in entries.values() if isinstance(entry, dict)}
    return {
        "language": program.language,
        "healthName": program.health_name or catalogue.message("menu.health_name"),
        "messages": {id: _entry(entry) for id, entry in entries.items()},
        "plurals": {language: _plural_table(language) for language in sorted(languages)},
        "euphony": EUPHONY.get(catalogue.base, ()),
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
    nouns = {offer.thing, *(noun for command in offer.commands for noun in command)}
    row: dict[str, Any] = {
        "usual": usual_label(program, offer),
        "about": sorted(noun for noun in nouns if isinstance(noun, int)),
    }
    if offer.exit is not None:
        row["exit"], room = exit_word(program, offer), offer.leads_to
        if room and room.id != offer.state and (words := signposted(program, offer)):
            row["signpost"] = [room.visits, words]
    if not offer.built_in and not offer.label:
        row["listedWith"] = [listed_with(program, offer, is_open) for is_open in (False, True)]
        if words := worded_label(program, offer):
            row["worded"] = [offer.commands[0].noun, words]
    return row
