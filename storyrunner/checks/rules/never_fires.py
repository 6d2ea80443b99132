from collections.abc import Iterator

from storyrunner.checks.context import Context
from storyrunner.core.text import sketch
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Property, Rule
from storyrunner.model.links import cannot_fire
from storyrunner.model.story import Option
from storyrunner.support.places import Place
from storyrunner.support.words import code, shorten


def finding(event: str, place: Place, state: str | None) -> Finding:
    message = f"{event[0].upper()}{event[1:]} is tried, but can never fire."
    return Finding(RULE.id, place, message, "Change its `if` or its `chance`, or remove the event.", state)


def check(context: Context) -> Iterator[Finding]:
    for event in context.reach.events:
        if not isinstance(event, Option) and cannot_fire(event):
            name = code(event.name) if event.name is not None else f'"{shorten(sketch(event.text), 40)}"'
            yield finding("this event" if name == '""' else f"the event {name}", event.place, context.reach.home(event))


RULE = Rule(
    id="never-fires",
    severity="warning",
    about="play",
    rank=260,
    summary="An event is tried, but can never fire.",
    advice="Its `if` never holds when it is tried, or its chance is 0.",
    example="""
        vars: {gold: 1}
        states:
          gate:
            events: {if: gold > 5, text: A thief follows you.}
            ending: win
        """,
    check=check,
    proof=Property(
        "idle events", "the story can ever fire {}", lambda site: f"the event on line {site.place.line}", "each event"
    ),
)
