from storyrunner.findings.rule import Rule

RULE = Rule(
    id="same-translation",
    severity="warning",
    about="translation",
    rank=320,
    summary="Two options that can stand in one menu have the same label or command in a translation, and not in the "
    "original.",
    advice="Use other words for one of them. Until then the reader cannot tell the labels apart, and such a command "
    "or answer is left out, so that both moves can still be made.",
    example="""
        msgctxt "states/gate/options/1/label"
        msgid "Leave"
        msgstr "Salir"

        msgctxt "states/gate/options/2/label"
        msgid "Go out"
        msgstr "Salir"
        """,
)
