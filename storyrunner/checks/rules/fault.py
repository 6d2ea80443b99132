from collections.abc import Iterator

from storyrunner.checks.context import Context
from storyrunner.core.steps import Fail
from storyrunner.core.text import Message
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Property, Rule
from storyrunner.model.links import cannot_fire, is_false
from storyrunner.model.story import Option


def finding(fail: Fail) -> Finding:
    """Play reports faults too, so their words are in the catalogue."""
    return Finding(fail.rule, fail.place, fail.message, fail.help, fail.state)


def check(context: Context) -> Iterator[Finding]:
    """Returns in a story with no call."""
    reach = context.reach
    if not reach.unknown and all(event.call is None for event in reach.events):
        for event in reach.events:
            if event.returns and not (is_false if isinstance(event, Option) else cannot_fire)(event):
                yield finding(Fail(event.place, Message("fault.stray_return", {}), reach.home(event)))


RULE = Rule(
    id="fault",
    severity="error",
    about="play",
    rank=170,
    summary="The story can divide by zero, return with nothing remembered, remember a ninth place, or overflow a "
    "number.",
    advice="Guard the division with an `if`. End each `call` with a `return`; to go elsewhere afterwards, write "
    "`return: true` beside the `to`. Give a number that can pass ±10¹⁵ a `min` and a `max`.",
    example="""
        states:
          hall:
            options: {Chat: chat, Leave: out}
          chat: {return: true}
          out: {ending: win}
        """,
    check=check,
    proof=Property("faults", "a fault can happen at {}", lambda fault: f"line {fault.place.line}"),
)
