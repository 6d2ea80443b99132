"""Good YAML with another meaning is refused with the corrected line, and what a writer can mean is not."""

import pytest

from storyrunner.story import read_draft

NAMES = """\
health: 9
flags: [lit]
vars: {gold: 3, name: Ada, mood: {min: -3, max: 3}}
items: {key: }
characters: {robot: {aliases: [tin man]}}
events: {rain: {text: Rain.}}
"""


def state(lines):
    """A `¶` is a line break, and a `§` stands where the finding must point."""
    return NAMES + "states:\n  a:\n    " + lines.replace("¶", "\n    ") + "\n  b: {ending: win}\n"


def option(lines):
    return state("options:¶  - text: Go¶    to: b¶    " + lines.replace("¶", "¶    "))


def top(lines):
    return lines.replace("¶", "\n") + "\nstates:\n  a: {ending: win}\n"


DASHES = [
    (state, "events:¶  - §chance: 20¶  - text: Rock.¶    health: -5", "`text: Rock.` lines up with `chance: 20`"),
    (state, "events:¶  - §if: lit¶    once: true¶  - to: b", "`to: b` lines up with `if: lit`"),
    (state, "events:¶  - text: Rock.¶  - §once: true", "`once: true` lines up with `text: Rock.`"),
    (state, "events:¶  - text: A¶  - §chance: 5¶  - text: B", "the one before it"),
    (state, "events:¶  - chance: 5¶    text: A¶  - §else: rain", "`else: rain` lines up with `chance: 5`"),
    (state, "events:¶  - §if: lit¶  - rain", "`then: rain`"),
    (state, "events: [§chance: 20, text: Rock]", "`{chance: 20, text: Rock}`"),
    (state, "events:¶  one_of:¶    - §weight: 3¶    - text: A¶    - text: B", "in braces"),
    (state, "events:¶  one_of:¶    - text: A¶    - text: B¶    - §if: lit", "`if: lit` lines up with `text: B`"),
    (state, "options:¶  - text: Go¶  - §to: b", "`to: b` lines up with `text: Go`"),
    (state, "options:¶  - text: Go¶  - §if: lit¶    to: b", "`if: lit` lines up with `text: Go`"),
    (state, "options:¶  - text: Pay¶    add: {gold: -1}¶  - §to: b", "`to: b` lines up with `text: Pay`"),
    (state, "options:¶  - §if: lit¶  - text: Go¶    to: b", "`text: Go` lines up with `if: lit`"),
    (state, "options:¶  - text: Go¶    chance: 5¶    to: b¶  - §else: rain", "`else: rain` lines up"),
    (state, "options: [text: Go, §to: b]", "`{text: Go, to: b}`"),
    (state, "text:¶  - §if: lit¶  - text: Hello", "`text: Hello` lines up with `if: lit`"),
    (state, "text:¶  - §if: lit¶  - Hello", "`text: Hello`"),
    (top, "every_turn:¶  - §chance: 5¶  - text: Drip.", "line 3"),
]
COMMAS = [
    (state, "text: §[Well, then.]  # aside", '`text: "[Well, then.]"`'),
    (state, "text: §[Goodbye, Ada]", '`text: "[Goodbye, Ada]"`'),
    (state, "text:¶  - One.¶  - §[he sighs, and leaves]", '`- "[he sighs, and leaves]"`'),
    (state, "text: {one_of: [§Well, then., Hello.]}", '["Well, then.", Hello.]'),
    (state, "text:¶  one_of: §red, green", "`one_of: [red, green]`"),
    (state, "set: {name: §[Smith, John]}", '"[Smith, John]"'),
    (state, "was: §hall, porch", "`was: [hall, porch]`"),
    (state, "ignore: §unused, trap", "`ignore: [unused, trap]`"),
    (option, "result: §[Yes, sir]", '`result: "[Yes, sir]"`'),
    (option, "command: §ring bell, pull rope", "`command: [ring bell, pull rope]`"),
    (option, "command: §say hello, say hi", "`command: [say hello, say hi]`"),
    (option, "command:¶  §ring bell¶  pull rope", "[ring bell, pull rope]"),
    (top, "verbs:¶  take: §grab, pinch", "`take: [grab, pinch]`"),
    (top, "items:¶  lamp:¶    aliases: §light, torch", "`aliases: [light, torch]`"),
    (top, "items:¶  lamp: §[Old, and rusty.]", '`lamp: "[Old, and rusty.]"`'),
]
SWITCHES = [
    *((option, f"locked: §{word}", "Take out `locked`") for word in ("false", "No", '"false"', '""', "[]", "0")),
    (option, "locked: §true", "`if`"),
    (option, "locked: §not lit", "`if: lit`"),
    (option, "locked: §gold < 5", "`if: not (gold < 5)`"),
    (option, "locked: §key", "`if: has(key)`"),
    (option, "once: §1", "`once: true`"),
    (option, "set:¶  lit: true¶  §once: true", "Line it up with `set`"),
    (state, "return: §b", "`to` in place of `return`"),
    (state, "exits: {}¶article: §false", "`article: none`"),
    (top, "status: §off", '`status: ""`'),
    (top, "items: {lamp: {fixed: §0}}", "fixed: false"),
    (top, "items: {lamp: {read: §yes}}", "read: It says"),
    (top, "items: {lamp: §true}", "lamp: It looks"),
    (top, "items:¶  lamp:¶  §fixed: true¶  description: Old.", "Indent the keys of `lamp`"),
    (top, "characters: {cook: {talk: §false}}", "Take out `talk`"),
    (top, "vars: {lit: no}¶every_turn: {set: §lit}", "`lit: false`"),
]
NUMBERS = [
    *((top, f"vars:¶  gold: §{n}", "`gold: 1000`") for n in ("1,000", "1.000", "1 000", "1\u202f000", "1_000", "1e3")),
    (top, "vars:¶  gold: §1,00,000", "`gold: 100000`"),
    (top, "vars:¶  gold: §−5", "`gold: -5`"),
    (top, "vars:¶  gold: §１２", "`gold: 12`"),
    (top, "vars:¶  gold: §1,5", "smaller unit"),
    (top, "vars:¶  code: §'0451'", "`type: text`"),
    (top, "health: §1,000", "`health: 1000`"),
    *((option, f"chance: §{odds}", "`chance: 50`") for odds in ("50/50", "50 / 50", "50-50", "50:50", "half")),
    (option, "chance: §30/70", "`chance: 30`"),
    (option, "chance: §1 in 6", "`chance: 1/6`"),
    (option, "chance: §12,5", "`chance: 12.5%`"),
    (state, "set: {gold: §+5}", "`add: {gold: 5}`"),
    (state, "set: {gold: §5-10}", "`set: {gold: d6 + 4}`"),
    (state, "set: {name: §name + 1}", "`name: 0`"),
    (state, "health: §-1-6", "`health: -(d6)`"),
    (state, "health: §health - 5", "`health: -5`"),
    (state, "add: {gold: §gold + 1}", "`add: {gold: 1}`"),
    (state, "add: {gold: §1/2}", "`add: {gold: gold * 1/2}`"),
]
OTHER_RULES = [
    ("syntax", top, "vars: {gold: 1§,000}", "`vars: {gold: 1000}`"),
    ("bad-expression", state, "add:¶  gold: 1§.000", "`1000`"),
    ("bad-expression", state, "add:¶  gold: 1 §000", "`1000`"),
    ("bad-expression", state, "add:¶  gold: §1_000", "`1000`"),
    ("bad-expression", state, "health: -10§%", "percentage"),
    ("bad-expression", top, "vars: {lit: no}¶every_turn: {if: §lit, text: Hi}", "`lit: false`"),
    ("unknown-name", state, "to: §a, b", "`one_of: [{to: a}, {to: b}]`"),
    ("chance-fraction", option, "chance: §1.0", "`100`"),
    ("no-effect", state, "events:¶  §chance: 20¶text: Rock.", "Line up"),
    ("no-effect", state, "events: [§{chance: 20}, {text: Rock}]", "same braces"),
    ("no-effect", state, "text: >¶  A rock falls.¶  §health: -5¶  set: lit", "Indent `health: -5`"),
]


