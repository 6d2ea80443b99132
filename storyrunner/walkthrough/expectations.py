"""Holding one turn of a game against what a step expects."""

import re
import textwrap
from collections.abc import Iterator

from storyrunner.core.evaluate import evaluate
from storyrunner.core.expression import show
from storyrunner.findings.finding import Finding
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.turn import Choice, Turn
from storyrunner.support.places import Place
from storyrunner.support.words import closest, code, nfc, series, shorten
from storyrunner.syntax.yaml.nodes import Scalar
from storyrunner.walkthrough.conditions import Condition
from storyrunner.walkthrough.script import Expectation, Step

_EITHER = "If the story is right, change the walkthrough to match."
_LINES_SAID = 20
_INVISIBLE = "\xad\u200b"
_PLAIN = str.maketrans(
    {**dict.fromkeys(f"*{_INVISIBLE}"), **dict.fromkeys("‘’‚", "'"), **dict.fromkeys("“”„", '"'), "…": "..."}
)
_IN_CURLY_QUOTES = re.compile("[“„‘‚](.+)[”“’‘]")
_QUOTED = re.compile(r"""(["']).*?\1""")
_ODD_SPACE = re.compile(r"[^\S \n]")
_ENDINGS = {"win": "a winning ending", "lose": "a losing ending", "neutral": "a neutral ending"}
_MENU_WORDS = {"offers": "open", "locks": "locked", "hides": "absent from the menu"}

Mismatch = tuple[str, str]
"""A message and its help."""


def failures_of(step: Step, play: Playthrough, conditions: dict[Scalar, Condition]) -> list[Finding]:
    """Only the last of them quotes the story, which said the same to all."""
    found = list(_mismatches(step, play, conditions))
    findings = [Finding("walkthrough", place, message, help, play.turn.state) for place, (message, help) in found]
    if findings and not play.fault:
        findings[-1].message += "\n" + "\n".join(_what_it_said(play.turn))
    return findings


def unexpected_fault(fault: Finding) -> Mismatch:
    message = f"The story meets a fault here, at {fault.place}.\n{fault.message}"
    return message, f"{fault.help} If the fault is meant, write `expect: {{fault: true}}`."


def _mismatches(step: Step, play: Playthrough, conditions: dict[Scalar, Condition]) -> Iterator[tuple[Place, Mismatch]]:
    if play.fault and not step.expects("fault"):
        yield step.place, unexpected_fault(play.fault)
    elif not play.turn.ok and not play.fault and not step.expects("refused"):
        yield step.place, _refusal(step.line or "", play.turn)
    else:
        for expectation in step.expectations:
            if mismatch := _mismatch(expectation, play, conditions):
                yield expectation.node, mismatch


def _refusal(line: str, turn: Turn) -> Mismatch:
    if turn.ending:
        return f"{code(line)} comes after the story has ended, in {code(turn.state)}.", _EITHER
    meant = closest(line, [choice.text for choice in turn.choices])
    if invisible := next((letter for letter in _INVISIBLE if letter in line), None):
        help = f"It holds an invisible character, U+{ord(invisible):04X}. Type the line afresh."
    elif meant and _label(meant) != _label(line):
        help = f"Did you mean {code(meant)}?"
    else:
        help = "Type what the story takes here. If the refusal is meant, write `expect: {refused: true}`."
    return f"{code(line)} was refused in {code(turn.state)}.", help


def _mismatch(expectation: Expectation, play: Playthrough, conditions: dict[Scalar, Condition]) -> Mismatch | None:
    key, wanted, node = expectation
    turn = play.turn
    if key == "state" and wanted != turn.state:
        return f"Expected the state {code(str(wanted))}, but the story is in {code(turn.state)}.", _EITHER
    if key == "refused" and wanted == turn.ok:
        return f"Expected the line to be {'refused, but it was taken' if wanted else 'taken'}.", _EITHER
    if key == "fault" and wanted != bool(play.fault):
        return f"Expected {'a fault, but there was none' if wanted else 'no fault'}.", _EITHER
    if key == "ending":
        return _wrong_ending(wanted, turn)
    if key == "says":
        return _not_said(str(wanted), turn)
    if key == "if":
        return _does_not_hold(node.text, conditions[node], play)
    return _wrong_menu(key, str(wanted), turn) if key in _MENU_WORDS else None


