"""Text written under `|` or `>`, as it looks in the file rather than as YAML reads it."""

import re

from storyrunner.syntax.yaml.nodes import Scalar

_TRAILING_BLANK = re.compile(r"[^\S\n]$", re.MULTILINE)
_ONLY_BLANKS = re.compile(r"^[^\S\n]++$", re.MULTILINE)


def as_it_looks(block: Scalar) -> Scalar:
    text = _without_trailing_blanks(block)
    return Scalar(block.source, block.start, block.end, _unfolded(text) if block.style == ">" else text, block.style)


def _without_trailing_blanks(block: Scalar) -> str:
    """Under `>` they end up inside a line, so only the file can tell them from spaces that were meant."""
    text, written = block.text, block.source.text[block.start : block.end]
    if not _TRAILING_BLANK.search(written):
        return text
    kept, done = [], 0
    for line in filter(str.strip, written.split("\n")[1:]):
        words, blanks = line.strip(), len(line) - len(line.rstrip())
        if (start := text.find(words, done)) < 0:
            break
        end = start + len(words)
        kept.append(text[done:end])
        done = end + blanks if text[end : end + blanks].isspace() else end
    return _ONLY_BLANKS.sub("", "".join(kept) + text[done:])


def _unfolded(text: str) -> str:
    """Under `>`, YAML keeps the breaks around a line that is indented further. They start no paragraph."""
    if "\n " not in text:
        return text
    return re.sub(r"(?m)^( .*)\n(?=.)|(?<=.)\n(?= )", lambda match: f"{match[1] or ''} ", text)
