"""Opening one of the story's pages by its id or its title."""

import re

from storyrunner.core.program import Page
from storyrunner.core.steps import Command
from storyrunner.parser.exits import by_exit_word
from storyrunner.parser.grammar import Grammar
from storyrunner.parser.meta_commands import own_command
from storyrunner.parser.outcomes import Reply, is_settled
from storyrunner.parser.resolution import interpret
from storyrunner.parser.scope import Scope
from storyrunner.parser.tokens import fold
from storyrunner.rendering.paragraphs import render, say

_SHOW = re.compile(r"(?:read|open|show|view|check|examine|x|look at) ")


class Pages:
    def __init__(self, pages: list[Page], grammar: Grammar) -> None:
        self._grammar = grammar
        self._by_name = {self._key(page.title): page for page in pages} | {self._key(page.id): page for page in pages}

    def _key(self, name: str) -> str:
        return " ".join(self._grammar.gist(name)) or fold(name)

    def named(self, text: str) -> Page | None:
        """Also after a verb, as in `read journal`."""
        name = self._key(text.removeprefix("/"))
        return self._by_name.get(name) or self._by_name.get(_SHOW.sub("", name, 1))

    def gives_way(self, scope: Scope, text: str, command: Command | None) -> bool:
        """To all that the story can do with these words. Its bare name wins over a built-in reply: `inventory`."""
        if text.startswith("/"):
            return own_command(text, scope.vocabulary.glossary) is not None
        if by_exit_word(scope, text):
            return True
        reading = command and interpret(scope, command)
        if self._key(text) not in self._by_name:
            return bool(reading)
        return bool(reading and is_settled(reading.answer) and not isinstance(reading.answer, Reply))


def show(scope: Scope, page: Page) -> Reply:
    return Reply([say(page.title, "heading"), *render(page.text, scope.situation)])
