"""Quick fixes: the corrections that findings carry, and defining a name that is missing."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from storyrunner.editor.index import Index
from storyrunner.editor.spelling import as_written, exact, in_order
from storyrunner.editor.yaml_edits import add_definition
from storyrunner.findings.finding import Edit, Finding
from storyrunner.model.story import HEALTH
from storyrunner.support.words import code

_TO_WRITE = "To be written."
_NEW: dict[str, tuple[str, Any]] = {
    "state": ("states", {"text": _TO_WRITE}),
    "room": ("states", {"text": _TO_WRITE, "items": []}),
    "event": ("events", {"text": _TO_WRITE}),
    "item": ("items", {"description": _TO_WRITE}),
    "character": ("characters", {"description": _TO_WRITE}),
    "flag": ("vars", False),
    "variable": ("vars", 0),
}


class Action(NamedTuple):
    title: str
    edits: list[Edit]
    is_preferred: bool


def actions_for(finding: Finding, index: Index | None) -> Iterator[Action]:
    if finding.fix:
        edits = in_order(each for edit in finding.fix for each in as_written(edit))
        is_name = finding.fix[0].is_name
        yield Action(f"Change to {code(finding.fix[0].text)}" if is_name else finding.help, edits, True)
    if finding.rule != "unknown-name" or not index or finding.file not in index.files:
        return
    at = exact(finding.place).start
    there = (each for each in index.mentions if finding.place.holds(each.place) and exact(each.place).start == at)
    if (mention := next(there, None)) and mention.name != HEALTH and (root := index.tree(finding.file)):
        for noun in mention.wanted.replace("place", "room").split(" or "):
            section, value = _NEW[noun]
            if edits := [*add_definition(root, section, mention.name, value, at)]:
                yield Action(f"Create the {noun} {code(mention.name)}", edits, False)
