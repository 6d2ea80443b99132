"""What a published page plays: a story as data, and the script that runs it. web/runtime/data.d.ts gives the form."""

from collections.abc import Container, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from storyrunner.publish.edition.tables import Tables
from storyrunner.publish.edition.wording import wording
from storyrunner.publish.minifying import minified
from storyrunner.story import Story, program_of
from storyrunner.support.memory import collector_paused

RUNTIME = Path(__file__).parent.parent / "web" / "runtime"
# A constant has to be defined before another file uses it at its top level.
_FILES = "numbers strings situation messages text describe menu interpreter matching saves typing game api".split()


def edition(story: Story, sections: Container[str] = ()) -> dict[str, Any]:
    """`sections` has the sections and the ids of the catalogue that the page needs beside the runtime's."""
    program = program_of(story)
    with collector_paused():
        tables = Tables(program)
        return tables.write() | wording(program, sections, tables.languages, tables.has_capitals)


def editions(stories: Iterable[Story], sections: Container[str] = ()) -> list[dict[str, Any]]:
    """A story and its translations. Each of those holds only the tables in which it differs."""
    first, *others = (edition(story, sections) for story in stories)
    return [first, *({name: table for name, table in other.items() if table != first[name]} for other in others)]


def runtime_source() -> str:
    source = "".join((RUNTIME / f"{name}.js").read_text(encoding="utf-8") for name in _FILES)
    return f'(() => {{"use strict";\n{source}\nreturn runtime;\n}})()'


@cache
def runtime_script() -> str:
    """It defines `storyrunner`."""
    return f"const storyrunner={minified(runtime_source())};"
