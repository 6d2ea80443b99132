from typing import NamedTuple

from storyrunner.checks.rules import few
from storyrunner.core.steps import State
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Rule
from storyrunner.support.places import Place
from storyrunner.support.words import code


class Loaded(NamedTuple):
    """A save, as the new story has it."""

    made_in: str
    """The old state."""
    home: State
    lacks: list[str]
    """The new variables and things that bear on it."""
    mends: list[str]
    """Those that it is from before."""


def meets(rule: str, cause: str, place: Place, state: str | None, save: Loaded) -> Finding:
    trouble = {
        "dead-end": f"be stuck in {code(cause)}, with no move",
        "trap": f"be trapped in {code(cause)}, with no way to an ending",
        "fault": "meet a fault here",
        "endless-loop": "meet an endless loop here",
    }[rule]
    message = f"A save made in {code(save.made_in)} can now {trouble}. No new game can."
    return Finding(RULE.id, place, message + f"\n{cause}" * (rule == "fault"), _help(save), state)


def hopeless(is_win: bool, was_over: bool, save: Loaded) -> Finding:
    if was_over:
        lost = "had been won, and can no longer be" if is_win else "had ended, and now can never end"
    else:
        lost = f"could {'be won' if is_win else 'reach an ending'}, and no longer can"
    return Finding(RULE.id, save.home.place, f"A save made in {code(save.made_in)} {lost}.", _help(save), save.home.id)


def _help(save: Loaded) -> str:
    id, if_meant = save.home.id, "If it is meant, write `ignore: stranded-save`."
    if save.home.ending:
        return f"It loads at an ending that is no win, where no mend is tried. Make {code(id)} a win. {if_meant}"
    lacks = f"The save is from before {few([*map(code, save.lacks)])}. " if save.lacks else ""
    if save.mends:
        mend = f"a mend (loading already tries {few([*map(code, save.mends)])})"
    else:
        mend = f"`mends: {{my_mend: {{if: at({id}), …}}}}`" if id.isidentifier() else "an event under `mends`"
    return f"{lacks}Give such saves what they need with {mend}, or leave them another way on."


RULE = Rule(
    id="stranded-save",
    severity="error",
    about="update",
    rank=274,
    summary="A save from the older version can no longer reach an ending or a win, or can meet a dead end, trap, fault "
    "or endless loop that no new game meets.",
    advice="Add an event under `mends` that gives such saves what a new game would have by then, or that takes them "
    "somewhere else.",
    earlier="""
        states:
          lane:
            options: {Go down: jetty}
          jetty:
            options: {Board: across}
          across: {ending: win}
        """,
    example="""
        states:
          lane:
            options: {Go down: {set: ticket, to: jetty}}
          jetty:
            options: {Board: {if: ticket, to: across}}
          across: {ending: win}
        """,
)
