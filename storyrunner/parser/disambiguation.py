"""Telling the answer to a question from a new command."""

from storyrunner.core.steps import Command
from storyrunner.parser.conjunctions import may_be_several
from storyrunner.parser.grammar import plain_words
from storyrunner.parser.lexicon import WAYS
from storyrunner.parser.meta_commands import own_command
from storyrunner.parser.outcomes import Question
from storyrunner.parser.resolution import claimed
from storyrunner.parser.scope import Scope, ordinal


def completed(scope: Scope, question: Question, line: str) -> Command | None:
    """The command that was asked about, with the answer filled in. None if the line is no answer."""
    words = plain_words(line)
    if question.second and words[:1] == [question.command.preposition]:
        words = words[1:]
    phrase = " ".join(words)
    if not phrase or may_be_several(line.rstrip(".")):
        return None
    if not question.choices:
        is_new = phrase in WAYS or own_command(line) or claimed(scope, line)
        return question.filled(phrase) if scope.sees(phrase) and not is_new else None
    phrase = phrase.removesuffix(" one")
    names = scope.vocabulary.names
    # A word such as `round` names nothing alone, but it can tell two things apart.
    meant = names.among(phrase) | names.by_word.get(phrase, set())
    fitting = [thing for thing in question.choices if thing in meant]
    if not fitting and (position := ordinal(phrase)) is not None:
        fitting = list(question.choices[position : position + 1])
    return question.filled(fitting[0] if len(fitting) == 1 else phrase) if fitting else None
