from storyrunner.findings.rule import Rule

RULE = Rule(
    id="no-effect",
    severity="warning",
    about="file",
    rank=120,
    summary="An effect adds 0, or a key does nothing where it stands.",
    advice="`health` and `add` change a number by an amount. To make a number 0, use `set`. It is also reported for an "
    "event that has only `if`, `chance` or `once`, and for a key that is indented as far as the `>` or `|` text "
    "above it.",
    example="""
        health: 10
        states:
          hall:
            health: 0
            ending: win
        """,
)
