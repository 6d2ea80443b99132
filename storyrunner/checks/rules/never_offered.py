from collections.abc import Iterator

from storyrunner.checks.context import Context
from storyrunner.core.steps import Offer
from storyrunner.core.text import sketch
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Property, Rule
from storyrunner.model.links import is_false, is_never
from storyrunner.model.story import Option
from storyrunner.support.places import Place
from storyrunner.support.words import shorten


def finding(label: str, place: Place, state: str | None, cause: str, key: str = "`if`") -> Finding:
    message = f'The option "{shorten(label)}" is never offered: {cause}.'
    return Finding(RULE.id, place, message, f"Change its {key} or what leads up to it, or remove the option.", state)


def check(context: Context) -> Iterator[Finding]:
    for event in context.reach.events:
        if isinstance(event, Option) and is_false(event):
            yield finding(event.caption, event.place, context.reach.home(event), "its `if` is false")
        elif isinstance(event, Option) and is_never(event.visible):
            yield finding(event.caption, event.place, context.reach.home(event), "its `visible` is false", "`visible`")


def offer_finding(offer: Offer, needs_only_its_thing: bool, has_visible: bool) -> Finding:
    key = "`visible` or `if`" if has_visible else "`if`"
    if needs_only_its_thing:
        cause = "its thing is never in sight, or another option takes its command"
    elif offer.open.op != "const" or not offer.open.value:
        rival = ", or another takes its command" if offer.commands else ""
        cause = f"its {key} {'always fails' if has_visible else 'never holds'} while the story waits there{rival}"
    else:
        cause = "another option always takes its command" if offer.commands else "the story never waits there"
    assert offer.place
    return finding(label_of(offer), offer.place, offer.state, cause, key)


def label_of(offer: Offer) -> str:
    return sketch(offer.label) or offer.typed


RULE = Rule(
    id="never-offered",
    severity="warning",
    about="play",
    rank=250,
    summary="No reader can ever pick an option.",
    advice="Its `if` or `visible` never holds while the story waits there, or the story always leaves first. The "
    "options inside one that is never offered are not reported.",
    example="""
        vars: {gold: 1}
        states:
          gate:
            options:
              - {text: Bribe, if: gold >= 2, to: city}
              - {text: Queue, to: city}
          city: {ending: win}
        """,
    check=check,
    proof=Property(
        "idle options", "a reader is ever offered {}", lambda offer: f'"{shorten(label_of(offer), 30)}"', "each option"
    ),
)
