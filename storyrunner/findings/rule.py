"""What a rule is, and where the rules are found."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from textwrap import dedent
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from storyrunner.checks.context import Context
    from storyrunner.findings.finding import Finding
    from storyrunner.model.story import Model

Severity = Literal["error", "warning"]


class Property(NamedTuple):
    """How to speak of a rule that the proof settles."""

    topic: str
    """Its name in the closing line of a check."""
    question: str
    """What follows "whether" if it is undecided, with `{}` for the subjects."""
    name_subject: Callable[[Any], str] = str
    every_subject: str = "any point"
    """Stands for the subjects if the proof did not get as far as listing them."""
    applies: Callable[[Model], object] = lambda model: True


@dataclass(kw_only=True)
class Rule:
    id: str
    severity: Severity
    about: Literal["file", "play", "update", "walkthrough", "translation"]
    """An error about the file keeps the story from loading. The last two kinds are no rules of a story's."""
    rank: int
    """Its place in lists of rules."""
    summary: str
    advice: str
    example: str
    """A story that breaks it."""
    earlier: str = ""
    """For a rule about updates, the example's older version."""
    check: Callable[[Context], Iterable[Finding]] | None = None
    """Its test of the text or the links. If the rule has a `proof`, this stands in when that is not run."""
    proof: Property | None = None

    def __post_init__(self) -> None:
        self.example, self.earlier = (dedent(story).lstrip("\n") for story in (self.example, self.earlier))

    @property
    def can_be_ignored(self) -> bool:
        """A story that cannot be read cannot be played, so those errors are never ignored."""
        return self.about in ("play", "update") or (self.about == "file" and self.severity == "warning")


@cache
def all_rules() -> dict[str, Rule]:
    """Found as plug-ins are, and only when first needed: rules read the model, whose loader needs their severities."""
    from pkgutil import iter_modules

    package = import_module("storyrunner.checks.rules")
    rules = [import_module(module.name).RULE for module in iter_modules(package.__path__, f"{package.__name__}.")]
    return {rule.id: rule for rule in sorted(rules, key=lambda rule: rule.rank)}


@cache
def story_rules() -> dict[str, Rule]:
    return {id: rule for id, rule in all_rules().items() if rule.about not in ("walkthrough", "translation")}


def properties() -> dict[str, Property]:
    """The rules that the proof settles."""
    return {id: rule.proof for id, rule in all_rules().items() if rule.proof}
