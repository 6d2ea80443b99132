"""Setting paragraphs as lines of a page."""

from collections.abc import Sequence
from typing import NamedTuple

from storyrunner.cli.playing.transliteration import showable
from storyrunner.cli.wrapping import columns, wrap
from storyrunner.core.text import EMPHASIS, STRONG
from storyrunner.messages import IN_ENGLISH, Catalogue
from storyrunner.rendering.inserts import EMPTY
from storyrunner.rendering.paragraphs import Paragraph, say
from storyrunner.rendering.sentences import compose

MEASURE = 76
"""Longer lines are hard to read, however wide the terminal is."""
_NARROWEST = 8
_ENDLESS = 1 << 30

BOLD, FAINT, ITALIC, RED, GREEN, YELLOW, CYAN = "1", "2", "3", "31", "32", "33", "36"
_INKS = {"title": BOLD, "byline": ITALIC, "chapter": BOLD, "heading": BOLD, "notice": CYAN, "refusal": YELLOW}
_ENDINGS = {"win": ("page.won", GREEN), "lose": ("page.lost", RED)}


class Typesetter(NamedTuple):
    width: int | None = None
    """The terminal's. With None, nothing is wrapped."""
    plain: bool = True
    """Words alone: no margin, rules, bars or marks of emphasis."""
    colour: bool = False
    encoding: str = "utf-8"
    health_name: str | None = None
    catalogue: Catalogue = IN_ENGLISH

    @property
    def margin(self) -> str:
        return "" if self.plain or (self.width or 0) < 60 else "  "

    def paragraph(self, paragraph: Paragraph) -> list[str]:
        if paragraph.media:
            paragraph = paragraph._replace(runs=(("[", 0), *paragraph.runs, ("]", 0)))
        if paragraph.kind == "event":
            return self._event(paragraph)
        ink = _INKS.get(paragraph.kind, "")
        if self.plain or paragraph.kind not in ("title", "byline", "chapter"):
            return self._block(paragraph, ink)
        if paragraph.kind == "chapter":
            return self._ruled(paragraph.text, ink)
        lines = self._centred(paragraph, ink)
        return [self._rule(), *lines, self._rule()] if paragraph.kind == "title" else lines

    def choice(self, number: int, count: int, label: Paragraph, reason: Paragraph | None = None) -> list[str]:
        """One of `count` numbered lines. One with a reason is locked."""
        numeral = f"{number:>{len(str(count))}}. "
        if reason is None:
            return self._block(label, "", numeral, CYAN)
        locked = compose(
            self.catalogue, "menu.locked_because" if reason.runs else "menu.locked", label=label, reason=reason
        )
        return self._block(locked, FAINT, numeral, FAINT)

    def aside(self, paragraph: Paragraph, indent: int = 0) -> list[str]:
        return self._block(paragraph, FAINT, " " * indent) if paragraph.text else []

    def ending(self, kind: str) -> list[str]:
        id, ink = _ENDINGS.get(kind, ("", ""))
        message = self.catalogue.message
        verdict = id and message(id)
        if self.plain:
            return self._block(say(self.catalogue.sentences(message("page.the_end_plain"), verdict)))
        rule = self._ruled(message("page.the_end"), f"{BOLD};{ink}".strip(";"))
        return rule + self._centred(say(verdict), ink) if verdict else rule

    def _event(self, paragraph: Paragraph) -> list[str]:
        message = self.catalogue.message
        facts = [paragraph.label] if paragraph.label else []
        if paragraph.health:
            name = self.health_name or message("page.health")
            facts.append(
                message("page.health_change", change=self.catalogue.number(f"{paragraph.health:+,}"), name=name)
            )
        if self.plain:
            tag = ((" " * bool(paragraph.runs) + message("page.event_facts", facts=facts), 0),) if facts else ()
            return self._block(paragraph._replace(runs=paragraph.runs + tag))
        ink = RED if paragraph.health < 0 else GREEN if paragraph.health else CYAN
        bar = showable("│ ", self.encoding)
        lines = self._block(paragraph, "", bar, ink, repeat=True) if paragraph.runs else []
        return lines + self._block(say(" · ".join(facts)), ink, bar, ink, repeat=True) if facts else lines

    def _room(self, verbatim: bool = False) -> int:
        """The last column stays empty, since some terminals start a new line on filling it."""
        if self.width is None:
            return _ENDLESS
        room = self.width - len(self.margin) - 1
        return max(_NARROWEST, room if verbatim else min(room - len(self.margin), MEASURE))

    def _block(
        self, paragraph: Paragraph, ink: str = "", lead: str = "", lead_ink: str = "", repeat: bool = False
    ) -> list[str]:
        """`lead` goes before the first line, or with `repeat` before each."""
        first = self._paint(lead, lead_ink)
        rest = first if repeat else " " * len(lead)
        lines = self._lines(paragraph, max(2, self._room(paragraph.verbatim) - len(lead)), ink)
        return [f"{self.margin}{rest if number else first}{line}".rstrip(" ") for number, (line, _) in enumerate(lines)]

    def _centred(self, paragraph: Paragraph, ink: str) -> list[str]:
        room = min(self._room(), MEASURE)
        lines = self._lines(paragraph, room, ink)
        return [self.margin + " " * ((room - columns(bare)) // 2) + line for line, bare in lines]

    def _ruled(self, text: str, ink: str) -> list[str]:
        words = showable(" ".join(text.split()), self.encoding)
        spare = min(self._room(), MEASURE) - columns(words) - 2
        if spare < 4:
            return [self._rule(), *self._centred(say(text), ink)]
        return [f"{self.margin}{self._dashes(spare // 2)} {self._paint(words, ink)} {self._dashes(spare - spare // 2)}"]

    def _rule(self) -> str:
        return self.margin + self._dashes(min(self._room(), MEASURE))

    def _dashes(self, count: int) -> str:
        return self._paint(showable("─", self.encoding) * count, FAINT)

    def _lines(self, paragraph: Paragraph, room: int, ink: str) -> list[tuple[str, str]]:
        """Each line as it is printed, and without its colours."""
        text, runs = "", []
        for words, style in self._marked(paragraph.runs):
            start = len(text)
            if EMPTY in words and showable(EMPTY, self.encoding) != EMPTY:
                # Both halves of a meter would be spelt `#`.
                words = words.replace(EMPTY, "-")
            text += showable(words.expandtabs(4) if paragraph.verbatim else words, self.encoding)
            inks = (ink, BOLD if style & STRONG else "", ITALIC if style & EMPHASIS else "")
            runs.append((start, len(text), ";".join(filter(None, inks))))
        lines, offset, first = [], 0, 0
        for line in text.split("\n"):
            for start, end in wrap(line, room):
                start, end, painted = start + offset, end + offset, ""
                while first < len(runs) and runs[first][1] <= start:
                    first += 1
                for at in range(first, len(runs)):
                    begin, finish, colours = runs[at]
                    if begin >= end:
                        break
                    painted += self._paint(text[max(start, begin) : min(end, finish)], colours)
                lines.append((painted, text[start:end]))
            offset += len(line) + 1
        return lines

    def _marked(self, runs: Sequence[tuple[str, int]]) -> Sequence[tuple[str, int]]:
        """A page without colour shows emphasis as the writer typed it."""
        if self.colour or self.plain:
            return runs
        marked, before = [], 0
        for words, style in (*runs, ("", 0)):
            marked.append(("*" * (before ^ style) + words, 0))
            before = style
        return marked

    def _paint(self, text: str, ink: str) -> str:
        return f"\x1b[{ink}m{text}\x1b[0m" if self.colour and ink and text else text
