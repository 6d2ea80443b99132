from storyrunner.findings.rule import Rule

RULE = Rule(
    id="cut-text",
    severity="warning",
    about="file",
    rank=100,
    summary="A `#` cuts a line of prose short.",
    advice="After a space, `#` starts a comment. Put the prose in quotes to keep all of it.",
    example="""
        states:
          hall:
            text: Room #3 is dark.
            ending: win
        """,
)
