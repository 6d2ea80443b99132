"""Each way to break the format gets one finding, with its rule, its place and its fix."""

import pytest

from tests.helpers import findings, rules

VARIABLES = "vars: {gold: 3, name: Ada, lit: false}\nstatus: '{gold} {name} {lit}'\n"
WORLD = "items: {key: , box: {holds: []}, bag: {holds: []}}\ncharacters: {cook: }\n"


def top(lines):
    return f"{lines}\nstates:\n  a: {{ending: win}}\n"


def state(lines, before=""):
    indented = lines.replace("\n", "\n    ")
    return f"{VARIABLES}{before}states:\n  a:\n    {indented}\n    options: [cellar]\n  cellar: {{ending: win}}\n"


def option(keys, before=""):
    return (
        f"{VARIABLES}{before}states:\n  a:\n    options:\n      - {{text: Go, to: b, {keys}}}\n  b: {{ending: win}}\n"
    )


def condition(expression):
    return state(f"events:\n  - if: {expression}")


# A § stands where the finding must point.
MISTAKES = {
    "unknown-key": [
        (top("§Title: x"), "`title`"),
        (top("§helth: 5"), "`health`"),
        (top("§colour:"), "The keys here are"),
        ("§stats:\n  a: {ending: win}", "`states`"),
        ("states:\n  a: {to: stairs}\n§stairs: {ending: win}", "under `states:`"),
        (state("§TEXT: x"), "`text`"),
        (state("§description: x"), "`text`"),
        (state("§if: lit"), "under `options` or `events`"),
        (state("text: {if: lit, §txet: x}"), "`text`"),
        (state("events: {one_of: [{§chance: 5}]}"), "`weight`"),
        (state("events: {§result: x, locked: y}"), "a key of an option"),
        (option("§goto: b"), "`to`"),
        ("states:\n  a:\n    options:\n      - §Go on: b\n  b: {ending: win}", "no dashes"),
    ],
    "duplicate-key": [
        (top("flags: [x]\nvars: {§x: true}\nstatus: '{x}'"), "Rename"),
        (top("items: {x: }\ncharacters: {§x: }"), "Rename"),
        (state("events: {if: seen}\n§events: {set: seen}"), "join"),
        ("states:\n  a:\n    options:\n      - text: A\n        to: b\n        §text: B\n        to: b\n  b:", "dash"),
    ],
    "bad-value": [
        ("§just words", "smallest story"),
        ("§name: a build\njobs: []", "smallest story"),
        ("states: §{}", "smallest story"),
        ("vars:\n  x: 1\n  §states:\n    start: 1", "Do not indent"),
        ("states:\n  §- a: {ending: win}", "no dash"),
        ("states:\n  a: §It is dark.", "`text: It is dark.`"),
        ("states:\n  a:\n  §text: x\n  ending: win", "Indent the keys of `a`"),
        (top("format: §2\nnew_key: x"), "Upgrade"),
        (top("health: §0"), "1 or more"),
        (top("health: §{start: 9, max: 5}"), "Raise"),
        (top("style: §advneture"), "`adventure`"),
        (top("ignore: §unreachible"), "`unreachable`"),
        (top("vars: {x: §1.5}"), "smaller unit. If this is only text, add `type: text`"),
        (top("vars: {x: §2d6}"), "`set`"),
        (top("vars: {§x: }\nstatus: '{x}'"), "`x: 0`"),
        (top("vars: {x: {start: §9, max: 5}}"), "wider"),
        (top("vars: {§x: {min: 9, max: 5}}"), "Swap"),
        (top("vars: {x: {start: hello, max: §5}}"), "Remove the bounds"),
        (top("vars:\n  §- x: 1\nstatus: '{x}'"), "no dash"),
        (top("vars: {§d20: 1}"), "no dice"),
        (top("flags: [§not]"), "no word of the language"),
        (top("vars: {§health: 5}\nstatus: '{health}'"), "top level"),
        (state("set: §x, y\ntext: x {x}"), "`[x, y]`"),
        (state("set: §gold"), "`set: {gold: 0}`"),
        (state("add: {§name: 1}"), "`set`"),
        (state("text: {text: x, else: §y}"), "`if`"),
        (state("events: {once: §maybe}"), "`true` or `false`"),
        (state("events: {chance: §120}"), "percent"),
        (state("events: {chance: §1/0}"), "fraction"),
        (state("events: {one_of: [{weight: §0}]}"), "1 or more"),
        (state("events: {one_of: [§Rain.]}"), "`- text: Rain.`"),
        (state("§dark: true\ndark_text: x"), "`exits`"),
        (state("exits: {§north: }"), "`north: garden`"),
        (state("exits: {}\n§to: cellar"), "exit"),
        (state("exits: {}\nevents: {call: §a}"), "`to`"),
        ("states:\n  a: {ending: §wni}", "`win`"),
        ("states:\n  a: {ending: win, §to: a, options: [a]}", "remove `ending`"),
        ("states:\n  a: {return: true, §to: a}", "option or an event"),
        ("states:\n  a:\n    options:\n      §text: Go\n      to: a", "dash"),
        ("states:\n  a:\n    options: [§{result: x}]", "`text`"),
        (option("else: §{to: a}"), "Add a `chance`"),
        (option("ask: §lit"), "as text"),
        (option("ask: §gold"), "`gold: {start: 3, min: 0, max: 100}`"),
        (option("call: a, return: §true"), "of its own"),
        (option("give: §cook", WORLD), "`items`"),
        (option("move: {box: §bag}", WORLD), "room"),
        (option("move: {cook: §player}", WORLD), "room"),
        (option("move: {box: §key}", WORLD), "`holds: []`"),
        (state("items: [§key]", WORLD + "inventory: key\n"), "one place"),
        (top("items: {door: {closed: §true}}"), "`holds: []`"),
        (top("characters: {cook: {wanders: {among: §a}}}"), "`exits`"),
    ],
    "unknown-name": [
        (top("start: §b"), "under `states`"),
        (state("to: §celar"), "`cellar`"),
        (state("to: §“cellar”"), "`cellar`"),
        (state("events: §cellar"), "`{to: cellar}`"),
        (state("events: §rain, wind", "events: {rain: , wind: }\n"), "`[rain, wind]`"),
        (state("health: §-1\nevents: {health: -2, if: health > 1}"), "`health: 100`"),
        (state("add: {§silver: 1}\nevents: {if: silver > 2, text: 'x {silver}'}"), "under `vars`"),
        (state("text: 'You have {§glod}.'"), "`gold`"),
        (state("give: §kye", WORLD), "`key`"),
        (condition("lit and §ready"), "`set`"),
        (condition("§cellar"), "`visited(cellar)`"),
        (condition("name == §Bob"), '`"Bob"`'),
        (condition("visited(§Cellar)"), "`cellar`"),
    ],
    "bad-expression": [
        (condition("gold §= 1"), "`==`"),
        (condition("lit §&& lit"), "`and`"),
        (condition("§NOT lit"), "`not`"),
        (condition("§has key"), "`has(key)`"),
        (condition("1 < gold §< 5"), "`1 < x and x < 5`"),
        (condition("gold > 1§.5"), "smaller unit"),
        (condition("gold > 1§,000"), "`1000`"),
        (condition("name == §“Ada”"), "straight quotes"),
        (condition("§gold"), "`gold > 0`"),
        (condition("§lit + 1 > 0"), "`(1 if lit else 0)`"),
        (condition("gold == §lit"), "count"),
        (condition("§name < 'B'"), "never converted"),
        (condition("§vistied(a)"), "`visited(cave)`"),
        (condition("visited(§Ready Room)"), "quotes"),
        (condition("§won()"), "`at(…)`"),
        (option("if: §d6 > 3"), "effect"),
        (option("if: 6 / §gold > 1"), "`max(1, gold)`"),
        (state("events: {one_of: {if: §d6 > 3}}"), "effect"),
        (state("text: Roll {§2d6}"), "effect"),
        (state("text: A §{ and a {gold"), "`{{`"),
        (option("ask: name, if: §name == name"), "in quotes"),
        (state("exits: {}\ndark: not §dark()"), "flag"),
        ("promises: {never: §at(a)}\nstates:\n  a: {to: b}\n  b: {ending: win}", "`visited(a)`"),
    ],
    "effect-order": [
        (state("set: {gold: 1}\nadd: {§gold: 1}"), "`then`"),
        (state("set: {lit: §gold > 1}\nadd: {gold: 1 if lit else 2}"), "`then`"),
        (state("set: lit\nclear: §lit"), "`then`"),
        (state("give: key\nremove: §key", WORLD), "`then`"),
    ],
    "event-cycle": [
        (state("events: drip", "events: {§drip: {chance: 50, then: [drip, {text: x}]}}\n"), "last"),
        (state("events: drip", "events: {§drip: {chance: 50, then: drip, to: cellar}}\n"), "last"),
    ],
    "cut-text": [
        (state("text: Room §#3 is dark."), '`"Room #3 is dark."`'),
        (state("text: Room  §#3"), "quotes"),
        (state("text: Room §# 3"), "quotes"),
        (state("text: §#1 fan"), '`"#1 fan"`'),
        (state("text: The room is\n  §#3 on the left"), "`>`"),
        (state("text: §&Co is shut"), "quotes"),
        (top("title: Case §#9"), '`"Case #9"`'),
    ],
    "chance-fraction": [(state("events: {chance: §0.25}"), "`25`")],
    "no-effect": [(state("add: {gold: §0}"), "`set: {gold: 0}`"), (state("health: §-0", "health: 5\n"), "`set")],
}


