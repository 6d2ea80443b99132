import json
import os
import shutil
from pathlib import Path
from textwrap import dedent

import pytest

import storyrunner
from storyrunner.cli.main import run
from storyrunner.editor.index import Index, Symbol
from storyrunner.editor.renaming import plan_rename
from storyrunner.editor.rewriting import rewrite
from storyrunner.support import files
from storyrunner.support.problems import Problem
from storyrunner.walkthrough.suite import Suite
from tests.editor.marking import sides
from tests.helpers import STORIES, play
from tools.compare_renames import compare, generated


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rename(kind, old, new, story="story.yaml"):
    plan = plan_rename(Index(story), Symbol(kind, old), new, os.curdir)
    rewrite(plan.files)
    return plan


def write(**texts):
    for name, text in texts.items():
        Path(name.replace("_", ".") + ".yaml").write_text(dedent(text), encoding="utf-8")


CHANGES = {
    "state cave vault": """\
        start: «cave→vault»  # the cave
        promises: {possible: visited( «cave→vault» )}
        formulas: {often: visits('«cave→vault»') > 1}
        states:
          hall:
            text: >  # of the cave {visits(cave)}
              The cave, cave,
              {if at(«cave→vault»)}cave{end} {{cave}}
            events: {call: "«cave→vault»", to: &there «cave→vault», if: 'often and visited(''«cave→vault»'')'}
            options:
              cave: *there
              "Go {visits(\\"«cave→vault»\\")}": end
          «cave→vault»:   # dark«
            was: cave»
            text: "cave \\u00e9\\t\\
              \\ {visits(«c\\x61ve→vault»)}"
            to: end
          end: {ending: win}
        """,
    "state cave vault ": """\
        states:
          hall:
            options:
              - «cave→{text: cave, to: vault}»
              - «text: cave
                »to: «cave→vault»
                once: true
              - {«text: cave, »call: «cave→vault»}
              - {text: More, options: «cave→[{text: cave, to: vault}]»}
          «cave→vault»: {«was: cave, »ending: win}
        """,
    "state cave Room #3: it's": """\
        states:
          hall:
            events:
              if: «'»visited(«cave→"Room #3: it''s"») or «'a'→''a''» == "b" or at(«cave→"Room #3: it''s"»)«'»
              to: '«cave→Room #3: it''s»'
            to: «cave→"Room #3: it's"»
          «cave→"Room #3: it's"»: {title: Cave, ending: win, was: [den«, cave»]}
        """,
    "state hall lobby": """\
        items: {hall: {name: model}}
        characters: {cat: {wanders: {among: [«hall→lobby»]}}}
        states:
          «hall→lobby»:«
            title: hall»
            was:
            - first  # long ago«
            - hall»
            items: hall
            options: {Drop: {move: {hall: «hall→lobby»}, if: "at(hall, «hall→lobby»)"}}
        """,
    "state a first": """\
        states:
          «a→first»:«
           was: a
           <<:» &scene
            text: Rain.
            ending: win
          b: *scene
          c: {<<: *scene}
        """,
    "state b second": """\
        states:
          a: &scene {text: Rain., ending: win}
          «b→second»: «*scene→{<<: *scene, was: b}» # same
        """,
    "state b a": "states:\n  «b→a»: {was: «a→b», ending: win}\n",
    "state b a ": "states:\n  «b→a»: {was: «a→[a, b]», ending: win, text: {one_of: [One., Two.]}}\n",
    "state a b": "states:\n  «a→b»:« {was: a}» # empty\n",
    "event rain storm": """\
        events:
          «rain→storm»: «{<<: »&rain {text: rain}«, was: rain}» # wet
          flood: {then: [«rain→storm», *rain], else: «rain→storm», chance: 5}
        every_turn: «rain→storm»
        characters: {cat: {talk: {then: «rain→storm»}}}
        states: {rain: {events: [flood, «rain→storm»], ending: win}}
        """,
    "thing key pin": """\
        inventory: [box]
        items:
          «key→pin»: «{description: »A key.«, name: key, was: key}»
          box: {holds: «key→pin», key: «key→pin»}
        states:
          hall:
            items: []
            options:
              - {command: turn key, if: has(«key→pin»), remove: «key→pin»}
              - {text: Find, give: [«key→pin»]}
              - {text: Hide, move: {«key→pin»: box}}
        """,
    "thing lamp light": """\
        items:
          «lamp→light»:«
            aliases: lamp
            was: lamp»
            name: brass lantern
        states: {hall: {items: «lamp→light», options: [{command: rub lamp, result: Nothing.}]}}
        """,
    "thing lamp light ": """\
        items: {«lamp→light»: {«was: lamp, »name: brass lamp}}
        states: {hall: {items: «lamp→light»}}
        """,
    "thing map chart": """\
        items:
            «map→chart»:«
              name: map
              was: map
              description:» |
                Old, and
                torn.
        states: {hall: {items: «map→chart»}}
        """,
    "variable gold coins": """\
        vars:
          «gold→coins»: «{start: »5«, was: gold}»  # gold
          golden: gold
        formulas: {rich: «gold→coins»>9}
        pages: {purse: "{plural «gold→coins»: gold | {«gold→coins»} gold}"}
        states:
          gold:
            text: |
              gold {"gold"} {«gold→coins»+«gold→coins»}
                {if rich}{«gold→coins»}{end}
            add: {«gold→coins»: 1}
            events: {set: {«gold→coins»: «gold→coins» * 2, golden: gold}}
            ending: win
        """,
    "thing lampe torche": """\
        language: fr
        messages: {done.take: "Vous prenez {thing:the}."}
        items: {«lampe→torche»: {«name: lampe, was: lampe, »forms: {the: la lampe}}}
        mends: {lampe: {if: not has(«lampe→torche»), give: «lampe→torche»}}
        states: {cave: {items: «lampe→torche», options: [{command: allume la lampe, result: Oui.}]}}
        """,
    "variable luck fate": """\
        vars: {«luck→fate»: {«was: luck, »min: 0, max: 9}}
        states: {a: {text: "{meter(«luck→fate»)}", fair: {«luck→fate»: 5}, options: {Say: {ask: «luck→fate»}}}}
        """,
    "variable lit on_fire": "flags: [met, «lit→{on_fire: {was: lit}}»]\nstates: {a: {clear: «lit→on_fire», set: met}}",
    "variable lit hot": "flags:\n  - «lit→hot: {was: lit}» # x\nstates: {a: {set: [«lit→hot»]}}",
    "variable lit warm": "flags: {«lit→warm»: «{start: »yes«, was: lit}»}\nstates: {a: {set: {«lit→warm»: no}}}",
    "variable lit bright": """\
        title: Lit«
        vars:
          bright:
            start: false
            was: lit»
        # Scenes
        states:
          a: {set: [first, «lit→bright», last], events: {if: «lit→bright», text: lit}}
        """,
    "variable rich wealthy": 'formulas: {«rich→wealthy»: 1 > 0}\nstates: {a: {text: "{«rich→wealthy»}"}}',
    "variable café thé": 'vars: {«cafe\u0301→thé»: «{start: »1«, was: café}»}\nstates: {a: {text: "{«café→thé»}"}}',
    "variable n m": """\
        {"vars": {"«n→m»": «{"start": »1«, "was": "n"}»},
         "states": {"a": {"text": "\\ud83d\\ude00 {«n→m»}"}}}
        """,
    "state a c": '{\n "states": {\n  "«a→c»": {\n   «"was": "a",\n   »"ending": "win"\n  }\n }\n}',
}


