from storyrunner.findings.rule import Rule

RULE = Rule(
    id="chance-fraction",
    severity="warning",
    about="file",
    rank=110,
    summary="A chance such as `0.2` or `1.0` has no `%`.",
    advice="Chances are in percent, so `0.2` is one time in 500. Write `20`, or `0.2%` if that is meant.",
    example="""
        states:
          hall:
            events: {chance: 0.2, text: Rain.}
            ending: win
        """,
)
