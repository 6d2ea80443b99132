"""`storyrunner stats`: how long a story is."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

from storyrunner.cli import console
from storyrunner.cli.options import complete_story
from storyrunner.cli.wrapping import columns
from storyrunner.manuscript.readings import Reading, sample_readings
from storyrunner.manuscript.stats import COUNTS, counts_by_chapter
from storyrunner.project.stories import find_story
from storyrunner.story import load, model_of, program_of
from storyrunner.support.memory import collector_paused
from storyrunner.support.words import plural, printable, shorten


@click.command(short_help="Count a story's words, states, options and endings.")
@click.argument("story", shell_complete=complete_story)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--seed", type=int, default=0, metavar="N", help="Take another sample of readings.")
def command(story: str, as_json: bool, seed: int) -> int:
    """Count the words, states, options and endings of STORY, by chapter and in all, and the words in a typical reading.

    Each Chinese or Japanese character counts as a word.
    """
    loaded = load(find_story(story))
    with collector_paused():
        chapters = counts_by_chapter(model_of(loaded))
        typical = _typical(sample_readings(program_of(loaded), seed), seed)
    total = sum(chapters.values(), Counter[str]())
    if as_json:
        rows = [{"chapter": chapter, **_figures(counts)} for chapter, counts in chapters.items()]
        document = {"title": loaded.title, **_figures(total), "chapters": rows, "typical_reading": typical}
        console.out(json.dumps(document, indent=2))
        return 0
    named = [(chapter or "In no chapter", counts) for chapter, counts in chapters.items()] if any(chapters) else []
    console.out("\n".join([*_table(loaded.title or story, [*named, ("In all", total)]), "", *_in_words(typical)]))
    return 0


def _figures(counts: Counter[str]) -> dict[str, int]:
    return {name: counts[name] for name in COUNTS}


def _typical(readings: list[Reading], seed: int) -> dict[str, Any]:
    ended = [reading for reading in readings if reading.ending]
    words = sorted(reading.words for reading in ended)
    return {
        "words": _mean(words),
        "short": words[len(words) // 10] if words else None,
        "long": words[len(words) * 9 // 10] if words else None,
        "won": _mean([reading.words for reading in ended if reading.ending == "win"]),
        "moves": _mean([reading.moves for reading in ended]),
        "method": "sampled",
        "seed": seed,
        "readings": len(readings),
        "unfinished": len(readings) - len(ended),
    }


def _mean(numbers: list[int]) -> int | None:
    return round(sum(numbers) / len(numbers)) if numbers else None


def _table(title: str, rows: list[tuple[str, Counter[str]]]) -> list[str]:
    cells = [(name, [f"{counts[each]:,}" for each in COUNTS]) for name, counts in rows]
    cells = [(printable(shorten(name, 38)), figures) for name, figures in [(title, [*map(str.title, COUNTS)]), *cells]]
    width = max(columns(name) for name, _ in cells)
    return [name + " " * (width - columns(name)) + "".join(f"{each:>10}" for each in row) for name, row in cells]


def _in_words(typical: dict[str, Any]) -> Iterator[str]:
    words, won, readings = typical["words"], typical["won"], plural(typical["readings"], "sampled reading")
    if words is None:
        yield f"The length of a typical reading is not known: of {readings}, none came to an ending."
        return
    yield f"A typical reading has about {plural(words, 'word')}, in {plural(typical['moves'], 'move')}."
    if won not in (None, words):
        yield f"One that is won has about {plural(won, 'word')}."
    spread = f"{typical['short']:,} to " * (typical["short"] < typical["long"]) + plural(typical["long"], "word")
    yield f"From {readings}, most of which have {spread}."
    if typical["unfinished"]:
        yield f"Left out: {typical['unfinished']:,} of them, which came to no ending."
