"""From the link graph to a diagram of the whole story, which may have errors."""

import os
from collections import defaultdict
from collections.abc import Iterable

from storyrunner.maps import wording
from storyrunner.maps.diagram import TRAIL, Diagram, Line, Link, LinkKind, Node
from storyrunner.maps.event_tree import EventTree
from storyrunner.model.flow import Call, Jump, Return, is_always_open, is_sign
from storyrunner.model.links import LinkGraph
from storyrunner.model.story import DEATH, Event, Model, Option, StateDef, ThingDef, actions_of, chain, every_event
from storyrunner.support.memory import collector_paused
from storyrunner.support.words import shorten

_MOST_CALL_ARROWS = 3


def build_diagram(model: Model) -> Diagram:
    with collector_paused():
        return _DiagramBuilder(model).build()


class _DiagramBuilder:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.graph = LinkGraph(model)
        self.nodes = {id: _state_node(state) for id, state in model.states.items()}
        self.extras: list[Node] = []
        self.links: list[Link] = []
        self.calls: dict[Node, list[tuple[Link, Link | None]]] = defaultdict(list)
        """For each called state: each call of it, and the link that is taken when that returns."""
        self.described: set[Link] = set()
        """The calls that a line about their events tells of already."""
        self.anywhere = Node("anywhere", "Anywhere")
        self.placed: set[str] = set()
        self.moved = _moved_things(model) if model.things else set()

    def build(self) -> Diagram:
        model = self.model
        self._node(model.start, None).is_start = True
        for what, _, id in model.unconverted:
            node = self.anywhere if id is None else self.nodes[id]
            node.lines.append(Line(f"not converted: {shorten(what, 80)}", "warning"))
        for id, state in model.states.items():
            self._state(self.nodes[id], state)
        self._anywhere()
        for thing in model.things.values():
            if thing.id not in self.placed and actions_of(thing):
                self._thing_node(thing, None)
        self._name_common_calls()
        name = os.path.splitext(os.path.basename(model.files[0]))[0]
        title = model.title or ("" if name == "<story>" else name)
        return Diagram(title, [*self.nodes.values(), *self.extras], self.links, model)

    def _node(self, id: str, chapter: str | None) -> Node:
        if id not in self.nodes:
            meant = self.model.guesses.get(id)
            lines = [Line(f"did you mean {meant}?", "error")] if meant in self.model.states else []
            self.nodes[id] = Node("missing", id, lines, chapter)
        return self.nodes[id]

    def _state(self, node: Node, state: StateDef) -> None:
        if state.rank:
            node.lines.append(Line(f"rank {state.rank}", "note"))
        if state.room and state.room.dark:
            node.lines.append(Line(wording.darkness(state.room.dark), "condition"))
        if state.effects:
            node.lines.append(Line(wording.effects(self.model, state.effects), "effect"))
        links_before = len(self.links)
        self._events(node, state.entry_events)
        may_leave = any(link.kind == "event" for link in self.links[links_before:])
        for option in state.own_options:
            self._option(node, option)
        if state.to is not None and not any(map(is_always_open, state.options)):
            words = "when no option is open" if state.options else "otherwise" if may_leave else ""
            self._link(node, state.to, "onward", [Line(words, "note")] if words else [])
        for id in state.room.things if state.room else ():
            self._thing(node, id, 0)

    def _anywhere(self) -> None:
        """What holds in every state is drawn once."""
        model, node = self.model, self.anywhere
        links_before = len(self.links)
        for when, events in (("after each move", model.every_turn), ("to mend an older save", model.mends.values())):
            first = len(node.lines)
            self._events(node, events, [Line(when, "note")], depth=1)
            if node.lines[first:]:
                node.lines.insert(first, Line(f"{when}:", "note"))
        for option in model.options:
            self._option(node, option)
        if model.inventory:
            node.lines.append(Line("carried at the start:", "note"))
            for id in model.inventory:
                self._thing(node, id, 1)
        node.lines += (Line(limit, "condition") for limit in wording.carry(model))
        node.lines += (Line(f"page: {page.title or id}", "note") for id, page in model.pages.items())
        node.lines += (Line(formula, "condition") for formula in wording.formulas(model))
        if model.has_health and DEATH in self.nodes:
            self._link(node, DEATH, "event", [Line("if health <= 0", "condition")])
        if node.lines or len(self.links) > links_before:
            self.extras.append(node)

    def _events(self, node: Node, events: Iterable[Event], lead: Iterable[Line] = (), depth: int = 0) -> None:
        for event in events:
            tree = EventTree(self.graph, event)
            node.lines += tree.describe([tree.root], depth)
            self._exits(node, tree, "event", [*lead])

    def _option(self, node: Node, option: Option, depth: int = 0, around: str | None = None) -> bool:
        """An option that leaves is a link. One that stays is listed in its node, and so is all of a nested menu.

        `around` is the label of the option that it is inside. The result is whether it can take a `to` around it.
        """
        listed = wording.option_head(self.model, option)
        label, is_inner = listed[0].text, around is not None
        head = listed if around is None else [Line(shorten(around, 60) + TRAIL + label, "option"), *listed[1:]]
        tree = EventTree(self.graph, option)
        root, jump = tree.root, tree.root.jump
        rest = tree.hit_label(root) + tree.describe(root.children)
        # A jump that the option names itself is drawn even if it is never taken.
        is_diverted = not option.leaves and root.is_always_diverted()
        falls_out = not (option.leaves or is_diverted or is_sign(option))
        if option.options:
            _list(node, listed + rest, depth, "»")
            if jump:
                self._jump(node, jump, "option", head)
            falls_out = self._menu(node, option, depth + 1, label, is_inner)
        elif is_sign(option) and not option.leaves:
            _list(node, listed + rest, depth)
        elif is_inner and falls_out:
            _list(node, listed + rest, depth, "→" if jump else "•")
        elif isinstance(jump, Return) and jump.to is None:
            _list(node, [*listed, *rest, Line("return", "call")], depth)
        elif jump and not is_diverted:
            rest += [Line("otherwise", "condition")] * root.may_be_diverted()
            self._jump(node, jump, "option" if option.exit is None else "exit", head + rest)
            if is_inner:
                _list(node, [listed[0], Line(_destination(self.model, jump), "note")], depth, "→")
        elif is_inner or not is_diverted or not all(child.only_steers() for child in root.children):
            _list(node, listed + rest, depth, "→" if is_inner and is_diverted else "•")
        if root.children:
            self._exits(node, tree, "event", head)
        may_fail = option.chance not in (None, 1) and not root.leaves_if_not_fired()
        if may_fail and (fallback := self.graph.miss(option).jump) and (is_diverted or fallback != jump):
            self._jump(node, fallback, "event", [*head, wording.miss_label(option)])
        return falls_out

    def _menu(self, node: Node, option: Option, depth: int, label: str, is_inner: bool) -> bool:
        """All the options that come out at one `to` share an arrow."""
        inner = [self._option(node, each, depth, label) for each in option.options]
        falls_out = any(inner) or not any(map(is_always_open, option.options))
        if option.to is None and (is_inner or not falls_out):
            return falls_out
        if (to := self.graph.inner_default(option)) is not None:
            self._link(node, to, "option" if option.exit is None else "exit", [Line(f"{label}{TRAIL}…", "option")])
            node.lines.append(Line(f"at the end, to {wording.state_name(self.model, to)}", "note", depth))
        return False

    def _exits(self, node: Node, tree: EventTree, kind: LinkKind, head: list[Line]) -> None:
        for event, jump, lines in tree.exits():
            self._jump(node, jump, kind, head + lines)
            if isinstance(jump, Call) and event in tree.described:
                self.described.add(self.calls[self.nodes[jump.state]][-1][0])

    def _jump(self, node: Node, jump: Jump, kind: LinkKind, lines: list[Line]) -> None:
        to = jump.to
        if not isinstance(jump, Call):
            if to is not None:
                self._link(node, to, kind, lines + [Line("instead of returning", "note")] * isinstance(jump, Return))
            return
        if node.state and node.state.id == to:
            lines, to = [*lines, Line("then enter here again", "note")], None
        call = self._link(node, jump.state, "call", lines)
        after = [Line(f"when {call.target.title} returns", "note")]
        self.calls[call.target].append((call, None if to is None else self._link(node, to, "return", after)))

    def _link(self, node: Node, to: str, kind: LinkKind, lines: list[Line]) -> Link:
        self.links.append(Link(node, self._node(to, node.chapter), kind, lines))
        return self.links[-1]

    def _name_common_calls(self) -> None:
        """Arrows from all over the map to one state would hide the story's shape, so such calls are put in words."""
        for called, calls in self.calls.items():
            callers = {call.source for call, _ in calls}
            if len(callers) <= _MOST_CALL_ARROWS:
                continue
            called.lines.insert(0, Line(f"called from {len(callers):,} places", "call"))
            for call, after in calls:
                call.in_words = True
                label = [*call.lines, Line(f"call {called.title}", "call")]
                if after:
                    after.lines = label
                elif call in self.described:
                    continue
                elif label[0].style == "option":
                    _list(call.source, label, 0)
                else:
                    call.source.lines += label

    def _thing(self, node: Node, id: str, depth: int) -> None:
        """List a thing where it starts, with what it holds and what can be done with it."""
        thing = self.model.things.get(id)
        if thing is None or id in self.placed:
            return
        self.placed.add(id)
        traits = wording.traits(self.model, thing)
        node.lines.append(Line(f"{'◆' if thing.is_character else '◇'} {thing.name}", "thing", depth))
        if traits:
            node.lines.append(Line(traits, "condition", depth + 1))
        travels = id in self.moved or thing.wanders or (not thing.is_character and thing.fixed is None)
        if travels and node.state and any(event.leaves for event in chain(actions_of(thing))):
            # Its links do not start from this room alone.
            self._thing_node(thing, node)
        else:
            self._actions(node, thing, depth + 1)
        for held in (thing.holds or ()) if depth < 4 else ():
            self._thing(node, held, depth + 1)

    def _thing_node(self, thing: ThingDef, home: Node | None) -> None:
        node = Node("thing", thing.name, chapter=home.chapter if home else None, thing=thing)
        self.extras.append(node)
        if home:
            self.links.append(Link(home, node, "home", [Line("starts here", "note")]))
        elif traits := wording.traits(self.model, thing):
            node.lines.append(Line(traits, "condition"))
        self._actions(node, thing, 0)

    def _actions(self, node: Node, thing: ThingDef, depth: int) -> None:
        for option in thing.options:
            self._option(node, option, depth)
        if thing.talk:
            talk = EventTree(self.graph, thing.talk)
            head = Line(f"talk to {thing.name}", "option")
            if lines := talk.describe([talk.root]):
                _list(node, [head, *lines], depth)
            self._exits(node, talk, "option", [head])


def _state_node(state: StateDef) -> Node:
    return Node(state.ending or ("room" if state.room else "state"), state.heading, [], state.chapter, state)


def _destination(model: Model, jump: Jump) -> str:
    verb, id = ("call", jump.state) if isinstance(jump, Call) else ("to", jump.to or "")
    return f"{verb} {wording.state_name(model, id)}"


def _list(node: Node, label: list[Line], depth: int, bullet: str = "•") -> None:
    node.lines.append(Line(f"{bullet} {label[0].text}", label[0].style, depth))
    node.lines += (line._replace(depth=line.depth + depth + 1) for line in label[1:])


def _moved_things(model: Model) -> set[str]:
    """The things that some effect takes to another place."""
    effects = [effect for state in model.states.values() for effect in state.effects]
    effects += (effect for event in chain(every_event(model)) for effect in event.effects)
    return {effect.name for effect in effects if effect.kind == "move" and effect.destination is not None}
