"""Writing YAML with comments, block text and the least quoting that is safe."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

from storyrunner.twine.conversion.formulas import clean

WIDTH = 100
_NARROWEST = 60
_LONGEST_KEY = 200
_PLAIN = re.compile(r"""(?:[^\s\-?:,\[\]{}#&*!|>'"%@`<=~]|-(?=[\w(]))(?:[^:#]|:(?=\S)|(?<=\S)#)*+(?<!\s)""")
_NOT_TEXT = re.compile(r"null|true|false|yes|no|on|off|[-+.0-9][\w.:+-]*", re.IGNORECASE)
_AWKWARD = re.compile(r"[\ud800-\udfff\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")


class Prose(str):
    """Story text. A blank line parts its paragraphs, and any other line break is meant."""


class Formula(str):
    """An expression, a number or a truth value, which needs no quotes to pass for text."""


@dataclass
class Map:
    entries: "dict[str, Item]" = field(default_factory=dict)
    comments: list[str] = field(default_factory=list, repr=False)  # They stand above the first entry.
    compact: bool = False  # Goes on one line if it fits.
    spaced: bool = False


class Row(list["Item"]):
    """A list that goes on one line if it fits."""


Item = str | Map | list["Item"]


def dump(document: Map) -> str:
    return "\n".join(_map(document, "")) + "\n"


def comment(lines: list[str], indent: str = "") -> Iterator[str]:
    return (f"{indent}# {clean(line)}".rstrip() for line in lines)


def _scalar(text: str, in_flow: bool = False) -> str:
    if not _AWKWARD.search(text):
        looks_typed = not isinstance(text, Formula) and _NOT_TEXT.fullmatch(text)
        if _PLAIN.fullmatch(text) and not looks_typed and not (in_flow and re.search(r"[,\[\]{}:?]", text)):
            return text
        if ('"' in text or "\\" in text) and "'" not in text:
            return f"'{text}'"
    escaped = re.sub(r'["\\]', r"\\\g<0>", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    return '"' + _AWKWARD.sub(lambda found: f"\\u{ord(found[0]):04x}", escaped) + '"'


def _flow(item: Item) -> str | None:
    if isinstance(item, Map) and not item.entries and not item.comments:
        return "{}"
    if isinstance(item, Row):
        return f"[{', '.join(_scalar(str(each), True) for each in item)}]"
    if isinstance(item, Map) and item.compact and not item.comments:
        pairs = [(key, value) for key, value in item.entries.items() if isinstance(value, str) and "\n" not in value]
        if len(pairs) == len(item.entries):
            return "{" + ", ".join(f"{_scalar(k, True)}: {_scalar(v, True)}" for k, v in pairs) + "}"
    return None


def _entry(head: str, item: Item, indent: str) -> Iterator[str]:
    """`head` is a key and its colon, or a dash."""
    inner = indent + "  "
    if isinstance(item, str):
        line = f"{indent}{head} {_scalar(item)}"
        is_block = isinstance(item, Prose) and item and ("\n" in item or len(line) > WIDTH or '\\"' in line)
        yield from _block(f"{indent}{head}", item, inner) if is_block else [line]
    elif (flow := _flow(item)) and (len(indent) + len(head) + len(flow) < WIDTH or flow == "{}"):
        yield f"{indent}{head} {flow}"
    elif isinstance(item, Map) and head == "-" and item.entries:
        first, *rest = _map(item, inner)
        yield from (f"{indent}- {first[len(inner) :]}", *rest)
    elif isinstance(item, Map):
        yield from (f"{indent}{head}" + ("" if item.entries else " {}"), *_map(item, inner))
    else:
        yield from (f"{indent}{head}", *(line for each in item for line in _entry("-", each, inner)))


def _map(item: Map, indent: str) -> Iterator[str]:
    yield from comment(item.comments, indent)
    for index, (key, value) in enumerate(item.entries.items()):
        if item.spaced and index and (isinstance(value, Map | list) or indent):
            yield ""
        if is_long := len(key) > _LONGEST_KEY:
            yield f"{indent}? {_scalar(key)}"
        yield from _entry(":" if is_long else f"{_scalar(key)}:", value, indent)


def _block(head: str, text: str, indent: str) -> Iterator[str]:
    paragraphs = text.split("\n\n")
    keeps_lines = any("\n" in paragraph for paragraph in paragraphs)
    yield f"{head} {'|' if keeps_lines else '>'}"
    wrapper = textwrap.TextWrapper(max(WIDTH - len(indent), _NARROWEST), break_long_words=False, break_on_hyphens=False)
    for index, paragraph in enumerate(paragraphs):
        # A fold would swallow spaces that are inside an expression's quotes.
        lines = paragraph.split("\n") if keeps_lines or "  " in paragraph else wrapper.wrap(paragraph)
        yield from [""] * bool(index) + [indent + line for line in lines]
