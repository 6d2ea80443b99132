"""A few of the stories of tools/compare_runtimes.py, and faults planted in the runtime to show that it can fail."""

import json
import random
from itertools import pairwise

import pytest

import storyrunner
from storyrunner.publish.edition import edition
from storyrunner.publish.edition.tables import mark_row
from storyrunner.runtime.once_matching import match_marks
from storyrunner.story import program_of
from tests.publish.comparison import Difference, compare
from tests.publish.invented import KINDS, conversation, kind_of
from tests.publish.node import ScriptError, node_fixture  # noqa: F401
from tests.runtime.test_version_1 import tollgate
from tools.build_page import joined, sources


@pytest.mark.parametrize("seed", range(len(KINDS)), ids=kind_of)
def test_a_generated_story_gives_the_same_turns(node, seed):
    assert compare(node, seed)["turns"] >= 30


# What is right, what is put in its place, and a seed whose story shows it.
FAULTS = {
    "another stride": ("0x9e3779b97f4a7c15n", "0x9e3779b97f4a7c17n", 3),
    "a chance that is too likely": ("< exact(step[3])", "<= exact(step[3])", 0),
    "division that rounds to zero": ("? plus(quotient, -1) :", "? quotient :", 3),
    "doubles past 2^53": ("Number.isSafeInteger(result)", "Number.isInteger(result)", 3),
    "no clamping": ("    return fit;", "    return value;", 186),
    "luck that is not undone": (
        "  game.clock = clock;\n  claims",
        "  game.clock = { ...clock, luck: game.clock.luck };\n  claims",
        17,
    ),
    "lower case for case folding": ("letter.toLowerCase().toUpperCase().toLowerCase()", "letter.toLowerCase()", 2),
    "upper case for title case": ("story.titleCase[letter] ?? ", "", 13),
    "a cut by UTF-16": ('[...text.slice(0, 2 * length)].slice(0, length).join("")', "text.slice(0, length)", 2),
    "JavaScript's spaces": ("const SPACE = /[\\p{White_Space}\\x1c-\\x1f]+/u", "const SPACE = /\\s+/", 13),
    "an answer that is not normalized": ('join(" ")).normalize(), MAX_TEXT)', 'join(" ")), MAX_TEXT)', 2),
    "a gap that is left open": ("if (CLOSING.test(words) &&", "if (false &&", 13),
    "a shuffle that repeats": ("if (count > 2 && lap &&", "if (false &&", 86),
    "English plurals": ("category(evaluate(value), language)", "evaluate(value) == 1 ? 1 : 5", 16),
    "a change of health that is told twice": ("          health = 0;\n", "", 2),
    "a displaced move": ("  return builtIn ? commands?.some(isTaken)", "  return builtIn ? false", 65),
    "sight in the dark": ("values[ROOM] && !isDark()", "values[ROOM]", 9),
    "a save without its tallies": ("tallies: tallies.length ?", "tallies: false ?", 2),
    "a save's field of any type": ("value?.constructor == type", "value !== undefined", 4),
    "a reworded mark that is lost": (" || isAlike(old.label, mark.label)", "", 4),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_caught(node, name):
    right, wrong, seed = FAULTS[name]
    source = sources()["runtime.js"]
    assert source.count(right) == 1
    # More of its kind follow, in case a generator has changed.
    alike = [other for other in range(seed, seed + 500) if kind_of(other) == kind_of(seed)]
    with node.running(source.replace(right, wrong)), pytest.raises((Difference, ScriptError)):
        for other in alike:
            compare(node, other)


def test_marks_are_matched_as_in_the_terminal(node):
    luck, marks = random.Random(0), []
    for _ in range(60):
        marks.append(program_of(storyrunner.loads(json.dumps(conversation(luck)))).marks)
    pairs = list(pairwise(marks))
    source = joined("runtime", "numbers strings situation matching")
    script = f"([data, pairs]) => {{{source}; story = data; return pairs.map((pair) => [...matchMarks(...pair)])}}"
    rows = [[list(map(mark_row, side)) for side in pair] for pair in pairs]
    theirs = node.ask("evaluate", script, [edition(tollgate()), rows])
    assert list(map(dict, theirs)) == [match_marks(*pair) for pair in pairs]
    assert sum(map(len, theirs)) > 60
