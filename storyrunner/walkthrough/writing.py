"""Writing walkthroughs: a game as it is played, and the way to a finding."""

import os
import re
import textwrap
import zlib
from collections.abc import Sequence

from storyrunner.findings.finding import Finding, Roll, Witness
from storyrunner.findings.text_format import way_to_save
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.support.stamps import is_stamped, stamped
from storyrunner.support.words import printable
from storyrunner.syntax.yaml.scalar_writing import yaml_text
from storyrunner.walkthrough.file_names import as_written
from storyrunner.walkthrough.script import FORMAT

# What this module writes, to tell it from what a writer has typed or edited.
_TEXT = rb"""(?:"(?:[^"\\\n]|\\.)*+"|[^\n"#:,{}\[\]]++)"""
_LUCK = rb"luck: \[[\w, ]+\]\n"
_HEAD = rb"format: 1\nstory: %b\n" % _TEXT
_RECORDED_STEP = re.compile(
    rb"  - %b\n|  - do: %b\n(?P<luck>    %b)?(?:    expect: \{state: (?P<state>%b)(?P<ending>, ending: \w+)?\}\n)?"
    % (_TEXT, _TEXT, _LUCK, _TEXT)
)
# Version 1.0 gave a witness this heading, and no stamp.
_HEADED_WITNESS = (
    rb"# Written by `storyrunner check`, which may replace it\.\n# The way to this .*\n(?:# .*\n)*+%b(?:%b)?"
    rb"(?:steps:\n(?:  - (?:do: )?%b\n(?:    %b)?)++    )?expect: \{(?:fault: true(?:, )?)?(?:state: %b)?\}\n"
    rb"(?:steps: \[\]\n)?"
) % (_HEAD, _LUCK, _TEXT, _LUCK, _TEXT)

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


def recording_head(story: str, seed: int, luck: Sequence[Roll] = ()) -> str:
    """`story` is from `story_reference`, and `luck` is what was fixed for the opening."""
    return "\n".join((*_head(story, seed, luck), "steps:\n"))


def recorded_step(line: str, play: Playthrough, state_before: str, luck: Sequence[Roll] = ()) -> str:
    """A line that has just been sent. It expects a change of state, and the ending."""
    turn = play.turn
    expected: Expected = {} if turn.ok else {"fault" if play.fault else "refused": True}
    if turn.state != state_before or (turn.ending and play.taken):
        expected["state"] = turn.state
        if turn.ending:
            expected["ending"] = turn.ending
    return _step(line, luck, expected) + "\n"


def is_recording(content: bytes, with_luck: bool = False) -> bool:
    """Whether it holds only what recording writes. Fixed luck is someone's work, which only a replay carries over."""
    text = content.replace(b"\r\n", b"\n").rstrip() + b"\n"
    head = re.match(rb"%bseed: \d+\n(?P<luck>%b)?steps:(?: \[\])?\n" % (_HEAD, _LUCK), text)
    if not head or (head["luck"] and not with_luck):
        return False
    end, state = head.end(), None
    while step := _RECORDED_STEP.match(text, end):
        if (step["luck"] and not with_luck) or (step["state"] and step["state"] == state and not step["ending"]):
            return False
        end, state = step.end(), step["state"] or state
    return end == len(text)


def is_witness(content: bytes) -> bool:
    return is_stamped(content) or bool(re.fullmatch(_HEADED_WITNESS, content.replace(b"\r\n", b"\n")))


def witness_text(finding: Finding, witness: Witness, story: str) -> str:
    """A walkthrough that passes for as long as the story leads to the finding in this way."""
    shows = f"The way to this {finding.severity} ({finding.rule}), on line {finding.line}: {finding.message}"
    comment = [f"# {line}" for line in textwrap.wrap(_commentable(shows), 100)]
    head = [*comment, *_head(story, None, witness.opening.luck)]
    if (save := witness.save) and save.file:
        head[len(comment) : len(comment)] = (f"# {line}" for line in map(_commentable, way_to_save(save, whole=True)))
        head.append(f"save: {yaml_text(as_written(os.path.basename(save.file)))}  {save_note(save.text.encode())}")
    # A fault leaves the game as it was before the move.
    states = [step.state for step in (witness.opening, *witness.steps)]
    last: Expected = {"state": states[-1]}
    if witness.faults:
        last = {"fault": True, "state": states[-2]} if witness.steps else {"fault": True}
    if save and save.is_refused:
        last = {"refused": True}
    if not witness.steps:
        head.append(f"expect: {_expect(last)}")
    steps = []
    for number, step in enumerate(witness.steps, 1):
        # An option that asks is rolled only when the answer comes.
        steps += [_step(line, (), {}) for line in step.lines[:-1]]
        steps.append(_step(step.lines[-1], step.luck, last if number == len(witness.steps) else {}))
    text = "\n".join((*head, "steps:" if steps else "steps: []", *steps, "# "))
    return stamped(text.encode()).decode() + "\n"


def save_note(save: bytes) -> str:
    return f"# checksum {zlib.crc32(b''.join(save.split())):08x}"


def _commentable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in printable(text))


def _head(story: str, seed: int | None, luck: Sequence[Roll]) -> list[str]:
    lines = [f"format: {FORMAT}", f"story: {yaml_text(story)}"]
    if seed is not None:
        lines.append(f"seed: {seed}")
    return [*lines, f"luck: {_luck(luck)}"] if luck else lines


def _step(line: str, luck: Sequence[Roll], expected: Expected) -> str:
    details = [f"luck: {_luck(luck)}"] * bool(luck) + [f"expect: {_expect(expected)}"] * bool(expected)
    return "\n    ".join((f"  - do: {yaml_text(line)}", *details)) if details else f"  - {yaml_text(line)}"


def _luck(luck: Sequence[Roll]) -> str:
    return f"[{', '.join('yes' if roll is True else 'no' if roll is False else str(roll) for roll in luck)}]"


def _expect(expected: Expected) -> str:
    pairs = (f"{key}: {yaml_text(value) if isinstance(value, str) else 'true'}" for key, value in expected.items())
    return f"{{{', '.join(pairs)}}}"
