"""Mistakes in where a line stands: tabs, indentation, and missing colons and dashes."""

import re
from itertools import islice, pairwise
from typing import NamedTuple

from storyrunner.support.words import closest, code, plural
from storyrunner.syntax.yaml.diagnosis.lines import Excerpt, Line, Page, Point, Repair, indentation, shown

_LEAD = re.compile(r"[ \t]*+(?:-[ \t]++)*+")
# Looking further up than this many lines of one group would make many mistakes slow to report.
_ENOUGH = 8


class _Level(NamedTuple):
    """A column at which keys, or dashes, are lined up."""

    column: int
    is_list: bool
    lines: list[Line]
    """Those that stand there, latest first."""


def tabs(page: Page, line: Line) -> Repair:
    """One finding for all the tabs that indent the file from this line on."""
    tabbed = [n for n in range(line.number, len(page.lines)) if "\t" in _lead(page.lines[n])]
    width = max((2, 4, 8, 6, 10, 12, 14), key=lambda width: _fit(page, line.number, width))
    lines = {n: _untabbed(page.lines[n], width) for n in tabbed}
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


def _fit(page: Page, first: int, width: int) -> int:
    """How many lines make sense beside the one above them, if a tab is this wide."""
    trial = Page([_untabbed(text, width) for text in page.lines[max(0, first - 40) : first + 100]], page.vocabulary)
    lines = list(trial.after(-1))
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
        score += not opens and line.indent == above.start and page.has_known_key(line) and above.key is not None
    return score


def stray(page: Page, line: Line) -> Repair | None:
    """For a line, or the part after its dash, that was meant as `key: value` or `- entry` and is neither."""
    words, vocabulary = line.text[line.start :].rstrip(), page.vocabulary
    excerpt = Excerpt(page, Point(line.number, line.start), line.number)
    if re.match(r"[-–—•*](?!-)", words) and not line.has_dash and _among_entries(page, line):
        message = "A dash needs a space after it." if words[0] == "-" else f"`{words[0]}` does not start an entry."
        end = len(words) - len(words[1:].lstrip())
        repair = excerpt.repair(0, 1, message, "Write a plain dash and a space", 0, end, "- ")
        below = next(page.after(line.number), None)
        if end == 1 and below and below.indent == line.indent + 1:
            return repair._replace(lines=_shifted(page, line, 1) | repair.lines)
        return repair
    following = next(page.after(line.number), None)
    has_children = bool(following and following.indent > line.start and (following.key or following.has_dash))
    if tight := re.match(r"([\w ]{1,60}?) ?(:(?=\S)|：\s*|;\s*|=\s*)", words):
        is_key = vocabulary.is_key(tight[1]) or tight[2][0] == "：" or (has_children and tight.end() == len(words))
        if is_key or (tight[2] == ":" and page.parent_key(line) in vocabulary.free):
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
    is_id = page.parent_key(line) in vocabulary.free or not vocabulary.keys
    if has_children and words[0].isalnum() and (is_id or closest(words, vocabulary.keys)):
        return _no_colon(excerpt, len(words.split(" #")[0].rstrip()))
    if rest and page.parent_key(line) in vocabulary.free and not words.endswith((".", "!", "?", '"')):
        return _no_colon(excerpt, words.rindex(" "))
    return None


def _no_colon(excerpt: Excerpt, end: int) -> Repair:
    return excerpt.repair(0, end, f"{code(excerpt.text[:end])} has no colon after it.", "Add one", end, end, ":")


def _among_entries(page: Page, line: Line) -> bool:
    above = next(page.before(line.number), None)
    if (
        above
        and not above.value
        and (above.key not in page.vocabulary.prose or re.match(r"\s*-[>|]$|\s*-\w+: ", line.text))
    ):
        return True
    return any(level.is_list and level.column == line.indent for level in _levels(page, line))


def loose_prose(page: Page, line: Line) -> Repair:
    """For words that stand where a key should."""
    above = next(page.before(line.number), None)
    owner = above and next((o for o in reversed([above, *page.around(above)]) if holds_prose(page, o)), None)
    point, width = Point(line.number, line.indent), len(line.text.strip())
    run = [line]
    for following in page.after(line.number):
        if following.indent < line.indent or following.has_dash or page.has_known_key(following):
            break
        if following.key is not None and (not following.value or following.value[0] == "{"):
            break
        run.append(following)
    blank = {each.number: "" for each in run}
    if line.text.lstrip().startswith("//"):
        help = f"Use `#`: {shown(line.text.replace('//', '#', 1))}"
        return Repair(point, 2, "`//` does not start a comment.", help, {line.number: ""})
    entries = next((level for level in _levels(page, line) if level.is_list), None)
    if entries and line.value[0] in "{>|" and line.indent - entries.column in (0, 2):
        return _add_dash(page, line, entries.column)
    if above and above.has_dash and above.indent == line.indent and above.key is None:
        help = f"Start it with a dash, or, if it is more of the line above, indent it by {above.start} spaces."
        return Repair(point, width, "This line stands among the entries of a list, but has no dash.", help, blank)
    if not above or not owner or (owner.key is not None and owner.key not in page.vocabulary.prose):
        help = "Start it with a key such as `text:`. If it is a note to yourself, start it with `#`."
        return Repair(point, width, "This line has no key, and belongs to no text above it.", help, blank)
    column = above.indent if above.number > owner.number else owner.margin + 2
    message = f"This line is not indented enough to be part of the text that starts on line {owner.number + 1}."
    return Repair(point, width, message, f"Indent it by {column} spaces, like all the lines of that text.", blank)


