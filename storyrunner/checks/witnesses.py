"""A way through the CFG, replayed in a real game and put into words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from storyrunner.analysis.cfg.answers import Asking, answers_to
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.blame import needed_luck
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Trace
from storyrunner.core import steps
from storyrunner.core.expression import Value
from storyrunner.core.program import CARRIED, Program
from storyrunner.core.steps import Offer
from storyrunner.findings.finding import Roll, StoryError, Witness, WitnessStep
from storyrunner.runtime.luck import WrongLuck
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.support.places import Place
from storyrunner.support.words import code, series

_VALUES_SHOWN = 8
_OUTCOMES_SHOWN = 5


@dataclass
class Leg:
    """The opening or one move, with its luck."""

    offer: Offer | None
    values: int
    """The packed values before it."""
    luck: list[Roll] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    """The luck that matters, in words."""
    is_unlucky: bool = False
    """Other luck would have spared the reader."""
    through: list[str] = field(default_factory=list)
    answer: Value | None = None
    """To the move's question, if it matters."""


def legs_of(trace: Trace, stepper: Stepper, shows: Callable[[Stop], bool] | None = None) -> list[Leg]:
    """`shows` says at which stops the finding is there to see."""
    nodes, choices = stepper.cfg.nodes, trace.choices
    needs = needed_luck(choices, stepper, shows or trace.last.__eq__)
    legs = [Leg(None, stepper.first_values)]
    stepper.trail = legs[0].through
    _, values = stepper.start()
    for position, (number, choice) in enumerate(choices):
        node = nodes[number]
        if node.kind is Kind.WAIT:
            legs.append(Leg(node.offers[choice], values))
            stepper.trail = legs[-1].through
        elif isinstance(node.origin, Asking):
            legs[-1].answer = node.origin.answer(legs[-1].answer, choice)
        elif node.kind > Kind.SET:
            step, outcomes = node.origin, stepper.choices(number, values)
            if isinstance(step, steps.Chance):
                legs[-1].luck.append(choice == 0)
            elif isinstance(step, steps.Roll) or len(outcomes) > 1:
                legs[-1].luck.append(choice + isinstance(step, steps.Pick))
            if len(outcomes) > 1 and (need := needs.get(position)):
                legs[-1].needs.append(_in_words(step, need.outcomes, outcomes))
                legs[-1].is_unlucky |= need.is_unlucky
        _, values = stepper.take(number, values, choice)
    stepper.trail = None
    return legs


def _in_words(step: steps.Roll | steps.Chance | steps.Pick, working: list[int], outcomes: Sequence[int]) -> str:
    if isinstance(step, steps.Roll):
        return f"{step.count if step.count > 1 else ''}d{step.sides} comes to {_totals(working, outcomes)}"
    if isinstance(step, steps.Pick):
        return f"{_either(working, outcomes, lambda way: step.arms[way].outcome)} is drawn"
    odds = step.odds if working == [0] else 1 - step.odds
    percent = f"{float(odds * 100):g}%" if (odds * 10_000).denominator == 1 else str(odds)
    verb = ("works", "fails") if step.site.name.startswith('"') else ("happens", "does not happen")
    return f"{step.site.name} {verb[working[0]]}, {percent}"


def _totals(working: list[int], outcomes: Sequence[int]) -> str:
    low, high = working[0], working[-1]
    if low == high or len(working) <= high - low:
        return _either(working, outcomes, str)
    if low == outcomes[0]:
        return f"{high} or less"
    return f"{low} or more" if high == outcomes[-1] else f"between {low} and {high}"


def _either(working: list[int], outcomes: Sequence[int], name: Callable[[int], str]) -> str:
    spoiling = sorted(set(outcomes).difference(working))
    if len(spoiling) < min(len(working), _OUTCOMES_SHOWN + 1):
        return f"anything but {series([*map(name, spoiling)], 'or')}"
    more = [f"{len(working) - _OUTCOMES_SHOWN} others"] * (len(working) > _OUTCOMES_SHOWN + 1)
    return series([*map(name, working[: _OUTCOMES_SHOWN if more else None]), *more], "or")


def replay(program: Program, legs: list[Leg], faults: bool, shown: list[int]) -> Witness | None:
    """None if the game does not go this way, as when a loop that does end is longer than play allows.

    `shown` has the slots whose values matter.
    """
    opening, *moves = legs
    try:
        play = Playthrough(program, 0, luck=opening.luck)
    except StoryError:
        return Witness(_step(opening, (), program.first.id), [], faults=True) if faults and not moves else None
    except WrongLuck:
        return None
    return play_out(play, legs, faults, shown)


def play_out(play: Playthrough, legs: list[Leg], faults: bool, shown: list[int]) -> Witness | None:
    """The same, in a game that has had its opening."""
    program, (opening, *moves) = play.program, legs
    witness = Witness(_step(opening, (), play.turn.state), [], faults=faults)
    for leg in moves:
        assert leg.offer
        if play.fault or not play.situation.can(leg.offer):
            return None
        lines: tuple[str, ...] = (play.line_for(leg.offer),)
        if leg.offer.ask is not None:
            lines += (str(answers_to(program, leg.offer.ask)[0] if leg.answer is None else leg.answer),)
        try:
            for position, line in enumerate(lines, 1):
                play.send(line, leg.luck if position == len(lines) else ())
        except WrongLuck:
            return None
        if not play.fault and play.taken != [leg.offer]:
            return None
        witness.steps.append(_step(leg, lines, leg.through[-1] if leg.through else play.turn.state))
    expected = next((leg.through[-1] for leg in reversed(legs) if leg.through), witness.opening.state)
    if (play.fault is not None) != faults or (not faults and expected != play.turn.state):
        return None
    witness.values = dict(_value(play, number) for number in shown[:_VALUES_SHOWN])
    return witness


def _step(leg: Leg, lines: tuple[str, ...], state: str) -> WitnessStep:
    written = leg.offer.place if leg.offer else None
    # A node would keep its whole tree alive.
    place = written and Place(written.source, written.start, written.end)
    return WitnessStep(lines, tuple(leg.luck), tuple(leg.needs), state, tuple(leg.through), place)


def _value(play: Playthrough, number: int) -> tuple[str, Value]:
    slot, value = play.program.slots[number], play.situation.values[number]
    if slot.kind == "place":
        place = play.program.world.places.get(value)
        return slot.name, f"in {code(place.id)}" if place else "carried" if value == CARRIED else "nowhere"
    if slot.kind == "open":
        return f"opened({slot.name})", value
    if slot.kind == "once":
        return f'"{slot.name}"', "spent" if value else "not spent"
    return f"visits({slot.name})" if slot.kind == "visits" else slot.name, value
