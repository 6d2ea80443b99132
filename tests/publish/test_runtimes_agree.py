"""A few of the stories of tools/compare_runtimes.py, and faults planted in the runtime to show that it can fail."""

import pytest

from storyrunner.publish.edition import runtime_source
from tests.publish.comparison import Difference, compare
from tests.publish.invented import KINDS, kind_of
from tests.publish.node import node_fixture  # noqa: F401


@pytest.mark.parametrize("seed", range(len(KINDS)), ids=kind_of)
def test_a_generated_story_gives_the_same_turns(node, seed):
    assert compare(node, seed)["turns"] > 20


# What is right, what is put in its place, and a seed whose story shows it.
FAULTS = {
    "another stride": ("0x9e3779b97f4a7c15n", "0x9e3779b97f4a7c17n", 0),
    "a chance that is too likely": ("< exact(step[3])", "<= exact(step[3])", 0),
    "division that rounds to zero": ("? plus(quotient, -1) :", "? quotient :", 0),
    "doubles past 2^53": ("Number.isSafeInteger(result)", "Number.isInteger(result)", 0),
    "no clamping": ("    return fit;", "    return value;", 0),
    "luck that is not undone": (
        "  game.clock = clock;\n  claims",
        "  game.clock = { ...clock, luck: game.clock.luck };\n  claims",
        0,
    ),
    "lower case for case folding": ("letter.toLowerCase().toUpperCase().toLowerCase()", "letter.toLowerCase()", 0),
    "upper case for title case": ("story.titleCase[letter] ?? ", "", 0),
    "a cut by UTF-16": ('[...text.slice(0, 2 * length)].slice(0, length).join("")', "text.slice(0, length)", 0),
    "JavaScript's spaces": ("const SPACE = /[\\p{White_Space}\\x1c-\\x1f]+/u", "const SPACE = /\\s+/", 0),
    "an answer that is not normalized": ('join(" ")).normalize(), MAX_TEXT)', 'join(" ")), MAX_TEXT)', 0),
    "a gap that is left open": ("if (CLOSING.test(words) &&", "if (false &&", 0),
    "a shuffle that repeats": ("if (count > 2 && lap &&", "if (false &&", 0),
    "English plurals": ("category(evaluate(value), language)", "evaluate(value) == 1 ? 1 : 5", 0),
    "a change of health that is told twice": ("          health = 0;\n", "", 0),
    "a displaced move": ("  return builtIn ? commands?.some(isTaken)", "  return builtIn ? false", 0),
    "sight in the dark": ("values[ROOM] && !isDark()", "values[ROOM]", 0),
    "a save without its tallies": ("tallies: tallies.length ?", "tallies: false ?", 0),
    "a float taken for a whole number": (
        '/^-?\\d{1,4300}$/.test(token) ? `"n${token}"`',
        '/^-?[\\d.]+$/.test(token) ? `"n${parseInt(token)}"`',
        0,
    ),
    "marks matched in their order": ("b.score - a.score", "0", 0),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_caught(node, name):
    right, wrong, seed = FAULTS[name]
    assert runtime_source().count(right) == 1
    with node.running(f"const storyrunner = {runtime_source().replace(right, wrong)}"), pytest.raises(Difference):
        compare(node, seed)