@pytest.mark.parametrize("names", CHANGES)
def test_only_the_name_changes_with_what_keeps_saves_and_words(names):
    before, after = sides(CHANGES[names])
    write(story=before)
    rename(*names.strip().split(" ", 2))
    assert Path("story.yaml").read_text("utf-8") == after


def test_a_name_far_into_a_long_text_is_found():
    lines = " n\n   " * 6000
    before, after = sides("vars: {«n→m»: {«was: n, »start: 1}}\nstates:\n a:\n  text:" + lines + "{«n→m»}")
    write(story=before)
    rename("variable", "n", "m")
    assert Path("story.yaml").read_text("utf-8") == after


PROSE = "Le café était fermé, et la forêt déjà très sombre à côté du château."


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("\ufeff", "utf-32-le"), ("", "cp1252")],
)
def test_the_encoding_and_the_line_ends_stay(mark, encoding, newline):
    texts = sides(f"start: «a→bé»\nstates:\n  «a→bé»:«\n    was: a»\n    text: {PROSE}\n    to: «a→bé»")
    before, after = ((mark + text).replace("\n", newline).encode(encoding) for text in texts)
    Path("story.yaml").write_bytes(before)
    rename("state", "a", "bé")
    assert Path("story.yaml").read_bytes() == after


def test_a_name_that_the_encoding_cannot_hold_is_refused():
    Path("story.yaml").write_text(f"states:\n  a:\n    text: {PROSE}", encoding="cp1252")
    with pytest.raises(Problem, match="cannot hold"):
        rename("state", "a", "洞窟")


