"""Mistakes in where a line stands: tabs, indentation, and missing colons and dashes."""

import re
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

from storyrunner.support.words import closest, code, plural
from storyrunner.syntax.yaml.diagnosis.lines import Document, Excerpt, Line, Point, Repair, indentation, shown

_LEAD = re.compile(r"[ \t]*+(?:-[ \t]++)*+")
# Looking further up than this many lines of one group would make many mistakes slow to report.
_ENOUGH = 8


class _Level(NamedTuple):
    """A column at which keys, or dashes, are lined up."""

    column: int
    is_list: bool
    lines: list[Line]
    """Those that stand there, latest first."""


def tabs(line: Line) -> Repair:
    """One finding for all the tabs that indent the file from this line on."""
    tabbed = [n for n in range(line.number, len(line.document.lines)) if "\t" in _lead(line.document.lines[n])]
    width = max((2, 4, 8, 6, 10, 12, 14), key=lambda width: _fit(line.document, line.number, width))
    lines = {n: _untabbed(line.document.lines[n], width) for n in tabbed}
    others = sum(bool(text.strip()) for text in lines.values()) - 1
    message = "This line is indented with a tab" + (f", as {'is' if others == 1 else 'are'} " if others > 0 else "")
    message += f"{plural(others, 'more line')} below." if others > 0 else "."
    help = f"Indent with spaces only: {indentation(lines[line.number])} here. Most editors can turn tabs into spaces."
    return Repair(Point(line.number, line.text.index("\t")), 1, message, help, lines, is_layout=True)


def _lead(text: str) -> str:
    return _LEAD.match(text)[0]  # type: ignore[index]


def _untabbed(text: str, width: int) -> str:
    lead = _lead(text)
    return re.sub(r"-[ \t]*\t[ \t]*", "- ", lead).expandtabs(width) + text[len(lead) :]


def _fit(document: Document, first: int, width: int) -> int:
    """How many lines make sense beside the one above them, if a tab is this wide."""
    near = document.lines[max(0, first - 40) : first + 100]
    lines = list(Document([_untabbed(text, width) for text in near], document.vocabulary).after(-1))
    score, columns = 0, {0}
    for above, line in pairwise(lines):
        columns = {column for column in columns if column < above.indent} | {above.indent, above.start}
        opens = not above.value or above.value[0] in "|>"
        if opens:
            score += line.indent > above.start or (line.has_dash and line.indent == above.start)
        elif line.key is None and not line.has_dash:
            score += 2 * (line.indent > above.margin if above.key else line.indent == above.indent)
        else:
            score += line.indent in columns
        # A key of the format belongs with its like, and not among the ids.
        score += not opens and line.indent == above.start and line.has_known_key and above.key is not None
    return score


def stray(line: Line) -> Repair | None:
    """For a line, or the part after its dash, that was meant as `key: value` or `- entry` and is neither."""
    words, vocabulary = line.text[line.start :].rstrip(), line.document.vocabulary
    excerpt = line.excerpt(line.start)
    if re.match(r"[-–—•*](?!-)", words) and not line.has_dash and _among_entries(line):
        message = "A dash needs a space after it." if words[0] == "-" else f"`{words[0]}` does not start an entry."
        end = len(words) - len(words[1:].lstrip())
        repair = excerpt.repair(0, 1, message, "Write a plain dash and a space", 0, end, "- ")
        if end == 1 and line.below and line.below.indent == line.indent + 1:
            return repair._replace(lines=_shifted(line, 1) | repair.lines)
        return repair
    following = line.below
    has_children = bool(following and following.indent > line.start and (following.key or following.has_dash))
    if tight := re.match(r"([\w ]{1,60}?) ?(:(?=\S)|：\s*|;\s*|=\s*)", words):
        is_key = vocabulary.is_key(tight[1]) or tight[2][0] == "：" or (has_children and tight.end() == len(words))
        if is_key or (tight[2] == ":" and line.parent_key in vocabulary.free):
            sign = tight[2].strip()
            message = "A colon needs a space after it." if sign == ":" else f"A key ends with `:`, not with `{sign}`."
            return excerpt.repair(tight.start(2), 1, message, "Write it like this", tight.end(1), tight.end(), ": ")
    first, *rest = words.split(" ", 1)
    if first[:1].isalnum():
        if rest and re.match(r"\s*[\[{]", rest[0]) and words[-1] in "]}":
            return _no_colon(excerpt, len(first))
        if vocabulary.is_key(first) and vocabulary.keys and not (rest and has_children and not line.has_dash):
            return _no_colon(excerpt, len(first))
    if line.key is not None or line.has_dash or ": " in words:
        return None
    is_id = line.parent_key in vocabulary.free or not vocabulary.keys
    if has_children and words[0].isalnum() and (is_id or closest(words, vocabulary.keys)):
        return _no_colon(excerpt, len(words.split(" #")[0].rstrip()))
    if rest and line.parent_key in vocabulary.free and not words.endswith((".", "!", "?", '"')):
        return _no_colon(excerpt, words.rindex(" "))
    return None


