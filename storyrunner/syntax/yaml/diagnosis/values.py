"""Mistakes in the value of one key or entry of a block, which may run over several lines."""

import re

from storyrunner.support.words import code
from storyrunner.syntax.yaml.diagnosis import layout
from storyrunner.syntax.yaml.diagnosis.brackets import BracketScanner
from storyrunner.syntax.yaml.diagnosis.lines import QUOTE_IT, Excerpt, Line, Point, Repair, indentation
from storyrunner.syntax.yaml.diagnosis.scalars import (
    QUOTED_TEXT,
    SPECIAL_START,
    bad_escape,
    broken_quotes,
    special_start,
)
from storyrunner.syntax.yaml.nodes import MARKUP, quoted

_BLOCK_HEADER = re.compile(r"[|>][-+1-9]{0,2}(?:[ \t]++#.*)?$")
_ALIAS = re.compile(r"\*[\w-]++")
_NOTHING = re.compile(r"(?:[ \t]++#.*|[ \t]*+)(?:\n|$)")
_COMMENT = re.compile(r"(?:[ \t]{2}#| # ).*$")
_INSERT = re.compile(r"\{([^{}:\n]++)\}")
_COLON = re.compile(r":(?=\s|$)")
_OPENS_WITH_INSERT = re.compile(r"\{[^{}:,\n]++\} *+[^\s\]},.;#]")
_LISTS_OF_IDS = ("options", "events", "every_turn", "then")
"""Quotes alone would make an entry of these the id of a state or an event."""


