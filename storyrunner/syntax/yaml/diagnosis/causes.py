"""Finding the line that is at fault, which is often above the one where the parser gave up."""

import re
from itertools import islice

from storyrunner.support.words import closest, code
from storyrunner.syntax.yaml.diagnosis import layout
from storyrunner.syntax.yaml.diagnosis.brackets import BracketScanner
from storyrunner.syntax.yaml.diagnosis.lines import QUOTED, Document, Excerpt, Failure, Line, Point, Repair
from storyrunner.syntax.yaml.diagnosis.scalars import SPECIAL_START, bad_escape, special_start
from storyrunner.syntax.yaml.diagnosis.values import Value
from storyrunner.syntax.yaml.nodes import HIDDEN_COLON

_MARKER = re.compile(r"(?:---|\.\.\.)(?:\s|$)")
_CONFLICT = re.compile(r"<{7} |={7}$|>{7} ")
# What YAML takes for a key when a dash has no space, or a colon is missing before braces.
_SWALLOWED = re.compile(r"[-–—•*] ?\{?[a-z_]+$|[\w ]+[:;=]? ?[\[{]+\w+$")
_CUT_LABEL = re.compile(r"(\w[^:#]{0,200}[ \t](#)[^\s:][^:]{0,200}):(?:[ \t]|$)")
_ODD_LABEL = re.compile(r"""(["'\[{].*\S|[*&!@%`|>].*?):(?: +(?:[\w-]+|\{.*\}))? *$""")


def diagnose(document: Document, failure: Failure, anchors: list[str]) -> Repair:
    line = document[failure.point.line]
    repair = _whole_file(document, failure) or _harmless(document, failure)
    if not repair and failure.kind == "tight comment":
        rest = Excerpt(document, failure.point, line.number)
        at = rest.text.index("#")
        repair = rest.repair(at, 1, UNEXPLAINED[failure.kind][0], "If it starts a comment, add one", at, at, "  ")
    if not repair and failure.kind in ("unknown alias", "recursive alias"):
        repair = _alias(document, failure, anchors)
    first = next((other for other in document.after(-1) if not re.match(r"%|--- *$", other.text)), line)
    if not repair and first.text.lstrip("- " if first.text.startswith("---") else " \t").startswith(("{", "[")):
        repair = _json(document, failure, first)
    elif not repair and "\t" in line.text[: line.start] and not failure.kind:
        repair = layout.tabs(line)
    elif not repair:
        repair = _block(document, failure)
    return repair or _unexplained(document, failure)


def _whole_file(document: Document, failure: Failure) -> Repair | None:
    number = failure.point.line
    for near in range(min(failure.reached.line, number), min(number + 2, len(document.lines))):
        if _CONFLICT.match(document.lines[near]):
            help = "Keep one of the two versions, and delete the lines of `<<<<<<<`, `=======` and `>>>>>>>`."
            return Repair(Point(near, 0), 7, "This marks a merge conflict that was never settled.", help, {})
    top = next(document.after(-1), None)
    if top and top.text.startswith("```"):
        fences = {
            line.number: ""
            for line in (top, *islice(document.before(len(document.lines)), 1))
            if line.text[:3] == "```"
        }
        help = "Delete this line, and the one like it at the end."
        return Repair(Point(top.number, 0), 3, "These backticks are Markdown, not part of the story.", help, fences)
    if top and top.text.startswith("//"):
        return layout.loose_prose(top)
    above = next(document.before(number), None)
    if not above and re.match(r"\.\.\.\s*(?:\s#.*)?$", document.lines[number]):
        return Repair(Point(number, 0), 3, "", "", {number: ""})
    if failure.kind == "document" or (above and above.text.startswith("...") and _MARKER.match(above.text)):
        marker = document[number] if _MARKER.match(document.lines[number]) or not above else above
        sides = (document.before(marker.number), document.after(marker.number))
        if not marker.text[3:].split("#")[0].strip() and not all(any(map(_has_content, side)) for side in sides):
            return Repair(Point(marker.number, 0), 3, "", "", {marker.number: ""})
        message = f"`{marker.text[:3]}` ends the YAML document, but there is more below it."
        help = "Remove this line, or start it with `#`. A file holds one document."
        return Repair(Point(marker.number, 0), 3, message, help, {})
    return None


