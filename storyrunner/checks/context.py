"""What a rule's `check` is given, and running those checks."""

from collections.abc import Iterable
from functools import cached_property

from storyrunner.checks.ignoring import Ignores
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Rule
from storyrunner.model.links import Reach
from storyrunner.model.story import Model

_LOSE_PARTS = {"syntax", "duplicate-key", "unknown-key", "bad-value"}


class Context:
    """A story that may have errors, such as links to states that it lacks."""

    def __init__(self, model: Model, from_loading: list[Finding]) -> None:
        self.model = model
        self.ignores = Ignores(model)
        self.broken_rules = {finding.rule for finding in from_loading}

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.model)

    def run(self, rules: Iterable[Rule]) -> list[Finding]:
        """If part of the story could not be read, nothing can be said to be missing from it."""
        if self.broken_rules & _LOSE_PARTS:
            return []
        return [finding for rule in rules if rule.check for finding in rule.check(self)]
