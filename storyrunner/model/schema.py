"""The JSON Schema of a story, made from the table of keys.

An editor gives YAML's scalars types, which a story's do not have: `text: 42` is a number to it. So wherever a
story takes text, the schema takes any scalar. What only the whole story can show, such as whether a state
exists, is left to `check`.
"""

from typing import Any

from storyrunner.findings.rule import story_rules
from storyrunner.messages.catalogue import catalogue_for, originals
from storyrunner.messages.languages import SHIPPED
from storyrunner.model import keys
from storyrunner.model.fields import TRUTHS

Schema = dict[str, Any]

_SCALAR: Schema = {"type": ["string", "number", "boolean", "null"]}


def story_schema(included: bool = False) -> Schema:
    """The schema of a story's main file, or of a file that it includes."""
    root = section_schema(keys.INCLUDED if included else keys.STORY)
    if not included:
        root |= {"type": "object", "anyOf": [{"required": ["states"]}, {"required": ["include"]}]}
    parts = {
        name: section_schema(section) for name, section in keys.SECTIONS.items() if name not in ("story", "included")
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A file that a storyrunner story includes" if included else "A storyrunner story",
        **root,
        "definitions": parts | _REPEATED,
    }


def section_schema(section: keys.Section, more_shapes: dict[str, Schema] | None = None) -> Schema:
    shapes = _SHAPES | (more_shapes or {})
    properties = {
        name: {"description": key.description, **_beside(shapes[key.shape])} for name, key in section.keys.items()
    }
    return {"type": ["object", "null"], "properties": properties | _MERGE, "additionalProperties": False}


def _beside(schema: Schema) -> Schema:
    """Validators ignore whatever stands beside a `$ref`, a description too."""
    return {"allOf": [schema]} if "$ref" in schema else schema


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _by_kind(mapping: Schema, other: Schema) -> Schema:
    """Unlike `anyOf`, this lets an editor underline the one key that is wrong."""
    return {"if": {"type": "object"}, "then": mapping, "else": other}


def _list(element: Schema) -> Schema:
    """A list, or one element in its place."""
    return {"if": {"type": "array"}, "then": {"items": element}, "else": element}


def _named(value: Schema) -> Schema:
    return {"type": ["object", "array", "null"], "maxItems": 0, "properties": _MERGE, "additionalProperties": value}


def _word(*words: str, also: tuple[Any, ...] = ()) -> Schema:
    """The words for an editor to offer, and a pattern that takes them in any letter case."""
    any_case = "|".join("".join(f"[{letter}{letter.upper()}]" for letter in word) for word in words)
    return {"anyOf": [{"enum": [*words, *also, None]}, {"type": "string", "pattern": f"^({any_case})$"}]}


_MERGE = {"<<": {"description": "Copies the keys of an anchor, as in `<<: *name`."}}
_WHOLE: Schema = {"type": ["integer", "string", "null"], "pattern": r"^\s*[-+]?[0-9]+\s*$"}
_TRUTH = _word(*TRUTHS, also=(True, False))
_OPTION = _by_kind(_ref("option"), _SCALAR)
_REPEATED: dict[str, Schema] = {
    "text": {"if": {"type": "array"}, "then": {"items": _ref("text")}, "else": _by_kind(_ref("paragraph"), _SCALAR)},
    "rewording": _by_kind(_named(_by_kind(_named(_SCALAR), _list(_SCALAR))), _list(_SCALAR)),
    "events": _list(_by_kind(_ref("event"), _SCALAR)),
    "options": _by_kind(
        {**_named(_OPTION), "propertyNames": {"not": {"enum": [*keys.NOT_LABELS]}}},
        _list(_OPTION),
    ),
}
_MESSAGES = {
    id: {"description": entry if isinstance(entry, str) else entry["other"], **_beside(_ref("rewording"))}
    for id, entry in originals().items()
}
_FORMS = sorted({form for language in SHIPPED for form in catalogue_for(language).forms})
_SHAPES: dict[str, Schema] = {
    **dict.fromkeys(("id", "line", "value", "expression"), _SCALAR),
    **dict.fromkeys(("ids", "lines"), _list(_SCALAR)),
    **dict.fromkeys(("text", "texts"), _ref("text")),
    **dict.fromkeys(("amounts", "places"), _named(_SCALAR)),
    "language": _SCALAR | {"examples": [*SHIPPED]},
    "names by form": _named(_SCALAR) | {"propertyNames": {"examples": _FORMS}},
    "whole": _WHOLE,
    "truth": _TRUTH,
    "chance": {
        "type": ["number", "string", "null"],
        "minimum": 0,
        "maximum": 100,
        "pattern": r"^\s*([0-9.]+\s*%?|[0-9]+\s*/\s*[0-9]+)\s*$",
    },
    "ending": {"anyOf": [_word("win", "lose", "neutral"), _TRUTH]},
    "style": _word("choices", "adventure"),
    "type": _word("number", "flag", "text"),
    "rules": _list({"enum": [*story_rules(), None]}),
    "health": _by_kind(_ref("health"), _WHOLE),
    "flags": _list(_by_kind(_named(_by_kind(_ref("flag"), _TRUTH)), _SCALAR)),
    "assignments": _list(_by_kind(_named(_ref("text")), _SCALAR)),
    "events": _ref("events"),
    "draws": _list(_ref("draw")),
    "options": _ref("options"),
    "exits": _named(_OPTION),
    "promises": _list(_ref("promise")),
    "messages by id": _named(_ref("rewording")) | {"properties": _MERGE | _MESSAGES},
    "synonyms": _named(_list(_SCALAR)),
    "talk": {"anyOf": [_ref("event"), _ref("text")]},
    "wanders": _ref("wanders"),
    "allow": _ref("allow"),
    "pages by id": _named(_by_kind(_ref("page"), _ref("text"))),
    "states by id": _named(_ref("state")),
    "events by id": _named(_ref("named_event")),
    "variables by name": _named(_by_kind(_ref("variable"), _SCALAR)),
    "items by id": _named(_by_kind(_ref("item"), _ref("text"))),
    "characters by id": _named(_by_kind(_ref("character"), _ref("text"))),
}
