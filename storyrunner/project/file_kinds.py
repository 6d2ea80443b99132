"""Telling a story from other YAML and JSON by its text, so that a story with a syntax error is still one."""

import os
import re
from collections.abc import Iterator

from storyrunner.findings.finding import Log, StoryError
from storyrunner.model import keys
from storyrunner.model.includes import WALKTHROUGH_SUFFIXES, included_files
from storyrunner.support.places import Source
from storyrunner.support.words import closest
from storyrunner.syntax.decoding import read_source
from storyrunner.syntax.yaml.nodes import Mapping, Scalar, elements
from storyrunner.syntax.yaml.reader import Reader

_FIRST_CONTENT = re.compile(r"^(?:--- +(?=\{))?( {0,80}+)(?!---|%)([^\s#])", re.MULTILINE)
# A string need not be closed: otherwise each quote in an open one would start the search again.
_FLOW_TOKEN = re.compile(r'(?:"((?:[^"\\\n]|\\.)*+)"?|(\w++))(\s*+:)?|([{\[])|([}\]])')
_WALKTHROUGH_KEYS = frozenset(("story", "steps"))
_NAMES_FOR_STATES = frozenset(("scenes", "rooms", "passages"))


def looks_like_a_story(text: str) -> bool:
    top = set(_top_keys(text))
    foreign = top - keys.STORY.keys.keys()
    if "states" in top:
        is_list = re.search(r"""states["']?\s*:\s*[\[-]""", text)
        # Other state machines have an `id` too.
        return _has_key(text, "text|options|ending|exits") or not (foreign or is_list or "id" in top)
    if top >= _WALKTHROUGH_KEYS:
        return False
    if "include" in top and not foreign and top & {"start", "title"}:
        return True
    if any(key.lower() in _NAMES_FOR_STATES or closest(key, ["states"]) for key in foreign):
        # `stages` and `stats` are one slip from `states` too, so the rest must read like a story.
        return _has_key(text, "ending") or (_has_key(text, "text") and _has_key(text, "options|exits|to"))
    return _has_key(text, "text") and re.search(r"[ \t{]ending: *(win|lose|neutral)\b", text) is not None


def looks_like_a_walkthrough(text: str) -> bool:
    return _WALKTHROUGH_KEYS.issubset(_top_keys(text))


def has_walkthrough_name(path: str) -> bool:
    return path.lower().endswith(WALKTHROUGH_SUFFIXES)


def could_be_included(text: str) -> bool:
    return (keys.STORY.keys.keys() - keys.INCLUDED.keys.keys()).isdisjoint(_top_keys(text))


def includes_of(path: str, text: str) -> list[str]:
    """The files that a story includes, even if some other part of it cannot be read."""
    if "include" not in text or "include" not in _top_keys(text):
        return []
    entry = re.search(r"^include *:.*(?:\n(?:[ \t#\]-].*)?$)*", text, re.MULTILINE)
    for part in (entry[0], text) if entry else (text,):
        log = Log()
        try:
            root = Reader(log).read(Source(path, part))
            if isinstance(root, Mapping) and "include" in root.entries:
                patterns = [node for node in elements(root.entries["include"][1]) if isinstance(node, Scalar)]
                return [file for file, _ in included_files(path, patterns, log)]
        except StoryError:
            continue
    return []


def text_of(path: str) -> str | None:
    """None unless it is a text file of a size that can be read: a pipe is left unread. Raises OSError."""
    try:
        return read_source(path, Log()).text if os.path.isfile(path) else None
    except StoryError:
        return None


def _top_keys(text: str) -> Iterator[str]:
    first = _FIRST_CONTENT.search(text)
    if not first:
        return iter(())
    if first[2] == "{":
        return _outer_flow_keys(text, first.start(2))
    key = rf"""\n(?:{first[1]})?["']?([^\s"':#-][^"':\n]{{0,80}})["']? *:"""
    return (match[1].strip() for match in re.finditer(key, f"\n{text}"))


def _outer_flow_keys(text: str, start: int) -> Iterator[str]:
    depth = 0
    for token in _FLOW_TOKEN.finditer(text, start):
        depth += bool(token[4]) - bool(token[5])
        if token[3] and depth <= 1:
            yield token[1] or token[2] or ""


def _has_key(text: str, names: str) -> bool:
    return re.search(rf"""(?<![\w-])(?:{names})["']? *:""", text) is not None
