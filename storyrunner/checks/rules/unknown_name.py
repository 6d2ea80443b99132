from storyrunner.findings.rule import Rule

RULE = Rule(
    id="unknown-name",
    severity="error",
    about="file",
    rank=90,
    summary="There is no such state, event, thing or variable.",
    advice="Ids are compared exactly, capitals included. A flag must be set somewhere, or listed under `flags`.",
    example="""
        states:
          hall:
            options: {Go down: celar}
          cellar: {ending: win}
        """,
)
