"""The closing line of a check: what is proved and what is not."""

from collections.abc import Collection

from storyrunner.checks.ignoring import Ignores
from storyrunner.findings.rule import properties
from storyrunner.model.story import Model
from storyrunner.support.words import series


def rules_to_prove(model: Model) -> list[str]:
    return [rule for rule, asked in properties().items() if asked.applies(model)]


def coverage(model: Model, unsettled: Collection[str], ignores: Ignores) -> str:
    rules = rules_to_prove(model)
    ignored = [rule for rule in rules if ignores.covers(rule)]
    settled = [properties()[rule].topic for rule in rules if rule not in unsettled and rule not in ignored]
    missing = [asked.topic for rule, asked in properties().items() if rule in unsettled or rule in ignored]
    missing += ["the logic marked `unconverted`"] * bool(model.unconverted)
    if not unsettled and not model.unconverted:
        but = f", but `ignore` leaves out {series(missing)}" if missing else ""
        return f"The proof is complete: it covers every choice and every roll{but}."
    if not settled:
        return "The proof is incomplete: it settled nothing."
    proved = f"settled {series(settled)}" if unsettled else "covers the story as it is written"
    return f"The proof is incomplete: it {proved}, but not {series(missing, 'or')}."
