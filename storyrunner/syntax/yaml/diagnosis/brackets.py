"""Mistakes between `[ ]` and `{ }`, where commas and brackets end a text, and in JSON."""

import re

from storyrunner.support.words import code
from storyrunner.syntax.numerals import whole_meant
from storyrunner.syntax.yaml.diagnosis.lines import ANCHOR, QUOTED, Excerpt, Repair, match_end
from storyrunner.syntax.yaml.diagnosis.scalars import (
    QUOTED_TEXT,
    SPECIAL_START,
    bad_escape,
    broken_quotes,
    special_start,
)
from storyrunner.syntax.yaml.nodes import MARKUP

_PARTNERS = {"[": "]", "{": "}"}
_GAP = re.compile(r"(?:\s|(?<!\S)#.*)*+")
_ANCHOR = re.compile(ANCHOR)
_ALIAS = re.compile(r"\*[\w-]++(?=\s*+(?:[,\]}]|$))")
_KEY = re.compile(rf"""(?:\? )?({QUOTED})(?:\s|#.*)*+:|([^\s"'\[\]{{}},:#*!][^\[\]{{}},:\n]*+)\s*+:(?=[\s,\]}}]|$)""")
_TIGHT_KEY = re.compile(r"([^\W\d]\w*+)(:(?=\S)|\s*+[=：]\s*+| ++)")
_MARKS = re.compile(r"[\[\]{}(),\n]")
_VALUE_IN_TEXT = re.compile(r"\{[^{}:,\n]++\}|\{\{")


