"""The odds as a table for a writer, or as JSON for a script."""

import json
import os
import textwrap
from dataclasses import asdict
from fractions import Fraction
from typing import Any, NamedTuple

from storyrunner.analysis.odds.outcomes import Number, percent
from storyrunner.chances import Chance, Odds, TooLarge
from storyrunner.cli.wrapping import columns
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
        report |= {"runs": odds.runs, "cut_off": odds.cut_off}
    if with_states:
        deaths = [asdict(death) for death in odds.deaths]
        report |= {"tuning_method": odds.tuning_method, "states": odds.states, "deaths": deaths}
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
    lines += _endings(odds, look)
    for sentence in _summary(odds):
        lines += look.prose(sentence)
    try:
        lines += _deaths(odds, with_states, look) + _states(odds, with_states, look)
    except TooLarge as error:
        lines += look.prose(f"{error} Allow more time with `--budget`.")
    lines.append("")
    lines += (look.paint(line, "note") for line in look.prose(_KEY))
    return "\n".join(line.rstrip() for line in lines)


_KEY = "The random reader picks evenly among the open moves. The best play aims at that one ending, knowing everything."


def _endings(odds: Odds, look: Look) -> list[str]:
    order = list(_COLOURS)
    endings = sorted(odds.endings.items(), key=lambda pair: (order.index(pair[1].kind), -pair[1].random))
    rows: list[tuple[str, str, Chance]] = [(id, ending.kind, ending) for id, ending in endings]
    if sum(kind == "win" for _, kind, _ in rows) > 1:
        rows.insert(0, ("(any win)", "win", odds.win))
    if not rows:
        return ["The story has no ending."]
    names = [_name(id, max(8, min(look.columns // 3, look.columns - 36))) for id, _, _ in rows]
    randoms, bests = [_at_random(odds, row[2]) for row in rows], [_at_best(row[2]) for row in rows]
    name, random, best = max(6, *map(columns, names)), max(map(len, randoms)), max(map(len, bests))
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


def _figure(chance: Number) -> str:
    """A fraction that would break the table is given under it."""
    is_short_fraction = isinstance(chance, Fraction) and len(str(chance)) <= _LONGEST_FRACTION
    return str(chance) if is_short_fraction else percent(chance)


def _at_random(odds: Odds, chance: Chance) -> str:
    if not odds.runs or not chance.random_range:
        return _figure(chance.random)
    return _between(*chance.random_range)


def _at_best(chance: Chance) -> str:
    return _between(*chance.best_range or (0, 1)) if chance.best is None else _figure(chance.best)


def _between(low: float, high: float) -> str:
    first, last = percent(low), percent(high)
    return last if first == last or (not low and last[0] == "<") else f"{first} to {last}"


def _summary(odds: Odds) -> list[str]:
    sentences = []
    if odds.moves is not None:
        mean = f"{float(min(odds.moves, 10**308)):,.1f}" if odds.moves < 10**15 else "over a thousand million million"
        exactly = f" ({odds.moves})" if isinstance(odds.moves, Fraction) and odds.moves.denominator > 1 else ""
        sentences.append(f"The random reader takes {mean}{exactly} moves on average.")
    elif odds.cut_off:
        sentences.append(
            f"{percent(odds.unfinished)} of the readings reached no ending. {percent(odds.cut_off / odds.runs)} were"
            " still going when the time ran out, and the ranges allow for any ending that they might have reached."
        )
    elif odds.endings:
        share = str(odds.unfinished) if isinstance(odds.unfinished, Fraction) else percent(odds.unfinished)
        sentences.append(
            f"{share} of random readings never end: they come to a dead end, a fault, or a loop with no way out."
            " `storyrunner check` finds the place, unless the way out is to drop, put or close something."
        )
    advice = "A longer `--budget`, or a tighter `min` and `max` on the variables, may make them exact."
    if odds.runs:
        sentences.append(
            f"The story has too many situations to solve within the budget, so these odds come from"
            f" {plural(odds.runs, 'random reading')}. Their ranges hold with 99% confidence, and those of the best"
            f" play are bounds. {advice}"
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
        (shorten(death.cause, max(8, _room_for_names(look) - len(place))) + place, death.chance)
        for death, place in zip(deaths, places, strict=True)
    ]
    return _list(odds, "What kills the random reader", rows, len(odds.deaths), "lose", look)


def _states(odds: Odds, everything: bool, look: Look) -> list[str]:
    rows = [(id, chance) for id, chance in odds.states.items() if id not in odds.endings]
    if everything or len(rows) <= 2 * _FEW:
        return _list(odds, "How often the random reader reaches each state", rows, len(rows), "state", look)
    rarest = sorted(rows, key=lambda row: round(row[1], 12))[:_FEW]
    return _list(odds, "The states that the random reader reaches least", rarest, len(rows), "state", look)


def _list(odds: Odds, heading: str, rows: list[tuple[str, float]], total: int, style: str, look: Look) -> list[str]:
    if not rows:
        return []
    is_sampled = odds.tuning_method == "sampled"
    lines = ["", look.paint(heading + " (sampled)" * is_sampled, "heading")]
    for name, chance in rows:
        figure = percent(chance) if not is_sampled or 0 < chance < 1 else "always" if chance else "not seen"
        lines.append(f"{figure:>8} {look.bar(chance, _small_bar(look), style)} {_name(name, _room_for_names(look))}")
    if total > len(rows):
        lines.append(look.paint(f"{'':>8} and {total - len(rows):,} more, which `--states` lists", "note"))
    return lines


def _small_bar(look: Look) -> int:
    return 10 if look.columns >= 60 else 0


def _room_for_names(look: Look) -> int:
    return max(20, look.columns - _small_bar(look) - 11)


def _name(text: str, width: int) -> str:
    return printable(shorten(text, width))


def _padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))
