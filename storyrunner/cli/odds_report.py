"""The odds as a table for a writer, or as JSON for a script."""

import json
import os
import textwrap
from dataclasses import asdict
from fractions import Fraction
from math import ceil, floor, inf
from typing import Any, NamedTuple

from storyrunner.analysis.odds.outcomes import Number, percent, percent_range
from storyrunner.cli.wrapping import columns
from storyrunner.ending_odds import Chance, Odds, Range, TooLarge, as_it_stands
from storyrunner.support.words import plural, printable, shorten

_COLOURS = {"win": "32", "lose": "31", "neutral": "33", "state": "36", "heading": "1", "note": "2"}
_EIGHTHS = " ▏▎▍▌▋▊▉"
_FEW = 5
_LONGEST_FRACTION = 21
_WIDEST = 100


def as_json(odds: Odds, with_states: bool) -> str:
    def figures(chance: Chance) -> dict[str, Any]:
        found: dict[str, Any] = {"random": chance.random, "best": chance.best}
        if odds.method == "sampled":
            found |= {"random_range": chance.random_range, "best_range": chance.best_range}
        return found

    report: dict[str, Any] = {
        "method": odds.method,
        "moves": odds.moves,
        "unfinished": odds.unfinished,
        "win": figures(odds.win),
        "endings": {id: {"kind": ending.kind, **figures(ending)} for id, ending in odds.endings.items()},
    }
    if odds.method == "sampled":
        moves = odds.moves_range and [None if end == inf else end for end in odds.moves_range]
        report |= {"runs": odds.runs, "cut_off": odds.cut_off}
        report |= {"unfinished_range": odds.unfinished_range, "moves_range": moves}
    if odds.unconverted:
        report["unconverted"] = odds.unconverted
    if with_states:
        deaths = [{key: value for key, value in asdict(death).items() if value is not None} for death in odds.deaths]
        report |= {"tuning_method": odds.tuning_method, "states": odds.states, "deaths": deaths}
        if odds.tuning_runs:
            report |= {"tuning_runs": odds.tuning_runs, "state_ranges": odds.state_ranges}
    return json.dumps(report, default=str)


class Look(NamedTuple):
    columns: int
    has_colour: bool
    has_blocks: bool

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if self.has_colour and text.strip() else text

    def bar(self, chance: Number, cells: int, style: str) -> str:
        """Any chance at all shows."""
        if self.has_blocks:
            whole, eighths = divmod(max(round(chance * cells * 8), chance > 0), 8)
            drawn = "█" * whole + _EIGHTHS[eighths].strip()
        else:
            drawn = "#" * round(chance * cells) or "." * (chance > 0)
        return self.paint(drawn, style) + " " * (cells - len(drawn))

    def prose(self, text: str) -> list[str]:
        return textwrap.wrap(printable(text), max(20, min(self.columns, _WIDEST) - 1))


def as_table(odds: Odds, title: str, with_states: bool, look: Look) -> str:
    lines = [look.paint(f"{_name(title, max(12, look.columns - 16))}: {odds.method} odds", "heading"), ""]
    if odds.unconverted:
        lines += [*look.prose(f"{as_it_stands(odds)} `storyrunner check` shows where."), ""]
    lines += _endings(odds, look)
    for sentence in _summary(odds):
        lines += look.prose(sentence)
    try:
        lines += _deaths(odds, with_states, look) + _states(odds, with_states, look)
        if odds.tuning_runs and not odds.runs:
            source = plural(odds.tuning_runs, "random reading")
            lines += ["", *look.prose(f"The sampled figures come from {source}. Each range holds with 99% confidence.")]
    except TooLarge as error:
        lines += look.prose(f"{error} Allow more time with `--budget`.")
    except MemoryError:
        lines += look.prose("There is too little memory to find how often each state is reached.")
    lines.append("")
    lines += (look.paint(line, "note") for line in look.prose(_KEY))
    return "\n".join(line.rstrip() for line in lines)


_KEY = "The random reader picks evenly among the open moves. The best play aims at that one ending, knowing everything."


