from storyrunner.findings.rule import Rule

RULE = Rule(
    id="limit",
    severity="error",
    about="file",
    rank=80,
    summary="The story is past one of the format's limits.",
    advice="The limits keep a mistake from using up the computer's time or memory. The message names the limit.",
    example="""
        vars: {gold: 0}
        states:
          hall:
            set: {gold: 500d6}
            text: You have {gold}.
            ending: win
        """,
)
