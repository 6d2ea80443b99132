"""Warnings that need only the text: `unused` and `no-ending`."""

from storyrunner.findings.finding import Finding
from storyrunner.model.story import Model, chain, every_event
from storyrunner.support.words import code


def lost_parts(earlier: list[Finding]) -> bool:
    """Whether part of the story could not be read, so that nothing can be said to be missing from it."""
    return any(finding.rule in ("syntax", "duplicate-key", "unknown-key", "bad-value") for finding in earlier)


def tidiness_findings(model: Model, earlier: list[Finding]) -> list[Finding]:
    if lost_parts(earlier):
        return []
    findings = _unused_events(model) if model.events else []
    if not any(finding.rule == "bad-expression" for finding in earlier):
        findings += _unused_variables(model)
    if not any(state.ending for state in model.states.values()) and not model.has_health:
        help = "Give a state `ending: win`, `lose` or `neutral`. If it is meant to be endless, add `ignore: no-ending`."
        start = model.states.get(model.start)
        findings.append(Finding("no-ending", start.place if start else model.place, "This story has no ending.", help))
    return findings


def _unused_events(model: Model) -> list[Finding]:
    meant = tuple(model.events[name] for name in model.guesses.values() if name in model.events)
    used = set(chain(every_event(model) + meant))
    return [
        Finding(
            "unused",
            event.place,
            f"The event {code(name)} is never used.",
            "Name it in a state's `events`, or remove it.",
        )
        for name, event in model.events.items()
        if event not in used
    ]


def _unused_variables(model: Model) -> list[Finding]:
    meant = set(model.guesses.values())
    return [
        Finding(
            "unused",
            variable.place,
            f"The {'flag' if variable.type == 'flag' else 'variable'} {code(name)} is never read or shown.",
            f"Test it in an `if`, show it with {code(f'{{{name}}}')} in a text, or remove it.",
        )
        for name, variable in model.variables.items()
        if not variable.read and name not in meant
    ]