class Value:
    """The value that starts on `line` and belongs to `owner`, which is the same line or the one above."""

    def __init__(self, owner: Line, line: Line, column: int, key: str | None) -> None:
        self.document = document = line.document
        self.owner = owner
        self.line = line
        self.key = key
        self.is_prose = key in document.vocabulary.prose
        self.last = document.last_under(line.number, owner.margin)
        self.body = [document[n] for n in range(line.number + 1, self.last + 1) if not document.is_blank(n)]
        self.intruder = next((below for below in self.body if self._is_entry(below)), None)
        """The first line under it that was not meant as part of it."""
        self.start = Point(line.number, column)
        own = [below.number for below in self.body if not self.intruder or below.number < self.intruder.number]
        self.excerpt = Excerpt(document, self.start, own[-1] if own else line.number)
        comment = _COMMENT.search(self.excerpt.text)
        self.end = len(self.excerpt.text[: comment.start() if comment else None].rstrip())

    def _is_entry(self, line: Line) -> bool:
        if line.has_known_key:
            return True
        return line.key is not None and (not self.is_prose or (not line.value and " " not in line.key))

    def check(self) -> Repair | None:
        repair = self._check()
        return self._as_block(repair) if repair and repair.help.startswith(QUOTE_IT) and self.is_prose else repair

    def _check(self) -> Repair | None:
        text = self.excerpt.text
        if _BLOCK_HEADER.match(text.partition("\n")[0].rstrip()):
            return self._block()
        if text[0] in "\"'":
            return self._quoted()
        if text[0] in "[{":
            return self._bracketed()
        if (alias := _ALIAS.match(text)) and _NOTHING.match(text, alias.end()):
            return self._after(self.line.number)
        if SPECIAL_START.match(text):
            return self._special()
        return self._plain()

    def _special(self) -> Repair:
        if self.excerpt.text.startswith("- ") and self.key and not self.is_prose:
            help = f"Move {code(self.excerpt.text.splitlines()[0])} to a line of its own, under `{self.key}:`."
            lines = {self.line.number: self.line.text[: self.start.column]}
            lines |= {below.number: "" for below in self.body}
            message = "A list cannot start on the same line as its key."
            return Repair(self.start, 1, message, help, lines, is_layout=True, is_advised=False)
        repair = special_start(self.excerpt, 0, self.end, self.key in self.document.vocabulary.conditions)
        if self.key is None and self.excerpt.text[0] == "{" and self.owner.parent_key in _LISTS_OF_IDS:
            keyed = f"text: {quoted(self.excerpt.text[: self.end])}"
            return self.excerpt.repair(0, 1, repair.message, f"{QUOTE_IT}, after `text:`", 0, self.end, keyed)
        return repair

    def _after(self, last: int) -> Repair | None:
        """The value is complete on that line, so nothing more can stand under it."""
        below = next((line for line in self.body if line.number > last), None)
        if not below:
            return None
        if below.key is not None or below.has_dash:
            return layout.intrudes(self.owner, below)
        return layout.stray(below) or layout.loose_prose(below)

    def _block(self) -> Repair | None:
        lines = self.document.lines
        filled = [n for n in range(self.line.number + 1, self.last + 1) if lines[n].strip()]
        if not filled or re.match(r".[-+]?[1-9]", self.excerpt.text):
            return None
        column = indentation(lines[filled[0]])
        if wide := {n: "" for n in range(self.line.number + 1, filled[0]) if len(lines[n]) > column}:
            return Repair(Point(min(wide), 0), 1, "", "", wide)
        short = next((self.document[n] for n in filled if indentation(lines[n]) < column), None)
        if not short:
            return None
        if short.has_known_key:
            return layout.misplaced(short)
        if len(filled) > 1 and short.number == filled[1] and short.indent == self.owner.margin + 2:
            first = self.document[filled[0]]
            message = "The first line of this text is indented further than the rest."
            help = f"Indent it by {short.indent} spaces, like the next. The first line sets the margin."
            return Repair(Point(first.number, column), 1, message, help, {first.number: first.indented(short.indent)})
        message = "This line is indented less than the first line of its text."
        help = f"Indent it by {column} spaces, like line {filled[0] + 1}, or indent that line less."
        own = [n for n in filled if indentation(lines[n]) < column and not self.document[n].has_known_key]
        changes = {n: self.document[n].indented(column) for n in own}
        return Repair(Point(short.number, short.indent), len(short.text.strip()), message, help, changes)

    def _quoted(self) -> Repair | None:
        whole = Excerpt(self.document, self.start, self._last_of_quote())
        closed = QUOTED_TEXT.match(whole.text)
        if not closed or not _NOTHING.match(whole.text, closed.end()):
            if closed and re.match(r",[ \t]*(?:\n|$)", whole.text[closed.end() :]):
                message = "No comma is needed at the end of a line."
                return whole.repair(closed.end(), 1, message, "Remove it", closed.end(), closed.end() + 1, "")
            return broken_quotes(self.excerpt, 0, self.end)
        self.last = max(self.last, last := whole.point(closed.end()).line)
        if last < self.excerpt.last and self.owner.key is not None:
            return broken_quotes(self.excerpt, 0, self.end)
        return bad_escape(whole, 0, closed.end()) or self._after(last)

    def _last_of_quote(self) -> int:
        """Both parsers let a quoted text go on with no indentation."""
        last = self.last
        for line in self.document.after(last):
            if line.key is not None or line.has_dash:
                break
            last = line.number
        return last

    def _bracketed(self) -> Repair | None:
        lines, last = self.document.lines, self.last
        for line in self.document.after(last):
            if line.text[line.indent] not in "]}" and not lines[last].rstrip().endswith(tuple(",[{")):
                break
            if line.indent < self.owner.margin and line.key is not None:
                break
            last = line.number
        self.last = last
        whole = Excerpt(self.document, self.start, last)
        if self._is_bracketed_prose():
            return self._special()
        if self.owner.parent_key in self.document.vocabulary.sums and _INSERT.match(whole.text):
            bare = _INSERT.sub(r"\1", self.excerpt.text[: self.end])
            return self.excerpt.repair(0, 1, "In an expression a name stands bare.", "Write", 0, self.end, bare)
        scanner = BracketScanner(whole)
        if repair := scanner.scan():
            return repair
        rest = whole.text[scanner.at :].partition("\n")[0]
        if _NOTHING.match(rest):
            return self._after(whole.point(scanner.at).line)
        if extra := re.fullmatch(r"[ \t]*([\]},.;][\]}, ]*)", rest):
            at = scanner.at + extra.start(1)
            message = f"This `{extra[1][0]}` is left over after the brackets have closed."
            return whole.repair(at, 1, message, "Remove it", scanner.at, scanner.at + len(rest), "")
        return self._special()

    def _is_bracketed_prose(self) -> bool:
        text = self.excerpt.text[: self.end]
        if text[0] == "[":
            return self.is_prose and "]" not in text and not self.body and "," not in text
        if (MARKUP.match(text) or _OPENS_WITH_INSERT.match(text)) and (self.is_prose or self.key is None):
            return True
        if re.match(r"\{\s*(?:[^\W\d]\w*|\"[^\"]*\")\s*:|\{\s*(?:\}|$)", text):
            return False
        return self.is_prose or self.key in self.document.vocabulary.conditions

    def _plain(self) -> Repair | None:
        excerpt = self.excerpt
        text = excerpt.text
        hidden = re.search(r"(?<=\s)#.*", text)
        if colon := _COLON.search(text, 0, hidden.start() if hidden else len(text)):
            return self._colon(colon.start())
        if hidden and hidden.end() < len(text):
            message = "This `#` starts a comment, which cuts the text in two."
            return excerpt.quote(hidden.start(), 1, message, 0, self.end)
        if not self.intruder:
            return None
        if self.owner.key is None and self.intruder.indent == self.line.start and self.owner.has_dash:
            if repair := layout.stray(self.line):
                return repair
            message = "This entry has keys under it, so its first line needs a key too."
            return excerpt.repair(0, self.end, message, "For example", 0, 0, f"{self.document.vocabulary.entry_key}: ")
        is_id = self.owner.key is not None and not self.owner.has_known_key
        if is_id and self.intruder.has_known_key:
            message = f"{code(self.owner.key or '')} has both these words and keys under it."
            is_link = self.owner.parent_key in ("options", "exits")
            moved = code(f"{'to' if is_link else 'text'}: {text[: self.end]}")
            help = f"End this line at the colon, and write {moved} on an indented line below it."
            lines = dict.fromkeys(range(self.line.number, excerpt.last + 1), "")
            lines[self.line.number] = self.line.text[: self.start.column]
            return Repair(self.start, self.end, message, help, lines, is_advised=False)
        return layout.intrudes(self.owner, self.intruder)

    def _colon(self, at: int) -> Repair:
        excerpt, vocabulary = self.excerpt, self.document.vocabulary
        before, is_one_line = excerpt.text[:at], "\n" not in excerpt.text
        word = before.split()[-1] if before.strip() else ""
        written = excerpt.text[: self.end]
        if is_one_line and word == before and written.endswith("}") and written.count("}") > written.count("{"):
            return excerpt.repair(0, 1, "The `{` that this line closes is missing.", "Add it", 0, 0, "{")
        follows_comma = before.endswith(f", {word}") and not excerpt.text.rstrip().endswith((".", "!", "?"))
        if is_one_line and follows_comma and self.owner.key is not None and word in vocabulary.keys:
            return self._second_key(at - len(word), word)
        if not self.is_prose and is_one_line and self.owner.key is not None:
            if at + 1 == self.end and not self.body:
                return excerpt.repair(at, 1, "This colon is left over.", "Remove it", at, at + 1, "")
            if vocabulary.is_key(word) and vocabulary.keys:
                return self._second_key(at - len(word), word)
            if self.key in vocabulary.free and word == before:
                return self._second_key(0, word)
            if not self.owner.has_known_key and self.owner.parent_key in ("options", "exits"):
                label = self.line.excerpt(self.line.start)
                end = [*_COLON.finditer(label.text)][-1].start()
                return label.quote(len(self.owner.key), 1, "This colon ends the label too early.", 0, end)
        if self.key in vocabulary.conditions and self.key is not None:
            help = "Write only the condition here, such as `if: not lit`, and give each other key a line of its own."
            repair = excerpt.quote(at, 1, "A colon and a space cannot stand in an unquoted condition.", 0, self.end)
            return repair if re.search("[\"']", before) else repair._replace(help=help, is_advised=False)
        return excerpt.quote(at, 1, "This colon makes the words before it a key.", 0, self.end)

    def _second_key(self, start: int, key: str) -> Repair:
        excerpt = self.excerpt
        message = f"{code(key)} is a second key on this line."
        if start:
            kept = excerpt.text[:start].rstrip(", ")
            repair = excerpt.repair(start, len(key), message, "", 0, self.end, kept)
        else:
            new = "" if self.body else f"{{{excerpt.text[: self.end]}}}"
            repair = excerpt.repair(0, len(key), message, "", 0, self.end, new)
        where = f"lined up with {code(self.key or '')}" if start else "indented further"
        help = f"Move {code(excerpt.text[start:])} to a line of its own, {where}."
        return repair._replace(help=help, is_layout=True, is_advised=False)

    def _as_block(self, repair: Repair) -> Repair:
        """Prose of several lines is better under `>` than in quotes."""
        if self.excerpt.last == self.line.number:
            return repair
        head = self.owner.text[: self.owner.value_start if self.owner.key is not None else self.owner.start].strip()
        help = f"Write `{head} >`, with all the text on indented lines below it. There it can hold any character."
        return repair._replace(help=help)
