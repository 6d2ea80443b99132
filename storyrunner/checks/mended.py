"""The parts of a story that no new game comes to, and that are there for saves which a mend has changed."""

from collections.abc import Callable, Iterable, Iterator

from storyrunner.core.expression import Expr
from storyrunner.findings.finding import Finding
from storyrunner.model.flow import Call
from storyrunner.model.links import LinkGraph, Node
from storyrunner.model.story import Event, Model, Option, StateDef, chain, every_event
from storyrunner.support.graphs import reachable

_IDLE = ("never-offered", "never-fires")


def is_for_older_saves(model: Model, findings: Iterable[Finding]) -> Callable[[Finding], bool]:
    """Which of the findings call such a part out of reach. Older saves may hold anything, so the links decide."""
    if not model.mends:
        return lambda finding: False
    findings = list(findings)
    unentered = {finding.state for finding in findings if finding.rule == "unreachable"}
    idle_places = {finding.place for finding in findings if finding.rule in _IDLE}
    idle = [event for event in chain(every_event(model)) if event.place in idle_places]
    graph = LinkGraph(model)

    def onward(node: Node) -> Iterator[Node]:
        for link in graph.links(node):
            if isinstance(link, tuple):
                ids = (link.to, link.state if isinstance(link, Call) else None)
                yield from (model.states[id] for id in ids if id in unentered and id in model.states)
            elif isinstance(link, Event) or (isinstance(link, StateDef) and link.id in unentered):
                yield link

    spared: set[Node] = set()
    more: list[Node] = [*model.mends.values()]
    while more:
        spared = reachable([*spared, *more], onward)
        changed = _changed_only_by(model, spared)
        more = [event for event in idle if event not in spared and not changed.isdisjoint(_tested(model, event))]
    places = {node.place for node in spared if not isinstance(node, str)}
    return lambda finding: finding.rule in ("unreachable", *_IDLE) and finding.place in places


def _changed_only_by(model: Model, parts: set[Node]) -> set[str]:
    """The variables, things and visits that these parts change, and that no others of the story's do."""
    by_parts, by_others = set[str](), set[str]()
    for state in model.states.values():
        (by_parts if state in parts else by_others).update([state.id], (effect.name for effect in state.effects))
    for event in chain(every_event(model)):
        (by_parts if event in parts else by_others).update(effect.name for effect in event.effects)
    return by_parts - by_others


def _tested(model: Model, event: Event) -> set[str]:
    def within(expr: Expr) -> tuple[Expr, ...]:
        return expr.args if (meant := model.meaning(expr)) is expr else (meant,)

    conditions = (event.condition, event.visible if isinstance(event, Option) else None)
    parts = reachable([condition.expr for condition in conditions if condition], within)
    return {part.value for part in parts if part.op in ("name", "id")}
