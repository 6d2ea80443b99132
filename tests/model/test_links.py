"""The link graph and the maps, held against the compiled core."""

import json
from dataclasses import fields

import pytest

from storyrunner.core.program import HERE, MENU
from storyrunner.core.steps import Assign, Enter, Pick, Step, Switch, Wait
from storyrunner.maps.diagram_builder import build_diagram
from storyrunner.model.flow import Call, Jump
from storyrunner.model.links import LinkGraph, Reach
from storyrunner.model.story import DEATH, StateDef
from storyrunner.story import loads, model_of, program_of, read_draft
from storyrunner.support.graphs import reachable
from tests.oracle.generate import generate


def entered_next_in_core(program, state):
    """Whichever way each condition and roll goes. Death and the far end of a return are left out."""

    def onward(stop):
        step, menu = stop
        if isinstance(step, Assign) and MENU in dict(step.writes):
            menu = dict(step.writes)[MENU].value
        return [(each, menu) for each in after(step, menu)]

    def after(step, menu):
        if isinstance(step, Enter):
            return []
        if isinstance(step, Switch):
            known = {HERE: state.number, MENU: menu}
            return [step.targets[known[step.slot]]] if step.slot in known else []
        if isinstance(step, Wait):
            things = program.world.things if step.in_room else ()
            of_things = [offer for thing in things for offer in (*thing.options, *thing.moves.values())]
            offers = (*step.offers, *of_things, *program.options)
            return [offer.next for offer in offers if offer.open.op != "const" or offer.open.value]
        arms = [arm.next for arm in step.arms] if isinstance(step, Pick) else []
        return arms + [value for field in fields(step) if isinstance(value := getattr(step, field.name), Step)]

    return {step.state.id for step, _ in reachable([(state.opening, 0)], onward) if isinstance(step, Enter)} - {DEATH}


def entered_next_in_graph(graph, state):
    def after(node):
        return [] if isinstance(node, Jump | StateDef) else graph.links(node)

    ends = [node for node in reachable(graph.links(state), after) if isinstance(node, Jump | StateDef)]
    ids = {end.id if isinstance(end, StateDef) else end.state if isinstance(end, Call) else end.to for end in ends}
    return ids - {None, DEATH}


def entered_next_on_map(diagram, state):
    """Only a room can use the links of things, but those may be drawn in any room."""
    sources = [n for n in diagram.nodes if n.state is state or not n.state or (state.room and n.state.room)]
    return {link.target.state.id for link in diagram.links if link.source in sources and link.target.state}


def test_the_graph_and_the_map_have_every_way_that_the_core_has_and_few_more():
    in_core = in_graph = 0
    for seed in range(150):
        story = loads(json.dumps(generate(seed)))
        model, program = model_of(story), program_of(story)
        graph, diagram = LinkGraph(model), build_diagram(model)
        for written, state in zip(model.states.values(), program.states, strict=True):
            compiled, linked = entered_next_in_core(program, state), entered_next_in_graph(graph, written)
            assert compiled <= linked, (seed, state.id)
            assert compiled <= entered_next_on_map(diagram, written), (seed, state.id)
            in_core, in_graph = in_core + len(compiled), in_graph + len(linked)
    assert in_core > 0.9 * in_graph > 1000


@pytest.mark.parametrize(
    ("link", "reached", "is_whole"),
    [("celar", ["hall", "cellar"], True), ("nowhere_at_all", ["hall"], False)],
)
def test_a_broken_link_leads_to_the_state_that_was_meant(link, reached, is_whole):
    reach = Reach(read_draft("story.yaml", f"states: {{hall: {{options: [{link}]}}, cellar: {{ending: win}}}}").model)
    assert ([state.id for state in reach.states], reach.is_whole, reach.unknown) == (reached, is_whole, {link})
