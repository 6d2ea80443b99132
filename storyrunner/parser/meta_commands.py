"""The player's own commands, which every story has."""

import re
from collections.abc import Callable
from functools import lru_cache

from storyrunner.core.steps import Command
from storyrunner.messages.catalogue import OWN_COMMANDS
from storyrunner.parser.glossary import Glossary
from storyrunner.parser.lexicon import KIN, WAYS_OF_VERBS
from storyrunner.parser.outcomes import Request
from storyrunner.parser.resolution import read
from storyrunner.parser.scope import Scope

COMMAND_NAMES = {name: name for name in OWN_COMMANDS} | {"0": "quit", "q": "quit", "?": "help", "hints": "hint"}
_WORD = re.compile(r"[\s,]*/?([^\s/.,;!?]+|\?)(?:[!?]*(?=[\s.,;]|$))")
_JOIN = r"(?i)(?:[\s,;]|^\.+|(?<!\s)\.+(?!\S)|\.(?=\s)|(?<![^\s,;.]){}(?![^\s,;.]))+"
_QUOTED = re.compile(r"""\s*(?:"[^"]*"|'.*?'(?!\w))""")
_LONGEST_NAME = 5000
_LONGEST_COMMAND = 300

IsCommand = Callable[[str], bool]


def own_command(line: str, glossary: Glossary, is_command: IsCommand = lambda text: False) -> Request | None:
    """The one that the line begins with, with or without a `/`. `is_command` knows how the story's commands begin."""
    match = _WORD.match(line)
    name = _name(match[1], glossary) if match else None
    if not match or not name:
        return None
    words = line[match.end() :]
    if not words.rstrip().strip(".,;!?"):
        return Request(name)
    quoted = _QUOTED.match(words)
    joins, certain = _joins(glossary)
    for join in joins.finditer(words, quoted.end() if quoted else 0, _LONGEST_NAME):
        argument, then = words[: join.start()].strip(), words[join.end() :]
        # A name may be `salt and pepper` or `Mr. Fox`, so there a join counts only in front of a command.
        if join[0].strip() and (
            not argument
            or (
                then
                and (certain.search(join[0]) or _begins_with_own(then, glossary) or is_command(then[:_LONGEST_COMMAND]))
            )
        ):
            request = Request(name, argument, join[0], then)
            break
    else:
        request = Request(name, words.strip())
    return request if not request.argument or name in ("save", "load", "help") else None


@lru_cache(maxsize=64)
def _joins(glossary: Glossary) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What may stand between two commands, and what certainly does."""
    return re.compile(_JOIN.format(glossary.pattern("and", "then"))), re.compile(f"(?i){glossary.pattern('then')}|;")


def _name(word: str, glossary: Glossary) -> str | None:
    if glossary.is_empty:
        return COMMAND_NAMES.get(word.casefold())
    return COMMAND_NAMES.get(glossary.fold(word)) or glossary.own.get(" ".join(glossary.tokens(word)))


def _begins_with_own(line: str, glossary: Glossary) -> bool:
    match = _WORD.match(line)
    return bool(match and _name(match[1], glossary))


def story_wins(scope: Scope, command: Command, own: Request) -> bool:
    """Whether the story has a use of its own for these words."""
    if command.verb in scope.vocabulary.written_verbs and read(scope, command, claimed_only=True):
        return True
    # `salir` is also a way out, and `guarda la llave` puts it away.
    if scope.in_room and command.verb in KIN and command.verb != own.name and not scope.vocabulary.glossary.is_empty:
        return command.verb in WAYS_OF_VERBS or scope.sees(command.noun) or _is_claimed(scope, command)
    if command.noun == "" or not scope.wait:
        return False
    # `load gun` and `help the cook` are about the story even when they cannot be done.
    if own.name in scope.vocabulary.grammar.own:
        return True
    return _is_claimed(scope, command) or (own.name in scope.vocabulary.written_verbs and scope.sees(command.noun))


def _is_claimed(scope: Scope, command: Command) -> bool:
    return command.noun != "" and any(claim[:2] == command[:2] for claim in scope.claims)
