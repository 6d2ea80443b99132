from storyrunner.findings.rule import Rule

RULE = Rule(
    id="bad-value",
    severity="error",
    about="file",
    rank=40,
    summary="A value does not suit its key, or two keys cannot stand together.",
    advice="The message says what the key takes.",
    example="""
        states:
          hall: {ending: victory}
        """,
)
