from storyrunner.findings.rule import Rule

RULE = Rule(
    id="bad-expression",
    severity="error",
    about="file",
    rank=50,
    summary="A condition or a sum cannot be read, or mixes numbers, truth values and text.",
    advice="Compare with `==`, join with `and`, `or` and `not`, and put text in quotes.",
    example="""
        vars: {gold: 1}
        states:
          hall:
            events: {if: gold = 1, text: One coin left.}
            ending: win
        """,
)
