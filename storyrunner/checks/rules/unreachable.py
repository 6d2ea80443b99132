from collections.abc import Iterator
from itertools import filterfalse

from storyrunner.checks.context import Context
from storyrunner.checks.mended import is_for_older_saves
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Property, Rule
from storyrunner.model.story import DEATH
from storyrunner.support.places import Place
from storyrunner.support.words import code


def finding(state: str, place: Place, is_linked: bool, has_health: bool) -> Finding:
    if state == DEATH and has_health:
        help = "Health never falls to 0. Add more harm, start with less `health`, or remove the state."
    elif is_linked:
        help = "The ways to it can never be taken. Loosen their conditions, or remove the state."
    else:
        help = f"Lead to it with {code(f'to: {state}')} from a state that can be reached, or remove it."
    return Finding(RULE.id, place, f"No reader can ever enter {code(state)}.", help, state)


def check(context: Context) -> Iterator[Finding]:
    model, reach = context.model, context.reach
    unlinked = (state for state in model.states.values() if reach.is_whole and state not in reach.after)
    found = [finding(state.id, state.place, False, model.has_health) for state in unlinked if state.written]
    return filterfalse(is_for_older_saves(model, found), found)


RULE = Rule(
    id="unreachable",
    severity="warning",
    about="play",
    rank=240,
    summary="No reader can ever enter a state.",
    advice="Link to it, loosen the conditions on the way there, or remove it.",
    example="""
        states:
          hall: {ending: win}
          attic: {ending: lose}
        """,
    check=check,
    proof=Property("unreachable states", "a reader can enter {}", lambda state: code(state.id), "each state"),
)
