"""The states and conditions that a walkthrough names, checked against its story."""

from functools import cached_property
from typing import NamedTuple

from storyrunner.compiler.slot_layout import Layout
from storyrunner.core.expression import Expr
from storyrunner.core.operators import QUERIES
from storyrunner.findings.finding import Log, StoryError
from storyrunner.model.story import Model
from storyrunner.model.text_reading import TextReader
from storyrunner.story import Story, model_of
from storyrunner.syntax.yaml.nodes import Scalar
from storyrunner.walkthrough.script import Walkthrough


class Condition(NamedTuple):
    whole: Expr
    terms: dict[str, Expr]
    """Its variables and functions as they were written, to show their values when it does not hold."""


def read_names(walk: Walkthrough, model: Model, log: Log) -> dict[Scalar, Expr]:
    """Look up all that the walkthrough names, and give each `if` by its node."""
    reader = TextReader(model, log)
    read: dict[Scalar, Expr] = {}
    for step in (walk.opening, *walk.steps):
        for key, wanted, node in step.expectations:
            if key == "state":
                reader.names.state(str(wanted), node, help="Name one of the story's states.")
            elif key == "if" and node not in read and (formula := reader.formula(node, "flag", "promise")):
                read[node] = formula.expr
    reader.check_types()
    return read


class Conditions:
    """Serves every walkthrough of one story."""

    def __init__(self, story: Story) -> None:
        self.story = story

    @cached_property
    def _layout(self) -> Layout:
        # A layout depends on the model alone, so this one numbers its slots as the story's program does.
        return Layout(model_of(self.story))

    def of(self, walk: Walkthrough) -> dict[Scalar, Condition]:
        """Each `if` by its node. Raises StoryError if any name or type does not fit the story."""
        log = Log()
        read = read_names(walk, model_of(self.story), log)
        if log.errors:
            raise StoryError(log.findings)
        return {node: self._lower(expr, node.text) for node, expr in read.items()}

    def _lower(self, expr: Expr, written: str) -> Condition:
        terms = (part for part in expr.walk() if part.op == "name" or (part.op in QUERIES and part.args))
        lower = self._layout.lower
        return Condition(lower(expr), {written[term.start : term.end]: lower(term) for term in terms})
