from storyrunner.findings.rule import Rule

RULE = Rule(
    id="event-cycle",
    severity="error",
    about="file",
    rank=70,
    summary="A chain of events leads back into itself and still has more to do.",
    advice="An event may repeat only as the last thing that it does. Move the repeat to the end of its `then`.",
    example="""
        events:
          drip: {chance: 50, then: [drip, {text: Splash.}]}
        states:
          cave: {events: drip, ending: win}
        """,
)
