from collections.abc import Iterator

from storyrunner.checks.context import Context
from storyrunner.checks.rules import few
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Property, Rule
from storyrunner.model.links import Reach, is_quiet
from storyrunner.model.story import StateDef
from storyrunner.support.graphs import components
from storyrunner.support.places import Place
from storyrunner.support.words import code


def finding(states: list[str], place: Place) -> Finding:
    message = f"The story can go round for ever in {few([*map(code, states)])}, and never wait for the reader."
    return Finding(RULE.id, place, message, "Add an option, or an event that leaves the loop.", states[0])


def chain_finding(event: str, place: Place, state: str | None) -> Finding:
    subject = f"In {code(state)}, {event}" if state else event[0].upper() + event[1:]
    message = f"{subject} can repeat for ever, so that the story never waits for the reader."
    return Finding(RULE.id, place, message, "Give the repeat a `chance`, or an `if` that will fail.", state)


def check(context: Context) -> Iterator[Finding]:
    return (finding([state.id for state in loop], loop[0].place) for loop in loops(context.reach))


def loops(reach: Reach) -> list[list[StateDef]]:
    """Rings of states that each fall through to the next, whatever happens."""
    if reach.model.unknown_events:
        return []
    states = reach.model.states
    onward = {s: states[s.to] for s in reach.states if s.to in states and not s.options and is_quiet(s)}
    parts = components(onward, lambda state: [onward[state]] if state in onward else [])
    return [part for part in parts if onward.get(part[-1]) in part]


RULE = Rule(
    id="endless-loop",
    severity="error",
    about="play",
    rank=190,
    summary="The story can run on without waiting for the reader: for ever, or past the 100,000 steps "
    "that play allows.",
    advice="Give a state on the loop an option, or an event that leaves the loop.",
    example="""
        states:
          hall:
            options: {Spin: left, Leave: out}
          left: {to: right}
          right: {to: left}
          out: {ending: win}
        """,
    check=check,
    proof=Property("endless loops", "the story can run on for ever without waiting"),
)
