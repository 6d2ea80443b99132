"""What `help` says: all that can be typed in this story, but for its secrets."""

from collections.abc import Sequence
from copy import copy

from storyrunner.core.moves import offers
from storyrunner.core.program import Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Show, Wait
from storyrunner.messages.catalogue import OWN_COMMANDS
from storyrunner.parser.glossary import glossary_of
from storyrunner.parser.lexicon import SYNONYMS
from storyrunner.parser.scope import Scope
from storyrunner.parser.tokens import words_of
from storyrunner.parser.vocabulary import RESERVED, Vocabulary
from storyrunner.rendering.menu import Entry
from storyrunner.rendering.paragraphs import Paragraph, render, render_line, say


def is_stuck(situation: Situation) -> bool:
    """The story waits, and there is no move."""
    wait = situation.step
    return isinstance(wait, Wait) and not any(map(situation.can, offers(situation.program, wait, situation.in_sight())))


def own_commands(situation: Situation, among: Sequence[str] = OWN_COMMANDS) -> list[str]:
    """Those that the story allows, in its language."""
    return [glossary_of(situation.program).spelling(command) for command in among if command not in situation.barred]


def ways_on(situation: Situation) -> str:
    """For a game that is over, or stuck."""
    return situation.catalogue.message("help.ways_on_for_good" if "undo" in situation.barred else "help.ways_on")


def choice_in_hand(situation: Situation) -> list[Paragraph]:
    """The state's text alone would not explain a nested menu."""
    wait = situation.step
    if not isinstance(wait, Wait) or not (offer := wait.around):
        return []
    label = render_line(offer.label, situation).text or offer.typed_in(situation.catalogue)
    chosen = say(situation.catalogue.message("game.chosen", label=label), "notice")
    if not isinstance(shown := offer.result, Show):
        return [chosen]
    if shown.tally is not None:
        # Its lists moved on when it was shown.
        situation = copy(situation)
        situation.values = situation.values.copy()
        situation.values[shown.tally] = max(0, situation.values[shown.tally] - 1)
    return [chosen, *render(shown.text, situation)]


def pages_of(program: Program) -> str:
    message = program.catalogue.message
    names = [
        # A translation leaves the id as it was, and the title opens the page too.
        page.title
        if program.written_in or words_of(page.id) == words_of(page.title)
        else message("help.page", id=page.id, title=page.title)
        for page in program.pages
    ]
    return message("help.pages", pages=names)


def help_for(scope: Scope, menu: Sequence[Entry], is_asking: bool) -> list[Paragraph]:
    program, stuck = scope.situation.program, is_stuck(scope.situation)
    message, sentences = scope.message, scope.situation.catalogue.sentences
    is_typed_world = any(state.room for state in program.states) and not program.by_menu
    can_choose = scope.wait and not stuck and not is_asking and (menu or not scope.in_room)
    allowed = own_commands(scope.situation, ("look", "hint", "undo"))
    lines = _that_apply(
        (sentences(message("help.story_over"), ways_on(scope.situation)), not scope.wait),
        (sentences(message("help.stuck"), ways_on(scope.situation)), stuck),
        (message("help.options" if menu else "help.free_text"), can_choose),
        *(_world(scope.vocabulary) if is_typed_world else [(message("help.belongings"), program.world.things)]),
        (message("help.score"), program.status is not None or program.health is not None),
        (pages_of(program), program.pages),
        (message("help.joining"), is_typed_world),
        (message("help.correcting"), is_typed_world),
        (message("help.menu"), is_typed_world and program.adventure),
        (message("help.own_commands", first=allowed), True),
    )
    return [say(line, "notice") for line in lines]


def _that_apply(*lines: tuple[str, object]) -> list[str]:
    return [line for line, applies in lines if applies]


def _world(vocabulary: Vocabulary) -> list[tuple[str, object]]:
    program, verbs = vocabulary.program, _own_verbs(vocabulary)
    things, message = program.world.things, program.catalogue.message
    moves = {verb for thing in things for verb in thing.moves}
    forms = _that_apply(
        (message("help.take"), "take" in moves),
        (message("help.drop"), "drop" in moves),
        (message("help.open"), "open" in moves),
        (message("help.unlock"), any(thing.key for thing in things)),
        (message("help.close"), "close" in moves),
    )
    listed = sorted(dict.fromkeys(verbs.values()), key=vocabulary.glossary.fold)
    synonyms = [
        message("help.synonym", words=words, verb=verb)
        for verb, words in program.verbs.items()
        if words and (command := vocabulary.read(verb)) and (command.verb in SYNONYMS or command.verb in verbs)
    ]
    return [
        (message("help.moving"), True),
        (message("help.looking_and_reading" if any(thing.read for thing in things) else "help.looking"), things),
        (message("help.handling", forms=forms), forms),
        (message("help.carry", count=program.world.carry or 0), program.world.carry),
        (message("help.talking"), any(thing.is_character for thing in things)),
        (message("help.verbs", verbs=listed), verbs),
        (message("help.synonyms", synonyms=synonyms), synonyms),
    ]


def _own_verbs(vocabulary: Vocabulary) -> dict[str, str]:
    """The verbs of the options about things, as first written. Any other command is a secret."""
    verbs: dict[str, str] = {}
    for offer in vocabulary.program.written:
        for command in vocabulary.translated.get(offer, offer.commands)[:1] if offer.exit is None else ():
            about_things = offer.thing is not None or any(isinstance(noun, int) for noun in command)
            if about_things and command not in RESERVED and command.verb not in SYNONYMS:
                # A command has `in` for `on`, which would read oddly in `turn on`.
                is_on = "on" in words_of(offer.typed)
                spelt = command.verb.replace(" in", " on") if is_on else command.verb
                if vocabulary.glossary.is_foreign:
                    # Nor is the particle that it has the one that was written.
                    verb = command.verb if command.verb in vocabulary.glossary.spellings else command.verb.split()[0]
                    spelt = vocabulary.grammar.spell(verb, offer.typed_in(vocabulary.program.catalogue))
                verbs.setdefault(command.verb, spelt)
    return verbs
