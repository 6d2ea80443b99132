"""What a walkthrough says."""

from dataclasses import dataclass, field
from typing import NamedTuple

from storyrunner.findings.finding import Finding, Roll
from storyrunner.support.places import Place
from storyrunner.syntax.yaml.nodes import Scalar

FORMAT = 1


class Expectation(NamedTuple):
    """One entry of an `expect`. A list of labels or of texts makes one for each."""

    key: str
    wanted: str | bool
    node: Scalar


@dataclass(slots=True, eq=False)
class Step:
    line: str | None
    """What is typed. None for the story's opening."""
    place: Place
    luck: tuple[Roll, ...] = ()
    luck_place: Place | None = None
    expectations: list[Expectation] = field(default_factory=list)

    def expects(self, key: str) -> bool:
        return any(each.key == key and each.wanted is True for each in self.expectations)


@dataclass(eq=False)
class Walkthrough:
    path: str
    story: Scalar | None
    seed: int
    opening: Step
    steps: list[Step]
    warnings: list[Finding]
    save: Scalar | None = None
    """The file that it begins with, in place of the story's opening."""
