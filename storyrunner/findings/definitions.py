"""One definition per rule. `explain`, SARIF and the page of rules are all made from these."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


class Rule(NamedTuple):
    id: str
    severity: Severity
    summary: str
    advice: str
    example: str
    """A story that breaks this rule."""


_FORMAT_RULES = (
    Rule(
        "syntax",
        "error",
        "The file is not YAML that can be read.",
        "Most often prose holds a character that means something to YAML, such as a colon and a space. "
        "Put the prose in quotes, or on its own lines under `text: >`.",
        "states:\n  hall:\n    text: The sign says: keep out.\n    ending: win\n",
    ),
    Rule(
        "duplicate-key",
        "error",
        "A key or an id is defined twice.",
        "One of the two would be lost. Rename one, or join them.",
        "states:\n  hall: {ending: win}\n  hall: {ending: lose}\n",
    ),
    Rule(
        "unknown-key",
        "error",
        "A key is not part of the format at this place.",
        "It is usually a slip in spelling or in indentation. The message names the likely key.",
        "states:\n  hall:\n    txet: Dust everywhere.\n    ending: win\n",
    ),
    Rule(
        "bad-value",
        "error",
        "A value does not suit its key, or two keys cannot stand together.",
        "The message says what the key takes.",
        "states:\n  hall: {ending: victory}\n",
    ),
    Rule(
        "bad-expression",
        "error",
        "A condition or a sum cannot be read, or mixes numbers, truth values and text.",
        "Compare with `==`, join with `and`, `or` and `not`, and put text in quotes.",
        "vars: {gold: 1}\nstates:\n  hall:\n    events: {if: gold = 1, text: One coin left.}\n    ending: win\n",
    ),
    Rule(
        "effect-order",
        "error",
        "Effects that stand side by side depend on each other.",
        "Such effects happen at once, so their order would mean nothing. Move the later one under `then`.",
        "vars: {gold: 1, debt: 0}\nstates:\n  hall:\n    add: {gold: 5}\n    set: {debt: gold}\n"
        "    text: You owe {debt}.\n    ending: win\n",
    ),
    Rule(
        "event-cycle",
        "error",
        "A chain of events leads back into itself and still has more to do.",
        "An event may repeat only as the last thing that it does. Move the repeat to the end of its `then`.",
        "events:\n  drip: {chance: 50, then: [drip, {text: Splash.}]}\nstates:\n  cave: {events: drip, ending: win}\n",
    ),
    Rule(
        "limit",
        "error",
        "The story is past one of the format's limits.",
        "The limits keep a mistake from using up the computer's time or memory. The message names the limit.",
        "vars: {gold: 0}\nstates:\n  hall:\n    set: {gold: 500d6}\n    text: You have {gold}.\n    ending: win\n",
    ),
    Rule(
        "unknown-name",
        "error",
        "There is no such state, event, thing or variable.",
        "Ids are compared exactly, capitals included. A flag must be set somewhere, or listed under `flags`.",
        "states:\n  hall:\n    options: {Go down: celar}\n  cellar: {ending: win}\n",
    ),
    Rule(
        "cut-text",
        "warning",
        "A `#` cuts a line of prose short.",
        "After a space, `#` starts a comment. Put the prose in quotes to keep all of it.",
        "states:\n  hall:\n    text: Room #3 is dark.\n    ending: win\n",
    ),
    Rule(
        "chance-fraction",
        "warning",
        "A chance such as `0.2` or `1.0` has no `%`.",
        "Chances are in percent, so `0.2` is one time in 500. Write `20`, or `0.2%` if that is meant.",
        "states:\n  hall:\n    events: {chance: 0.2, text: Rain.}\n    ending: win\n",
    ),
    Rule(
        "no-effect",
        "warning",
        "An effect adds 0, or a key does nothing where it stands.",
        "`health` and `add` change a number by an amount. To make a number 0, use `set`. "
        "It is also reported for an event that has only `if`, `chance` or `once`, and for a key that is indented as "
        "far as the `>` or `|` text above it.",
        "health: 10\nstates:\n  hall:\n    health: 0\n    ending: win\n",
    ),
    Rule(
        "encoding",
        "warning",
        "The file is not Unicode, so its encoding was guessed from its text.",
        "The warning names the encoding. With only a few words to go by, the guess may be wrong. "
        "Save the file as UTF-8.",
        "# Saved as Windows-1252\nstates:\n  hall: {text: Café, ending: win}\n",
    ),
    Rule(
        "unused",
        "warning",
        "A named event is never used, or a flag or variable is never read or shown.",
        "Use it or remove it. It may also be spelt differently where it is used.",
        "states:\n  hall: {set: met_king, ending: win}\n",
    ),
    Rule(
        "no-ending",
        "warning",
        "The story has no ending and no health.",
        "Give a state `ending: win`, `lose` or `neutral`. For a story that is meant to go on for ever, "
        "write `ignore: no-ending` at the top.",
        "states:\n  hall:\n    options: {Pace about: hall}\n",
    ),
)

_PLAY_RULES = (
    Rule(
        "dead-end",
        "error",
        "The reader can be left with no move.",
        "Give the state an option that is always open, a `to` for when none is, or an `ending`.",
        "states:\n  cell:\n    options:\n      - {text: Pick the lock, once: true, chance: 50, to: free}\n"
        "  free: {ending: win}\n",
    ),
    Rule(
        "fault",
        "error",
        "The story can divide by zero, return with nothing remembered, remember a ninth place, or overflow a number.",
        "Guard the division with an `if`. End each `call` with a `return`; to go elsewhere afterwards, "
        "write `return: true` beside the `to`. Give a number that can pass ±10¹⁵ a `min` and a `max`.",
        "states:\n  hall:\n    options: {Chat: chat, Leave: out}\n  chat: {return: true}\n  out: {ending: win}\n",
    ),
    Rule(
        "huge-number",
        "warning",
        "A number with no bounds can pass ±10¹⁵, but the proof found only ways too long to write down.",
        "It is multiplied, or added to another like it, and it can also be raised without end. "
        "Give it a `min` and a `max`, at which it stops.",
        "vars: {gold: 1}\nstates:\n  town:\n    options:\n      - {text: Work, add: {gold: 1}}\n"
        "      - {text: Invest, if: gold < 9, set: {gold: gold * 2}}\n      - {text: Retire, to: home}\n"
        "  home: {ending: win}\n",
    ),
    Rule(
        "endless-loop",
        "error",
        "The story can run on without waiting for the reader: for ever, or past the 100,000 steps that play allows.",
        "Give a state on the loop an option, or an event that leaves the loop.",
        "states:\n  hall:\n    options: {Spin: left, Leave: out}\n  left: {to: right}\n  right: {to: left}\n"
        "  out: {ending: win}\n",
    ),
    Rule(
        "trap",
        "error",
        "The reader can still move, but can never reach an ending.",
        "Add a way out, or an ending for the reader who gets there.",
        "states:\n  yard:\n    options: {Jump in: well, Go home: home}\n  well:\n    options: {Shout: well}\n"
        "  home: {ending: win}\n",
    ),
    Rule(
        "cannot-win",
        "error",
        "The story has winning endings, and none can be reached.",
        "Look at the conditions on the way to the win. The `never-offered` findings show which are never met.",
        "vars: {gold: 1}\nstates:\n  gate:\n    options:\n      - {text: Pay, if: gold >= 2, to: city}\n"
        "      - {text: Give up, to: farm}\n  city: {ending: win}\n  farm: {ending: lose}\n",
    ),
    Rule(
        "unwinnable",
        "warning",
        "The reader can lose the game without knowing it, and play on for ever.",
        "Give them a way to recover, or end the story soon after the move that lost it.",
        "states:\n  inn:\n    options:\n      - {text: Spend the toll on ale, once: true, set: broke}\n"
        "      - {text: Leave, to: bridge}\n  bridge:\n    options:\n      - {text: Pay, if: not broke, to: city}\n"
        "      - {text: Go back, to: inn}\n      - {text: Give up, to: farm}\n"
        "  city: {ending: win}\n  farm: {ending: lose}\n",
    ),
    Rule(
        "unreachable",
        "warning",
        "No reader can ever enter a state.",
        "Link to it, loosen the conditions on the way there, or remove it.",
        "states:\n  hall: {ending: win}\n  attic: {ending: lose}\n",
    ),
    Rule(
        "never-offered",
        "warning",
        "No reader can ever pick an option.",
        "Its `if` never holds while the story waits there, or the story always leaves first.",
        "vars: {gold: 1}\nstates:\n  gate:\n    options:\n      - {text: Bribe, if: gold >= 2, to: city}\n"
        "      - {text: Queue, to: city}\n  city: {ending: win}\n",
    ),
    Rule(
        "never-fires",
        "warning",
        "An event is tried, but can never fire.",
        "Its `if` never holds when it is tried, or its chance is 0.",
        "vars: {gold: 1}\nstates:\n  gate:\n    events: {if: gold > 5, text: A thief follows you.}\n    ending: win\n",
    ),
    Rule(
        "broken-promise",
        "error",
        "One of the story's `promises` does not hold.",
        "Follow the moves in the finding, then change the story or the promise.",
        "promises:\n  - never: won() and not paid\nstates:\n  gate:\n    options:\n"
        "      - {text: Pay, set: paid, to: city}\n      - {text: Climb the wall, to: city}\n  city: {ending: win}\n",
    ),
    Rule(
        "undecided",
        "error",
        "The proof ran out of time or memory, or the story has logic that is marked `unconverted`.",
        "It is only a warning where the open questions are about rules that are warnings. Give the numbers that the "
        "finding names a `min` and a `max`, or allow more with `--budget` or `--memory`. Write `unconverted` logic "
        "into the story, and remove the key.",
        "vars: {a: 1, b: 1}\nstates:\n  desk:\n    options:\n"
        "      - {text: Stir, set: {a: (a * a + b) % 999983}}\n"
        "      - {text: Shake, set: {b: (b * a + 7) % 999979}}\n"
        "      - {text: Drink, if: a * b == 123456789, to: done}\n  done: {ending: win}\n",
    ),
)

RULES = {rule.id: rule for rule in _FORMAT_RULES + _PLAY_RULES}

PLAY_RULES = frozenset(rule.id for rule in _PLAY_RULES)
"""The rules about what moves and luck can reach. A story that breaks only these still loads."""

WALKTHROUGH = Rule(
    "walkthrough",
    "error",
    "A step of a walkthrough is refused, or what it expects is not so.",
    "Either the story has changed by mistake, or the walkthrough must be changed to match it.",
    "story: starship\nsteps:\n  - Sing to the stars\n",
)
"""What `test` reports. It is no rule of a story's, so it cannot be ignored, and its example is a walkthrough."""

ALL_RULES = {**RULES, WALKTHROUGH.id: WALKTHROUGH}

STRAY_RETURN = (
    "This `return` has no place to go back to.",
    "Reach this state with `call` instead of `to`, or replace this `return` with a `to`.",
)
"""The message and the help of a fault that play, the proof and the links can all find."""
