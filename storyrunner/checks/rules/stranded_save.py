from storyrunner.checks.rules import few
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Rule
from storyrunner.support.places import Place
from storyrunner.support.words import code


def meets(rule: str, cause: str, place: Place, state: str | None, saved: str, home: str, new: list[str]) -> Finding:
    """`saved` is the old state in which the save was made, and `home` the one in which it loads."""
    trouble = {
        "dead-end": f"be stuck in {code(cause)}, with no move",
        "trap": f"be trapped in {code(cause)}, with no way to an ending",
        "fault": "meet a fault here",
        "endless-loop": "meet an endless loop here",
    }[rule]
    message = f"A save made in {code(saved)} can now {trouble}. No new game can."
    return Finding(RULE.id, place, message + f"\n{cause}" * (rule == "fault"), _help(home, new), state)


def hopeless(is_win: bool, place: Place, saved: str, home: str, new: list[str]) -> Finding:
    message = f"A save made in {code(saved)} could {'be won' if is_win else 'reach an ending'}, and no longer can."
    return Finding(RULE.id, place, message, _help(home, new), home)


def _help(home: str, new: list[str]) -> str:
    lacks = f"The save is from before {few([*map(code, new)])}. " if new else ""
    mend = f"`mends: {{my_mend: {{if: at({home}), …}}}}`" if home.isidentifier() else "an event under `mends`"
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
