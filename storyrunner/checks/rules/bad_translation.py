from storyrunner.findings.rule import Rule

RULE = Rule(
    id="bad-translation",
    severity="error",
    about="translation",
    rank=300,
    summary="A translated line has an insert that is unknown or broken.",
    advice="Keep the names and the keywords in braces as the original has them. Until then the line is shown in the "
    "original.",
    example="""
        msgctxt "states/gate/text"
        msgid "The keeper counts {coins}."
        msgstr "El guarda cuenta {monedas}."
        """,
)
