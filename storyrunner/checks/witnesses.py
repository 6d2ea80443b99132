"""A way through the CFG, replayed in a real game and put into words."""

from typing import NamedTuple

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.proof.space import Trace
from storyrunner.core import steps
from storyrunner.core.expression import Value
from storyrunner.core.program import CARRIED, Program
from storyrunner.core.steps import Offer
from storyrunner.findings.finding import Roll, StoryError, Witness, WitnessStep
from storyrunner.runtime.luck import WrongLuck
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.support.words import code

_ANSWER = "Sam"
_VALUES_SHOWN = 8


class Leg(NamedTuple):
    """The opening or one move, with its luck."""

    offer: Offer | None
    luck: list[Roll]
    needs: list[str]
    through: list[str]
    values: int
    """The packed values before it."""


def legs_of(trace: Trace, stepper: Stepper) -> list[Leg]:
    nodes = stepper.cfg.nodes
    legs = [Leg(None, [], [], [], stepper.first_values)]
    stepper.trail = legs[0].through
    _, values = stepper.start()
    for number, choice in trace.choices:
        node = nodes[number]
        if node.kind is Kind.WAIT:
            legs.append(Leg(node.offers[choice], [], [], [], values))
            stepper.trail = legs[-1].through
        elif node.kind > Kind.SET and (drawn := _luck(stepper, number, values, choice)):
            legs[-1].luck.append(drawn[0])
            legs[-1].needs.extend(filter(None, drawn[1:]))
        _, values = stepper.take(number, values, choice)
    stepper.trail = None
    return legs


def _luck(stepper: Stepper, number: int, values: int, choice: int) -> tuple[Roll, str] | None:
    """The luck as a walkthrough fixes it, and in words if it matters. None if none is drawn."""
    node = stepper.cfg.nodes[number]
    step = node.origin
    if isinstance(step, steps.Roll):
        return (
            choice,
            "" if node.rolled is None else f"{step.count if step.count > 1 else ''}d{step.sides} comes to {choice}",
        )
    matters = len(set(node.next)) > 1
    if isinstance(step, steps.Chance):
        odds = step.odds if choice == 0 else 1 - step.odds
        percent = f"{float(odds * 100):g}%" if (odds * 10_000).denominator == 1 else str(odds)
        verb = ("works", "fails") if step.site.name.startswith('"') else ("happens", "does not happen")
        return choice == 0, f"{step.site.name} {verb[choice]}, {percent}" if matters else ""
    if len(stepper.choices(number, values)) == 1:
        return None
    return choice + 1, f"{step.arms[choice].outcome} is drawn" if matters else ""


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
    witness = Witness(_step(opening, (), play.turn.state), [], faults=faults)
    for leg in moves:
        assert leg.offer
        if play.fault or not play.situation.can(leg.offer):
            return None
        lines = (play.line_for(leg.offer), *([] if leg.offer.ask is None else [_ANSWER]))
        try:
            for position, line in enumerate(lines, 1):
                play.send(line, leg.luck if position == len(lines) else ())
        except WrongLuck:
            return None
        if not play.fault and play.taken != [leg.offer]:
            return None
        witness.steps.append(_step(leg, lines, leg.through[-1] if leg.through else play.turn.state))
    expected = next((leg.through[-1] for leg in reversed(legs) if leg.through), None)
    if (play.fault is not None) != faults or (not faults and expected != play.turn.state):
        return None
    witness.values = dict(_value(play, number) for number in shown[:_VALUES_SHOWN])
    return witness


def _step(leg: Leg, lines: tuple[str, ...], state: str) -> WitnessStep:
    return WitnessStep(lines, tuple(leg.luck), tuple(leg.needs), state, tuple(leg.through))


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