@pytest.mark.parametrize(
    ("rule", "around", "marked", "help"),
    [*(("bad-value", *slip) for slip in DASHES + COMMAS + SWITCHES + NUMBERS), *OTHER_RULES],
)
def test_a_slip_is_named_once(rule, around, marked, help):
    story = around(marked)
    before = story.partition("§")[0].split("\n")
    found = read_draft("story", story.replace("§", "")).findings
    assert [(each.rule, each.line, each.column) for each in found] == [(rule, len(before), len(before[-1]) + 1)]
    assert help in found[0].help


@pytest.mark.parametrize(
    "story",
    [
        state("events:¶  - chance: 20¶    text: Rock.¶  - to: b"),
        state("events:¶  one_of:¶    - {weight: 3}¶    - text: A"),
        state("events:¶  one_of:¶    - text: A¶    - weight: 3"),
        state("events:¶  one_of:¶    - weight: 3¶    - text: A¶      weight: 1¶    - text: B"),
        state("events:¶  one_of:¶    - weight: 3¶    - text: A"),
        state("options:¶  - text: Wait¶  - b"),
        state("options:¶  - text: Wait¶  - {to: b}"),
        state("options:¶  - text: Wait¶  - to: a¶  - to: b"),
        state("options:¶  - text: Go on¶  - to: a¶to: b"),
        state("options:¶  - text: Rest¶    health: 1¶  - if: lit¶    to: b"),
        state("options:¶  - text: Fly¶    locked: No wings.¶  - to: b"),
        state("text: [It is late., The fire is out.]"),
        state("text: [夜了。, 火灭了。]"),
        state("text: ['Chapter one', 'in which it rains']"),
        state("text: [¶  Chapter one,¶  It rains.¶ ]"),
        state("text:¶  - Well¶  - then."),
        state("text: {one_of: [Red, green, a dull blue]}"),
        state("text: |¶  from: Ada¶  to: mother"),
        state("text: true¶title: No"),
        state("set: {gold: '+5'}¶add: {mood: 'mood + 1'}"),
        state("was: Well, Then"),
        state("set: {mood: +2, gold: -5, name: name}"),
        state("add: {gold: gold / 10, mood: +1}¶health: 10 - 20"),
        *(option(f"chance: {odds}") for odds in ("50/100", "1/1", "1/2", "0/100", "1", "1.0%")),
        *(option(f"locked: {words}") for words in ("not yet", "No.", "'No'", "Soon")),
        option("if: not lit¶locked: lit"),
        *(option(f"command: {words}") for words in ("robot, go north", "tin man, wait", "say hi, sailor", "'a, b'")),
        top("status: ''¶intro: None"),
        top("vars: {a: '1,000', b: {start: 1 000, type: text}, c: 010, d: +5, e: none, f: 12:30, g: 555-1234}"),
        top("items:¶  lamp: {fixed: false, read: 'no'}¶  key: A brass key.¶  light: A lamp."),
    ],
)
def test_what_a_writer_can_mean_loads(story):
    assert read_draft("story", story).findings == []
