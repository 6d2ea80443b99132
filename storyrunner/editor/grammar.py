"""What can stand at a spot. Keys and fixed words come from the schema, and kinds of name from the loader itself."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Literal

from storyrunner.editor.cursor import Path
from storyrunner.model.mentions import Mention, noting_mentions
from storyrunner.model.schema import Schema, section_schema, story_schema
from storyrunner.story import read_draft
from storyrunner.walkthrough import reading

FileKind = Literal["story", "included", "walkthrough"]
BLANK = "any_name"


@cache
def _root(kind: FileKind) -> Schema:
    if kind != "walkthrough":
        return story_schema(kind == "included")
    expect = section_schema(reading.EXPECT, {"expressions": {}})
    shapes = {"expectations": expect | {"items": expect}}
    return section_schema(reading.TOP, shapes | {"steps": {"items": section_schema(reading.STEP, shapes)}})


def _cases(schemas: Iterable[Schema], type: str) -> Iterator[Schema]:
    """All that applies to a value of that JSON type, with references followed."""
    for schema in schemas:
        yield schema
        inner = [*schema.get("allOf", ()), *schema.get("anyOf", ())]
        if "$ref" in schema:
            inner.append(_root("story")["definitions"][schema["$ref"].rpartition("/")[2]])
        if "if" in schema:
            inner.append(schema.get("then" if schema["if"].get("type") == type else "else", {}))
        yield from _cases(inner, type)


def _at(kind: FileKind, path: Path, type: str) -> Iterator[Schema]:
    schemas = [_root(kind)]
    for part in path:
        if part is None:
            found = [each.get("items") for each in _cases(schemas, "array")]
        else:
            cases = _cases(schemas, "object")
            found = [each.get("properties", {}).get(part, each.get("additionalProperties")) for each in cases]
        schemas = list({id(each): each for each in found if isinstance(each, dict)}.values())
    return _cases(schemas, type)


def keys_at(kind: FileKind, path: Path) -> dict[str, str]:
    """Each with its description."""
    found: dict[str, str] = {}
    for schema in _at(kind, path, "object"):
        found = dict.fromkeys(schema.get("propertyNames", {}).get("examples", ()), "") | found
        found = {name: key.get("description", "") for name, key in schema.get("properties", {}).items()} | found
    return found


def words_at(kind: FileKind, path: Path) -> list[str]:
    words = (
        word for schema in _at(kind, path, "string") for word in (*schema.get("enum", ()), *schema.get("examples", ()))
    )
    return [*dict.fromkeys(word for word in words if isinstance(word, str))]


def looked_up(path: Path, value: object, variables: dict[str, object] | None = None) -> Mention | None:
    """How the loader looks up BLANK, in a story that has nothing but this value at this path."""
    for depth, part in reversed([*enumerate(path)]):
        # Some keys of a state are read only if it is a room.
        others: dict[str, object] = {"exits": []} if (path[0], depth) == ("states", 2) else {}
        value = [value] if part is None else others | {part: value}
    story = {"states": {"only": None}, "vars": variables, **value} if isinstance(value, dict) else {}
    with noting_mentions() as mentions, suppress(RecursionError):
        read_draft("", json.dumps(story))
    return next((mention for mention in mentions if mention.name == BLANK), None)
