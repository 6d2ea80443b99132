from storyrunner.findings.rule import Rule

RULE = Rule(
    id="encoding",
    severity="warning",
    about="file",
    rank=130,
    summary="The file is not Unicode, so its encoding was guessed from its text.",
    advice="The warning names the encoding. With only a few words to go by, the guess may be wrong. Save the file as "
    "UTF-8.",
    example="""
        # Saved as Windows-1252
        states:
          hall: {text: Café, ending: win}
        """,
)
