"""What writers type by mistake gets one finding, at its cause, with the line as it should be."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import storyrunner
from storyrunner.syntax.yaml import error_recovery
from tests.helpers import CASES, findings, game

FILES = json.loads((CASES / "files" / "expected.json").read_text("utf-8"))
LIBRARY_WORDS = re.compile(
    "mapping values|block end|flow|scalar|token|while (scanning|parsing)|simple key|cannot be read"
)


def with_text(text):
    return f"vars: {{name: Ada}}\nstates:\n  a:\n    text: {text}\n    events: {{text: '{{name}}'}}\n    ending: win\n"


def with_option(option):
    return f"flags: [x]\nstates:\n  a:\n    options:\n      - {option}\n  b: {{ending: win, text: '{{x}}'}}\n"


def with_lines(lines):
    return f"states:\n  a:\n{lines}\n  b: {{ending: win}}\n"


def only_error(story, rule="syntax"):
    [finding] = findings(story)
    assert finding.rule == rule
    assert not LIBRARY_WORDS.search(finding.message + finding.help)
    return finding


@pytest.mark.parametrize("name", FILES)
def test_known_file(name):
    expected, path = FILES[name], CASES / "files" / name
    found = storyrunner.check(path, quick=True).findings
    assert [finding.rule for finding in found] == [expected.get("rule")] * expected.get("count", "rule" in expected)
    if "line" in expected:
        assert found[0].line == expected["line"]
    if "says" in expected:
        assert expected["says"] in "\n".join(storyrunner.Game(storyrunner.load(path)).turn.text)


@pytest.mark.parametrize(
    ("typed", "column", "shown"),
    [
        ("He said: run.", 18, "He said: run."),
        ("Chapter 1:", 20, "Chapter 1:"),
        ("He said: run  # a note", 18, "He said: run"),
        ("“He said: run”", 19, "He said: run"),
        ("*Never* again.", 11, "Never again."),
        ("**Bang**", 11, "Bang"),
        ("* * *", 11, "* * *"),
        ("& so on", 11, "& so on"),
        ("!!!", 11, "!!!"),
        ("! Look out", 11, "! Look out"),
        ("!Hola", 11, "!Hola"),
        ("!!str Hello", 11, "Hello"),
        ("@home", 11, "@home"),
        ("% of it", 11, "% of it"),
        ("[Whispering] Hello", 11, "[Whispering] Hello"),
        ("[Whispering", 11, "[Whispering"),
        ("{name} waves.", 11, "Ada waves."),
        ("{name}", 11, "Ada"),
        ("{{x}} y", 11, "{x} y"),
        ("- Hello", 11, "- Hello"),
        ("? what", 11, "? what"),
        ("| Hello", 11, "| Hello"),
        (">Hello", 11, ">Hello"),
        (", and", 11, ", and"),
        ('"Run," she said.', 11, '"Run," she said.'),
        ('"Run," she said. "It\'s here."', 11, '"Run," she said. "It\'s here."'),
        ('"She said "no" twice"', 21, 'She said "no" twice'),
        ("'It's dark'", 14, "It's dark"),
        ("'Tis dark", 11, "'Tis dark"),
        ('"Hello', 11, "Hello"),
        ('"Hello”', 17, "Hello"),
        ('"Hello",', 18, "Hello"),
        ('"Room"#3', 17, "Room"),
        (r'"C:\games"', 14, r"C:\games"),
        (r'"It\'s"', 14, "It's"),
        ('"end\\"', 15, "end\\"),
    ],
)
def test_the_corrected_line_shows_what_was_meant(typed, column, shown):
    finding = only_error(with_text(typed))
    assert (finding.line, finding.column) == (4, column)
    corrected = re.search("`text: (.*)`$", finding.help)[1]
    assert game(with_text(corrected)).turn.text[0] == shown


@pytest.mark.parametrize(
    ("typed", "column", "corrected"),
    [
        ("{text: Hello, sailor, to: b}", 21, '{text: "Hello, sailor", to: b}'),
        ("{text: He said: run, to: b}", 23, '{text: "He said: run", to: b}'),
        ("{text: Show {x}, to: b}", 21, '{text: "Show {x}", to: b}'),
        ("{text: {x} pays, to: b}", 16, '{text: "{x} pays", to: b}'),
        ("{text: *Run*, to: b}", 16, '{text: "*Run*", to: b}'),
        ('{text: "Run," you say, to: b}', 16, "{text: '\"Run,\" you say', to: b}"),
        ("{text: Room #3, to: b}", 21, '{text: "Room #3", to: b}'),
        ("{text: Go [now], to: b}", 19, '{text: "Go [now]", to: b}'),
        ("{text: Go to: b}", 17, "{text: Go, to: b}"),
        ('{text: "Go" to: b}', 19, '{text: "Go", to: b}'),
        ("{text: Go, to:b}", 22, "{text: Go, to: b}"),
        ("{text: Go, to b}", 22, "{text: Go, to: b}"),
        ("{text: Go, to: b", 9, "{text: Go, to: b}"),
        ("{text: Go, to: b]", 25, "{text: Go, to: b}"),
        ("{text: Go, to: b}}", 26, "{text: Go, to: b}"),
        ("{text: Go,, to: b}", 19, "{text: Go, to: b}"),
        ('{text: "Go, to: b}', 16, '{text: "Go", to: b}'),
        ("{to: b, if: min(1, 2) > 0}", 26, '{to: b, if: "min(1, 2) > 0"}'),
        ("{to: b, if: !x}", 21, "{to: b, if: not x}"),
        ("{to: b, set: {x}}", 22, "{to: b, set: [x]}"),
        ("{set: [x, to: b}", 15, "{set: [x], to: b}"),
        ("{to: b, set: x: true}", 22, "{to: b, set: {x: true}}"),
    ],
)
def test_inside_braces(typed, column, corrected):
    finding = only_error(with_option(typed))
    assert (finding.line, finding.column) == (5, column)
    assert finding.help.endswith(f"`- {corrected}`")
    assert findings(with_option(corrected)) == []


@pytest.mark.parametrize(
    ("story", "line", "column", "help"),
    [
        (with_text("Hello, the\n      sign says: keep out\n      and so on"), 5, 16, "`text: >`"),
        (with_text("Hello\n      #3 is here\n      and more"), 5, 7, "`text: >`"),
        (with_text("Hello\n    and more\n    and more."), 5, 5, "Indent it by 6 spaces"),
        (with_text("|\n      One\n      Two\n     Three"), 7, 6, "Indent it by 6 spaces"),
        (with_text("|\n       One\n      Two"), 5, 8, "Indent it by 6 spaces"),
        (with_text("|\n    One two\n    Three four"), 5, 5, "Indent it by 6 spaces"),
        (with_text("\n      He said: run\n      and she ran."), 5, 14, "`text: >`"),
        (with_text("\n      Guard: Halt\n      You: No"), 5, 12, "`|` or `>`"),
        (with_text("\n      - Next: the cellar"), 5, 13, '"Next: the cellar"'),
        (with_text("\n      - He said: run: now"), 5, 16, '`- "He said: run: now"`'),
        (with_text("\n      - one\n      two"), 6, 7, "dash"),
        (with_text("Hello\x0bthere"), 4, 16, "Delete it"),
        (with_text("\x1b[31mred\x1b"), 4, 11, "Delete it"),
        (with_text("*sigh"), 4, 11, '"*sigh"'),
        (with_option("text: Go\n         to: b"), 6, 10, "by 8 spaces, to line up with `text` on line 5"),
        (with_option("text: Go\n       to: b"), 6, 8, "by 8 spaces"),
        (with_option("text: Go\n      to: b"), 6, 7, "by 8 spaces"),
        (with_option("text: Go\n\tto: b"), 6, 1, "spaces only: 8"),
        (with_option("to: b\n       - text: Stay\n        to: b"), 6, 8, "line up with the dash on line 5"),
        (with_option("text: Go\n        to: b\n      text: Stay\n        to: b"), 7, 7, "`- text: Stay`"),
        (with_option("to: b\n      -text: Stay\n        to: b"), 6, 7, "`- text: Stay`"),
        (with_option("to: b\n      – text: Stay\n        to: b"), 6, 7, "`- text: Stay`"),
        (with_option("to: b\n      {text: Stay, to: b}"), 6, 7, "`- {text: Stay, to: b}`"),
        (with_option("Go north\n        to: b"), 5, 9, "`- text: Go north`"),
        (with_option("text:Go\n        to: b"), 5, 13, "`- text: Go`"),
        (with_option("text: Go\n        to b"), 6, 9, "`to: b`"),
        (with_option("text: Go\n        to; b"), 6, 11, "`to: b`"),
        (with_option("text: Go\n        to： b"), 6, 11, "`to: b`"),
        (with_option("text: Go, to: b"), 5, 19, "Move `to: b` to a line of its own"),
        (with_option("to: b\n        if: not x: y"), 6, 18, "only the condition"),
        (with_option("to: b\n        if: !x"), 6, 13, "`if: not x`"),
        (with_option("to: b:"), 5, 14, "`- to: b`"),
        (with_option("set: [x\n        to: b"), 5, 14, "`- set: [x]`"),
        (with_option("text: 'Tis late\n        to: b\n      - text: The dogs'"), 5, 15, '"\'Tis late"'),
        (with_lines("    options:\n      *Run*: b"), 4, 7, '`"*Run*": b`'),
        (with_lines("    options:\n      [Lie] I am: b"), 4, 7, '`"[Lie] I am": b`'),
        (with_lines("    options:\n      Say: hello: b"), 4, 10, '`"Say: hello": b`'),
        (with_lines("    options:\n      Go:b"), 4, 9, "`Go: b`"),
        (with_lines("    options:\n      Go: b\n      Stay here b"), 5, 7, "`Stay here: b`"),
        (with_lines("     text: x\n    to: b"), 3, 6, "by 4 spaces"),
        (with_lines("    text: x\n    options\n      - b"), 4, 5, "`options:`"),
        (with_lines("    text: x\n    options: - b"), 4, 14, "a line of its own"),
        (with_lines("    to: c\n   c:\n    to: b"), 4, 4, "by 2 spaces"),
        (with_lines("    to: c\n  c\n    to: b"), 4, 3, "`c:`"),
        (with_lines("    to: c\n  c:{to: b}"), 4, 5, "`c: {…}`"),
        (with_lines("    to: c\n  c: The hall\n    to: b"), 4, 6, "`text: The hall`"),
        (with_lines("    options:\n      Go: b\n        once: true"), 4, 11, "`to: b`"),
        (with_option("to: b\n      Stay: a"), 6, 7, "`- {text: Stay, to: a}`"),
        (with_lines("    text:Hello"), 3, 9, "`text: Hello`"),
        (with_lines("    to: b\n---"), 4, 1, "Remove this line"),
        (with_lines("    to: b\n// a note"), 4, 1, "`# a note`"),
        (with_lines("    to: b\nCHAPTER TWO"), 4, 1, "start it with `#`"),
        (with_lines("<<<<<<< HEAD\n    to: b\n=======\n    to: a\n>>>>>>> new"), 3, 1, "one of the two versions"),
        (with_lines("    events: &loop [{then: *loop}]\n    to: b"), 3, 27, "named event"),
        (with_lines("    events: &storm {text: x}\n    to: b\n    text: *strom"), 5, 11, "`*storm`"),
        (with_lines("    text: !\n    to: b"), 3, 11, '`text: "!"`'),
        (with_lines("    [x, y]: z"), 3, 5, '`"[x, y]": z`'),
        ("states:\n\ta:\n\t\toptions:\n\t\t\t- text: Go\n\t\t\t  to: b\n\tb:\n\t\tending: win\n", 2, 1, "spaces"),
        ('{"states": {"a": {"text": "x"\n "ending": "win"}}}', 1, 29, '"x",`'),
        ('{"states": {"a": {"text": "x,\n "ending": "win"}}}', 1, 27, '"x",`'),
        ("```yaml\nstates:\n  a: {ending: win}\n```\n", 1, 1, "Delete this line"),
        ('// mine\n{\n\t"states": {"a": {"ending": "win"}}}', 1, 1, "`# mine`"),
        ('{"states": {"a": {"ending": "win"}}', 1, 1, "Add `}`"),
    ],
)
def test_place_and_help(story, line, column, help):
    finding = only_error(story)
    assert (finding.line, finding.column) == (line, column)
    assert help in finding.help


def test_one_run_finds_every_mistake_at_its_own_place():
    story = "states:\n"
    for number in range(5):
        story += f"  s{number}:\n    text: Café, he said: run.\n    to: s{number + 1}\n"
    story += "  s5: {text: Hello, sailor, titel: End, ending: win}\n"
    assert [(finding.rule, finding.line, finding.column) for finding in findings(story)] == [
        *(("syntax", line, 24) for line in (3, 6, 9, 12, 15)),
        ("syntax", 17, 19),
        ("unknown-key", 17, 29),
    ]


def test_two_mistakes_on_one_line():
    found = findings(with_option("{text: Yes, sir, to: b, result: No, sir}"))
    assert [(finding.rule, finding.column) for finding in found] == [("syntax", 19), ("syntax", 43)]


def test_the_slow_parser_reads_only_around_a_mistake(monkeypatch):
    seen = []
    exact_events = error_recovery.exact_events
    monkeypatch.setattr(error_recovery, "exact_events", lambda text: (seen.append(e) or e for e in exact_events(text)))
    states = "".join(f"  s{number}: {{text: Who?, to: s{number + 1}}}\n" for number in range(500))
    [finding] = findings(f"states:\n  é: &é {{to: s0}}\n{states}  s500:\n    text: a: b\n    ending: win\n")
    assert finding.line == 504
    assert 0 < len(seen) < 60


def test_a_key_under_a_question_mark_is_no_place_to_read_on_from():
    found = findings("states: 2\n   to:\ntext: x\n?\n  c\n& d\n")
    assert [finding.line for finding in found if finding.rule == "syntax"][:2] == [2, 4]


PIECES = [*"\n\n\n\t:-#\"'[]{},*&!|>?\\%\xa0\x85", ": ", "- ", "  ", "text: ", "---\n", "<<: ", "&a ", "*a"]


@settings(max_examples=80)
@given(st.sampled_from(["ferry", "cellar", "craps"]), st.data())
def test_damage_gives_findings_that_point_into_the_file(name, data):
    text = (CASES / "stories" / f"{name}.yaml").read_text("utf-8")
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(st.sampled_from(PIECES)) + text[at + data.draw(st.integers(0, 3)) :]
    for finding in findings(text):
        assert 1 <= finding.line <= text.count("\n") + 1
        assert finding.message and finding.help


@pytest.mark.parametrize("labels", [["Wait", "Door #2"], ["Door #2", "Wait"]])
def test_a_hash_in_a_label(labels):
    [finding] = findings(with_lines("    options:\n" + "\n".join(f"      {label}: b" for label in labels)))
    assert (finding.line, finding.column) == (4 + labels.index("Door #2"), 12)
    assert '`"Door #2": b`' in finding.help