def _no_colon(excerpt: Excerpt, end: int) -> Repair:
    return excerpt.repair(0, end, f"{code(excerpt.text[:end])} has no colon after it.", "Add one", end, end, ":")


def _among_entries(line: Line) -> bool:
    if (above := line.above) and not above.value:
        is_prose = above.key in line.document.vocabulary.prose
        if not is_prose or re.match(r"\s*-[>|]$|\s*-\w+: ", line.text):
            return True
    return any(level.is_list and level.column == line.indent for level in _levels(line))


def loose_prose(line: Line) -> Repair:
    """For words that stand where a key should."""
    above = line.above
    owner = above and next((o for o in reversed([above, *line.document.around(above)]) if holds_prose(o)), None)
    point, width = Point(line.number, line.indent), len(line.text.strip())
    run = [line]
    for following in line.document.after(line.number):
        if following.indent < line.indent or following.has_dash or following.has_known_key:
            break
        if following.key is not None and (not following.value or following.value[0] == "{"):
            break
        run.append(following)
    unread = partial(Repair, point, width, lines={each.number: "" for each in run}, is_advised=False)
    if line.text.lstrip().startswith("//"):
        comment = line.text.replace("//", "#", 1)
        return Repair(point, 2, "`//` does not start a comment.", f"Use `#`: {shown(comment)}", {line.number: comment})
    entries = next((level for level in _levels(line) if level.is_list), None)
    if entries and line.value[0] in "{>|" and line.indent - entries.column in (0, 2):
        return _add_dash(line, entries.column)
    if above and above.has_dash and above.indent == line.indent and above.key is None:
        help = f"Start it with a dash, or, if it is more of the line above, indent it by {above.start} spaces."
        return unread("This line stands among the entries of a list, but has no dash.", help)
    if not above or not owner or (owner.key is not None and owner.key not in line.document.vocabulary.prose):
        help = "Start it with a key such as `text:`. If it is a note to yourself, start it with `#`."
        return unread("This line has no key, and belongs to no text above it.", help)
    column = above.indent if above.number > owner.number else owner.margin + 2
    message = f"This line is not indented enough to be part of the text that starts on line {owner.number + 1}."
    return unread(message, f"Indent it by {column} spaces, like all the lines of that text.")


def holds_prose(line: Line) -> bool:
    """Whether the lines under this one are more of its value, not keys or entries."""
    if line.key is None and not line.has_dash:
        return False
    if line.value:
        return True
    below = line.below
    if line.key not in line.document.vocabulary.prose or not below or below.indent <= line.margin:
        return False
    is_key = below.has_known_key or (below.key and below.key.islower() and " " not in below.key)
    tight = re.match(r"\s*-?(\w+):", below.text)
    return not below.has_dash and not is_key and not (tight and tight[1] in line.document.vocabulary.keys)


def is_in_line(line: Line) -> bool:
    """Whether a key or an entry is the first of a group, or is lined up with one of its own kind."""
    above = line.above
    if not above or above.text.startswith(("---", "%")):
        return True
    if not above.value and (line.indent > above.margin or (line.has_dash and line.indent == above.start)):
        return True
    return any(level[:2] == (line.indent, line.has_dash) for level in _levels(line))


def first_without_dash(line: Line) -> Repair | None:
    """For the first line under a key, if the entries after it have dashes."""
    above = line.above
    if not above or above.value or line.has_dash or above.margin > line.indent:
        return None
    following = line.document.after(line.number)
    after = next((other for other in following if other.indent < line.indent + other.has_dash), None)
    is_entry = after and after.has_dash and after.indent >= max(above.start, line.indent - 2)
    return _add_dash(line, after.indent) if after and is_entry else None


