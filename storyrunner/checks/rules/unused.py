from collections.abc import Iterator

from storyrunner.checks.context import Context
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Rule
from storyrunner.model.story import Model, chain, every_event
from storyrunner.support.words import code


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    if model.events:
        yield from _events(model)
    if "bad-expression" not in context.broken_rules:
        yield from _variables(model)


def _events(model: Model) -> Iterator[Finding]:
    meant = tuple(model.events[name] for name in model.guesses.values() if name in model.events)
    used = set(chain(every_event(model) + meant))
    for name, event in model.events.items():
        if event not in used:
            help = "Name it in a state's `events`, or remove it."
            yield Finding(RULE.id, event.place, f"The event {code(name)} is never used.", help)


def _variables(model: Model) -> Iterator[Finding]:
    meant = set(model.guesses.values())
    for name, variable in model.variables.items():
        if not variable.read and name not in meant:
            message = f"The {'flag' if variable.type == 'flag' else 'variable'} {code(name)} is never read or shown."
            help = f"Test it in an `if`, show it with {code(f'{{{name}}}')} in a text, or remove it."
            yield Finding(RULE.id, variable.place, message, help)
    for name, formula in model.formulas.items():
        if not formula.read and name not in meant:
            help = f"Name it in an `if` or an effect, show it with {code(f'{{{name}}}')} in a text, or remove it."
            yield Finding(RULE.id, formula.place, f"The formula {code(name)} is never used.", help)


RULE = Rule(
    id="unused",
    severity="warning",
    about="file",
    rank=140,
    summary="A named event or a formula is never used, or a flag or variable is never read or shown.",
    advice="Use it or remove it. It may also be spelt differently where it is used.",
    example="""
        states:
          hall: {set: met_king, ending: win}
        """,
    check=check,
)
