from collections.abc import Iterator

from storyrunner.checks.context import Context
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Property, Rule
from storyrunner.model.links import Reach, is_quiet, is_shut
from storyrunner.model.story import StateDef, chain
from storyrunner.support.places import Place
from storyrunner.support.words import code


def finding(state: str, place: Place, has_options: bool) -> Finding:
    if has_options:
        message = f"The reader can be stuck in {code(state)}, with none of its options open."
        help = "Add an option that is always open, or a `to` for when none is."
    else:
        message = f"The reader is stuck in {code(state)}: it has no options, and is not an ending."
        help = "Give it `options`, a `to`, or an `ending` (`win`, `lose` or `neutral`)."
    return Finding(RULE.id, place, message, help, state)


def check(context: Context) -> Iterator[Finding]:
    return (finding(state.id, state.place, bool(state.own_options)) for state in dead_ends(context.reach))


def dead_ends(reach: Reach) -> list[StateDef]:
    model = reach.model
    if model.options or model.unknown_events or any(event.leaves or event.effects for event in chain(model.every_turn)):
        return []
    return [
        state
        for state in reach.states
        if not state.ending
        and all(map(is_shut, state.own_options))
        and state.to is None
        and not (state.room and model.things)
        and is_quiet(state)
    ]


RULE = Rule(
    id="dead-end",
    severity="error",
    about="play",
    rank=160,
    summary="The reader can be left with no move.",
    advice="Give the state an option that is always open, a `to` for when none is, or an `ending`.",
    example="""
        states:
          cell:
            options:
              - {text: Pick the lock, once: true, chance: 50, to: free}
          free: {ending: win}
        """,
    check=check,
    proof=Property("dead ends", "the reader can be left with no move in {}", lambda state: code(state.id)),
)