def _harmless(document: Document, failure: Failure) -> Repair | None:
    """Good YAML that both parsers refuse: tabs that do not indent anything, and a later version of YAML."""
    line = document[failure.point.line]
    lead, rest = line.text[: line.start], line.text[line.start :]
    if re.fullmatch(r"%YAML 1\.[3-9]\s*(?:\s#.*)?", line.text):
        return Repair(failure.point, 1, "", "", {line.number: ""})
    if "\t" not in lead or failure.kind:
        return None
    is_first = not any(map(_has_content, document.before(line.number)))
    is_after_dash = "\t" not in lead[: line.indent] and lead.count("-") == 1 and line.key is None and bool(rest)
    if document.is_blank(line.number) or is_after_dash or (is_first and rest[:1] in ("[", "{")):
        return Repair(failure.point, 1, "", "", {line.number: lead.replace("\t", " ") + rest})
    return None


def _has_content(line: Line) -> bool:
    return not re.fullmatch(r"(?:---|\.\.\.)\s*(?:\s#.*)?", line.text)


def _alias(document: Document, failure: Failure, anchors: list[str]) -> Repair | None:
    excerpt, alias = Excerpt(document, failure.point, failure.point.line), f"*{failure.name}"
    if failure.kind == "recursive alias":
        message = f"{code(alias)} is inside the part that it repeats, so it would never end."
        help = "To make the story loop, use `to` with a state's id, or `then` with a named event."
        return excerpt.repair(0, len(alias), message, "", 0, len(alias), "~")._replace(help=help, is_advised=False)
    if not re.match(r"\*[\w-]+\s*(?:$|[,\]}#])", excerpt.text):
        return None
    message = f"{code(alias)} repeats the part marked {code('&' + failure.name)}, but there is none above it."
    if meant := closest(failure.name, anchors):
        repair = excerpt.repair(0, len(alias), message, "", 0, len(alias), f"*{meant}")
        return repair._replace(help=f"Did you mean {code('*' + meant)}?")
    help = f'Mark that part, further up in this file. If this is text, put it in quotes: `"{alias}"`.'
    lines = excerpt.repair(0, len(alias), message, "", 0, len(alias), "~").lines
    is_merge = document[failure.point.line].key == "<<"
    return Repair(failure.point, len(alias), message, help, {} if is_merge else lines, is_advised=False)


def _json(document: Document, failure: Failure, first: Line) -> Repair | None:
    """For a file that is all in brackets."""
    last = min(failure.point.line + 20, len(document.lines) - 1)
    if failure.json_key:
        repair = BracketScanner(Excerpt(document, failure.json_key, last), "{").scan(is_whole=False)
        if repair:
            return repair
    start = Point(first.number, len(first.text) - len(first.text.lstrip("- \t")))
    whole = Excerpt(document, start, last)
    scanner = BracketScanner(whole)
    if repair := scanner.scan(is_whole=last == len(document.lines) - 1):
        # Which of many brackets lacks its partner is a guess, so nothing is built on it.
        is_guess = "never closed" in repair.message and "quote" not in repair.message
        return repair._replace(lines={}) if is_guess else repair
    if scanner.open or not whole.text[scanner.at :].strip():
        return None
    help = "Look above for a closing bracket too many, or for a missing opening one."
    return Repair(whole.point(scanner.at - 1), 1, "This closes the file's first bracket, but more follows.", help, {})


def _block(document: Document, failure: Failure) -> Repair | None:
    """Check each entry from the last one that was read up to the failure."""
    origin = min(failure.brackets[0] if failure.brackets else failure.reached, failure.point).line
    line: Line | None = document[origin] if not document.is_blank(origin) else next(document.after(origin), None)
    if line is None:
        return None
    line = next((o for o in reversed([*document.around(line)]) if _owns(o, line)), line)
    while line and line.number <= failure.point.line:
        if "\t" in line.text[: line.start]:
            return layout.tabs(line)
        repair, last = (None, line.number) if re.match(r"%|---(?:\s|$)", line.text) else _entry(line)
        if repair:
            return repair
        if line.number == failure.point.line and line.indent <= failure.point.column <= line.start:
            return None if failure.kind or (not line.key and not line.has_dash) else layout.misplaced(line)
        line = next(document.after(last), None)
    return None