PROJECT = {
    "tale/story.yaml": "include: parts/*.yaml\nstates:\n  hall: {options: {In: «cave→vault»}}\n",
    "tale/demo.yaml": "include: parts/*.yaml\ntitle: Demo\nstart: «cave→vault»\n",
    "tale/parts/one.yaml": "states:\n  «cave→vault»: {«was: cave, »text: '{visits(«cave→vault»)}', ending: win}\n",
    "tale/story.es.po": """\
        # cave {visits(cave)}
        msgctxt "states/«cave→vault»/text"
        msgid "{visits(«cave→vault»)}"
        msgstr ""
        "cave \\"{visits(«ca→vault»"
        "«ve→»)}\\" {{visits(cave)}}"

        #~ msgctxt "states/cavern/text"
        #~ msgid "{if at(«cave→vault»)}a{end}"
        #~ msgstr "cave"
        """,
    "tests/in.walk.yaml": """\
        story: ../tale/story.yaml
        steps:
          - {do: In, expect: {state: «cave→vault», if: [at(«cave→vault»)], says: "1"}}
        """,
    "tests/other.walk.yaml": "story: ../other.yaml\nexpect: {state: cave}\n",
    "other.yaml": "states: {cave: {ending: win}}\n",
}


def project(side=0):
    return {name: sides(text)[side] for name, text in PROJECT.items()}


def on_disk():
    return {path.as_posix(): path.read_text("utf-8") for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def with_project():
    for name, text in project().items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def test_the_command_changes_includes_sharers_walkthroughs_and_translations(with_project, cli):
    done = cli("rename", "tale/parts/one.yaml", "cave", "vault")
    assert (done.returncode, on_disk()) == (0, project(1))
    assert done.stdout.count("\n  - ") == 5


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize(("step", "calls"), [("fsync", 7), ("replace", 0), ("replace", 3)])
def test_a_write_that_fails_half_way_leaves_every_file_as_it_was(with_project, monkeypatch, step, calls, error):
    real, left = getattr(os, step), iter(range(calls, -99, -1))

    def failing(*arguments):
        if next(left) == 0:
            raise error
        return real(*arguments)

    monkeypatch.setattr(files.os, step, failing)
    with pytest.raises(type(error)):
        rename("state", "cave", "vault", "tale/story.yaml")
    assert on_disk() == project()


def test_a_read_only_file_stops_the_whole_rename(with_project):
    os.chmod("tests/in.walk.yaml", 0o444)
    with pytest.raises(Problem, match="read-only"):
        rename("state", "cave", "vault", "tale/story.yaml")
    assert on_disk() == project()


def test_a_file_that_changes_meanwhile_is_kept(with_project):
    plan = plan_rename(Index("tale/story.yaml"), Symbol("state", "cave"), "vault", None)
    Path("tale/demo.yaml").write_text("# new", encoding="utf-8")
    with pytest.raises(Problem, match="changed meanwhile"):
        rewrite(plan.files)
    assert on_disk() == project() | {"tale/demo.yaml": "# new"}


GUARDED = """\
health: 5
vars: {gold: 1, silver: {start: 1, was: tin}}
formulas: {rich: gold > 3}
items: {key: A key., door: {name: hatch}, coin: A coin.}
states:
  hall:
    items: [key, coin]
    text: "{if rich}{gold}{end}"
    events: {if: rich, once: true, add: {silver: 1}}
    options: [{command: open gate, to: &k key}, {text: *k, to: death}]
  key: {ending: win}
"""


@pytest.mark.parametrize(
    ("names", "reason"),
    [
        ("variable gold silver", "is taken, at story.yaml:2:17"),
        ("variable gold rich", "is taken"),
        ("variable gold gold", "already called"),
        ("variable gold tin", "in the `was` of `silver`"),
        *((f"variable gold {word}", "cannot be the name") for word in ("d6", "not", "2nd", "a b", "health", "Yes")),
        ("variable gold end", "would play or read differently"),
        ("variable health life", "built in"),
        ("variable rich wealthy", "would forget a spent `once` in `hall`"),
        ("state death doom", "health runs out"),
        ("state hall death", "a meaning of its own"),
        ("state hall here", "a meaning of its own"),
        ("thing key player", "a meaning of its own"),
        ("state hall ", "one line"),
        ("state hall a\x1bb", "one line"),
        ("thing coin gate", "would play or read differently, at story.yaml:10"),
        ("state key lock", "would play or read differently"),
    ],
)
def test_what_is_not_safe_is_refused(names, reason):
    write(story=GUARDED)
    with pytest.raises(Problem) as refusal:
        rename(*names.split(" ", 2))
    assert reason in refusal.value.message
    assert on_disk() == {"story.yaml": GUARDED}


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("story.yaml key pin", 2, "`--kind state` or `--kind thing`"),
        ("story glod x", 1, "Did you mean `gold`?"),
        ("house a b", 2, "bundled"),
        ("story.yaml key pin --kind thing", 0, "kept under `name`"),
        ("story.yaml key pin --kind state", 0, "list of endings will show the new id"),
    ],
)
def test_the_command_says_what_it_needs_and_what_it_did(arguments, status, words, capsys):
    write(story=GUARDED.replace("*k,", "Die,"))
    assert run(["rename", *arguments.split()]) == status
    assert words in " ".join("".join(capsys.readouterr()).split())


