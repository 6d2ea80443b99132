"""`oops WORD`, which tries the last command again with one word put right."""

import re
from functools import lru_cache

from storyrunner.core.steps import Command
from storyrunner.parser.glossary import Glossary
from storyrunner.parser.lexicon import ARTICLES, EVERYTHING
from storyrunner.parser.refusals import is_known, is_verb
from storyrunner.parser.scope import Scope

_MOST_WORDS = 50


@lru_cache(maxsize=64)
def oops(glossary: Glossary) -> re.Pattern[str]:
    return re.compile(rf"(?:{glossary.pattern('oops')}\b[\s,:!]*)+(.*)", re.IGNORECASE | re.DOTALL)


def spelt(scope: Scope, command: Command) -> str:
    return " ".join(scope.things[part].name if isinstance(part, int) else part for part in command)


def corrected(scope: Scope, mistake: str, right: str) -> str:
    """It replaces the word most like it, of those that the story does not know or else of all. The last wins a tie."""
    from difflib import SequenceMatcher

    words, wanted = mistake.split(maxsplit=_MOST_WORDS), right[:40].lower()

    def suspicion(at: int) -> tuple[bool, float, int]:
        word = "".join(scope.vocabulary.grammar.gist(words[at][:40]))
        is_right = word in ARTICLES or word in EVERYTHING or is_known(scope, word) or is_verb(scope, word)
        likeness = SequenceMatcher(None, word, wanted).ratio()
        return not is_right, likeness if likeness >= 0.5 else 0, at

    words[max(range(len(words)), key=suspicion)] = right
    return " ".join(words)
