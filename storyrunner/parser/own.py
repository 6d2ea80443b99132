"""The player's own commands, which every story has."""

import re

from storyrunner.core.steps import Command
from storyrunner.parser.lexicon import OWN_COMMANDS
from storyrunner.parser.outcomes import Request
from storyrunner.parser.readings import read
from storyrunner.parser.scope import Scope

_NAMES = {name: name for name in OWN_COMMANDS} | {"0": "quit", "q": "quit", "?": "help", "hints": "hint"}
_LINE = re.compile(r"\s*(\w+|\?)(?:[.!?]*\s*$|\s+(?:then\b.*|(.*)))", re.DOTALL)


def own_command(text: str, rest: str = "") -> Request | None:
    """`rest` is the line from this command on, since the name of a save may hold a full stop."""
    match = _LINE.match(text)
    name = _NAMES.get(match[1].casefold()) if match else None
    if not match or not name:
        return None
    if name in ("save", "load"):
        whole = _LINE.match(rest) or match
        return Request(name, (whole[2] or "").strip())
    return None if match[2] and name != "help" else Request(name)


def slashed_command(text: str, rest: str = "") -> Request | None:
    """One with a `/` in front, which no word of the story's can take."""
    return own_command(text[1:], rest.partition("/")[2]) if text.startswith("/") else None


def story_wins(scope: Scope, command: Command, own: Request) -> bool:
    """Whether the story has a use of its own for these words."""
    if command.verb in scope.vocabulary.written_verbs and read(scope, command, claimed_only=True):
        return True
    if command.noun == "" or not scope.wait:
        return False
    # `load gun` and `help the cook` are about the story even when they cannot be done.
    if own.name in scope.vocabulary.grammar.own:
        return True
    is_here = any(claim[:2] == command[:2] for claim in scope.claims)
    return is_here or (own.name in scope.vocabulary.written_verbs and scope.sees(command.noun))
