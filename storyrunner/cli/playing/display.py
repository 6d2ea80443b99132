"""Showing turns: as the pages of a book, or as JSON."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import zip_longest

from storyrunner.cli import console
from storyrunner.cli.playing.transliteration import showable
from storyrunner.cli.playing.typesetter import Typesetter
from storyrunner.cli.wrapping import columns
from storyrunner.findings.text_format import format_finding
from storyrunner.messages import IN_ENGLISH
from storyrunner.parser.help import pages_of
from storyrunner.rendering.describe import describe
from storyrunner.rendering.paragraphs import Paragraph, say
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.support.words import printable


class _Console:
    catalogue = IN_ENGLISH
    """That of the story, once there is one."""

    def warn(self, text: str) -> None:
        console.err(printable(self.catalogue.message("page.warning", text=text)))


class BookPage(_Console):
    has_reader = True

    def __init__(self, plain: bool) -> None:
        self._plain = plain or not console.is_terminal(sys.stdout) or os.environ.get("TERM") == "dumb"
        self._encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        self._shown: tuple[str, int] | None = None

    @property
    def typesetter(self) -> Typesetter:
        """Made afresh, since a terminal can be resized at any time."""
        width = shutil.get_terminal_size((80 if console.is_terminal(sys.stdout) else 0, 24)).columns
        colour = not self._plain and console.wants_colour(sys.stdout)
        return Typesetter(width or None, self._plain, colour, self._encoding, catalogue=self.catalogue)

    @property
    def prompt(self) -> str:
        return f"{self.typesetter.margin}> "

    def show(self, play: Playthrough, with_menu: bool = True, found: tuple[int, int] | None = None) -> None:
        """`found` is how many endings the reader has found, and how many there are."""
        self.catalogue = play.situation.catalogue
        setter = self.typesetter._replace(health_name=play.program.health_name)
        moment = play.turn.state, play.moves
        paragraphs = play.paragraphs[:-1] if play.fault else play.paragraphs
        if play.taken and not (paragraphs or play.menu or play.turn.ending or play.fault):
            # With no menu either, nothing would show that the move was made, or where it led.
            has_moved = self._shown is not None and self._shown[0] != play.turn.state
            paragraphs = describe(play.situation) if has_moved else [say(self.catalogue.message("page.done"), "notice")]
        blocks = [setter.paragraph(paragraph) for paragraph in _without_bare_headings(paragraphs)]
        if play.fault:
            blocks.append([showable(format_finding(play.fault), self._encoding)])
            blocks.append(setter.paragraph(say(self.catalogue.message("page.fault"), "refusal")))
        if play.turn.ending and moment != self._shown:
            blocks.append(setter.ending(play.turn.ending))
            if found and found[1] > 1:
                blocks.append(
                    setter.aside(say(self.catalogue.message("page.endings_found", found=found[0], total=found[1])))
                )
        if play.program.pages and self._shown is None:
            blocks.append(setter.aside(say(pages_of(play.program))))
        self._shown = moment
        if with_menu:
            blocks += self._foot(play, setter)
        self.write(blocks)

    def _foot(self, play: Playthrough, setter: Typesetter) -> list[list[str]]:
        # A number answers a question that asks which, so the menu would mislead.
        listed: list[tuple[Paragraph, Paragraph | None]] = [(say(name), None) for name in play.dispatcher.answers]
        listed = listed or [(entry.label, entry.reason) for entry in play.menu]
        menu = [line for number, entry in enumerate(listed, 1) for line in setter.choice(number, len(listed), *entry)]
        status = setter.aside(play.status) if play.status and not play.turn.asking else []
        may_undo = "undo" not in play.situation.barred
        if play.turn.ending:
            id = "page.after_the_end" if may_undo else "page.after_the_end_for_good"
            return [status, setter.aside(say(self.catalogue.message(id)))]
        if play.is_stuck:
            id = "page.stuck" if may_undo and (play.history or play.has_earlier_moves) else "page.stuck_from_the_start"
            return [menu, status, setter.aside(say(self.catalogue.message(id)))]
        return [menu, status]

    def show_title(self, title: str) -> None:
        self.tell(say(title, "title"))

    def hand_over(self, play: Playthrough) -> None:
        """Give the menu of a turn that was shown without one."""
        self.write(self._foot(play, self.typesetter))

    def take_leave(self, play: Playthrough, kept: bool) -> None:
        self.show(play, with_menu=False)
        self.tell(say(self.catalogue.message("page.goodbye_kept" if kept else "page.goodbye"), "notice"))

    def retype(self, line: str) -> None:
        """Show a line of a walkthrough as if the player had typed it."""
        console.out(self.ask(), end="")
        self.echo(line)

    @contextmanager
    def thinking(self) -> Iterator[None]:
        words = "" if self._plain else self.typesetter.margin + self.catalogue.message("hint.thinking")
        console.out(words, end="")
        try:
            yield
        finally:
            console.out(words and f"\r{' ' * columns(words)}\r", end="")

    def tell(self, *paragraphs: Paragraph) -> None:
        self.write(map(self.typesetter.paragraph, paragraphs))

    def write(self, blocks: Iterable[list[str]]) -> None:
        """Each block has an empty line above it."""
        console.out("".join("\n" + "\n".join(block) + "\n" for block in blocks if block), end="")

    def ask(self) -> str:
        """Make room for the prompt, and give it."""
        console.out()
        return self.prompt

    def echo(self, line: str) -> None:
        """Complete the prompt with a line that the terminal has not shown."""
        console.out(showable(line, self._encoding))


class JsonPage(_Console):
    """Standard output holds nothing but turns."""

    has_reader = False
    prompt = ""

    def show(self, play: Playthrough, with_menu: bool = True, found: tuple[int, int] | None = None) -> None:
        if with_menu:
            console.out(json.dumps(play.turn.to_json()))

    def show_title(self, title: str) -> None:
        pass

    def hand_over(self, play: Playthrough) -> None:
        self.show(play)

    def take_leave(self, play: Playthrough, kept: bool) -> None:
        self.show(play)

    def retype(self, line: str) -> None:
        pass

    def thinking(self) -> AbstractContextManager[None]:
        return nullcontext()

    def tell(self, *paragraphs: Paragraph) -> None:
        for paragraph in paragraphs:
            console.err(printable(paragraph.text))

    def ask(self) -> str:
        return ""

    def echo(self, line: str) -> None:
        pass


Page = BookPage | JsonPage


def _without_bare_headings(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A state that has nothing to say, and passes straight on, is not seen."""
    return [
        paragraph
        for paragraph, following in zip_longest(paragraphs, paragraphs[1:])
        if not (paragraph.kind == "heading" and following and following.kind in ("heading", "chapter"))
    ]
