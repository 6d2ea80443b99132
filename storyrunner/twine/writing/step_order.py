"""Sorting a passage's mingled prose and changes into runs of each, without changing what is read."""

import re
from dataclasses import dataclass

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.choices import LIFTED
from storyrunner.twine.notes import Lost, Remark
from storyrunner.twine.traversal import contains, plain_text, raw_text, terms_read, unshared, walk, with_bodies
from storyrunner.twine.tree import Body, Goto, If, Node, Pick, Print, Set, Shared, Text


@dataclass
class Speech:
    """A run of text that nothing interrupts."""

    nodes: Body


Step = Speech | Set | If | Pick | Shared | Goto
MOST_SIDE_BY_SIDE = 100
_WORTH_A_NAME = 80
_SENTENCE_END = re.compile(r"\n|[.!?…][\"”’]? ")


def go_together(changes: list[Set], change: Set) -> bool:
    """Whether one more change can stand beside these, where all happen at once."""
    name, read = queries.written(change), queries.variables([change.value])
    return all(
        queries.written(other) != name
        and queries.written(other) not in read
        and name not in queries.variables([other.value])
        for other in changes
    )


def only_prose(body: Body) -> Body:
    return [with_bodies(node, only_prose) for node in unshared(body) if isinstance(node, Text | Print | If | Pick)]


def _is_prose(node: Node) -> bool:
    """It can be part of a text, which never changes anything and never rolls."""
    return not any(isinstance(inner, Set | Goto) or queries.rolls(inner) for inner in walk([node]))


def _shows_anything(body: Body) -> bool:
    return any(
        isinstance(node, Print) or (isinstance(node, Text) and node.text.replace(LIFTED, "").strip())
        for node in walk(body)
    )


class StepSorter:
    def __init__(self, body: Body) -> None:
        self.steps: list[Step] = []
        self.notes: list[Lost | Remark] = []
        self._earlier: list[Node] = []
        self._sentence: list[Node] = []
        self._earlier_reads: set[str] = set()
        self._sentence_reads: set[str] = set()
        self._waiting: list[Set | If | Pick | Shared] = []  # Changes that are put off until after the text.
        self._waiting_writes: set[str] = set()
        for index, node in enumerate(body):
            self._add(node, body, index)
        self._flush()

    def _add(self, node: Node, body: Body, index: int) -> None:
        if isinstance(node, Text | Print):
            self._say(node)
        elif isinstance(node, Set):
            self._change(node)
        elif isinstance(node, Goto):
            self._flush()
            self.steps.append(node)
        elif isinstance(node, Shared):
            self._share(node, body, index)
        elif not isinstance(node, If | Pick) or _is_prose(node):
            self.notes += queries.notes([node])
            for prose in only_prose([node]):
                self._say(prose)
        elif not contains([node], Goto) and not _shows_anything([node]):
            self._change(node)
            self._say(Text("\n" if "\n" in raw_text([node]) else ""))
        elif not self._take_apart(node, self._in_sentence(body, index)):
            self._flush()
            self.steps.append(node)

    def _in_sentence(self, body: Body, index: int) -> bool:
        """The node at this index shares a sentence with the text before or after it."""
        if queries.ends_mid_sentence(self._sentence[-20:]):
            return True
        return bool(queries.line_goes_on(body, index + 1)) and queries.ends_mid_sentence([body[index]])

    def _share(self, node: Shared, body: Body, index: int) -> None:
        """It becomes a named event, unless that would break up a text that is fine as it is."""
        in_sentence = self._in_sentence(body, index)
        if not _is_prose(node) and not contains([node], Goto) and not _shows_anything([node]):
            self._change(node)
            return
        # A state keeps its first words as its own `text`, which is what `look` and the maps show.
        follows_words = self.steps or _shows_anything(self._earlier[-50:])
        is_worth_it = follows_words and len(plain_text([node])) > _WORTH_A_NAME
        if not in_sentence and (is_worth_it or not _is_prose(node)):
            self._flush()
            self.steps.append(node)
            return
        inlined = [*node.body, *body[index + 1 : index + 50]]
        for place, inner in enumerate(node.body):
            self._add(inner, inlined, place)

    def _take_apart(self, node: If | Pick, in_sentence: bool) -> bool:
        """Take apart a choice that both says and changes things, so that its sentence stays in one piece."""
        inside = list(walk([node]))
        if not in_sentence or any(
            isinstance(n, Goto | Pick) or (isinstance(n, If) and queries.rolls(n)) for n in inside
        ):
            return False
        read: set[str] = set()
        written: set[str] = set()
        read_after_change = changed_after_read = False
        for inner in inside:
            if name := queries.written(inner):
                changed_after_read |= name in read
                written.add(name)
            else:
                read |= (names := queries.variables(terms_read(inner)))
                read_after_change |= not written.isdisjoint(names)
        if read_after_change and changed_after_read:
            return False
        self.notes += queries.notes([node])
        halves = [*only_prose([node]), *queries.only([node], Set)]
        for half in reversed(halves) if read_after_change else halves:
            if isinstance(half, If) and not _is_prose(half):
                self._change(half)
            else:
                self._say(half)
        return True

    def _change(self, node: Set | If | Pick | Shared) -> None:
        self._waiting.append(node)
        self._waiting_writes |= queries.writes([node])

    def _say(self, node: Node) -> None:
        if isinstance(node, Text):
            cut = max((match.end() for match in _SENTENCE_END.finditer(node.text)), default=0)
            if cut:
                self._earlier += [*self._sentence, Text(node.text[:cut], node.style)]
                self._earlier_reads |= self._sentence_reads
                self._sentence, self._sentence_reads = [], set()
            self._sentence.append(Text(node.text[cut:], node.style))
            return
        read = queries.reads([node])
        if not read.isdisjoint(self._waiting_writes):
            if not self._waiting_writes.isdisjoint(self._sentence_reads):
                last_read = max(place for place, earlier in enumerate(self._sentence) if not isinstance(earlier, Text))
                self._sentence, lead_in = self._sentence[: last_read + 1], self._sentence[last_read + 1 :]
                self._flush()
                self._sentence = lead_in
            elif not self._waiting_writes.isdisjoint(self._earlier_reads):
                self._show(self._earlier)
                self._earlier, self._earlier_reads = [], set()
            self._make_changes()
        self._sentence.append(node)
        self._sentence_reads |= read

    def _show(self, nodes: Body) -> None:
        if _shows_anything(nodes):
            self.steps.append(Speech(nodes))

    def _make_changes(self) -> None:
        self.steps += self._waiting
        self._waiting, self._waiting_writes = [], set()

    def _flush(self) -> None:
        # Changes that the text cannot tell from none go above it, where a writer would put them.
        read = self._earlier_reads | self._sentence_reads
        first = [step for step in self.steps[:MOST_SIDE_BY_SIDE] if isinstance(step, Set)]
        while self._waiting and len(first) == len(self.steps) < MOST_SIDE_BY_SIDE:
            change = self._waiting[0]
            if not isinstance(change, Set) or queries.written(change) in read or not go_together(first, change):
                break
            first.append(change)
            self.steps.append(self._waiting.pop(0))
        self._show([*self._earlier, *self._sentence])
        self._earlier, self._sentence, self._earlier_reads, self._sentence_reads = [], [], set(), set()
        self._make_changes()
