from collections import defaultdict
from collections.abc import Iterator

from storyrunner.checks.context import Context
from storyrunner.checks.rules.dead_end import dead_ends
from storyrunner.checks.rules.endless_loop import loops
from storyrunner.checks.rules.no_ending import can_end
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Property, Rule
from storyrunner.model.flow import is_always_open
from storyrunner.model.links import Node, Reach, may_wait
from storyrunner.model.story import StateDef
from storyrunner.support.graphs import components, reachable
from storyrunner.support.places import Place
from storyrunner.support.words import code


def finding(state: str, place: Place) -> Finding:
    message = f"The reader can be trapped in {code(state)}: there are still moves, but none can ever reach an ending."
    return Finding(RULE.id, place, message, "Add a way out, or an ending for the reader who gets here.", state)


def check(context: Context) -> Iterator[Finding]:
    """One for each group of states that the reader can never leave."""
    model, reach = context.model, context.reach
    trapped = _trapped(reach) if can_end(model) and not model.unknown_events else []
    if not trapped:
        return
    # What lies beyond an ignored trap is part of it, unless it also has a way in of its own.
    ignored = {state for state in trapped if context.ignores.covers(RULE.id, state.place, state.id)}
    closed: set[Node] = {state for state in ignored if may_wait(state)}
    start: list[Node] = [model.states[model.start]]
    asked = reachable(start, lambda node: () if node in closed else reach.after[node]) - ignored
    leads_on: set[Node] = set()
    for part in components(list[Node](trapped), reach.after.__getitem__):
        states = [node for node in part if isinstance(node, StateDef)]
        is_last = all(leads_on.isdisjoint(reach.after[node]) for node in part)
        if is_last and _keeps_moving(states):
            if not (states := [state for state in states if state in asked]):
                continue
            yield finding(states[0].id, states[0].place)
        if states or not is_last:
            leads_on.update(part)


def _trapped(reach: Reach) -> list[StateDef]:
    """The states that lead neither to an ending nor to something that another rule reports."""
    before: dict[Node, list[Node]] = defaultdict(list)
    for node, onward in reach.after.items():
        for target in onward:
            before[target].append(node)
    endings = [state for state in reach.states if state.ending]
    ways_out = [*endings, *dead_ends(reach), *(loop[0] for loop in loops(reach)), *reach.uncertain]
    free = reachable(ways_out, before.__getitem__)
    return [state for state in reach.states if state not in free]


def _keeps_moving(states: list[StateDef]) -> bool:
    """The reader waits in these states, and is never left with no move, which would be a dead end."""
    waiting = list(filter(may_wait, states))
    return bool(waiting) and all(s.to is not None or any(map(is_always_open, s.own_options)) for s in waiting)


RULE = Rule(
    id="trap",
    severity="error",
    about="play",
    rank=200,
    summary="The reader can still move, but can never reach an ending.",
    advice="Add a way out, or an ending for the reader who gets there.",
    example="""
        states:
          yard:
            options: {Jump in: well, Go home: home}
          well:
            options: {Shout: well}
          home: {ending: win}
        """,
    check=check,
    proof=Property("traps", "the reader can be trapped", applies=can_end),
)
