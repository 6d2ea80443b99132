from storyrunner.core.program import Program
from storyrunner.core.steps import State
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Rule
from storyrunner.support.places import Place
from storyrunner.support.words import code

_KINDS = {"number": "a number", "flag": "a flag", "text": "text"}
_IF_MEANT = "If it is another one, write `ignore: lost-save`."


def _was(id: str) -> str:
    return code(f"was: {id}")


def state_gone(id: str, heir: State | None, start: State) -> Finding:
    message = f"A save needs the state {code(id)}, which the story no longer has."
    if heir:
        help = f"It looks renamed to {code(heir.id)}. If so, add {_was(id)} there."
    else:
        help = f"Add {_was(id)} to the state where those readers should go on."
    return Finding(RULE.id, (heir or start).place, message, help, heir.id if heir else None)


def renamed(kind: str, old: str, new: str, place: Place) -> Finding:
    """`kind` is `thing`, `event`, or that of a variable."""
    lost = {"thing": "what became of", "event": "a spent `once` of the event"}.get(kind, "the value of")
    message = f"A save loses {lost} {code(old)}, which looks renamed to {code(new)}."
    # A flag need not be listed anywhere, and a variable may have only its start.
    listed = {"flag": f"flags: {{{new}: {{was: {old}}}}}"}.get(kind, f"vars: {{{new}: {{start: …, was: {old}}}}}")
    fix = f"add {_was(old)} to {code(new)}" + f", as in `{listed}`" * (kind in _KINDS)
    return Finding(RULE.id, place, message, f"If so, {fix}. {_IF_MEANT}")


def retyped(name: str, old_kind: str, new_kind: str, place: Place) -> Finding:
    message = f"A save loses the value of {code(name)}, which was {_KINDS[old_kind]} and is now {_KINDS[new_kind]}."
    help = "Keep the old variable as it was, give the new one another name, and set that from it under `mends`."
    return Finding(RULE.id, place, message, help)


def displaced(thing: str, holder: str | None, place: Place) -> Finding:
    where = "carried" if holder is None else f"in {code(holder)}"
    message = f"A save loses the place of {code(thing)}, which can no longer be {where}, and goes back to its start."
    rename = "" if holder is None else f", add {_was(holder)} to what takes the place of that"
    return Finding(RULE.id, place, message, f"Move it under `mends`{rename}, or write `ignore: lost-save`.")


def load_fails(fault: str, place: Place, state: str | None) -> Finding:
    message = f"A save cannot be loaded. {fault or 'The story goes round for ever here, and never waits.'}"
    return Finding(RULE.id, place, message, "Guard this with an `if`, or put the save right under `mends`.", state)


def other_story(old: Program, new: Program) -> Finding:
    message = "No save can be loaded: the story is taken for another one."
    if old.id and new.id:
        help = f"Keep {code(f'id: {old.id}')}."
    else:
        help = "With no `id` in both, a save knows its story by the title, the file's name and the text. Keep the first"
        help += " two as they were for this update, and add an `id`. If the old file is a renamed copy, give it"
        help += " its name back, in another folder."
    return Finding(RULE.id, new.first.place, message, help)


RULE = Rule(
    id="lost-save",
    severity="error",
    about="update",
    rank=272,
    summary="A save from the older version cannot be loaded, or loses a value that the story still needs.",
    advice="Give a renamed state, variable, thing or event its former name under `was`. For a state that is gone, put "
    "its id in the `was` of the state where its readers should go on.",
    earlier="""
        states:
          jetty:
            options: {Board: across}
          across: {ending: win}
        """,
    example="""
        states:
          landing:
            options: {Board: across}
          across: {ending: win}
        """,
)
