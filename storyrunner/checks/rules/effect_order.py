from storyrunner.findings.rule import Rule

RULE = Rule(
    id="effect-order",
    severity="error",
    about="file",
    rank=60,
    summary="Effects that stand side by side depend on each other.",
    advice="Such effects happen at once, so their order would mean nothing. Move the later one under `then`.",
    example="""
        vars: {gold: 1, debt: 0}
        states:
          hall:
            add: {gold: 5}
            set: {debt: gold}
            text: You owe {debt}.
            ending: win
        """,
)
