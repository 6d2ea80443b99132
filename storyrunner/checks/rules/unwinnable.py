from storyrunner.checks.rules.cannot_win import winning_states
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Property, Rule
from storyrunner.support.places import Place
from storyrunner.support.words import shorten


def finding(move: str | None, needs_luck: bool, place: Place, state: str) -> Finding:
    """`move` is the label of the move that lost the game, or None if the opening did."""
    cause = "bad luck at the very start" if move is None else f'"{shorten(move)}"' + " and bad luck" * needs_luck
    message = f"After {cause} the story can no longer be won, but the reader can play on without knowing."
    return Finding(RULE.id, place, message, "Give them a way to recover, or end the story soon after.", state)


RULE = Rule(
    id="unwinnable",
    severity="warning",
    about="play",
    rank=220,
    summary="The reader can lose the game without knowing it, and then go round in circles or be held in one place.",
    advice="Give them a way to recover, or end the story soon after the move that lost it. A clock that runs out, or "
    "a top-level option to give up, is not enough. A branch that only goes forward to a sad ending is not reported.",
    example="""
        states:
          inn:
            options:
              - {text: Spend the toll on ale, once: true, set: broke}
              - {text: Leave, to: bridge}
          bridge:
            options:
              - {text: Pay, if: not broke, to: city}
              - {text: Go back, to: inn}
              - {text: Give up, to: farm}
          city: {ending: win}
          farm: {ending: lose}
        """,
    proof=Property("losing unawares", "the reader can lose without knowing it", applies=winning_states),
)