def _owns(outer: Line, line: Line) -> bool:
    """Whether the line is part of the outer line's value."""
    inner = [other for other in (line, *outer.document.around(line)) if other.number > outer.number][-1]
    return inner.indent > outer.margin and layout.holds_prose(outer)


def _entry(line: Line) -> tuple[Repair | None, int]:
    """What is wrong with the key or entry on this line, and the last line of its value."""
    vocabulary = line.document.vocabulary
    owner, column, key = line, line.value_start, line.key
    if (line.has_dash or line.has_known_key) and not layout.is_in_line(line):
        return layout.misplaced(line), line.number
    parent = None if line.has_known_key and not line.has_dash else next(line.document.around(line), None)
    is_paragraph = line.has_dash and parent and parent.key in vocabulary.prose and not line.has_known_key
    if is_paragraph and parent and line.text[line.start :].strip():
        owner = line = line._replace(key=None, value_start=line.value_start if key is None else line.start)
        column, key = line.value_start, parent.key
    elif repair := _odd_key(line):
        return repair, line.number
    elif key is None and line.value:
        if repair := layout.stray(line):
            return repair, line.number
        above = line.above
        if not line.has_dash:
            if not above or above.value or above.margin >= line.indent:
                return layout.loose_prose(line), line.number
            if repair := layout.first_without_dash(line):
                return repair, line.number
            owner, key = above, above.key
    elif not line.value:
        if not layout.holds_prose(line):
            return None, line.number
        line = next(line.document.after(line.number))
        if repair := layout.stray(line) if line.text.startswith("-", line.indent) else None:
            return repair, line.number
        if line.value in ("|", ">") and (repair := layout.first_without_dash(line)):
            return repair, line.number
        column = line.indent
    if not line.text[column:].strip() or line.text[column] == "#":
        return None, line.number
    value = Value(owner, line, column, key)
    return value.check(), value.last


def _odd_key(line: Line) -> Repair | None:
    """For a label or an id that starts with something special, or holds a `#`."""
    excerpt = line.excerpt(line.start)
    if line.key is not None and re.fullmatch(QUOTED, line.key):
        return bad_escape(excerpt, 0, len(line.key))
    if line.key is not None and _SWALLOWED.match(line.key) and (repair := layout.stray(line)):
        return repair
    if line.key is not None:
        is_fine = not SPECIAL_START.match(line.key) or re.match(r"&[\w-]+ ", line.key)
        return None if is_fine else special_start(excerpt, 0, len(line.key), False)
    if not line.has_dash and (cut := _CUT_LABEL.match(excerpt.text)):
        return excerpt.quote(cut.start(2), 1, HIDDEN_COLON, 0, cut.end(1))
    label = None if line.has_dash or re.match(r"\{\w+: .*\}\s*$", excerpt.text) else _ODD_LABEL.match(excerpt.text)
    if not label:
        return None
    if label[1][0] in "\"'":
        message = "A key that starts with a quote must end where that quote closes."
        return excerpt.quote(0, len(label[1]), message, 0, label.end(1))
    return special_start(excerpt, 0, label.end(1), False)


UNEXPLAINED = {
    "tag": ("`!` starts a tag, and tags are not allowed.", "Remove it, or put the text in quotes."),
    "open quote": ("This quote is not closed where its text ends.", "Close it, or indent the lines that follow."),
    "tight comment": ("This `#` has no space before it.", "Add one for a comment, or put the whole text in quotes."),
    "no colon": ("A key here has no colon.", "Write a key, a colon and a value, or put the text in quotes."),
    "complex key": ("A key cannot be a list, or hold keys itself.", "If it is text, put it in quotes."),
    "unknown alias": ("`*` starts an alias, but no part above has this name.", "If it is text, put it in quotes."),
    "": (
        "This line cannot be read.",
        "Check that it is lined up with its neighbours, and that its quotes and brackets, and those above, are closed.",
    ),
}


def _unexplained(document: Document, failure: Failure) -> Repair:
    point = failure.point
    if document.is_blank(point.line) and (above := next(document.before(point.line), None)):
        point = Point(above.number, above.indent)
    return Repair(point, 1, *UNEXPLAINED[failure.kind], {})
