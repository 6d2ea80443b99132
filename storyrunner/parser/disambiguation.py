"""Telling the answer to a question from a new command."""

from storyrunner.core.steps import Command
from storyrunner.parser.conjunctions import may_be_several
from storyrunner.parser.lexicon import EVERYTHING
from storyrunner.parser.meta_commands import own_command
from storyrunner.parser.outcomes import Question
from storyrunner.parser.resolution import claimed
from storyrunner.parser.scope import Scope, ordinal


def completed(scope: Scope, question: Question, line: str) -> Command | None:
    """The command that was asked about, with the answer filled in. None if the line is no answer."""
    vocabulary = scope.vocabulary
    words = vocabulary.plain(line)
    if question.second and words[:1] == [question.command.preposition]:
        words = words[1:]
    phrase = " ".join(words)
    if not phrase or may_be_several(line.rstrip("."), vocabulary.glossary):
        return None
    if not question.choices:
        is_new = phrase in vocabulary.grammar.ways or own_command(line, vocabulary.glossary) or claimed(scope, line)
        return question.filled(phrase) if scope.sees(phrase) and not is_new else None
    phrase = phrase.removesuffix(" one")
    names = vocabulary.names
    # A word such as `round` names nothing alone, but it can tell two things apart.
    meant = names.among(phrase) | names.by_word.get(phrase, set())
    fitting = [thing for thing in question.choices if thing in meant]
    position = int(phrase) - 1 if phrase.isdecimal() and len(phrase) < 10 else ordinal(phrase)
    if position is not None and (not fitting or (len(fitting) > 1 and phrase.isdecimal())):
        fitting = list(question.choices[position : position + 1]) if position >= 0 else []
    if phrase in EVERYTHING and not fitting and not question.second:
        scope.memory.them = tuple(thing for thing in question.choices if isinstance(thing, int))
        return question.filled("them") if scope.memory.them else None
    if len(fitting) != 1:
        return question.filled(phrase) if fitting else None
    return question.filled(fitting[0] if isinstance(fitting[0], int) else " ".join(vocabulary.plain(fitting[0])))
