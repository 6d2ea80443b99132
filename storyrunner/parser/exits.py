"""Finding the exit that a player means."""

from storyrunner.core.moves import DIRECTIONS
from storyrunner.core.steps import ANY_DIRECTION, Command, Offer
from storyrunner.parser.grammar import plain_words
from storyrunner.parser.lexicon import NEAR_WAYS, PREPOSITIONS, WAYS
from storyrunner.parser.outcomes import Answer, Question, no, unclear
from storyrunner.parser.scope import Scope
from storyrunner.parser.tokens import fold
from storyrunner.parser.vocabulary import EXIT
from storyrunner.rendering.describe import exits


def by_exit_word(scope: Scope, text: str) -> Answer | None:
    """The exit whose word this is to the letter, with or without `go`."""
    if not scope.wait or not scope.in_room:
        return None
    claims = scope.wait.state.claims
    if all(command.verb == "go" for command in claims):
        return None
    letters = fold(text)
    for word in (letters, letters.removeprefix("go "), letters.removeprefix("please go ")):
        if Command(EXIT, word) in claims and (answer := scope.try_command(Command(EXIT, word))):
            return answer
    return None


def go(scope: Scope, command: Command) -> Answer | None:
    if command.preposition:
        return None
    if isinstance(command.noun, int):
        return by_name(scope, " ".join(plain_words(scope.things[command.noun].name)[-1:]))
    words = command.noun
    if not words:
        return unclear("go.where").then(exits(scope.situation))
    if way := WAYS.get(words) or NEAR_WAYS.get(words):
        answer = scope.try_command(Command("go", way)) or scope.try_command(ANY_DIRECTION) or by_name(scope, way)
        return answer or no("go.no_exit", way=way).then(exits(scope.situation))
    if words == "back":
        came_from = [room for room in scope.memory.left if room is not scope.situation.state][:1]
        back = [offer for offer in scope.shown_exits() if offer.leads_to in came_from]
        return _choose(scope, back) or no("go.no_way_back").then(exits(scope.situation))
    return by_name(scope, words)


def by_name(scope: Scope, phrase: str) -> Answer | None:
    """By part of an exit's word, or of the name of the place that it leads to."""
    words = set(phrase.split())
    if not words.difference(PREPOSITIONS, ("of",)) and phrase not in DIRECTIONS:
        return None
    names: dict[Offer, list[list[str]]] = {}
    for offer in scope.shown_exits():
        if phrase in DIRECTIONS and offer.commands[0].verb == "go":
            continue
        names[offer] = [plain_words(offer.exit or "")]
        if offer.leads_to and phrase not in DIRECTIONS:
            names[offer] += (plain_words(offer.leads_to.heading), plain_words(offer.leads_to.id))
    whole = [offer for offer in names if phrase.split() in names[offer]]
    return _choose(scope, whole or [offer for offer in names if any(map(words.issubset, names[offer]))])


def _choose(scope: Scope, offers: list[Offer]) -> Answer | None:
    offers = [offer for offer in offers if scope.situation.holds(offer.open)] or offers
    if len({offer.leads_to or offer for offer in offers}) > 1:
        words = [offer.exit or "" for offer in offers]
        refusal = unclear("go.which", exits=words)
        return refusal._replace(question=Question(refusal.paragraph.text, Command("go"), choices=tuple(words)))
    return scope.try_exit(offers[0]) if offers else None
