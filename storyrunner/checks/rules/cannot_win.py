from collections.abc import Iterator

from storyrunner.checks.context import Context
from storyrunner.checks.rules import few
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Property, Rule
from storyrunner.model.story import Model, StateDef
from storyrunner.support.places import Place
from storyrunner.support.words import code


def finding(wins: list[str], place: Place) -> Finding:
    message = f"The story cannot be won: no reader can reach {few([*map(code, wins)], 'or')}."
    return Finding(RULE.id, place, message, "Add a way there, or loosen the conditions on the way.", wins[0])


def check(context: Context) -> Iterator[Finding]:
    wins = winning_states(context.model)
    if wins and context.reach.is_whole and context.reach.after.keys().isdisjoint(wins):
        yield finding([state.id for state in wins], wins[0].place)


def winning_states(model: Model) -> list[StateDef]:
    return [state for state in model.states.values() if state.ending == "win"]


RULE = Rule(
    id="cannot-win",
    severity="error",
    about="play",
    rank=210,
    summary="The story has winning endings, and none can be reached.",
    advice="Look at the conditions on the way to the win. The `never-offered` findings show which are never met.",
    example="""
        vars: {gold: 1}
        states:
          gate:
            options:
              - {text: Pay, if: gold >= 2, to: city}
              - {text: Give up, to: farm}
          city: {ending: win}
          farm: {ending: lose}
        """,
    check=check,
    proof=Property("winning", "the story can be won", applies=winning_states),
)
