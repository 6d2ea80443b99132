#!/usr/bin/env python3
"""Run the reader on the YAML test suite, and list each case on which the two differ.

git clone --branch data https://github.com/yaml/yaml-test-suite SUITE
python tools/yaml_suite.py SUITE
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from storyrunner.findings.finding import Finding, Log, StoryError
from storyrunner.syntax.decoding import read_source
from storyrunner.syntax.yaml.nodes import Node, Scalar, Sequence
from storyrunner.syntax.yaml.reader import Reader

ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "\\": "\\"}
NOTHING = (":", "")


class NotInFormat(Exception):
    """Good YAML that a story cannot be."""


def expected_tree(case: Path) -> Any:
    """A scalar is its style and its text, a sequence is a list, and a mapping is a dict."""
    lines = (case / "test.event").read_text("utf-8").split("\n")
    if any(re.match(r"[+=]\w+ (?:[\[{][\]}] )?(?:&\S+ )?<", line) for line in lines):
        raise NotInFormat("tags")
    events, anchors, documents = iter(lines), {}, []
    for line in events:
        if line.startswith("+DOC"):
            documents.append(expected_node(next(events), events, anchors))
    documents = [document for document in documents if document != NOTHING]
    if len(documents) > 1:
        raise NotInFormat("several documents")
    return documents[0] if documents else NOTHING


def expected_node(line: str, events: Iterator[str], anchors: dict[str, Any]) -> Any:
    if line.startswith("=ALI"):
        return anchors[line[6:]]
    anchor, rest = re.fullmatch(r"\S+(?: [\[{][\]}])?(?: &(\S+))? ?(.*)", line, re.DOTALL).groups()
    if line.startswith("=VAL"):
        node: Any = rest[0], re.sub(r"\\(.)", lambda match: ESCAPES[match[1]], rest[1:])
    else:
        node = []
        while not (inner := next(events)).startswith("-"):
            node.append(expected_node(inner, events, anchors))
    if line.startswith("+MAP"):
        if not all(isinstance(key, tuple) for key in node[::2]):
            raise NotInFormat("keys that are collections")
        size, node = len(node), {key[1]: value for key, value in zip(node[::2], node[1::2], strict=True)}
        if 2 * len(node) < size:
            raise NotInFormat("a key written twice")
    anchors[anchor] = node
    return node


def tree_of(node: Node) -> Any:
    if isinstance(node, Scalar):
        return node.style or ":", node.text
    if isinstance(node, Sequence):
        return [tree_of(item) for item in node.items]
    return {key.text: tree_of(value) for key, value in node.entries.values()}


def read(case: Path) -> tuple[Any, list[Finding]]:
    log = Log()
    try:
        tree = tree_of(Reader(log).read(read_source(case / "in.yaml", log)))
    except StoryError:
        tree = None
    return tree, [finding for finding in log.findings if finding.severity == "error"]


def judge(case: Path) -> str:
    tree, errors = read(case)
    if (case / "error").exists():
        return "agrees: invalid, and refused" if errors else "differs: invalid, but read"
    try:
        expected = expected_tree(case)
    except NotInFormat as reason:
        return f"agrees: refused for {reason}" if errors else f"differs: read despite {reason}"
    if errors:
        return "differs: valid, but refused"
    return "agrees: the right tree" if tree == expected else "differs: another tree"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="a checkout of the suite's data branch")
    folder = parser.parse_args().data
    cases = sorted(path.parent for pattern in ("????/in.yaml", "????/*/in.yaml") for path in folder.glob(pattern))
    cases = [case for case in cases if case.relative_to(folder).parts[0] not in ("name", "tags")]
    verdicts = defaultdict(list)
    for case in cases:
        verdicts[judge(case)].append(case)
    print(f"{len(cases)} cases")
    for verdict, group in sorted(verdicts.items()):
        print(f"{len(group):4} {verdict}")
        for case in group if verdict.startswith("differs") else ():
            print(f"       {case.relative_to(folder)}: {(case / '===').read_text('utf-8').strip()}")


if __name__ == "__main__":
    main()
