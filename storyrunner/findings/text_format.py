"""Findings as a person reads them."""

import re
import textwrap

from storyrunner.core.expression import show
from storyrunner.findings.finding import Finding, SavedGame, Witness, WitnessStep
from storyrunner.support.files import for_shell
from storyrunner.support.places import Place
from storyrunner.support.words import code, plural, printable, series, shorten

_COLOURS = {"error": "1;31", "warning": "1;33", "frame": "34", "bold": "1"}
_EXCERPT = 100
_STEPS_SHOWN = 40

LOG_COMMAND = re.compile(r"##(?=(?:vso)?\[)", re.IGNORECASE)
"""GitHub's and Azure's runners obey `##[` and `##vso[` anywhere in a line of output."""


def format_finding(finding: Finding, colour: bool = False) -> str:
    """Safe for a terminal. No line starts with a story's own text, which a CI log could take for a command."""

    def paint(text: str, role: str) -> str:
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if colour else text

    margin = " " * len(str(finding.line))
    headline, *notes = finding.message.split("\n")
    lines = [
        paint(f"{finding.severity}[{finding.rule}]", finding.severity) + paint(f": {inert(headline)}", "bold"),
        f"{margin}{paint('-->', 'frame')} {inert(str(finding.place))}",
    ]
    written, indent, width = _excerpt(finding.place)
    if written.strip():
        lines.append(f"{paint(f'{finding.line} |', 'frame')} {written}")
        lines.append(f"{margin} {paint('|', 'frame')} {' ' * indent}{paint('^' * width, finding.severity)}")
    notes += witness_lines(finding.witness) if finding.witness else []
    lines += (f"{margin} {paint('|', 'frame')} {inert(note)}" for note in notes)
    lines.append(f"{margin} {paint('help:', 'bold')} {inert(finding.help)}")
    return "\n".join(lines)


def inert(text: str) -> str:
    """One line of the same length, which neither a terminal nor a CI log obeys unless it starts with `::`."""
    return LOG_COMMAND.sub("#♯", printable(text).replace("\n", " "))


def _excerpt(place: Place) -> tuple[str, int, int]:
    """The source line, and the column and width of its carets as a terminal will show them."""
    line, start = place.source.line_text(place.line), place.column - 1
    if len(line) > _EXCERPT:
        cut = max(0, min(start - _EXCERPT // 3, len(line) - _EXCERPT))
        line = "…" * (cut > 0) + line[cut : cut + _EXCERPT] + "…" * (cut + _EXCERPT < len(line))
        start -= cut - (cut > 0)
    line = inert(line)
    return line.rstrip(), _width(line[:start]), max(1, _width(line[start : start + place.end - place.start].rstrip()))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import width

    return int(width(text))


def witness_lines(witness: Witness, whole: bool = False) -> list[str]:
    """The way to a finding in plain words. Unless `whole`, the middle of a long one is left out."""
    steps, save = witness.steps, witness.save
    moves = plural(len(steps), "move")
    if save:
        lines = way_to_save(save, whole)
        outcome = "refuses it" if save.is_refused else f"loads it in {code(witness.opening.state)}"
        lines.append(f"The new story {outcome}" + (f", and it happens after {moves}:" if steps else "."))
    else:
        lines = [f"It happens after {moves}:" if steps else "It happens before the first move."]
    lines += _way(witness, "On loading" if save else "At the start", whole)
    if witness.values:
        values = [f"{name} is {shorten(show(value), 30)}" for name, value in witness.values.items()]
        lines += textwrap.wrap(f"By then {series(values)}.", 100)
    if save and save.file:
        lines.append(f"To load the save, play the story with `--load {for_shell(save.file)}`.")
    if witness.file and not (save and save.is_refused):
        lines.append(f"To be taken there, play the story with `--replay {for_shell(witness.file)}`.")
    return [inert(line) for line in lines]


def way_to_save(save: SavedGame, whole: bool) -> list[str]:
    made = f"after {plural(len(save.way.steps), 'move')}:" if save.way.steps else "before the first move."
    return [f"The save is made in the old story, {made}", *_way(save.way, "At the start", whole)]


def _way(witness: Witness, opening: str, whole: bool) -> list[str]:
    numbered = [step_line(number, step) for number, step in enumerate(witness.steps, 1)]
    if not whole and len(numbered) > _STEPS_SHOWN:
        numbered[10:-20] = [f"  … {len(numbered) - 30:,} more moves, which `--witnesses DIR` writes out …"]
    return [f"  {opening}: {_luck(witness.opening)}"] * bool(witness.opening.needs) + numbered


def step_line(number: int, step: WitnessStep) -> str:
    luck = f" (luck: {_luck(step)})" if step.needs else ""
    states = [*map(code, step.through or (step.state,))]
    if len(states) > 4:
        states[1:-2] = ["…"]
    answer = f" (answer: {shorten(step.lines[1])})" if step.lines[1:] else ""
    return f"  {number}. {shorten(step.lines[0])}{answer}{luck} -> {' -> '.join(states)}"


def _luck(step: WitnessStep) -> str:
    more = len(step.needs) - 6
    return "; ".join(step.needs[:6]) + (f"; and {more:,} more" if more > 0 else "")


def summary(findings: list[Finding]) -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    counts = [plural(count, noun) for count, noun in ((errors, "error"), (len(findings) - errors, "warning")) if count]
    return series(counts) or "no problems"
