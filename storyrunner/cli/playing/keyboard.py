"""Reading the player's lines, from a terminal or a pipe."""

import codecs
import contextlib
import io
import sys
from collections import deque
from types import ModuleType
from typing import cast

from storyrunner.cli import console
from storyrunner.cli.playing.display import Page

_LONGEST_LINE = 100_000


class Keyboard:
    def __init__(self, page: Page) -> None:
        self.is_live = console.is_terminal(sys.stdin)
        """Someone is typing, and can answer a question."""
        self._page = page
        self._edits = self.is_live and console.is_terminal(sys.stdout) and bool(page.prompt)
        self._readline = _line_editor() if self._edits else None
        self._decoder = codecs.getincrementaldecoder(getattr(sys.stdin, "encoding", None) or "utf-8")("replace")
        self._lines: deque[str] = deque()
        self._unfinished = ""

    @property
    def is_ahead(self) -> bool:
        """A script has already sent the next line."""
        return bool(self._lines)

    def read(self, prompt: str) -> str | None:
        """None at the end of input, or when nobody reads the output any more."""
        try:
            if self._edits:
                return input(prompt)
            console.out(prompt, end="")
            line = None if console.output_is_closed() else self._next_line()
        except (EOFError, OSError):
            line = None
        except KeyboardInterrupt:
            self._page.echo("")
            raise
        if line is None or not (self.is_live and console.is_terminal(sys.stdout)):
            self._page.echo(line or "")
        return line

    def clear_prompt(self) -> None:
        """Make way for something that happens while `read` waits."""
        if self._edits:
            console.out("\r" + " " * (len(self._page.prompt) + len(self._typed())) + "\r", end="")

    def restore_prompt(self, prompt: str) -> None:
        console.out(prompt + self._typed(), end="")

    def _typed(self) -> str:
        typed: str = self._readline.get_line_buffer() if self._readline else ""
        # Until a key is pressed, libedit still holds the last line, with its line end.
        return "" if typed.endswith("\n") else typed

    def _next_line(self) -> str | None:
        while not self._lines and sys.stdin is not None:
            data = cast(io.BufferedReader, sys.stdin.buffer).read1(1 << 16)
            *whole, rest = (self._unfinished + self._decoder.decode(data, final=not data)).split("\n")
            self._lines.extend(whole if data or not rest else [*whole, rest])
            self._unfinished = rest[:_LONGEST_LINE] if data else ""
            if not data:
                break
        return self._lines.popleft()[:_LONGEST_LINE].removesuffix("\r").lstrip("\ufeff") if self._lines else None


def _line_editor() -> ModuleType | None:
    """Importing readline is what gives `input` its editing and history. Windows has its own."""
    with contextlib.suppress(ImportError):
        import readline

        return readline
    return None
