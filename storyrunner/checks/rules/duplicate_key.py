from storyrunner.findings.rule import Rule

RULE = Rule(
    id="duplicate-key",
    severity="error",
    about="file",
    rank=20,
    summary="A key or an id is defined twice.",
    advice="One of the two would be lost. Rename one, or join them.",
    example="""
        states:
          hall: {ending: win}
          hall: {ending: lose}
        """,
)
