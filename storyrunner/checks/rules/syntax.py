from storyrunner.findings.rule import Rule

RULE = Rule(
    id="syntax",
    severity="error",
    about="file",
    rank=10,
    summary="The file is not YAML that can be read.",
    advice="Most often prose holds a character that means something to YAML, such as a colon and a space. "
    "Put the prose in quotes, or on its own lines under `text: >`.",
    example="""
        states:
          hall:
            text: The sign says: keep out.
            ending: win
        """,
)
