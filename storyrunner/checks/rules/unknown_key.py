from storyrunner.findings.rule import Rule

RULE = Rule(
    id="unknown-key",
    severity="error",
    about="file",
    rank=30,
    summary="A key is not part of the format at this place.",
    advice="It is usually a slip in spelling or in indentation. The message names the likely key.",
    example="""
        states:
          hall:
            txet: Dust everywhere.
            ending: win
        """,
)
