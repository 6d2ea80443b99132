from storyrunner.findings.rule import Rule

RULE = Rule(
    id="walkthrough",
    severity="error",
    about="walkthrough",
    rank=280,
    summary="A step of a walkthrough is refused, or what it expects is not so.",
    advice="Either the story has changed by mistake, or the walkthrough must be changed to match it.",
    example="""
        story: starship
        steps:
          - Sing to the stars
        """,
)