def _wrong_ending(wanted: str | bool, turn: Turn) -> Mismatch | None:
    if wanted in (turn.ending, turn.ending is not None):
        return None
    expected = _ENDINGS[wanted] if isinstance(wanted, str) else "an ending" if wanted else "no ending"
    found = f"reached {_ENDINGS[turn.ending]}" if turn.ending else "goes on"
    return f"Expected {expected}, but the story {found} in {code(turn.state)}.", _EITHER


def _not_said(wanted: str, turn: Turn) -> Mismatch | None:
    words, said = _bare(wanted), _bare(" ".join(turn.text))
    if (words in said) if words else (wanted.strip() in " ".join(turn.text)):
        return None
    if words and words.casefold() in said.casefold():
        help = "Only the capitals differ."
    elif _bare(_unquoted(wanted)) in said and _unquoted(wanted) != wanted:
        help = "Curly quotes count as part of the words. Remove them, or use straight ones."
    else:
        help = _EITHER
    return f'Expected the story to say "{shorten(wanted, 200)}".', help


def _does_not_hold(written: str, condition: Condition, play: Playthrough) -> Mismatch | None:
    if play.situation.holds(condition.whole):
        return None
    values = [
        f"{code(term)} is {shorten(show(evaluate(expr, play.situation.values)), 30) or 'empty'}"
        for term, expr in condition.terms.items()
    ]
    has_odd_space = any(_ODD_SPACE.search(quoted[0]) for quoted in _QUOTED.finditer(written))
    help = "There is a non-breaking or other special space in its quotes. Type it afresh." if has_odd_space else _EITHER
    return f"Expected {code(written)} to hold, but {series(values) or 'it does not'}.", help


def _wrong_menu(key: str, label: str, turn: Turn) -> Mismatch | None:
    listed = _labelled(label, turn) or _labelled(_unquoted(label), turn)
    found = "offers" if any(choice.locked is None for choice in listed) else "locks" if listed else "hides"
    if found == key:
        return None
    meant = found == "hides" and closest(label, [choice.text for choice in turn.choices])
    help = f"Did you mean {code(meant)}?" if meant else f"If the story is right, write `{found}` in place of `{key}`."
    return f'Expected the option "{shorten(label)}" to be {_MENU_WORDS[key]}, but it is {_MENU_WORDS[found]}.', help


def _labelled(label: str, turn: Turn) -> list[Choice]:
    wanted = _label(label)
    return [choice for choice in turn.choices if _label(choice.text) == wanted]


def _unquoted(text: str) -> str:
    """An editor curls the quotes around a value, and YAML then takes them for part of it."""
    quoted = _IN_CURLY_QUOTES.fullmatch(text.strip())
    return quoted[1] if quoted else text


def _what_it_said(turn: Turn) -> list[str]:
    said = [line for paragraph in turn.text for line in textwrap.wrap(paragraph[:5000], 100)]
    if len(said) > _LINES_SAID:
        said[5 : 6 - _LINES_SAID] = ["…"]
    lines = ["The story said:", *(f"  {line}" for line in said)] if said else ["The story said nothing."]
    if turn.choices:
        lines.append("Its menu is:")
    for number, choice in enumerate(turn.choices[:_LINES_SAID], 1):
        lines.append(f"  {number}. {shorten(choice.text, 90)}{'' if choice.locked is None else ' (locked)'}")
    return lines + ["  …"] * (len(turn.choices) > _LINES_SAID)


def _bare(text: str) -> str:
    """Without markup, wrapping, runs of spaces, or what an editor does to quotes and dots."""
    return " ".join(nfc(text).translate(_PLAIN).split())


def _label(text: str) -> str:
    return _bare(text).casefold()
