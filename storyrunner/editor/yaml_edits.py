"""Adding keys and entries to a file, in the style of what is around them. Nothing that is there is moved."""

import json
import re
from collections.abc import Iterator
from typing import Any

from storyrunner.editor.cursor import closing
from storyrunner.editor.spelling import ANCHOR, skip
from storyrunner.findings.finding import Edit
from storyrunner.support.places import Place
from storyrunner.syntax.yaml.diagnosis.lines import indentation
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, Sequence, elements, is_null
from storyrunner.syntax.yaml.scalar_writing import yaml_text

Values = dict[str, Any]

_COLON = re.compile(r"\s*+:")
_GAP = re.compile(r"(?:\s|#.*)*+")
_SPACE = re.compile(r"\s*+")
_LINE = re.compile(r".*")
_ALIAS = re.compile(r"\*[^\s,\[\]{}]+")
_FLOW_MARKS = re.compile(r"[,\[\]{}]")
_JSON = re.compile(r'\s*\{\s*"')


def _insert(beside: Place, at: int, text: str) -> Edit:
    return Edit(Place(beside.source, at, at), text)


def _flow(value: Any, beside: Place) -> str:
    if _JSON.match(beside.source.text) or isinstance(value, int):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        return "{" + ", ".join(_pairs(value, beside)) + "}"
    return f"[{', '.join(map(yaml_text, value))}]" if isinstance(value, list) else yaml_text(value)


def _pairs(values: Values, beside: Place) -> list[str]:
    return [f"{_flow(key, beside)}: {_flow(value, beside)}" for key, value in values.items()]


def _block(values: Values, beside: Place, indent: int, step: int = 2) -> str:
    """Each line starts with its line break."""
    return "".join(
        f"\n{' ' * indent}{yaml_text(key)}:"
        + (_block(value, beside, indent + step, step) if isinstance(value, dict) else f" {_flow(value, beside)}")
        for key, value in values.items()
    )


def _span(key: Scalar, value: Node) -> tuple[int, int, int]:
    """Where the value starts, where it starts after its anchor, and where it ends. An alias's node is elsewhere."""
    text = key.source.text
    if isinstance(value, Scalar) and value.start == value.end:
        return value.start, value.start, value.end
    start = skip(_GAP, text, skip(_COLON, text, key.end))
    body = skip(ANCHOR, text, start)
    if text.startswith("*", start):
        return start, body, skip(_ALIAS, text, start)
    return start, body, closing(text, body) if text.startswith(("{", "["), body) else value.end


def entry_end(key: Scalar, value: Node) -> int:
    """Without the empty lines after it, or the comments above the next entry."""
    lines = key.source.text[key.start : max(key.end, _span(key, value)[2])].split("\n")
    while (not lines[-1].strip() and lines[1:]) or (lines[1:] and lines[-1][: key.column].strip() == "#"):
        lines.pop()
    return key.start + len("\n".join(lines))


def add_keys(key: Scalar, value: Node, values: Values, under: str = "<<") -> Iterator[Edit]:
    """Give the value these keys. One that is no mapping goes `under` a key. A list is added to any that is there."""
    text, (start, body, end) = key.source.text, _span(key, value)
    anchor = ANCHOR.match(text, start)
    is_shared = text.startswith("*", start) or bool(anchor and anchor[1] and f"*{anchor[1]}" in text)
    entries = value.entries if isinstance(value, Mapping) else {}
    for name in [name for name in values if name in entries]:
        if start <= entries[name][0].start < end and not is_shared:
            yield from _extend(*entries[name], values[name])
            values = {other: each for other, each in values.items() if other != name}
        elif isinstance(values[name], list):
            values = values | {name: [*_texts(entries[name][1]), *values[name]]}
    values = {name: _bare(each) for name, each in values.items()}
    if not values:
        return
    if is_null(value):
        yield Edit(Place(key.source, body, end), " " * (body == end) + _flow(values, key))
    elif is_shared or not isinstance(value, Mapping):
        yield from _wrap(key, value, values, "<<" if isinstance(value, Mapping) else under)
    elif text.startswith("{", body):
        first = skip(_SPACE, text, body + 1)
        comma = "," + (text[body + 1 : first] or " ")
        yield _insert(key, first, comma.join(_pairs(values, key)) + comma * bool(value.entries))
    else:
        yield _insert(key, skip(_LINE, text, key.end), _block(values, key, Place(key.source, body, body).column - 1))


