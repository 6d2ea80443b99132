from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Property, Rule
from storyrunner.support.places import Place
from storyrunner.support.words import code


def finding(kind: str, condition: str, place: Place, state: str | None) -> Finding:
    problem = {
        "never": f"{code(condition)} can be true, in {code(state or '')}",
        "possible": f"no moves and no luck can make {code(condition)} true",
        "always_possible": f"in {code(state or '')} there can be no way left to make {code(condition)} true",
    }[kind]
    return Finding(RULE.id, place, f"This promise is broken: {problem}.", "Change the story, or the promise.", state)


RULE = Rule(
    id="broken-promise",
    severity="error",
    about="play",
    rank=230,
    summary="One of the story's `promises` does not hold.",
    advice="Follow the moves in the finding, then change the story or the promise.",
    example="""
        promises:
          - never: won() and not paid
        states:
          gate:
            options:
              - {text: Pay, set: paid, to: city}
              - {text: Climb the wall, to: city}
          city: {ending: win}
        """,
    proof=Property(
        "promises",
        "the story keeps {}",
        lambda promise: code(f"{promise.kind}: {promise.written}"),
        "its promises",
        applies=lambda model: model.promises,
    ),
)
