"""Giving every value of a story its slot, and every expression its meaning over the slots."""

from storyrunner.core.limits import MAX_NUMBER, overflow
from storyrunner.core.program import CARRIED, HERE, NOWHERE, ROOM, STACK, Overflow, Program, Prop, Slot
from storyrunner.core.steps import Scene
from storyrunner.language.expression import FALSE, Expr, all_of, any_of, build, const, equals, negate, slot
from storyrunner.language.text import Text, rewrite
from storyrunner.model import story
from storyrunner.model.story import Model


def case(key: Expr, table: dict[int, Expr]) -> Expr:
    """One table serves every thing that looks into it, which keeps a world's size linear."""
    return Expr("case", (key, FALSE), table) if table else FALSE


class Layout:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.program = Program(model.place, model.title, model.author, model.adventure, model.verbs)
        self.world = self.program.world
        holders = [thing.id for thing in model.things.values() if thing.holds is not None or thing.is_character]
        rooms = [state.id for state in model.states.values() if state.room]
        self._holders = {id: number for number, id in enumerate(holders, CARRIED + 1)}
        self._rooms = {id: number for number, id in enumerate(rooms, CARRIED + 1 + len(holders))}
        self._last_place = CARRIED + len(holders) + len(rooms)
        self._lay_out_variables()
        self.props = self._lay_out_things()
        self.scenes = self._lay_out_states()
        containers = [(prop, slot(prop.opened)) for prop in self.world.props if prop.opened is not None]
        self._carried_containers = {prop.inside: self.carried(prop) for prop, _ in containers}
        self._open_near = {prop.inside: all_of((opened, self._near(prop))) for prop, opened in containers}
        self._lay_out_sight()
        self.talks = {thing.talk for thing in model.things.values() if thing.talk}

    def add_slot(self, new: Slot) -> int:
        self.program.slots.append(new)
        return len(self.program.slots) - 1

    def _lay_out_variables(self) -> None:
        program, states = self.program, len(self.model.states)
        program.slots += [
            Slot("control", "here", list(self.model.states).index(self.model.start), 0, states - 1),
            Slot("control", "moved", False),
            Slot("control", "room", NOWHERE, 0, self._last_place),
            Slot("control", "seen dark", False),
            *(Slot("control", "remembered", 0, 0, 2 * states) for _ in STACK),
        ]
        for name, variable in self.model.variables.items():
            new = Slot(variable.type, name, variable.start, variable.low, variable.high, variable.was)
            number = program.variables[name] = self.add_slot(new)
            if any(variable.open_sides):
                program.overflows[number] = Overflow(*variable.open_sides, overflow(name, variable.place))
        program.health = program.variables.get(story.HEALTH)

    def _lay_out_things(self) -> dict[str, Prop]:
        model = self.model
        starts = dict.fromkeys(model.inventory, CARRIED)
        for id, number in self._holders.items():
            starts.update(dict.fromkeys(model.things[id].holds or (), number))
        for id, number in self._rooms.items():
            room = model.states[id].room
            starts.update(dict.fromkeys(room.things if room else (), number))
        for number, (id, thing) in enumerate(model.things.items()):
            where = self.add_slot(Slot("place", id, starts.get(id, NOWHERE), 0, self._last_place))
            prop = Prop(
                number,
                id,
                thing.name,
                thing.article,
                thing.aliases,
                thing.was,
                thing.is_character,
                thing.keep,
                where,
            )
            if id in self._holders:
                prop.inside = self._holders[id]
                self.world.places[prop.inside] = prop
            if thing.is_container:
                prop.opened = self.add_slot(Slot("open", id, not thing.closed))
            self.world.props.append(prop)
        return {prop.id: prop for prop in self.world.props}

    def _lay_out_states(self) -> dict[str, Scene]:
        for number, (id, state) in enumerate(self.model.states.items()):
            visits = self.add_slot(Slot("visits", id, 0, 0, MAX_NUMBER))
            scene = Scene(
                number,
                id,
                state.place,
                visits,
                state.title,
                state.chapter,
                state.ending,
                state.was,
                state.written,
            )
            if state.room:
                scene.room, scene.article = self._rooms[id], state.room.article
                self.world.places[scene.room] = scene
            self.program.scenes.append(scene)
        return {scene.id: scene for scene in self.program.scenes}

    def _lay_out_sight(self) -> None:
        model = self.model
        dark_rooms = {
            self._rooms[id]: self.lower(state.room.dark.expr)
            for id, state in model.states.items()
            if state.room and state.room.dark
        }
        lights = [
            all_of((self._within_reach(self.props[id]), self.lower(thing.light.expr)))
            for id, thing in model.things.items()
            if thing.light
        ]
        self.world.dark = all_of((case(slot(ROOM), dark_rooms), negate(any_of(lights))))
        lit = negate(self.world.dark)
        for prop in self.world.props:
            prop.in_sight = all_of((self._within_reach(prop), any_of((lit, self.has(prop)))))

    def carried(self, prop: Prop) -> Expr:
        return equals(slot(prop.where), CARRIED)

    def has(self, prop: Prop) -> Expr:
        return any_of((self.carried(prop), self._in_container(prop, self._carried_containers)))

    def in_room(self, prop: Prop) -> Expr:
        return all_of((build("==", slot(prop.where), slot(ROOM)), build("!=", slot(ROOM), const(NOWHERE))))

    def _near(self, prop: Prop) -> Expr:
        return self.in_room(prop) if prop.is_character else any_of((self.carried(prop), self.in_room(prop)))

    def _within_reach(self, prop: Prop) -> Expr:
        return any_of((self._near(prop), self._in_container(prop, self._open_near)))

    def _in_container(self, prop: Prop, table: dict[int, Expr]) -> Expr:
        return FALSE if prop.inside else case(slot(prop.where), table)

    def place(self, name: str | None) -> Expr:
        if name is None or name == story.PLAYER:
            return const(NOWHERE if name is None else CARRIED)
        return slot(ROOM) if name == story.HERE else const(self._rooms.get(name) or self._holders[name])

    def text(self, text: Text) -> Text:
        return rewrite(text, self.lower) if text else text

    def lower(self, expr: Expr) -> Expr:
        """An expression with no dice in it, over slots."""
        op = expr.op
        if op == "const":
            return const(expr.value)
        if op == "name":
            return slot(self.program.variables[expr.value])
        if op == "dark":
            return self.world.dark
        if op in ("won", "ended"):
            endings = [
                scene for scene in self.program.scenes if scene.ending == "win" or (scene.ending and op == "ended")
            ]
            return case(slot(HERE), {scene.number: const(True) for scene in endings})
        if expr.args[0].op == "id":
            return self._lower_function(op, *(arg.value for arg in expr.args))
        return build(op, *map(self.lower, expr.args))

    def _lower_function(self, op: str, id: str, place: str | None = None) -> Expr:
        if op == "has":
            return self.has(self.props[id])
        if op == "opened":
            return slot(self.props[id].opened or 0)
        if place == story.HERE:
            return self.in_room(self.props[id])
        if place is not None:
            return build("==", slot(self.props[id].where), self.place(place))
        if op == "at":
            return equals(slot(HERE), self.scenes[id].number)
        visits = slot(self.scenes[id].visits)
        self.program.counted.add(visits.value)
        return visits if op == "visits" else build(">", visits, const(0))
