"""What a published page plays: a story as data. web/runtime/data.d.ts gives the form."""

from collections.abc import Container, Iterable
from typing import Any

from storyrunner.publish.edition.tables import Tables
from storyrunner.publish.edition.wording import wording
from storyrunner.story import Story, program_of
from storyrunner.support.memory import collector_paused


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
