"""Each slip in nested options, formulas, pages and their like gets one finding, with its place and its fix."""

import pytest

from storyrunner.story import model_of, read_draft
from tests.helpers import findings, story

VARIABLES = "vars: {gold: 3, name: Ada, lit: false, charm: {start: 5, min: 0, max: 9}}\n"


def top(lines):
    return f"{VARIABLES}{lines}\nstates:\n  a: {{ending: win}}\n"


def state(lines, before=""):
    indented = lines.replace("\n", "\n    ")
    return f"{VARIABLES}{before}\nstates:\n  a:\n    {indented}\n    to: z\n  z: {{ending: win}}\n"


def option(lines, before=""):
    return state("options:\n  - text: Go\n    " + lines.replace("\n", "\n    "), before)


SLIPS = [
    (state("text: §{cycle: a | b}"), '`text: "{cycle: a | b}"`'),
    (state("text: §{cycle: Well, yes | no}"), '`text: "{cycle: Well, yes | no}"`'),
    (state('text: §{random: "Hi," he said | b}'), """`text: '{random: "Hi," he said | b}'`"""),
    (state("text: §{plural gold: coin | coins}"), '`text: "{plural gold: coin | coins}"`'),
    (state("text: §{if lit}Bright{end}"), '`text: "{if lit}Bright{end}"`'),
    (state("text:\n  - §{shuffle: a | b}"), '`- "{shuffle: a | b}"`'),
    (state("options:\n  - §{cycle: a | b}"), '`- {text: "{cycle: a | b}"}`'),
    (state("options:\n  - §{cycle: a, b | c}"), '`- text: "{cycle: a, b | c}"`'),
    (state("options:\n  - §{if lit}Go{else}Stay{end}\n    to: z"), '`- text: "{if lit}Go{else}Stay{end}"`'),
    (state("events:\n  - §{name} waves."), '`- text: "{name} waves."`'),
    (state("text:\n  - §{if lit}Bright{end}"), '`- "{if lit}Bright{end}"`'),
    (state("options:\n  Talk:\n    §Say yes: z"), "write `options:` above it"),
    (state("events:\n  - §{cycle: a | b}"), '`- {text: "{cycle: a | b}"}`'),
    (state("options:\n  - {text: §{cycle: a | b}, to: z}"), '`- {text: "{cycle: a | b}", to: z}`'),
    (state("options:\n  - {text: §{cycle: a, c | b}, to: z}"), '`- {text: "{cycle: a, c | b}", to: z}`'),
    (state("set: {name: §{cycle: a | b}}"), '`set: {name: "{cycle: a | b}"}`'),
    (state("text: §{cycel: a | b}"), '`text: "{cycel: a | b}"`'),
    (top("items:\n  lamp: §{cycle: a | b}"), '`lamp: "{cycle: a | b}"`'),
    (top("pages:\n  map: §{cycle: a | b}"), '`map: "{cycle: a | b}"`'),
    (top("characters:\n  cook:\n    talk: §{shuffle: a | b}"), '`talk: {text: "{shuffle: a | b}"}`'),
    (state("§rank: 2"), "`ending: win`"),
    (option("§- text: In"), "write `options:`"),
    (option("§choices: [z]"), "`options`"),
    (option("options: [z]\nreturn: §true"), "inside it"),
    (option("then: {text: Hm., §options: [z]}"), "Only a state or an option"),
    (option("§hidden: lit"), "`visible: not"),
    (option("§show_if: lit"), "`visible`"),
    (option("visible: §d6 > 3"), "Roll them in an effect"),
    (option("fair: {charm: §20%}"), "`fair: {charm: 20}`"),
    (option("fair: {charm: §-0.2}"), "`fair: {charm: -20}`"),
    (option("fair: {charm: §120}"), "`fair: {charm: 100}`"),
    (option("fair: {§gold: 20}"), "`gold: {start: 3, min: 0, max: 100}`"),
    (option("fair: {charm: 20}\nadd: {§charm: 1}"), "under `then`"),
    (option("ask: §{charm: How many}"), "`ask: charm`"),
    (option("add: {gold: 1, charm: §rich}", "formulas: {rich: twice + 1, twice: gold * 2}"), "under `then`"),
    (option("set: §rich", "formulas: {rich: gold > 9}"), "move it to `vars`"),
    (option("set: {§rich: true}", "formulas: {rich: gold > 9}"), "move it to `vars`"),
    (option("if: §hit", "formulas: {hit: roll > 3, roll: d6}"), "Roll them in an effect"),
    (option("if: §share > 1", "formulas: {share: 12 / gold}"), "`max(1, gold)`"),
    (option("if: §over", "formulas: {over: ended()}"), "`visited(…)`"),
    (option("if: §twice", "formulas: {twice: gold * 2}"), "`twice > 0`"),
    (option("if: §rihc", "formulas: {rich: gold > 9}"), "`rich`"),
    (top("formulas: {§a: b + 1, b: a + gold, c: a}\nintro: '{c}'"), "use a variable"),
    (top("formulas: {§a: a + 1}"), "use a variable"),
    (top("formulas: {§gold: 1}"), "Rename"),
    (top("formulas: {§on: lit}"), "no word of the language"),
    (top("formulas: {a: §lit + 1}\nintro: '{a} {a + 1}'"), "`(1 if lit else 0)`"),
    (top("formulas:\n  §a = gold + 1"), "`a: gold + 1`"),
    (top("formulas:\n  a: §{gold} + 1"), "`a: gold + 1`"),
    (top("allow: §false"), "`allow: {undo: false, hint: false}`"),
    (top("§undo: false"), "`allow: {undo: false}`"),
    (top("§chapter: One"), "included file"),
    (top("health: §Stamina"), "`health: {name: Stamina}`"),
    (top("pages: {§stats: {title: You}}"), "`text:`"),
    (top("pages:\n  title: You\n  §text: Fine."), "an id"),
    (top("items: {a: , b: }\ninventory: [a, b]\ncarry: §1"), "`carry: 2`"),
]


