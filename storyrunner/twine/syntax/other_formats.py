"""Any other story format: links and text alone."""

import re

from storyrunner.twine.passages import Lost, Reason
from storyrunner.twine.syntax.markup import COMMON, Markup, Run, pattern
from storyrunner.twine.tree import Node, Text


class OtherFormat(Markup):
    """The code of Snowman and Chapbook is recognised, so as to be set aside."""

    PATTERN = pattern(
        link=r"\[\[(?!\[)",
        script=r"<%",
        code=r"\{[^{}\n]{1,300}\}|^\[[^\[\]\n]{1,300}\][ \t]*$",
        **COMMON,
        heading=r"^#{1,6} +",
        bullet=r"^ *\* +",
        style=r"\*\*?",
    )

    def parse(self) -> list[Node]:
        variables = re.search(r"^--$", self.text, re.MULTILINE) if not self._origin else None
        if not variables:
            return self.sequence()
        self.position = variables.end()
        return [Lost(Reason.SCRIPT, self.origin(0)), *self.sequence()]

    def on_script(self, match: re.Match[str], run: Run) -> None:
        closed = self.until("%>") is not None
        run.nodes.append(Lost(Reason.SCRIPT, self.origin(match.start())) if closed else Text(match[0]))

    def on_code(self, match: re.Match[str], run: Run) -> None:
        run.nodes.append(Lost(Reason.MACRO, self.origin(match.start())))