def holds_prose(page: Page, line: Line) -> bool:
    """Whether the lines under this one are more of its value, not keys or entries."""
    if line.key is None and not line.has_dash:
        return False
    if line.value:
        return True
    below = next(page.after(line.number), None)
    if line.key not in page.vocabulary.prose or not below or below.indent <= line.margin:
        return False
    is_key = page.has_known_key(below) or (below.key and below.key.islower() and " " not in below.key)
    tight = re.match(r"\s*-?(\w+):", below.text)
    return not below.has_dash and not is_key and not (tight and tight[1] in page.vocabulary.keys)


def is_in_line(page: Page, line: Line) -> bool:
    """Whether a key or an entry is the first of a group, or is lined up with one of its own kind."""
    above = next(page.before(line.number), None)
    if not above or above.text.startswith(("---", "%")):
        return True
    if not above.value and (line.indent > above.margin or (line.has_dash and line.indent == above.start)):
        return True
    return any(level[:2] == (line.indent, line.has_dash) for level in _levels(page, line))


def first_without_dash(page: Page, line: Line) -> Repair | None:
    """For the first line under a key, if the entries after it have dashes."""
    above = next(page.before(line.number), None)
    if not above or above.value or line.has_dash or above.margin > line.indent:
        return None
    after = next((other for other in page.after(line.number) if other.indent < line.indent + other.has_dash), None)
    is_entry = after and after.has_dash and after.indent >= max(above.start, line.indent - 2)
    return _add_dash(page, line, after.indent) if after and is_entry else None


def _add_dash(page: Page, line: Line, column: int) -> Repair:
    below = next(page.after(line.number), None)
    must_follow = column == line.indent and line.key is not None and not (below and below.indent == column + 2)
    lines = _run_shifted(page, line, 2, until_dash=True) if must_follow else {}
    lines[line.number] = " " * column + "- " + line.text[line.indent :]
    help = f"Add one: {shown(lines[line.number])}"
    return Repair(Point(line.number, line.indent), 1, "This entry of a list has no dash.", help, lines, is_layout=True)


def intrudes(page: Page, owner: Line, line: Line) -> Repair:
    """For a key or an entry under a line that has its value already. Either of the two may be out of line."""
    if owner.key is not None and not owner.has_dash:
        if line.indent == owner.indent + 2 and not line.has_dash:
            if repair := first_without_dash(page, owner):
                return repair
            above = next(page.before(owner.number), None)
            if above and above.key == "options" and not above.value and page.has_known_key(owner):
                return _add_dash(page, owner, owner.indent)
        above = next(page.before(owner.number), None)
        if above and not above.value and above.start == owner.indent and line.key is not None:
            return _move(page, owner, line.indent, line)
        level = next((level for level in _levels(page, owner) if level[:2] == (line.indent, False)), None)
        if level and not line.has_dash and all(_rank(page, owner, level)[:2]):
            return _move(page, owner, line.indent, line)
    return misplaced(page, line)


def misplaced(page: Page, line: Line) -> Repair:
    """For a key or an entry that is lined up with nothing of its kind."""
    levels = _levels(page, line)
    fitting = [level for level in levels if level.is_list == line.has_dash and level.column != line.indent]
    here = next((level for level in levels if level.column == line.indent), None)
    excerpt = Excerpt(page, Point(line.number, line.indent), line.number)
    width = len(line.text.strip()) if line.key is None else line.start - line.indent + len(line.key)
    for outer in levels if not here and not line.has_dash else ():
        # A key that stands among ids has taken the lines below it away from their own.
        key, *ids = outer.lines
        is_stray = ids and page.has_known_key(key) and not any(map(page.has_known_key, ids))
        if is_stray and outer.column == line.indent - 2 and not key.has_dash and page.has_known_key(line):
            return _move(page, key, line.indent, line)
    level = max(fitting, key=lambda level: _rank(page, line, level), default=None)
    is_label = line.key is not None and not line.has_dash and line.value.isidentifier() and not page.has_known_key(line)
    if here and here.is_list and is_label and page.parent_key(here.lines[0]) == "options":
        entry = f"- {{text: {line.key}, to: {line.value}}}"
        message = "These options are a list, so this one needs a dash too."
        return excerpt.repair(0, width, message, "Write it like this", 0, len(excerpt.text), entry)
    if here and here.is_list and not line.has_dash and (not level or _starts_entry(line, here, levels)):
        return _add_dash(page, line, line.indent)
    firsts = (each.lines[-1] for each in levels if not each.is_list and each.column - line.indent in (0, 2))
    for first in firsts if line.has_dash and not any(each[:2] == (line.indent, True) for each in levels) else ():
        if (
            page.parent_key(first) not in (None, "states")
            and page.vocabulary.is_key(page.parent_key(first))
            and page.has_known_key(first)
            and (repair := first_without_dash(page, first))
        ):
            return repair
    if line.has_dash and here and not here.is_list and (not level or abs(level.column - line.indent) > 2):
        message = "This dash starts an entry of a list, but it stands among keys."
        help = "Remove the dash, or put a key such as `options:` on a line above it."
        return Repair(excerpt.start, 1, message, help, {})
    if not level:
        help = "Line it up with the lines that it belongs with, and check the line above for a missing colon."
        return Repair(excerpt.start, width, "This line does not fit under the one above it.", help, {})
    model = level.lines[-1]
    if model.indent == level.column and len(level.lines) == 1 and _is_odd_one(page, model, line):
        # The line that the parser stopped at is fine: it is the first of its group that is out of line.
        return _move(page, model, line.indent, line)
    if model.has_dash and not line.has_dash and len(level.lines) == 1 and _is_odd_dash(page, model, line):
        return _move(page, model, line.indent - 2, None)
    return _move(page, line, level.column, level.lines[0])


