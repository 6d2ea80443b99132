"""Fuzz the Twine importer: python tools/fuzz/twine.py TARGET -max_total_time=600

TARGET is twee, html, harlowe or sugarcube. Whatever the input, the importer must refuse it with a TwineError
or write a story that loads, apart from the links that it reports as broken.
"""

import sys

import atheris

with atheris.instrument_imports(include=["storyrunner.twine"]):
    from storyrunner.twine.importer import convert
    from storyrunner.twine.passages import TwineError
    from storyrunner.twine.reading.story_files import read_text
    from storyrunner.twine.report import lists, summary

from storyrunner import StoryError, loads

SHARED = [
    *("[[A]]", "[[x->B]]", "[[", "]]", "->", "<-", "|", "[", "]", "\n", "\n\n", " ", "word ", ". ", "''", "//", "*"),
    *("{", "}", "\\", '"', "'", "`", "#", "<b>", "</b>", "<p>", "<br>", "<li>", "<!--", "-->", "&amp;", "<script>"),
    *("$a", "$b", "_t", "\n:: A\n", "\n:: B\n", "\n:: C [footer widget end]\n", "\n:: StoryInit [startup]\n"),
]
ATOMS = ["$a", "$b", "_t", "$health", "0", "1", "7", "2.5", "1000000000", "true", '"A"', '"B"', '""', "'x\"y'", '"{*}"']
SIGNS = ["+", "-", "*", "/", "%", "is", "is not", ">", "<=", "and", "or"]
# Each % stands for an expression, and each § for more markup.
HARLOWE = [
    *("(set: $a to %)", "(set: $b to %)", "(set: _t to %)", "(set: $a's x to %)", "(print: %)", "(if: %)[§]"),
    *("(else-if: %)[§]", "(else:)[§]", "(unless: %)[§]", "(link: %)[§]", "(link-repeat: %)[§]", "(go-to: %)"),
    *("(display: %)", "(link-goto: %, %)", '(click: "word")[§]', "(click: ?h)[§]", "|h>[§]", "|h)[§]", "(show: ?h)"),
    *("(replace: ?h)[§]", "(live: 1s)[§]", "(for: each _t, %, %)[§]", "(input: bind $a)", "(either: %, %)", "$a[§]"),
    *("(cycling-link: bind $b, %, %)", "(checkbox: bind $a, %)", "(dialog: bind $a, %, %, %)", "(undo:)", "(if:", ")"),
]
HARLOWE_CALLS = [
    *("(either: %, %)", "(random: %, %)", "(a: %, %)", "(dm: %, %)", "(prompt: %, %)", "(confirm: %)", "(round: %)"),
    *("(str: %)", "(cond: %, %, %)", "(history:)'s last", "((history:) contains %)", "(% contains %)", "%'s length"),
    *("(visited: %)", "not %", "it", "visits", "$a's x", "(passage:)'s name", "(min: %, %)", "%'s (%)"),
]
SUGARCUBE = [
    *("<<set $a to %>>", "<<set $b += %>>", "<<set _t = %>>", "<<set $a.x to %>>", "<<= %>>", "<<if %>>§<</if>>"),
    *("<<if %>>§<<elseif %>>§<<else>>§<</if>>", "<<switch %>>§<<case 1>>§<<default>>§<</switch>>", "<<goto `%`>>"),
    *(
        "<<link `%`>>§<</link>>",
        "<<link `%` `%`>>§<</link>>",
        "<<linkreplace `%`>>§<</linkreplace>>",
        "[[x|A][$a to %]]",
    ),
    *("<<include `%`>>", '<<widget "w">>§<</widget>>', "<<w `%`>>", "<<for _t to 0; _t < %; _t++>>§<</for>>"),
    *('<<replace "#h">>§<</replace>>', '<span id="h">§</span>', "<<timed 1s>>§<</timed>>", '<<textbox "$a" `%`>>'),
    *(
        '<<checkbox "$b" `%` `%`>>',
        "<<run $a.push(%)>>",
        "<<return>>",
        "<<back>>",
        "<<unset $a>>",
        "<<",
        ">>",
        "<</if>>",
    ),
]
SUGARCUBE_CALLS = [
    *("either(%, %)", "random(%, %)", "[%, %]", "{x: %}", "prompt(%)", "Math.floor(%)", "Math.abs(%)", "Math.random()"),
    *("(% ? % : %)", "previous()", "passage()", "visited(%)", "turns()", "%.includes(%)", "%.length", "!%", "-%"),
    *("def $a", "(% ?? %)", "$a.x", "%[%]", "_args[0]", "Math.trunc(%)", "%.toLowerCase()"),
]
TWEE = [*SHARED, "::", "\n:: StoryData\n", "\n:: StoryTitle\n", '{"format": "Chapbook", "start": "A"}', " [script]"]
HTML = [
    *('<tw-storydata name="N" startnode="1" format="Harlowe">', "</tw-storydata>", "</tw-passagedata>", "</script>"),
    *('<tw-passagedata pid="1" name="A" tags="t">', "<tw-passagedata name=", "<style>", "&#", ";", "<div tiddler="),
    *SHARED,
]


class Composer:
    """Turns the fuzzer's bytes into markup, which reaches far deeper than the bytes themselves would."""

    def __init__(self, data, pieces, calls=()):
        self.data = atheris.FuzzedDataProvider(data)
        self.pieces = pieces
        self.calls = [*ATOMS, *ATOMS, *calls, *(f"(% {sign} %)" for sign in SIGNS)]

    def text(self):
        parts = []
        while self.data.remaining_bytes():
            parts.append(self.piece(6))
        return "".join(parts)

    def piece(self, depth):
        if self.data.ConsumeIntInRange(0, 15) == 15:
            return self.data.ConsumeUnicodeNoSurrogates(4)
        return self.filled(self.data.PickValueInList(self.pieces), depth)

    def filled(self, form, depth):
        parts = []
        for character in form.replace("% % %", "% \0 %"):
            if character == "%":
                parts.append(self.filled(self.data.PickValueInList(self.calls if depth > 0 else ATOMS), depth - 2))
            elif character == "§":
                parts += [self.piece(depth - 1) for _ in range(self.data.ConsumeIntInRange(0, 3 * (depth > 0)))]
            else:
                parts.append(character.replace("\0", "%"))
        return "".join(parts)


def import_and_load(text, file="story.twee"):
    try:
        result = convert(read_text(text, file))
    except TwineError:
        return
    "".join([*lists(result), *summary(result, "story.yaml")])
    try:
        loads(result.yaml)
    except StoryError as error:
        errors = [finding for finding in error.findings if finding.severity == "error"]
        if not result.story.broken_links or any(finding.rule != "unknown-name" for finding in errors):
            raise AssertionError(f"{text}\n--- does not load:\n{result.yaml}") from error


def story(name, pieces, calls):
    header = f':: StoryData\n{{"format": "{name}"}}\n:: Start\n'
    return lambda data: import_and_load(header + Composer(data, SHARED + pieces * 2, calls).text() + "\n:: A\n:: B")


TARGETS = {
    "twee": lambda data: import_and_load(Composer(data, TWEE).text()),
    "html": lambda data: import_and_load(Composer(data, HTML).text(), "story.html"),
    "harlowe": story("Harlowe", HARLOWE, HARLOWE_CALLS),
    "sugarcube": story("SugarCube", SUGARCUBE, SUGARCUBE_CALLS),
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(__doc__)
    atheris.Setup([sys.argv[0], "-timeout=20", "-len_control=20", *sys.argv[2:]], TARGETS[sys.argv[1]])
    atheris.Fuzz()
