"""Good YAML and JSON give the right tree, with the right places."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyrunner.findings.finding import Log
from storyrunner.syntax.decoding import text_source
from storyrunner.syntax.yaml.nodes import Scalar, Sequence
from storyrunner.syntax.yaml.reader import Reader


def read(text):
    log = Log()
    return Reader(log).read(text_source("file", text)), log.findings


def plain(node):
    if isinstance(node, Scalar):
        return node.text
    if isinstance(node, Sequence):
        return [plain(item) for item in node.items]
    return {name: plain(value) for name, (_, value) in node.entries.items()}


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a: No\nb: 010\nc: 12:30\nd: +5", {"a": "No", "b": "010", "c": "12:30", "d": "+5"}),
        ("{a: Who? Me?, b: 12:30, c: [?x, http://y]}", {"a": "Who? Me?", "b": "12:30", "c": ["?x", "http://y"]}),
        ("{a: , b:}", {"a": "", "b": ""}),
        ("---\na: b\n...\n", {"a": "b"}),
        ("---\n---\na: b\n---\n# the end\n", {"a": "b"}),
        ("%YAML 1.2\n---\na: b", {"a": "b"}),
        ("a: x\x85y\u2028z\nb: c", {"a": "x\x85y\u2028z", "b": "c"}),
        ("a:\n\xa0\xa0b:\xa0c\xa0d\xa0\n\xa0 e:\n\xa0\xa0-\xa0f", {"a": {"b": "c\xa0d", "e": ["f"]}}),
        ("a: |\n  \u3000one\n  two:\xa0three\n", {"a": "\u3000one\ntwo:\xa0three\n"}),
        ("a:\n\t\n  b: c", {"a": {"b": "c"}}),
        ('\t{\n\t"a"\n\t:\t"b"}', {"a": "b"}),
        ('a: "\\ud83d\\ude00"\nb: \\ud83d\nc: "\\\\ud83d"', {"a": "😀", "b": "\\ud83d", "c": "\\ud83d"}),
        ("a: &é x\nb: *é", {"a": "x", "b": "x"}),
        (
            "a: &x one\nb:\n  c: *x\n  d: &x two\n  e: &é z\nf: *x",
            {"a": "one", "b": {"c": "one", "d": "two", "e": "z"}, "f": "two"},
        ),
    ],
)
def test_tree(text, tree):
    node, found = read(text)
    assert (plain(node), found) == (tree, [])


TEXTS = st.text(st.characters(exclude_categories=["Cs"]), max_size=8)
JSON = st.recursive(
    TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab:? #<"), inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=80)
@given(JSON, st.sampled_from([None, "\t", 2]))
def test_any_json_is_read_as_json_reads_it(value, indent):
    node, found = read(json.dumps({"top": value}, indent=indent))
    assert (plain(node), found) == ({"top": value}, [])


@pytest.mark.parametrize("keys", ["<<: [*x, *y], a: own", "a: own, <<: [*x, *y]"])
def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later(keys):
    node, found = read(f"x: &x {{a: x, b: x}}\ny: &y {{b: y, c: y}}\nz: {{{keys}}}")
    assert (plain(node)["z"], found) == ({"a": "own", "b": "x", "c": "y"}, [])


def test_only_keys_can_be_merged():
    _, [finding] = read("a: &a words\nb:\n  <<: *a")
    assert (finding.rule, finding.line, finding.column) == ("bad-value", 3, 3)


def test_keys_are_compared_after_nfc_and_the_first_is_kept():
    node, [finding] = read("café: one\nb: c\ncafe\u0301: two")
    assert plain(node) == {"café": "one", "b": "c"}
    assert (finding.rule, finding.line) == ("duplicate-key", 3)
    assert "line 1" in finding.message


@pytest.mark.parametrize("first", ["é😀", "{x: Who?}"])
def test_places_count_characters_and_blocks_end_with_their_last_line(first):
    text = f"a: {first}\nb:\n  c:\n    - d\n  e:\n\nf: g\n"
    node, _ = read(text)
    block = node.entries["b"][1]
    assert text[block.start : block.end] == "c:\n    - d\n  e:"
    assert not block.holds(node.entries["f"][0])
