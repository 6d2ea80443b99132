from collections.abc import Iterator

from storyrunner.checks.context import Context
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Rule
from storyrunner.model.story import Model


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    if not can_end(model):
        help = "Give a state `ending: win`, `lose` or `neutral`. If it is meant to be endless, add `ignore: no-ending`."
        start = model.states.get(model.start)
        yield Finding(RULE.id, start.place if start else model.place, "This story has no ending.", help)


def can_end(model: Model) -> bool:
    return model.has_health or any(state.ending for state in model.states.values())


RULE = Rule(
    id="no-ending",
    severity="warning",
    about="file",
    rank=150,
    summary="The story has no ending and no health.",
    advice="Give a state `ending: win`, `lose` or `neutral`. For a story that is meant to go on for ever, write "
    "`ignore: no-ending` at the top.",
    example="""
        states:
          hall:
            options: {Pace about: hall}
        """,
    check=check,
)
