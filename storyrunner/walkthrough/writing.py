"""Writing walkthroughs: a game as it is played, and the way to a finding."""

import os
import re
import textwrap
from collections.abc import Iterable, Sequence

from storyrunner.engine.playthrough import Playthrough
from storyrunner.rules.finding import Finding, Roll, Witness
from storyrunner.support.words import printable
from storyrunner.walkthrough.file_names import as_written
from storyrunner.walkthrough.script import FORMAT

# Text that every YAML reader takes as it stands, between braces too.
_PLAIN = re.compile(r"(\w|\.\.?/)[\w .'’!()/-]*(?<! )")
_NOT_TEXT = frozenset(("null", "true", "false", "yes", "no", "on", "off"))

WITNESS_HEADING = "# Written by `storyrunner check`, which may replace it."

Expected = dict[str, str | bool]


def story_reference(story: str, walk: str, bundled: dict[str, str]) -> str:
    """What the walkthrough at `walk` writes after `story:`. `bundled` has paths by name."""
    folder = os.path.realpath(os.path.dirname(walk))
    for name, path in bundled.items():
        if path == story and not any(os.path.isfile(os.path.join(folder, name + end)) for end in ("", ".yaml")):
            return name
    target = os.path.join(os.path.realpath(os.path.dirname(story)), os.path.basename(story))
    try:
        return as_written(os.path.relpath(target, folder))
    except ValueError:  # On another drive.
        return as_written(target)


class Recording:
    """A game from its opening on, which expects each change of state and the ending."""

    def __init__(self, story: str, play: Playthrough, luck: Sequence[Roll] = ()) -> None:
        """`story` is from `story_reference`, and `luck` is what was fixed for the opening."""
        self._head = _head(story, play.seed, luck)
        self._steps: list[str] = []
        self._state = play.turn.state

    def add(self, line: str, play: Playthrough, luck: Sequence[Roll] = ()) -> None:
        """Note a line that has just been sent."""
        turn = play.turn
        expected: Expected = {} if turn.ok else {"fault" if play.fault else "refused": True}
        if turn.state != self._state or (turn.ending and play.taken):
            expected["state"] = self._state = turn.state
            if turn.ending:
                expected["ending"] = turn.ending
        self._steps.append(_step(line, luck, expected))

    def text(self) -> str:
        return _document(self._head, self._steps)


def witness_text(finding: Finding, witness: Witness, story: str) -> str:
    """A walkthrough that passes for as long as the story leads to the finding in this way."""
    shows = f"The way to this {finding.severity} ({finding.rule}), on line {finding.line}: {finding.message}"
    comment = [f"# {line}" for line in textwrap.wrap(_commentable(shows), 100)]
    head = [WITNESS_HEADING, *comment, *_head(story, None, witness.opening.luck)]
    # A fault leaves the game as it was before the move.
    states = [step.state for step in (witness.opening, *witness.steps)]
    last: Expected = {"state": states[-1]}
    if witness.faults:
        last = {"fault": True, "state": states[-2]} if witness.steps else {"fault": True}
    if not witness.steps:
        head.append(f"expect: {_expect(last)}")
    steps = []
    for number, step in enumerate(witness.steps, 1):
        # An option that asks is rolled only when the answer comes.
        steps += [_step(line, (), {}) for line in step.lines[:-1]]
        steps.append(_step(step.lines[-1], step.luck, last if number == len(witness.steps) else {}))
    return _document(head, steps)


def _commentable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in printable(text))


def _head(story: str, seed: int | None, luck: Sequence[Roll]) -> list[str]:
    lines = [f"format: {FORMAT}", f"story: {yaml_text(story)}"]
    if seed is not None:
        lines.append(f"seed: {seed}")
    return [*lines, f"luck: {_luck(luck)}"] if luck else lines


def _document(head: Iterable[str], steps: Sequence[str]) -> str:
    return "\n".join((*head, "steps:" if steps else "steps: []", *steps, ""))


def _step(line: str, luck: Sequence[Roll], expected: Expected) -> str:
    details = [f"luck: {_luck(luck)}"] * bool(luck) + [f"expect: {_expect(expected)}"] * bool(expected)
    return "\n    ".join((f"  - do: {yaml_text(line)}", *details)) if details else f"  - {yaml_text(line)}"


def _luck(luck: Sequence[Roll]) -> str:
    return f"[{', '.join('yes' if roll is True else 'no' if roll is False else str(roll) for roll in luck)}]"


def _expect(expected: Expected) -> str:
    pairs = (f"{key}: {yaml_text(value) if isinstance(value, str) else 'true'}" for key, value in expected.items())
    return f"{{{', '.join(pairs)}}}"


def yaml_text(text: str) -> str:
    """A scalar on one line that reads back as exactly this text."""
    if _PLAIN.fullmatch(text) and text.lower() not in _NOT_TEXT and not text[0].isdigit():
        return text
    return f'"{"".join(map(_escaped, text))}"'


def _escaped(letter: str) -> str:
    if letter in '"\\':
        return f"\\{letter}"
    if letter.isprintable():
        return letter
    return f"\\u{ord(letter):04x}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08x}"
