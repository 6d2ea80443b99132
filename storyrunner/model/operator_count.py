"""The limit on operators, inserts and stars. Reading a million takes seconds, so they are counted first."""

import re

from storyrunner.findings.finding import Log
from storyrunner.model.keys import VOCABULARY
from storyrunner.syntax.yaml.nodes import Node, Scalar, Sequence

MAX_OPERATORS = 2_000_000
_OPERATORS = (*"+-*/%<>(", "==", "!=", " and ", " or ", "not ", " if ")
_OUTSIDE_INSERTS = re.compile(r"(?:^|\})[^{]*+")
_HOLD_EXPRESSIONS = VOCABULARY.conditions | {"set", "add"}


class OperatorCount:
    def __init__(self, log: Log) -> None:
        self.log = log
        self._total = 0
        self._counted: dict[Node, int] = {}

    def count(self, root: Node, repeated: int) -> None:
        """Add a file, in which aliases repeat that many characters."""
        text = root.source.text
        if len(text) + repeated > MAX_OPERATORS / 10 < _operators(text) + text.count("{") + repeated:
            self._total += self._within(root, False)
            self._counted.clear()

    def _within(self, node: Node, is_expression: bool) -> int:
        if (count := self._counted.get(node)) is not None:
            return count
        if isinstance(node, Scalar):
            count = _operators(node.text) if is_expression else _in_prose(node.text)
        elif isinstance(node, Sequence):
            count = sum(self._within(item, is_expression) for item in node.items)
        else:
            count = sum(
                _in_prose(name)
                + self._within(value, name in _HOLD_EXPRESSIONS or (is_expression and name not in VOCABULARY.prose))
                for name, (_, value) in node.entries.items()
            )
        if self._total + count > MAX_OPERATORS:
            message = f"With this, the story has more than {MAX_OPERATORS:,} operators, inserts and stars."
            self.log.stop("limit", node, message, "Work out what is used many times once, and keep it in a variable.")
        if count:
            self._counted[node] = count
        return count


def _operators(expression: str) -> int:
    return sum(map(expression.count, _OPERATORS))


def _in_prose(text: str) -> int:
    count = text.count("{") + text.count("*")
    return count + _operators(_OUTSIDE_INSERTS.sub("", text)) if 0 < count <= MAX_OPERATORS else count