def _is_odd_dash(page: Page, entry: Line, key: Line) -> bool:
    """Whether it is the dash that is out of line, and not the key below it."""
    column = key.indent - 2
    parent, above = next(page.around(entry), None), next(page.before(entry.number), None)
    if not parent or not above or above.number != parent.number or column < parent.start:
        return False
    after = next((other for other in page.after(key.number) if other.indent < key.indent), None)
    if after and after.has_dash and after.indent >= parent.start:
        return after.indent == column
    return column - parent.start == 2 and abs(column - entry.indent) == 1


def _is_odd_one(page: Page, first: Line, second: Line) -> bool:
    """Whether, of two lines that should be lined up, the first is indented unlike the rest of the file."""
    parent, grandparent, *_ = *islice(page.around(first), 2), None, None
    if not parent:
        return not second.indent
    step = (parent.indent - grandparent.start if grandparent else 2) or 2
    return second.indent == parent.start + step != first.indent and not (
        first.has_dash and first.indent == parent.start
    )


def _starts_entry(line: Line, here: _Level, levels: list[_Level]) -> bool:
    inner = next((level for level in levels if level.column == here.lines[0].start and not level.is_list), None)
    return not inner or any(other.key == line.key for other in inner.lines)


def _rank(page: Page, line: Line, level: _Level) -> tuple[bool, bool, int, int]:
    is_new = level.is_list or all(other.key != line.key for other in level.lines)
    is_alike = level.is_list or page.has_known_key(line) == all(map(page.has_known_key, level.lines))
    return is_alike, is_new, -abs(level.column - line.indent), level.column


def _move(page: Page, line: Line, column: int, model: Line | None) -> Repair:
    fault = "too few" if line.indent < column else "too many"
    message = f"This line is indented by {plural(line.indent, 'space')}, which is {fault}."
    goal = "the keys below it"
    if model:
        goal = f"{'the dash' if line.has_dash else code(model.key or '')} on line {model.number + 1}"
    advice = f"Indent it by {plural(column, 'space')}" if column else "Do not indent it"
    help = f"{advice}, to line up with {goal}."
    width = line.start - line.indent + len(line.key or "")
    lines = _run_shifted(page, line, column - line.indent)
    return Repair(Point(line.number, line.indent), width, message, help, lines, is_layout=True)


def _shifted(page: Page, head: Line, shift: int) -> dict[int, str]:
    """The lines under this one."""
    below = range(head.number + 1, page.last_under(head.number, head.indent) + 1)
    return {number: " " * shift + page.lines[number] for number in below}


def _run_shifted(page: Page, first: Line, shift: int, until_dash: bool = False) -> dict[int, str]:
    """The line, those after it that share its slip, and what is under them unless that is right as it is."""
    lines = {first.number: first.indented(first.indent + shift)}
    head, follows = first, None
    for line in page.after(first.number):
        if line.indent < first.indent or (until_dash and line.indent == first.indent and line.has_dash):
            break
        if line.indent == first.indent:
            if first.has_dash != line.has_dash and (head.value or shift < 0):
                break
            if page.has_known_key(line) != page.has_known_key(first) and not line.has_dash:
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


def _levels(page: Page, line: Line) -> list[_Level]:
    """The columns that are open above the line, innermost first."""
    levels: list[_Level] = []
    for other in page.before(line.number):
        if levels and len(levels[-1].lines) > _ENOUGH and levels[-1].column < line.indent + 1:
            break
        if levels and other.indent > levels[-1].column:
            continue
        if levels and other.margin < levels[-1].column and holds_prose(page, other):
            levels = []
        spots = [(other.start, False)] * (other.key is not None) + [(other.indent, True)] * other.has_dash
        for column, is_list in spots:
            if levels and levels[-1][:2] == (column, is_list):
                levels[-1].lines.append(other)
            elif not levels or (column, is_list) < levels[-1][:2]:
                levels.append(_Level(column, is_list, [other]))
    return levels