@pytest.mark.parametrize(("marked", "help"), SLIPS)
def test_slip(marked, help):
    before = marked.partition("§")[0].split("\n")
    found = read_draft("story.yaml", marked.replace("§", "")).findings
    assert [(each.line, each.column) for each in found] == [(len(before), len(before[-1]) + 1)]
    assert help in found[0].help


def test_labels_ids_and_names_may_be_spelt_like_these_keys():
    words = ["fair", "visible", "options", "rank", "pages", "formulas", "carry", "allow", "image", "sound", "alt"]
    model = model_of(
        story(
            f"flags: {words}\nstates:\n  start:\n    options:\n"
            + "".join(f"      {word}: {word}\n" for word in words)
            + "".join(f"  {word}:\n    ending: win\n" for word in words)
        )
    )
    assert [(each.caption, each.to) for each in model.states["start"].options] == [(word, word) for word in words]


@pytest.mark.parametrize("step", ["f{0} + f{0}", "f{0} + 1", "f{0}"])
def test_formulas_that_stand_for_too_much_are_refused(step):
    chain = "".join(f"  f{n + 1}: {step.format(n)}\n" for n in range(3000))
    (found,) = findings(top(f"intro: '{{f3000}}'\nformulas:\n  f0: gold\n{chain}"))
    assert (found.rule, found.line < 110) == ("limit", True)


def test_an_included_file_gives_its_states_a_chapter(tmp_path):
    (tmp_path / "two.yaml").write_text("chapter: Two\nstates: {b: {to: c}, c: {chapter: Last, ending: win}}")
    (tmp_path / "main.yaml").write_text("include: two.yaml\nstates: {a: {to: b}}")
    states = read_draft(tmp_path / "main.yaml").model.states
    assert [each.chapter for each in states.values()] == [None, "Two", "Last"]