def test_a_mistake_that_could_hide_a_use_is_refused():
    write(story="states: {a: {to: end}, b: {too: end}, end: {ending: win}}")
    with pytest.raises(Problem, match="The story has an error"):
        rename("state", "end", "stop")
    write(story="states: {end: {ending: win}}", a_walk="story: story.yaml\nexpect: {if: at(end) and}")
    with pytest.raises(Problem, match="The walkthrough has an error"):
        rename("state", "end", "stop")


def test_dice_keep_their_order_through_any_renames():
    write(
        story="vars: {a: 0, b: 0}\nstates: {s: {set: {a: d6, b: d6, lucky: d6 > 3}, ending: win}}",
        a_walk="story: story.yaml\nluck: [1, 6, 2]\nexpect: {if: a == 1 and b == 6 and not lucky}",
    )
    for old, new, needs_rank in (("a", "aa", False), ("aa", "z", True), ("z", "y", False), ("lucky", "A", True)):
        assert ("rolls_as" in " ".join(rename("variable", old, new).notes)) == needs_rank
        assert Suite({}).run("a.walk.yaml").passed


def test_a_rename_that_would_break_a_walkthrough_is_refused():
    write(
        story="states: {hall: {exits: {up: loft}}, loft: {title: Attic, items: []}}",
        a_walk="story: story.yaml\nsteps: [go to loft]",
    )
    with pytest.raises(Problem, match=r"the walkthrough `a\.walk\.yaml` would fail"):
        rename("state", "loft", "garret")


def test_a_save_from_between_any_two_renames_keeps_its_marks_and_its_counts():
    write(
        story="""\
        vars: {gold: 0}
        events: {gift: {then: {once: true, if: visited(yard), add: {gold: 5}}}}
        states:
          yard:
            events: gift
            options: {Knock: {to: yard, result: "{sequence: One | Two | Three}"}}
        """
    )
    saves = []
    for names in (("variable", "gold", "coins"), ("state", "yard", "Back Yard"), ("event", "gift", "tip")):
        game = storyrunner.Game(storyrunner.load("story.yaml"))
        play(game, "Knock")
        saves.append(game.save())
        rename(*names)
    for save in saves:
        turn = play(storyrunner.Game.restore(storyrunner.load("story.yaml"), save), "Knock")
        assert (turn.values["coins"], turn.text) == (5, ["Two"])
    assert json.loads(saves[0])["values"] == {"gold": 5}


@pytest.mark.parametrize("seed", [3, 4, 5, 6])
def test_no_rename_in_a_generated_story_changes_its_play(seed, tmp_path):
    assert compare(generated(seed, tmp_path), 2) > 1


@pytest.mark.parametrize(("name", "every"), [("house", 2), ("starship", 2), ("barrow", 20), ("saltmarsh", 30)])
def test_no_rename_in_a_bundled_story_changes_its_play(name, every, tmp_path):
    assert compare(shutil.copytree(STORIES, tmp_path / "stories") / f"{name}.yaml", every) > 1