class BracketScanner:
    """Walks the excerpt as its writer meant it, up to the first place where YAML reads something else."""

    def __init__(self, excerpt: Excerpt, inside: str = "") -> None:
        self.excerpt = excerpt
        self.text = excerpt.text
        self.vocabulary = excerpt.document.vocabulary
        self.open: list[tuple[str, int]] = [(bracket, 0) for bracket in inside]
        self.at = 0
        self._last_end = 0

    def scan(self, is_whole: bool = True) -> Repair | None:
        """With no mistake, `at` is left after the last bracket."""
        text = self.text
        repair = None if self.open else self._value(None)
        while self.open and not repair:
            self._last_end = self.at
            self.at = match_end(_GAP, text, self.at)
            if self.at == len(text):
                return self._unclosed() if is_whole else None
            follows = text[self._last_end - 1] if self._last_end else ","
            if text[self.at] in "]}":
                repair = self._close()
            elif text[self.at] == ",":
                if follows in ",[{":
                    return self._edit("There is nothing before this comma.", "Remove it", self.at, self.at + 1, "")
                self.at += 1
            elif text.startswith("//", self.at):
                end = self._line_end(self.at)
                return self._edit("`//` does not start a comment here.", "Use `#`", self.at, self.at + 2, "# ", end)
            elif follows not in ",[{":
                return self._missing_comma(self._last_end)
            else:
                repair = self._entry()
        return repair

    def _edit(self, message: str, advice: str, start: int, end: int, new: str, until: int = 0) -> Repair:
        return self.excerpt.repair(start, max(1, end - start, until - start), message, advice, start, end, new)

    def _line_end(self, start: int) -> int:
        end = self.text.find("\n", start)
        return len(self.text) if end < 0 else end

    def _missing_comma(self, at: int) -> Repair:
        return self.excerpt.repair(at - 1, 1, "A comma is missing after this.", "Add it", at, at, ",")

    def _unclosed(self) -> Repair:
        bracket, start = self.open[-1]
        closers = "".join(_PARTNERS[bracket] for bracket, _ in reversed(self.open))
        message = f"This `{bracket}` is never closed."
        return self.excerpt.repair(start, 1, message, f"Add `{closers}`", self._last_end, self._last_end, closers)

    def _close(self) -> Repair | None:
        bracket, start = self.open.pop()
        closer, found = _PARTNERS[bracket], self.text[self.at]
        if found == closer:
            self.at += 1
            return None
        if self.text.count(bracket) > self.text.count(closer) and any(_PARTNERS[b] == found for b, _ in self.open):
            self.open = [(bracket, start)]
            return self._unclosed()
        message = f"This `{found}` does not match the `{bracket}` before it."
        return self._edit(message, f"Write `{closer}`", self.at, self.at + 1, closer)

    def _entry(self) -> Repair | None:
        key = _KEY.match(self.text, self.at)
        if key and self._is_outer_key(key[2]):
            self._last_end = len(self.text[: self._last_end].rstrip(", "))
            del self.open[:-1]
            return self._unclosed()
        if key and (key[1] or self.open[-1][0] == "{" or self.vocabulary.is_key(key[2])):
            if key[1] and (repair := bad_escape(self.excerpt, *key.span(1))):
                return repair
            is_announced = self.text[: self.at].endswith("? ") or key[0].startswith("? ")
            if ("\n" in key[0] or len(key[0]) > 1000) and self.open[-1][0] == "{" and not is_announced:
                # Good JSON and YAML, which the parsers take only with a `?` before it.
                return self._edit("", "", self.at, self.at, "? ")
            self.at = key.end()
            if key[2] and self.text.startswith((",", "}", "]"), self.at):
                # So is `{text:}`, which they take only with a space.
                return self._edit("", "", self.at, self.at, " ")
            start = match_end(_GAP, self.text, self.at)
            if self.text[start : start + 1] in ",]}":
                return None
            self.at = start
            return self._value(key[2] or key[1][1:-1])
        return self._value(None) if self.open[-1][0] == "[" else self._no_colon()

    def _is_outer_key(self, word: str | None) -> bool:
        """In `{set: [a, b, to: c}`, the list was meant to end before `to`."""
        is_list = len(self.open) > 1 and self.open[-1][0] == "["
        return is_list and self.vocabulary.is_key(word) and self.text.count("[") > self.text.count("]")

    def _no_colon(self) -> Repair:
        text, start = self.text, self.at
        if name := QUOTED_TEXT.match(text, start):
            if text[match_end(_GAP, text, name.end()) :][:1] not in ",}":
                end = name.end()
                return self.excerpt.repair(start, end - start, "This key has no colon.", "Add it", end, end, ":")
        elif (tight := _TIGHT_KEY.match(text, start)) and (tight[2] == ":" or self.vocabulary.is_key(tight[1])):
            message = "A colon needs a space after it." if tight[2] == ":" else f"{code(tight[1])} has no colon."
            return self._edit(message, "Write it like this", *tight.span(2), ": ")
        opening = self.open[-1][1]
        if names := re.compile(r"\{([^\[\]{}:\n]*+)\}").match(text, opening):
            message = "Braces hold keys with values, but there is no colon in these."
            return self._edit(message, "For a list, use square brackets", *names.span(), f"[{names[1]}]")
        if label := re.compile(r"([^\n:]{1,200}):\s").match(text, start, self._extent(start, ",")):
            message = "Inside braces, this key needs quotes."
            return self.excerpt.quote(start, len(label[1]), message, start, label.end(1))
        end = max(self._extent(start, ","), start + 1)
        help = "Write a key, a colon and a value, as in `to: cellar`."
        return Repair(self.excerpt.point(start), end - start, f"{code(text[start:end])} has no colon.", help, {})

    def _value(self, key: str | None) -> Repair | None:
        text = self.text
        start = self.at = match_end(_ANCHOR, text, self.at)
        first = text[start : start + 1]
        if first in _PARTNERS and not (self.open and self._is_prose(key, start)):
            self.open.append((first, start))
            self.at += 1
            return None
        if alias := _ALIAS.match(text, start):
            self.at = alias.end()
            return None
        if first in ("'", '"'):
            return self._quoted(start)
        end = self._extent(start, self.open[-1][0])
        self.at = start + len(text[start:end].rstrip())
        if self.at == start:
            return None
        if first in _PARTNERS or SPECIAL_START.match(text, start):
            return special_start(self.excerpt, start, self.at, key in self.vocabulary.conditions)
        return self._plain(key, start)

    def _is_prose(self, key: str | None, start: int) -> bool:
        """Whether a bracket starts text such as `{name} waves`."""
        if _VALUE_IN_TEXT.match(self.text, start) or MARKUP.match(self.text, start):
            return key is None or key in self.vocabulary.prose
        return bool(re.compile(r"\[[^\[\]\n]*+\] *+\w(?!\w*:)").match(self.text, start))

    def _quoted(self, start: int) -> Repair | None:
        text = self.text
        closed = QUOTED_TEXT.match(text, start)
        if closed:
            after = match_end(_GAP, text, closed.end())
            following = _KEY.match(text, after)
            goes_on = following and (following[1] or self.vocabulary.is_key(following[2]))
            ends = text[after : after + 1] in ",]}" or "\n" in text[closed.end() : after] or text[after] == text[start]
            if (ends or goes_on or text.startswith("//", after)) and not re.search(r'\n\s*"$', closed[0]):
                self.at = closed.end()
                return bad_escape(self.excerpt, start, self.at)
        end = min(self._extent(start, "{"), self._line_end(start))
        return broken_quotes(self.excerpt, start, start + len(text[start:end].rstrip(", ")))

    def _plain(self, key: str | None, start: int) -> Repair | None:
        words = self.text[start : self.at]
        if comment := re.search(r"[ \t]#", words):
            if not re.search(r"[\]}]", self.text[start + comment.end() : self._line_end(start + comment.end())]):
                self.at = start + len(words[: comment.start()].rstrip(", "))
                words = self.text[start : self.at]
            else:
                message = "After a space, `#` starts a comment, which hides the rest of this line."
                return self.excerpt.quote(start + comment.start() + 1, 1, message, start, self.at)
        mark = re.search(r"[\[\]{},]|:(?=\s|$)", words)
        if not mark:
            return None
        at = start + mark.start()
        if mark[0] == ":":
            word = re.search(r"(?<=\S)\s++(\w++)$", words[: mark.start()][-200:])
            if word and self.vocabulary.is_key(word[1]):
                return self._missing_comma(at - len(word[0]))
            if key in self.vocabulary.free:
                is_closed = self.text.count("}") > self.text.count("{")
                message = "Inside braces, keys under a key need braces of their own."
                return self._edit(message, "Add them", start, self.at, "{" + words + "}" * (not is_closed))
            return self.excerpt.quote(at, 1, "This colon makes the words before it a key.", start, self.at)
        if key not in self.vocabulary.prose and (digits := whole_meant(words.rstrip())):
            message = "A number has no commas between its digits."
            return self.excerpt.repair(at, 1, message, "Write", start, start + len(words.rstrip()), digits)
        what = "a comma" if mark[0] == "," else f"`{mark[0]}`"
        around = "braces" if self.open[-1][0] == "{" else "square brackets"
        noun = "text" if key not in self.vocabulary.conditions else "expression"
        return self.excerpt.quote(at, 1, f"Inside {around}, {what} ends the {noun}.", start, self.at)

    def _extent(self, start: int, bracket: str) -> int:
        """Where an unquoted value was meant to end. In braces, a comma ends it only if a key follows."""
        depth = rounds = 0
        for mark in _MARKS.finditer(self.text, start):
            sign = mark[0]
            if sign in "()":
                rounds = max(0, rounds + (1 if sign == "(" else -1))
            elif sign in "[{":
                depth += 1
            elif sign in "]}":
                depth -= 1
                if depth < 0:
                    return mark.start()
            elif sign == "," and not depth and (bracket != "{" or self._starts_entry(mark.end(), rounds)):
                return mark.start()
        return len(self.text)

    def _starts_entry(self, start: int, in_round_brackets: int) -> bool:
        start = match_end(_GAP, self.text, start)
        if self.text[start : start + 1] in ",]}":
            return True
        if key := _KEY.match(self.text, start):
            # In `{text: Wait, she said: go}` the words after the comma are no key.
            return not key[2] or " " not in key[2] or key[2][0].isupper()
        tight = _TIGHT_KEY.match(self.text, start)
        if not tight or in_round_brackets or not self.vocabulary.is_key(tight[1]):
            return False
        return tight[2] != " " or bool(re.compile(r"\w++\s*+[,}]").match(self.text, tight.end()))