def _bare(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _texts(node: Node) -> list[str]:
    return [each.text for each in elements(node) if isinstance(each, Scalar) and not is_null(each)]


def _wrap(key: Scalar, value: Node, values: Values, under: str) -> Iterator[Edit]:
    """An anchor stays on what it marked, so that its aliases do not get the new keys."""
    text, (start, body, end) = key.source.text, _span(key, value)
    is_simple = isinstance(value, Scalar) and not value.style and not _FLOW_MARKS.search(value.text)
    if is_simple or text.startswith(("{", "[", "*", "'", '"'), body):
        yield _insert(key, start, f"{{{under if under == '<<' else _flow(under, key)}: ")
        yield _insert(key, end, "".join(f", {pair}" for pair in _pairs(values, key)) + "}")
        return
    below = (line for line in text[key.start : entry_end(key, value)].split("\n")[1:] if line.strip())
    indent = key.column + all(indentation(line) > key.column + 1 for line in below)
    yield _insert(key, skip(_COLON, text, key.end), f"{_block(values, key, indent)}\n{' ' * indent}{under}:")


def _extend(key: Scalar, value: Node, more: list[str] | str) -> Iterator[Edit]:
    text, (start, body, end) = key.source.text, _span(key, value)
    if isinstance(more, str) or not isinstance(value, Sequence) or not value.items or text.startswith("*", start):
        if isinstance(more, list) and isinstance(value, Scalar) and value.style in ("'", '"') and value.start == start:
            yield _insert(key, start, "[")
            yield _insert(key, end, "".join(f", {_flow(each, key)}" for each in more) + "]")
        else:
            whole = _bare([*_texts(value), *more]) if isinstance(more, list) else more
            yield Edit(Place(key.source, body, end), " " * (body == end) + _flow(whole, key))
    elif text.startswith("[", body):
        yield _insert(key, value.items[-1].end, "".join(f", {_flow(each, key)}" for each in more))
    else:
        dash = "\n" + " " * (Place(key.source, body, body).column - 1) + "- "
        yield _insert(key, skip(_LINE, text, value.items[-1].end), "".join(dash + _flow(each, key) for each in more))


def give_value(name: Scalar, values: Values) -> Iterator[Edit]:
    """Make a key of a name that stands alone."""
    after_dash = name.source.line_text(name.line)[: name.column - 1].strip() == "-"
    if not after_dash:
        yield _insert(name, name.start, "{")
    yield _insert(
        name, name.end, f": {_flow({key: _bare(each) for key, each in values.items()}, name)}" + "}" * (not after_dash)
    )


def give_label(option: Node, label: str) -> Iterator[Edit]:
    """For an option that has no `text`, or is only a state's id."""
    text, (pair,) = option.source.text, _pairs({"text": label}, option)
    start = skip(ANCHOR, text, option.start)
    if isinstance(option, Scalar):
        is_alone = text[: option.start].rstrip().endswith(":")
        yield _insert(option, option.start, "[" * is_alone + f"{{{pair}, {_flow('to', option)}: ")
        yield _insert(option, option.end, "}" + "]" * is_alone)
    elif text.startswith("{", start):
        yield _insert(option, start + 1, f"{pair}, ")
    else:
        yield _insert(option, start, f"{pair}\n{' ' * (Place(option.source, start, start).column - 1)}")


def add_definition(root: Mapping, section: str, name: str, value: Any, near: int = -1) -> Iterator[Edit]:
    """Put it after the entry that holds the offset `near`, or else last. A new section goes before `states`."""
    if section not in root.entries:
        states = root.entries.get("states")
        yield _add_entry(root, {section: {name: value}}, states[0].start - 1 if states else -1)
        return
    key, entries = root.entries[section]
    if isinstance(entries, Mapping) and entries.entries:
        yield _add_entry(entries, {name: value}, near if entries.start <= near <= entries.end else -1)
    elif isinstance(entries, Mapping) or is_null(entries) or not elements(entries):
        _, body, end = _span(key, entries)
        yield Edit(Place(key.source, body, end), " " * (body == end) + _flow({name: value}, key))


def _add_entry(mapping: Mapping, values: Values, near: int) -> Edit:
    text, entries = mapping.source.text, sorted(mapping.entries.values(), key=lambda entry: entry[0].start)
    key, value = next((entry for entry in reversed(entries) if entry[0].start <= near), entries[-1])
    end, before = entry_end(key, value), text[key.start - key.column + 1 : key.start]
    if text.startswith("{", skip(ANCHOR, text, mapping.start)):
        comma = ", " if before.strip() else f",\n{before}"
        return _insert(key, end, "".join(comma + pair for pair in _pairs(values, key)))
    is_spaced = len(entries) > 1 and "\n\n" in text[entry_end(*entries[-2]) : entries[-1][0].start]
    return _insert(key, skip(_LINE, text, end), "\n" * is_spaced + _block(values, key, len(before), len(before) or 2))
