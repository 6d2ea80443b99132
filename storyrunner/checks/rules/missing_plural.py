from storyrunner.findings.rule import Rule

RULE = Rule(
    id="missing-plural",
    severity="error",
    about="translation",
    rank=310,
    summary="A translated line does not have the plural forms of its language.",
    advice="Give one text for each form, in the order that the finding lists. Until then the line is shown in the "
    "original.",
    example="""
        msgctxt "states/gate/text"
        msgid "The keeper counts {coins}."
        msgstr "El guarda cuenta {coins} {plural coins: monedas}."
        """,
)