def _endings(odds: Odds, look: Look) -> list[str]:
    order = list(_COLOURS)
    endings = sorted(odds.endings.items(), key=lambda pair: (-pair[1].rank, order.index(pair[1].kind), -pair[1].random))
    rows: list[tuple[str, str, Chance]] = [(id, ending.kind, ending) for id, ending in endings]
    if sum(kind == "win" for _, kind, _ in rows) > 1:
        rows.insert(0, ("(any win)", "win", odds.win))
    if not rows:
        return ["The story has no ending."]
    randoms = [_figure(row[2].random, row[2].random_range if odds.runs else None) for row in rows]
    bests = [_figure(row[2].best or 0, row[2].best_range if row[2].best is None else None) for row in rows]
    random, best = max(map(len, randoms)), max(map(len, bests))
    room = min(look.columns // 3, look.columns - 14 - max(random, 13) - max(best, 9))
    names = [_name(id, max(8, room)) for id, _, _ in rows]
    name = max(6, *map(columns, names))
    cells = max(0, min(20, (look.columns - name - max(random, 9) - best - 17) // 2))
    random = max(random, 12 - cells)
    lines = [
        look.paint(f"{'Ending':<{name}}  {'Kind':<7}  {'Random reader':<{random + cells + 1}}  Best play", "heading")
    ]
    for (_, kind, chance), id, at_random, at_best in zip(rows, names, randoms, bests, strict=True):
        surely = chance.best_range[0] if chance.best is None and chance.best_range else chance.best or 0
        lines.append(
            f"{_padded(id, name)}  {kind:<7}  {at_random:>{random}} {look.bar(chance.random, cells, kind)}"
            f"  {at_best:>{best}} {look.bar(surely, cells, kind)}"
        )
    for id, (_, _, chance) in zip(names, rows, strict=True):
        for column, figure in (("at random", chance.random), ("at best", chance.best)):
            if isinstance(figure, Fraction) and len(str(figure)) > _LONGEST_FRACTION:
                lines.append(f"{id}, {column}: {figure}")
    return [*lines, ""]


def _figure(chance: Number, between: Range | None) -> str:
    """A fraction that would break the table is given under it."""
    if between:
        return percent_range(*between)
    is_short_fraction = isinstance(chance, Fraction) and len(str(chance)) <= _LONGEST_FRACTION
    return str(chance) if is_short_fraction else percent(chance)


def _lengths(odds: Odds) -> list[str]:
    """How long the readings are, and how many never end."""
    sentences, share = [], str(odds.unfinished) if isinstance(odds.unfinished, Fraction) else percent(odds.unfinished)
    if odds.runs and odds.unfinished_range:
        share = percent_range(*odds.unfinished_range)
    if odds.runs and odds.moves_range:
        low, high = odds.moves_range
        least = f"{floor(low * 10) / 10:,.1f}"
        mean = f"at least {least}" if high == inf else f"{least} to {ceil(high * 10) / 10:,.1f}"
        sentences += [
            f"The random reader takes {mean} moves on average, if every reading ends.",
            f"{share} of random readings never end. None was seen to be trapped, but only `storyrunner check` can"
            " rule that out.",
        ]
    elif odds.moves is not None:
        mean = f"{float(min(odds.moves, 10**308)):,.1f}" if odds.moves < 10**15 else "over a thousand million million"
        exactly = f" ({odds.moves})" if isinstance(odds.moves, Fraction) and odds.moves.denominator > 1 else ""
        sentences.append(f"The random reader takes {mean}{exactly} moves on average.")
    elif odds.endings:
        sentences.append(
            f"{share} of random readings never end: they come to a dead end, a fault, or a loop with no way out."
            " `storyrunner check` finds the place, unless the way out is to drop, put or close something."
        )
    if odds.cut_off:
        sentences.append(
            f"{odds.cut_off:,} of the readings went on too long to follow. The ranges allow for any way in which they"
            " might have ended."
        )
    return sentences


def _summary(odds: Odds) -> list[str]:
    sentences = _lengths(odds)
    advice = "A longer `--budget`, or a tighter `min` and `max` on the variables, may make them exact."
    if odds.runs:
        sentences.append(
            f"The story has too many situations to solve within the budget, so these odds come from"
            f" {plural(odds.runs, 'random reading')}. Each range holds with 99% confidence. {advice}"
        )
    elif odds.method == "sampled":
        sentences.append(
            f"The random reader's odds are exact. Those of the best play could only be bounded within the budget."
            f" {advice}"
        )
    return sentences


def _deaths(odds: Odds, everything: bool, look: Look) -> list[str]:
    deaths = odds.deaths if everything else odds.deaths[:_FEW]
    places = [f" ({shorten(os.path.basename(death.file), 24)}:{death.line})" for death in deaths]
    rows = [
        (
            shorten(death.cause, max(8, _room_for_names(odds, look) - len(place))) + place,
            death.chance,
            death.chance_range,
        )
        for death, place in zip(deaths, places, strict=True)
    ]
    return _list(odds, "What kills the random reader", rows, len(odds.deaths), "lose", look)


def _states(odds: Odds, everything: bool, look: Look) -> list[str]:
    ranges = odds.state_ranges or {}
    rows = [(id, chance, ranges.get(id)) for id, chance in odds.states.items() if id not in odds.endings]
    if everything or len(rows) <= 2 * _FEW:
        return _list(odds, "How often the random reader reaches each state", rows, len(rows), "state", look)
    rarest = sorted(rows, key=lambda row: round(row[1], 12))[:_FEW]
    return _list(odds, "The states that the random reader reaches least", rarest, len(rows), "state", look)


def _list(
    odds: Odds, heading: str, rows: list[tuple[str, float, Range | None]], total: int, style: str, look: Look
) -> list[str]:
    if not rows:
        return []
    lines = ["", look.paint(heading + " (sampled)" * bool(odds.tuning_runs), "heading")]
    width = _room_for_figures(odds)
    for name, chance, between in rows:
        bar = look.bar(chance, _small_bar(look), style)
        lines.append(f"{_figure(chance, between):>{width}} {bar} {_name(name, _room_for_names(odds, look))}")
    if total > len(rows):
        lines.append(look.paint(f"{'':>{width}} and {total - len(rows):,} more, which `--states` lists", "note"))
    return lines


def _small_bar(look: Look) -> int:
    return 10 if look.columns >= 60 else 0


def _room_for_figures(odds: Odds) -> int:
    return 16 if odds.tuning_runs else 8


def _room_for_names(odds: Odds, look: Look) -> int:
    return max(20, look.columns - _small_bar(look) - _room_for_figures(odds) - 3)


def _name(text: str, width: int) -> str:
    return printable(shorten(text, width))


def _padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))
