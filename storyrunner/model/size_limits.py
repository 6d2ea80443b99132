"""The limits on events and operators. Reading a million takes seconds, so they are counted in the YAML first."""

import re

from storyrunner.findings.finding import Log
from storyrunner.model.keys import VOCABULARY
from storyrunner.support.places import Place
from storyrunner.syntax.yaml.nodes import Node, Scalar, Sequence, elements
from storyrunner.syntax.yaml.tree import Size

MAX_EVENTS = 1_000_000
_HOLD_EVENTS = ("events", "every_turn", "then", "else", "one_of", "options", "exits")
MAX_OPERATORS = 2_000_000
_OPERATORS = (*"+-*/%<>(", "==", "!=", " and ", " or ", "not ", " if ")
_OUTSIDE_INSERTS = re.compile(r"(?:^|\})[^{]*+")
_HOLD_EXPRESSIONS = VOCABULARY.conditions | VOCABULARY.sums | {"set"}


class SizeLimits:
    def __init__(self, log: Log) -> None:
        self.log = log
        self._operators = self._events = 0
        self._counted: dict[Node, int] = {}

    def count(self, root: Node, size: Size) -> None:
        """Add a file, which has brought the story to that size."""
        text, repeated = root.source.text, size.repeated
        if len(text) + repeated > MAX_OPERATORS / 10 < _operators(text) + text.count("{") + repeated:
            self._operators += self._within(root, False)
            self._counted.clear()
        if size.nodes > MAX_EVENTS:
            self._events += _count_events(root, {})
            check_size(self._events, root, self.log)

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
        if self._operators + count > MAX_OPERATORS:
            message = f"With this, the story has more than {MAX_OPERATORS:,} operators, inserts and stars."
            self.log.stop("limit", node, message, "Work out what is used many times once, and keep it in a variable.")
        if count:
            self._counted[node] = count
        return count


def check_size(size: int, place: Place, log: Log) -> None:
    if size > MAX_EVENTS:
        message = f"With aliases and named events written out in full, the story has more than {MAX_EVENTS:,} events."
        log.stop("limit", place, message, "Put a chain that is used many times in a state, and `call` it.")


def _count_events(node: Node, counted: dict[Node, int]) -> int:
    """At least how many events and options there are. Aliases multiply them."""
    if isinstance(node, Scalar):
        return 0
    if node not in counted:
        if isinstance(node, Sequence):
            counted[node] = sum(_count_events(item, counted) for item in node.items)
        else:
            counted[node] = sum(
                _count_events(value, counted) + (len(elements(value)) if name in _HOLD_EVENTS else 0)
                for name, (_, value) in node.entries.items()
                if name in _HOLD_EVENTS or name not in VOCABULARY.prose
            )
    return counted[node]


def _operators(expression: str) -> int:
    return sum(map(expression.count, _OPERATORS))


def _in_prose(text: str) -> int:
    count = text.count("{") + text.count("*")
    return count + _operators(_OUTSIDE_INSERTS.sub("", text)) if 0 < count <= MAX_OPERATORS else count
