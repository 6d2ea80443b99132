"""Finding the exit that a player means."""

from storyrunner.core.moves import DIRECTIONS
from storyrunner.core.steps import ANY_DIRECTION, Command, Offer
from storyrunner.parser.lexicon import NEAR_WAYS, PREPOSITIONS
from storyrunner.parser.outcomes import Answer, Question
from storyrunner.parser.scope import Scope
from storyrunner.parser.vocabulary import EXIT
from storyrunner.rendering.describe import exit_word, exits


def by_exit_word(scope: Scope, text: str) -> Answer | None:
    """The exit whose word this is to the letter, with or without `go`."""
    if not scope.wait or not scope.in_room:
        return None
    claims = scope.claims if scope.vocabulary.translated else scope.wait.state.claims
    if all(command.verb == "go" for command in claims):
        return None
    letters = scope.vocabulary.glossary.fold(text)
    for word in (letters, letters.removeprefix("go "), letters.removeprefix("please go ")):
        if Command(EXIT, word) in claims and (answer := scope.try_command(Command(EXIT, word))):
            return answer
    return None


def go(scope: Scope, command: Command) -> Answer | None:
    if command.preposition:
        return None
    if isinstance(command.noun, int):
        return by_name(scope, " ".join(scope.vocabulary.plain(scope.things[command.noun].name)[-1:]))
    words = command.noun
    if not words:
        return scope.unclear("go.where", exits(scope.situation))
    if way := scope.vocabulary.grammar.ways.get(words) or NEAR_WAYS.get(words):
        answer = scope.try_command(Command("go", way)) or scope.try_command(ANY_DIRECTION) or by_name(scope, way)
        return answer or scope.no("go.no_exit", exits(scope.situation), way=scope.message(f"toward.{way}"))
    if words == "back":
        came_from = [room for room in scope.memory.left if room is not scope.situation.state][:1]
        back = [offer for offer in scope.shown_exits() if offer.leads_to in came_from]
        return _choose(scope, back) or scope.no("go.no_way_back", exits(scope.situation))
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
        names[offer] = [scope.vocabulary.plain(exit_word(scope.situation.program, offer))]
        if offer.leads_to and phrase not in DIRECTIONS:
            names[offer] += (scope.vocabulary.plain(offer.leads_to.heading), scope.vocabulary.plain(offer.leads_to.id))
    # An exit may have a direction in its name: `porte nord`.
    if phrase in DIRECTIONS:
        words = set(scope.vocabulary.plain(scope.vocabulary.glossary.spelling(phrase)))
    whole = [offer for offer in names if phrase.split() in names[offer]]
    return _choose(scope, whole or [offer for offer in names if any(map(words.issubset, names[offer]))])


def _choose(scope: Scope, offers: list[Offer]) -> Answer | None:
    offers = [offer for offer in offers if scope.situation.holds(offer.open)] or offers
    if len({offer.leads_to or offer for offer in offers}) > 1:
        words = [exit_word(scope.situation.program, offer) for offer in offers]
        refusal = scope.unclear("go.which", exits=words)
        return refusal._replace(question=Question(refusal.paragraph.text, Command("go"), choices=tuple(words)))
    return scope.try_exit(offers[0]) if offers else None