@pytest.mark.parametrize(("rule", "marked", "help"), [(rule, *case) for rule in MISTAKES for case in MISTAKES[rule]])
def test_mistake(rule, marked, help):
    before = marked.partition("§")[0].split("\n")
    found = findings(marked.replace("§", ""))
    assert [(each.rule, each.line, each.column) for each in found] == [(rule, len(before), len(before[-1]) + 1)]
    assert help in found[0].help


@pytest.mark.parametrize(
    "story",
    [
        state("text: Dark.  # a comment\n# another"),
        state("text: 'Room #3' # a comment\ntitle:\nevents: ~\nto: null"),
        state("events: {chance: 0.5%, type: combat # a comment\n  }"),
        state("events: {if: 6 / gold > d6, add: {gold: +5 % gold}}"),
        state("events: drip", "events: {drip: {chance: 50, then: [{text: x}, drip]}}\n"),
        state("set: {a: b, c: gold > 1}\nevents: {set: b, if: a and c}"),
        option("if: 'at(key, here) or opened(box) or 6 / max(1, gold) > 0'", WORLD),
        "states:\n  text: {to: ending}\n  ending: {ending: YES}",
    ],
)
def test_no_mistake(story):
    assert findings(story) == []


SHARED = """
states:
  a: &shared
    options:
      - {text: Never, if: false}
      - {text: On, to: b}
      - {text: Off, to: c}
  b: {<<: *shared, %s}
  c: {ending: win}
"""


def test_ignore_covers_the_state_and_nothing_after_it():
    story = (
        "states:\n  a:\n    ignore: cut-text\n    to: b\n    text: Room #1\n  b:\n    text: Room #2\n    ending: win"
    )
    assert [finding.line for finding in findings(story)] == [7]


def test_ignore_covers_what_a_state_inherits_but_not_the_state_it_came_from():
    assert [finding.state for finding in findings(SHARED % "title: B")] != []
    assert [finding.state for finding in findings(SHARED % "ignore: never-offered")] == ["a"]


def test_ignore_is_inherited():
    assert rules("states:\n  a: {ending: win}\n  b: &quiet {ignore: unreachable}\n  c: *quiet\n  d: {<<: *quiet}") == []


def test_ignore_cannot_silence_an_error_in_loading():
    assert rules(top("ignore: unknown-key\ncolour: red")) == ["unknown-key"]
