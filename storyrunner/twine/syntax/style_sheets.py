"""What CSS does to a story besides its looks: it hides parts of the page, and shows pictures behind them."""

import re
from collections.abc import Iterator

from storyrunner.twine.passages import Origin
from storyrunner.twine.syntax import controls
from storyrunner.twine.terms import Const
from storyrunner.twine.tree import Body, Group, Role

INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
ONE_NAME = re.compile(r"[.#][\w-]+")
_OUT_OF_REACH = re.compile(rf"{INVISIBLE.pattern}|pointer-events\s*:\s*none", re.IGNORECASE)
_RULE = re.compile(r"(?<![^{}/])([^{}/]++)\{([^{}]*+)\}")
_AT_RULE = re.compile(r"@media[^{@]*+\{(?:[^{}@]*+\{[^{}]*+\})*+")
_SUBJECT = re.compile(r"""((?:[.#]|(?<![\w-]))[\w-]++)["'\]]*+\Z""")
_SIMPLE = re.compile(r"""[\w-]*+(?:[.#][\w-]++|\[(?:name|type)=["']?[\w-]++["']?\])""")
_PAGE = re.compile(
    r"(?:<style[^>]*+>\s*+)?(?:html|body|tw-story|tw-passage|#story|#passages|\.passage)?"
    r"""(?:(?:\.|\[(?:data-)?tags[~*]?=["']?)([\w-]++)["']?\]?)?"""
)
_BACKGROUND = re.compile(
    r"""(?:background(?:-image)?\s*+:[^;]{0,200}?(?:url\(|\[img\[)|\((?:bg|background):(?=\s*+["'][^"']*\.[a-z]))"""
    r"""\s*+(["']?)(.{1,2000}?)\1\s*+[)\]]"""
)


def _rules(sheet: str, style: re.Pattern[str]) -> Iterator[tuple[str, re.Match[str]]]:
    return ((s.strip(), rule) for rule in _RULE.finditer(sheet) if style.search(rule[2]) for s in rule[1].split(","))


def hidden_names(sheets: list[Origin], in_passages: list[Origin]) -> dict[str, bool]:
    """The classes, ids and hooks that some rule hides, and whether it always does."""
    always = {name for sheet in sheets for name, _ in _rules(_AT_RULE.sub("", sheet.source), INVISIBLE)}
    selectors = [name for sheet in sheets + in_passages for name, _ in _rules(sheet.source, _OUT_OF_REACH)]
    sure = {name for selector in filter(_SIMPLE.fullmatch, always) for name in _SUBJECT.findall(selector)}
    return {name: name in sure for selector in selectors for name in _SUBJECT.findall(selector)}


def hidden_by(style: str, body: Body, origin: Origin) -> Body:
    return [Group(Role.INVISIBLE, body, origin)] if INVISIBLE.search(style) else body


def background(style: str, origin: Origin) -> Body:
    return controls.media("image", Const(found[2]), "", origin) if (found := _BACKGROUND.search(style)) else ()


def page_backgrounds(sheet: Origin) -> dict[str, Body]:
    """The picture behind the passages with each tag, and behind all for the empty tag."""
    rules = {page[1] or "": r for name, r in _rules(sheet.source, _BACKGROUND) if (page := _PAGE.fullmatch(name))}
    at = sheet.start
    return {tag: background(r[2], Origin(sheet.passage, at + r.start(), at + r.end())) for tag, r in rules.items()}
