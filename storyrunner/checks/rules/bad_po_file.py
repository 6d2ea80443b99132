from storyrunner.findings.rule import Rule

RULE = Rule(
    id="bad-po-file",
    severity="error",
    about="translation",
    rank=290,
    summary="A translation's .po file cannot be read.",
    advice="Mend the line, which is most often a quote that needs a backslash. Until then the translation cannot be "
    "played, and `translate` leaves the file as it is.",
    example="""
        msgctxt "states/gate/text"
        msgid "The keeper counts {coins}."
        msgstr "El guarda dice "hola"."
        """,
)
