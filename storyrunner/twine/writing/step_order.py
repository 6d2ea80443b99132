"""Sorting a passage's mingled prose and changes into runs of each, without changing what is read."""

import re
from collections.abc import Sequence

from storyrunner.twine import traversal
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.choices import LIFTED
from storyrunner.twine.traversal import bodies, concatenated, contains, find, is_loop, raw_text, walk, with_bodies
from storyrunner.twine.tree import Again, Body, Goto, If, Node, Pick, Print, Set, Shared, Text

MOST_SIDE_BY_SIDE = 100
_WORTH_A_NAME = 80
_SENTENCE_END = re.compile(r"\n|[.!?…][\"”’]? ")


class Speech(list[Node]):
    """A run of text that nothing interrupts."""


def go_together(changes: Sequence[Speech | Node], change: Node) -> bool:
    """Whether one more change can stand beside these, where all happen at once."""
    sets = [each for each in (*changes[:MOST_SIDE_BY_SIDE], change) if isinstance(each, Set)]
    if len(sets) <= len(changes):
        return False
    name, written = queries.written(change), queries.writes(sets[:-1])
    return name not in written | queries.reads(sets[:-1]) and written.isdisjoint(queries.reads([change]))


def only_prose(body: Body) -> Body:
    return [with_bodies(n, only_prose) for n in traversal.unshared(body) if isinstance(n, Text | Print | If | Pick)]


def _shows_anything(body: Body) -> bool:
    return contains(body, Print) or bool(raw_text(body).replace(LIFTED, "").strip())


class StepSorter:
    """A change waits below the text until some text has to see it."""

    def __init__(self, body: Body) -> None:
        self.steps: list[Speech | Node] = []
        self._speech, self._waiting, self._read, self._written = list[Node](), list[Node](), set[str](), set[str]()
        self._add(body)
        self._flush()

    def _add(self, body: Body) -> None:
        for index, node in enumerate(body):
            leads_on = bodies(node) and queries.line_goes_on(body, index + 1) and queries.ends_mid_sentence([node])
            is_phrase = leads_on or (bodies(node) and queries.ends_mid_sentence(self._speech[-20:]))
            # A state keeps its first words as its own `text`, which is what `look` and the maps show.
            is_long = isinstance(node, Shared) and len(traversal.plain_text([node])) > _WORTH_A_NAME
            is_prose = not any(isinstance(inner, Set | Goto | Again) or queries.rolls(inner) for inner in walk([node]))
            if is_prose and not (is_long and not is_phrase and _shows_anything(self._speech[-50:])):
                self._say(only_prose([node]))
            elif not contains([node], Goto, Again) and not _shows_anything([node]):
                self._change(node)
                self._say([Text("\n" * ("\n" in raw_text([node])))])
            elif is_phrase and isinstance(node, Shared) and not is_loop(node):
                self._add(node.body)
            elif is_phrase and _comes_apart(node):
                self._add([*only_prose([node]), *queries.only([node], Set)])
            else:
                self._flush()
                self.steps.append(node)

    def _change(self, node: Node) -> None:
        names = queries.writes([node])
        if not self._waiting and names.isdisjoint(self._read) and go_together(self.steps, node):
            self.steps.append(node)  # Above the text, where a writer would put it.
        else:
            self._waiting.append(node)
            self._written |= names

    def _say(self, nodes: Body) -> None:
        names = queries.reads(nodes)
        if not names.isdisjoint(self._written):
            rest, self._speech = self._speech, []
            if not self._read.isdisjoint(self._written):  # The words that lead up to this text go with it.
                cut = max(place for place, node in enumerate(rest) if not isinstance(node, Text))
                self._speech, rest = rest[: cut + 1], rest[cut + 1 :]
                while rest and _SENTENCE_END.search(raw_text(rest)) and isinstance(text := rest.pop(0), Text):
                    end = max((match.end() for match in _SENTENCE_END.finditer(text.text)), default=len(text.text))
                    self._speech.append(Text(text.text[:end], text.style))
                    rest[:0] = [Text(text.text[end:], text.style)] if text.text[end:] else []
            self._flush()
            self._speech, self._read = rest, queries.reads(rest)
        self._speech += nodes
        self._read |= names

    def _flush(self) -> None:
        self.steps += [Speech(self._speech), *self._waiting] if _shows_anything(self._speech) else self._waiting
        self._speech, self._waiting, self._read, self._written = [], [], set(), set()


def _comes_apart(choice: Node) -> bool:
    """Its words can all be said before its changes are made, so that its sentence stays in one piece."""
    is_plain = not contains([choice], Goto, Pick, Again) and not any(map(queries.rolls, find([choice], If)))
    return is_plain and queries.writes([choice]).isdisjoint(queries.reads(only_prose(concatenated(bodies(choice)))))
