"""Mistakes in one value, which are the same in a block and inside brackets."""

import re

from storyrunner.syntax.yaml.diagnosis.lines import QUOTE_IT, QUOTED, Excerpt, Repair
from storyrunner.syntax.yaml.nodes import quoted

SPECIAL_START = re.compile(r"[*&!@%`|>,\]}]|[-?:](?=\s|$)")
QUOTED_TEXT = re.compile(QUOTED)

_ESCAPE = re.compile(
    r"""\\(?:[0abtnvfre "/\\N_LP\t\n]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|())"""
)
_READ_AS = {
    "*": "is read as an alias, which repeats an earlier part of the file",
    "&": "is read as an anchor, which names a part of the file",
    "!": "is read as a tag, and tags are not allowed",
    "[": "is read as a list",
    "{": "is read as keys with values",
    "-": "is read as an entry of a list",
    "?": "is read as a key",
}


def special_start(excerpt: Excerpt, start: int, end: int, is_condition: bool) -> Repair:
    """For a value that starts with a character that YAML keeps for itself."""
    words = excerpt.text[start:end].rstrip()
    first = words[0]
    if first == "!" and is_condition and re.match(r"!\s*[\w(]", words):
        message = "`!` does not mean “not” here: it starts a tag, and tags are not allowed."
        return excerpt.repair(start, 1, message, "Write `not`", start, end, "not " + words[1:].lstrip(" "))
    if tag := re.match(r"!![a-z]+(?: +|$)|! +(?=[\"'\[{])|!\S*$(?<=\w)", words):
        message = "`!` starts a tag, and tags are not allowed."
        if tag.end() < len(words) or words.startswith("!!"):
            return excerpt.repair(start, len(tag[0].strip()), message, "Remove it", start, start + tag.end(), "")
    if first in "|>":
        repair = excerpt.quote(start, 1, f"After `{first}`, the text must start on the next line.", start, end)
        advice = f"Move the text to the next line, and indent it. If the `{first}` is part of the text, use quotes"
        return repair._replace(help=repair.help.replace(QUOTE_IT, advice))
    name = "a backtick" if first == "`" else f"`{first}`"
    meaning = _READ_AS.get(first, "needs quotes: YAML keeps that character for itself")
    return excerpt.quote(start, 1, f"Text that starts with {name} {meaning}.", start, end)


def bad_escape(excerpt: Excerpt, start: int, end: int) -> Repair | None:
    """For a value in quotes that close where they should."""
    written = excerpt.text[start:end]
    bad = next((match for match in _ESCAPE.finditer(written) if match[1] is not None), None)
    if written[0] != '"' or not bad:
        return None
    at = start + bad.start()
    if written.startswith("\\'", bad.start()):
        message = "An apostrophe needs no backslash."
        return excerpt.repair(at, 2, message, "Remove the backslash", start, end, written.replace("\\'", "'"))
    message = "Inside double quotes, a backslash starts a code such as `\\n`."
    doubled = re.sub(r'\\[\\"]?', lambda match: match[0] if len(match[0]) == 2 else "\\\\", written)
    return excerpt.repair(at, 2, message, "For a backslash itself, write two", start, end, doubled)


def broken_quotes(excerpt: Excerpt, start: int, end: int) -> Repair:
    """For a value that starts with a quote, but is not one quoted text."""
    words = excerpt.text[start:end].rstrip()
    end, mark = start + len(words), words[0]
    closed = QUOTED_TEXT.match(words)
    if not closed:
        if mark == '"' and words.endswith('\\"'):
            message = "This backslash keeps the quote after it from ending the text."
            return excerpt.repair(end - 2, 2, message, "For a backslash itself, write two", end - 1, end - 1, "\\")
        if len(words) > 1 and words[-1] in "”’“" + ("'" if mark == '"' else ""):
            message = "This text starts with one kind of quote, and ends with another."
            return excerpt.repair(end - 1, 1, message, "Use the same at both ends", start, end, quoted(words[1:-1]))
        if mark == "'":
            return excerpt.quote(start, 1, "This `'` opens a quote that is never closed.", start, end)
        return excerpt.repair(start, 1, "This quote is never closed.", "Close it", start, end, quoted(words[1:]))
    at = start + closed.end() - 1
    inner = words[1:-1]
    if mark == "'" and re.match(r"[\w\\]'\w", words[closed.end() - 2 :]):
        message = "This apostrophe ends the text, which is in single quotes."
        whole = inner.replace("\\'", "'").replace("''", "'") if words[-1] == "'" else words
        return excerpt.repair(at, 1, message, "Use double quotes around it", start, end, quoted(whole))
    if words[-1] == mark and words[closed.end() - 2] == " " and closed.end() > 2:
        message = "This quote ends the text early, since it is the same kind as those around it."
        return excerpt.repair(at, 1, message, "Use another kind around the whole", start, end, quoted(inner))
    message = "Text that starts with a quote must end where that quote closes, but this goes on."
    return excerpt.quote(start, closed.end(), message, start, end)