def _add_dash(line: Line, column: int) -> Repair:
    below = line.below
    must_follow = column == line.indent and line.key is not None and not (below and below.indent == column + 2)
    lines = _run_shifted(line, 2, until_dash=True) if must_follow else {}
    lines[line.number] = " " * column + "- " + line.text[line.indent :]
    help = f"Add one: {shown(lines[line.number])}"
    return Repair(Point(line.number, line.indent), 1, "This entry of a list has no dash.", help, lines, is_layout=True)


def intrudes(owner: Line, line: Line) -> Repair:
    """For a key or an entry under a line that has its value already. Either of the two may be out of line."""
    if owner.key is not None and not owner.has_dash:
        above = owner.above
        if line.indent == owner.indent + 2 and not line.has_dash:
            if repair := first_without_dash(owner):
                return repair
            if above and above.key == "options" and not above.value and owner.has_known_key:
                return _add_dash(owner, owner.indent)
        if above and not above.value and above.start == owner.indent and line.key is not None:
            return _move(owner, line.indent, line)
        level = next((level for level in _levels(owner) if level[:2] == (line.indent, False)), None)
        if level and not line.has_dash and all(_rank(owner, level)[:2]):
            return _move(owner, line.indent, line)
    return misplaced(line)


def misplaced(line: Line) -> Repair:
    """For a key or an entry that is lined up with nothing of its kind."""
    levels = _levels(line)
    fitting = [level for level in levels if level.is_list == line.has_dash and level.column != line.indent]
    here = next((level for level in levels if level.column == line.indent), None)
    excerpt = line.excerpt(line.indent)
    width = len(line.text.strip()) if line.key is None else line.start - line.indent + len(line.key)
    for outer in levels if not here and not line.has_dash else ():
        # A key that stands among ids has taken the lines below it away from their own.
        key, *ids = outer.lines
        is_stray = ids and key.has_known_key and not any(each.has_known_key for each in ids)
        if is_stray and outer.column == line.indent - 2 and not key.has_dash and line.has_known_key:
            return _move(key, line.indent, line)
    level = max(fitting, key=lambda level: _rank(line, level), default=None)
    is_label = line.key is not None and not line.has_dash and line.value.isidentifier() and not line.has_known_key
    if here and here.is_list and is_label and here.lines[0].parent_key == "options":
        entry = f"- {{text: {line.key}, to: {line.value}}}"
        message = "These options are a list, so this one needs a dash too."
        return excerpt.repair(0, width, message, "Write it like this", 0, len(excerpt.text), entry)
    if here and here.is_list and not line.has_dash and (not level or _starts_entry(line, here, levels)):
        return _add_dash(line, line.indent)
    firsts = (each.lines[-1] for each in levels if not each.is_list and each.column - line.indent in (0, 2))
    for first in firsts if line.has_dash and not any(each[:2] == (line.indent, True) for each in levels) else ():
        is_under_key = first.parent_key != "states" and line.document.vocabulary.is_key(first.parent_key)
        if is_under_key and first.has_known_key and (repair := first_without_dash(first)):
            return repair
    if line.has_dash and here and not here.is_list and (not level or abs(level.column - line.indent) > 2):
        message = "This dash starts an entry of a list, but it stands among keys."
        help = "Remove the dash, or put a key such as `options:` on a line above it."
        return Repair(excerpt.start, 1, message, help, {})
    if not level:
        help = "Line it up with the lines that it belongs with, and check the line above for a missing colon."
        return Repair(excerpt.start, width, "This line does not fit under the one above it.", help, {})
    model = level.lines[-1]
    if model.indent == level.column and len(level.lines) == 1 and _is_odd_one(model, line):
        # The line that the parser stopped at is fine: it is the first of its group that is out of line.
        return _move(model, line.indent, line)
    if model.has_dash and not line.has_dash and len(level.lines) == 1 and _is_odd_dash(model, line):
        return _move(model, line.indent - 2, None)
    repair = _move(line, level.column, level.lines[0])
    if line.has_dash and model.parent_key == "options" and line.indent >= model.start:
        nesting = f" To nest it, write `options:` on a line above it, indented by {model.start} spaces."
        return repair._replace(help=repair.help + nesting)
    return repair


