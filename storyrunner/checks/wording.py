"""What each finding about play says. The links and the proof find the same faults, in the same words."""

from storyrunner.findings.finding import Finding
from storyrunner.support.places import Place
from storyrunner.support.words import code, series, shorten


def dead_end(state: str, place: Place, has_options: bool) -> Finding:
    if has_options:
        message = f"The reader can be stuck in {code(state)}, with none of its options open."
        help = "Add an option that is always open, or a `to` for when none is."
    else:
        message = f"The reader is stuck in {code(state)}: it has no options, and is not an ending."
        help = "Give it `options`, a `to`, or an `ending` (`win`, `lose` or `neutral`)."
    return Finding("dead-end", place, message, help, state)


def endless_loop(states: list[str], place: Place) -> Finding:
    message = f"The story can go round for ever in {few([*map(code, states)])}, and never wait for the reader."
    return Finding("endless-loop", place, message, "Add an option, or an event that leaves the loop.", states[0])


def trap(state: str, place: Place) -> Finding:
    message = f"The reader can be trapped in {code(state)}: there are still moves, but none can ever reach an ending."
    return Finding("trap", place, message, "Add a way out, or an ending for the reader who gets here.", state)


def cannot_win(wins: list[str], place: Place) -> Finding:
    message = f"The story cannot be won: no reader can reach {few([*map(code, wins)], 'or')}."
    return Finding("cannot-win", place, message, "Add a way there, or loosen the conditions on the way.", wins[0])


def unreachable(state: str, place: Place, is_linked: bool, is_death: bool) -> Finding:
    if is_death:
        help = "Health never falls to 0. Add more harm, start with less `health`, or remove the state."
    elif is_linked:
        help = "The ways to it can never be taken. Loosen their conditions, or remove the state."
    else:
        help = f"Lead to it with {code(f'to: {state}')} from a state that can be reached, or remove it."
    return Finding("unreachable", place, f"No reader can ever enter {code(state)}.", help, state)


def never_offered(label: str, place: Place, state: str | None, cause: str) -> Finding:
    message = f'The option "{shorten(label)}" is never offered: {cause}.'
    help = "Change its `if` or what leads up to it, or remove the option."
    return Finding("never-offered", place, message, help, state)


def never_fires(event: str, place: Place, state: str | None) -> Finding:
    message = f"{event[0].upper()}{event[1:]} is tried, but can never fire."
    return Finding("never-fires", place, message, "Change its `if` or its `chance`, or remove the event.", state)


def few(names: list[str], last: str = "and") -> str:
    return series(names if len(names) <= 5 else [*names[:4], f"{len(names) - 4:,} more"], last)


def endless_chain(event: str, place: Place, state: str | None) -> Finding:
    subject = f"In {code(state)}, {event}" if state else event[0].upper() + event[1:]
    message = f"{subject} can repeat for ever, so that the story never waits for the reader."
    return Finding("endless-loop", place, message, "Give the repeat a `chance`, or an `if` that will fail.", state)


def unwinnable(cause: str, place: Place, state: str) -> Finding:
    message = f"After {cause} the story can no longer be won, but the reader can play on for ever without knowing."
    return Finding("unwinnable", place, message, "Give them a way to recover, or end the story soon after.", state)


def broken_promise(kind: str, condition: str, place: Place, state: str | None) -> Finding:
    problem = {
        "never": f"{code(condition)} can be true, in {code(state or '')}",
        "possible": f"no moves and no luck can make {code(condition)} true",
        "always_possible": f"in {code(state or '')} there can be no way left to make {code(condition)} true",
    }[kind]
    return Finding(
        "broken-promise", place, f"This promise is broken: {problem}.", "Change the story, or the promise.", state
    )
