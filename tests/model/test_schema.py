"""The JSON Schema and the format reference keep up with the table of keys."""

import json

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

from storyrunner.model.schema import story_schema
from tests.helpers import CASES, STORIES

MAIN_FILES = [*STORIES.glob("*.yaml"), *(CASES / "stories").glob("*.yaml"), CASES / "files" / "yes-no.yaml"]
INCLUDED_FILES = [path for path in STORIES.glob("*/*.yaml") if not path.name.endswith(".walk.yaml")]


def as_json(value):
    """An editor reads YAML 1.2, and takes every key as a string."""
    if isinstance(value, dict):
        return {str(key): as_json(inner) for key, inner in value.items()}
    return [*map(as_json, value)] if isinstance(value, list) else value


def complaints(text, included=False):
    validator = Draft7Validator(story_schema(included))
    return [error.message for error in validator.iter_errors(as_json(YAML(typ="safe", pure=True).load(text)))]


@pytest.mark.parametrize("path", MAIN_FILES + INCLUDED_FILES, ids=lambda path: path.name)
def test_every_story_is_accepted(path):
    assert complaints(path.read_text("utf-8"), path in INCLUDED_FILES) == []


def test_values_that_an_editor_gives_a_type_are_accepted():
    assert complaints("states:\n  1:\n  2: {text: 42, to: 1, ending: Yes, title: true, events: {chance: 1/6}}") == []


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("titel: x\nstates: {a: }", "titel"),
        ("states: {a: {txet: x}}", "txet"),
        ("states: {a: {text: [{fi: x}]}}", "fi"),
        ("states: {a: {options: [{text: x, too: a}]}}", "too"),
        ("states: {a: {options: {Go: {then: {one_of: [{wieght: 2}]}}}}}", "wieght"),
        ("states: {a: {options: {text: Go}}}", "text"),
        ("states: {a: {exits: {up: {lokced: x}}}}", "lokced"),
        ("states: {a: {ending: victory}}", "victory"),
        ("states: {a: {events: {chance: 120}}}", "120"),
        ("states: {a: }\nvars: {x: {strat: 1}}", "strat"),
        ("states: {a: }\nitems: {x: {fxied: true}}", "fxied"),
        ("states: {a: }\ncharacters: {x: {wanders: {amid: a}}}", "amid"),
        ("states: {a: }\npromises: [{nevre: x}]", "nevre"),
    ],
)
def test_a_misspelling_is_named(text, word):
    [complaint] = complaints(text)
    assert f"{word}" in complaint


def test_nested_options_pages_and_a_label_like_a_key_are_accepted():
    assert not complaints("""
        id: x
        allow: {undo: false}
        formulas: {a: b + 1}
        pages: {map: North., you: {title: You, text: {image: you.png, alt: A face.}}}
        states: {a: {options: {fair: {visible: a > 1, options: [{text: In, fair: {b: -20}}]}}}}
    """)


def test_an_included_file_has_no_title():
    assert complaints("title: x", included=True)


@pytest.mark.parametrize("flags", [[], ["--included"]])
def test_the_command_prints_a_valid_schema_that_describes_each_key(cli, flags):
    schema = json.loads(cli("schema", *flags).stdout)
    Draft7Validator.check_schema(schema)
    assert schema == story_schema(bool(flags))
    for part in (schema, *schema["definitions"].values()):
        assert all(key["description"] for key in part.get("properties", {}).values())