def _is_odd_dash(entry: Line, key: Line) -> bool:
    """Whether it is the dash that is out of line, and not the key below it."""
    column = key.indent - 2
    parent, above = next(entry.document.around(entry), None), entry.above
    if not parent or not above or above.number != parent.number or column < parent.start:
        return False
    after = next((other for other in entry.document.after(key.number) if other.indent < key.indent), None)
    if after and after.has_dash and after.indent >= parent.start:
        return after.indent == column
    return column - parent.start == 2 and abs(column - entry.indent) == 1


def _is_odd_one(first: Line, second: Line) -> bool:
    """Whether, of two lines that should be lined up, the first is indented unlike the rest of the file."""
    parent, grandparent, *_ = *islice(first.document.around(first), 2), None, None
    if not parent:
        return not second.indent
    step = (parent.indent - grandparent.start if grandparent else 2) or 2
    is_flush_list = first.has_dash and first.indent == parent.start
    return second.indent == parent.start + step != first.indent and not is_flush_list


def _starts_entry(line: Line, here: _Level, levels: list[_Level]) -> bool:
    inner = next((level for level in levels if level.column == here.lines[0].start and not level.is_list), None)
    return not inner or any(other.key == line.key for other in inner.lines)


def _rank(line: Line, level: _Level) -> tuple[bool, bool, int, int]:
    is_new = level.is_list or all(other.key != line.key for other in level.lines)
    is_alike = level.is_list or line.has_known_key == all(each.has_known_key for each in level.lines)
    return is_alike, is_new, -abs(level.column - line.indent), level.column


def _move(line: Line, column: int, model: Line | None) -> Repair:
    fault = "too few" if line.indent < column else "too many"
    message = f"This line is indented by {plural(line.indent, 'space')}, which is {fault}."
    goal = "the keys below it"
    if model:
        goal = f"{'the dash' if line.has_dash else code(model.key or '')} on line {model.number + 1}"
    advice = f"Indent it by {plural(column, 'space')}" if column else "Do not indent it"
    help = f"{advice}, to line up with {goal}."
    width = line.start - line.indent + len(line.key or "")
    lines = _run_shifted(line, column - line.indent)
    return Repair(Point(line.number, line.indent), width, message, help, lines, is_layout=True)


def _shifted(head: Line, shift: int) -> dict[int, str]:
    """The lines under this one."""
    below = range(head.number + 1, head.document.last_under(head.number, head.indent) + 1)
    return {number: " " * shift + head.document.lines[number] for number in below}


def _run_shifted(first: Line, shift: int, until_dash: bool = False) -> dict[int, str]:
    """The line, those after it that share its slip, and what is under them unless that is right as it is."""
    lines = {first.number: first.indented(first.indent + shift)}
    head, follows = first, None
    for line in first.document.after(first.number):
        if line.indent < first.indent or (until_dash and line.indent == first.indent and line.has_dash):
            break
        if line.indent == first.indent:
            if first.has_dash != line.has_dash and (head.value or shift < 0):
                break
            if line.has_known_key != first.has_known_key and not line.has_dash:
                break
            head, follows = line, None
        elif follows is None:
            if head.has_dash and (head.value or (line.key is not None and abs(line.indent - head.start) < 2)):
                follows = line.indent != head.start + shift
            elif head.value and (line.key is not None or line.has_dash) and head.value[0] not in "|>":
                break
            else:
                follows = line.indent + line.has_dash <= head.start + shift
        if line.indent == first.indent or follows:
            lines[line.number] = line.indented(max(0, line.indent + shift))
    return lines


def _levels(line: Line) -> list[_Level]:
    """The columns that are open above the line, innermost first."""
    levels: list[_Level] = []
    for other in line.document.before(line.number):
        if levels and len(levels[-1].lines) > _ENOUGH and levels[-1].column < line.indent + 1:
            break
        if levels and other.indent > levels[-1].column:
            continue
        if levels and other.margin < levels[-1].column and holds_prose(other):
            levels = []
        spots = [(other.start, False)] * (other.key is not None) + [(other.indent, True)] * other.has_dash
        for column, is_list in spots:
            if levels and levels[-1][:2] == (column, is_list):
                levels[-1].lines.append(other)
            elif not levels or (column, is_list) < levels[-1][:2]:
                levels.append(_Level(column, is_list, [other]))
    return levels
