"""Reading a YAML or JSON file into nodes."""

from __future__ import annotations

from operator import attrgetter

from ruamel.yaml.error import YAMLError

from storyrunner.findings.finding import Log
from storyrunner.support.places import Place, Source
from storyrunner.support.words import code, printable
from storyrunner.syntax.yaml.characters import is_ordinary, roughly_for_c
from storyrunner.syntax.yaml.nodes import Node, Vocabulary
from storyrunner.syntax.yaml.parsers import HAS_C_PARSER, fast_events
from storyrunner.syntax.yaml.tree import MAX_NODES, Size, TreeBuilder, TreeError

MAX_LINES = 5_000_000
_SLOW_WITHOUT_C = 500_000


class Reader:
    """Reads the files of one story, which share the limits on size."""

    def __init__(self, log: Log, vocabulary: Vocabulary | None = None) -> None:
        self.log = log
        self.vocabulary = vocabulary or Vocabulary()
        self.lost: list[Place] = []
        """What is in the files but not in the trees, such as the value of a key that is written twice."""
        self.size = Size()
        self._repaired: dict[tuple[Source, int], list[Place]] = {}

    def read(self, source: Source) -> Node:
        """The file's tree, with its mistakes in the log. Raises StoryError if there is none to be had."""
        self._check_length(source)
        builder = TreeBuilder(source, self.log, self.size, self.vocabulary.keys)
        may_be_too_large = not _is_within_limit(builder)
        if not _read_quickly(builder):
            from storyrunner.syntax.yaml.error_recovery import ErrorRecovery

            for place in ErrorRecovery(builder, self.vocabulary).read(only_first=may_be_too_large):
                self._repaired.setdefault((source, place.line), []).append(place)
        for finding in builder.findings:
            self.log.add(finding.rule, finding.place, finding.message, finding.help)
        for name, words in builder.idle_anchors():
            if " " in words.text or not words.text:
                message = f"The reader will not see {code('&' + name)}: at the start, `&` names the text for reuse."
                help = "Put the whole text in quotes. If the name is meant, use it with `*`, or remove it."
                self.log.add("cut-text", Place(source, words.start, words.start + len(name) + 1), message, help)
        self.lost += builder.lost
        self.size = builder.size
        return builder.root

    def _check_length(self, source: Source) -> None:
        if source.text.count("\n") > MAX_LINES:
            message = f"This file has more than {MAX_LINES:,} lines."
            self.log.stop("limit", Place(Source(source.name, ""), 0, 0), message, "Take out its empty lines.")
        if len(source.text) > _SLOW_WITHOUT_C and not HAS_C_PARSER:
            import logging

            logging.getLogger("storyrunner").warning(
                "%s is large, and loads slowly without the package ruamel.yaml.clib. "
                "With a C compiler, `pip install ruamel.yaml.clib` adds it.",
                printable(source.name),
            )

    def is_repaired(self, place: Place) -> bool:
        """Whether there was a syntax error here, so that the tree has what its writer most likely meant."""
        near = self._repaired.get((place.source, place.line), ()) if self._repaired else ()
        return any(mended.start <= place.start <= mended.end for mended in near)


def _is_within_limit(builder: TreeBuilder) -> bool:
    """Raises StoryError if the file has too many nodes. False if a syntax error keeps them from being counted."""
    text = builder.source.text
    if len(text) < MAX_NODES or sum(map(text.count, ",-[{")) + 2 * sum(map(text.count, ":?")) < MAX_NODES:
        return True
    try:
        builder.count_first(fast_events(roughly_for_c(text)))
    except YAMLError:
        return False
    return True


def _read_quickly(builder: TreeBuilder) -> bool:
    text = builder.source.text
    if not is_ordinary(text):
        return False
    try:
        builder.feed(fast_events(text), attrgetter("index"))
    except (YAMLError, TreeError):
        return False
    return True
