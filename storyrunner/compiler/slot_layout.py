"""Giving every value of a story its slot, and every expression its meaning over the slots."""

from storyrunner.compiler.former_names import FormerSpellings
from storyrunner.core.expression import FALSE, TRUE, Expr, all_of, any_of, build, const, equals, fold, negate, slot
from storyrunner.core.limits import MAX_NUMBER, overflow
from storyrunner.core.operators import QUERIES
from storyrunner.core.program import CARRIED, HERE, NOWHERE, ROOM, STACK, Overflow, Program, Slot, Thing
from storyrunner.core.steps import State, path_to
from storyrunner.core.text import Text, is_counted, is_fixed, rewrite
from storyrunner.model import story
from storyrunner.model.story import Model


def case(key: Expr, table: dict[int, Expr]) -> Expr:
    """One table serves every thing that looks into it, which keeps a world's size linear."""
    return Expr("case", (key, FALSE), table) if table else FALSE


class Layout:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.former = FormerSpellings(model)
        self.program = Program(model.place, model.title, model.author, model.adventure, model.verbs)
        self.world = self.program.world
        self.risky = {name for name, each in model.formulas.items() if each.restricted.keys() & {"dice", "divisor"}}
        """The formulas that roll dice or may divide by 0."""
        self.tallies: dict[str, int] = {}
        self._formulas: dict[str, Expr] = {}
        self._asks = any(variable.asked for variable in model.variables.values())
        self.answers: dict[int, dict[str, str]] = {}
        """For each asked text, the words that it is compared with, by their folded form."""
        holders = [
            definition.id
            for definition in model.things.values()
            if definition.holds is not None or definition.is_character
        ]
        rooms = [state.id for state in model.states.values() if state.room]
        self._holders = {id: number for number, id in enumerate(holders, CARRIED + 1)}
        self._rooms = {id: number for number, id in enumerate(rooms, CARRIED + 1 + len(holders))}
        self._last_place = CARRIED + len(holders) + len(rooms)
        self._lay_out_variables()
        self.things = self._lay_out_things()
        self.states = self._lay_out_states()
        containers = [(thing, slot(thing.opened)) for thing in self.world.things if thing.opened is not None]
        self._carried_containers = {thing.inside: self.carried(thing) for thing, _ in containers}
        self._open_near = {thing.inside: all_of((opened, self._near(thing))) for thing, opened in containers}
        self._lay_out_sight()
        self.talks = {definition.talk for definition in model.things.values() if definition.talk}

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
            Slot("control", "menu", 0, 0, 0),
        ]
        for name, variable in self.model.variables.items():
            new = Slot(variable.type, name, variable.start, variable.low, variable.high, variable.was)
            number = program.variables[name] = self.add_slot(new)
            if any(variable.open_sides):
                program.overflows[number] = Overflow(*variable.open_sides, overflow(name, variable.place))
        program.health = program.variables.get(story.HEALTH)

    def _lay_out_things(self) -> dict[str, Thing]:
        model = self.model
        starts = dict.fromkeys(model.inventory, CARRIED)
        for id, number in self._holders.items():
            starts.update(dict.fromkeys(model.things[id].holds or (), number))
        for id, number in self._rooms.items():
            room = model.states[id].room
            starts.update(dict.fromkeys(room.things if room else (), number))
        for number, (id, definition) in enumerate(model.things.items()):
            where = self.add_slot(Slot("place", id, starts.get(id, NOWHERE), 0, self._last_place))
            thing = Thing(
                number,
                id,
                definition.name,
                definition.article,
                definition.aliases,
                definition.was,
                definition.is_character,
                definition.keep,
                where,
                definition.forms,
                definition.plural,
            )
            if id in self._holders:
                thing.inside = self._holders[id]
                self.world.places[thing.inside] = thing
            if definition.is_container:
                thing.opened = self.add_slot(Slot("open", id, not definition.closed))
            self.world.things.append(thing)
        return {thing.id: thing for thing in self.world.things}

    def _lay_out_states(self) -> dict[str, State]:
        for number, (id, definition) in enumerate(self.model.states.items()):
            visits = self.add_slot(Slot("visits", id, 0, 0, MAX_NUMBER))
            state = State(
                number,
                id,
                definition.place,
                visits,
                definition.title,
                definition.chapter,
                definition.ending,
                definition.was,
                definition.written,
                definition.rank,
            )
            if definition.room:
                state.room, state.article, state.forms = self._rooms[id], definition.room.article, definition.room.forms
                self.world.places[state.room] = state
            self.program.states.append(state)
        return {state.id: state for state in self.program.states}

    def _lay_out_sight(self) -> None:
        model = self.model
        dark_rooms = {
            self._rooms[id]: self.lower(state.room.dark.expr)
            for id, state in model.states.items()
            if state.room and state.room.dark
        }
        lights = [
            all_of((self._within_reach(self.things[id]), self.lower(definition.light.expr)))
            for id, definition in model.things.items()
            if definition.light
        ]
        self.world.dark = all_of((case(slot(ROOM), dark_rooms), negate(any_of(lights))))
        lit = negate(self.world.dark)
        for thing in self.world.things:
            thing.in_sight = all_of((self._within_reach(thing), any_of((lit, self.has(thing)))))

    def carried(self, thing: Thing) -> Expr:
        return equals(slot(thing.where), CARRIED)

    def has(self, thing: Thing) -> Expr:
        return any_of((self.carried(thing), self._in_container(thing, self._carried_containers)))

    def in_room(self, thing: Thing) -> Expr:
        return all_of((build("==", slot(thing.where), slot(ROOM)), build("!=", slot(ROOM), const(NOWHERE))))

    def _near(self, thing: Thing) -> Expr:
        return self.in_room(thing) if thing.is_character else any_of((self.carried(thing), self.in_room(thing)))

    def _within_reach(self, thing: Thing) -> Expr:
        return any_of((self._near(thing), self._in_container(thing, self._open_near)))

    def _in_container(self, thing: Thing, table: dict[int, Expr]) -> Expr:
        return FALSE if thing.inside else case(slot(thing.where), table)

    def place(self, name: str | None) -> Expr:
        if name is None or name == story.PLAYER:
            return const(NOWHERE if name is None else CARRIED)
        return slot(ROOM) if name == story.HERE else const(self._rooms.get(name) or self._holders[name])

    def text(self, text: Text, path: str = "") -> Text:
        """`path` is that of the event or option whose text it is."""
        return text if is_fixed(text) else rewrite(text, self.lower, self.tallies.get(path))

    def tally(self, path: str, text: Text) -> None:
        """Count the firings of an event or option if this text of its own moves on with them."""
        if not is_fixed(text) and path not in self.tallies and is_counted(text):
            self.tallies[path] = self.add_slot(Slot("tally", path, 0, 0, MAX_NUMBER))
            section, id, *rest = path.split("/")
            for old in self.former.was.get((section[:-1], id.replace("~1", "/").replace("~0", "~")), ()):
                if (section[:-1], old) not in self.former.present:
                    self.former.keys["/".join((path_to(section, old), *rest))] = path

    def lower(self, expr: Expr) -> Expr:
        """An expression with no dice in it, over slots."""
        op = expr.op
        if op == "const":
            return const(expr.value)
        if op == "name":
            if (number := self.program.variables.get(expr.value)) is not None:
                return slot(number)
            if expr.value not in self._formulas:
                self._formulas[expr.value] = self.lower(self.model.meaning(expr))
            return self._formulas[expr.value]
        if op in QUERIES:
            return self._query(op, [arg.value for arg in expr.args])
        if self._asks and op in ("==", "!=") and (comparison := self._compare_answer(expr)):
            return comparison
        return build(op, *map(self.lower, expr.args))

    def _compare_answer(self, expr: Expr) -> Expr | None:
        """If one side is text that the player types, the other is fixed words."""
        left, right = map(self.model.meaning, expr.args)
        answer, words = (right, left) if left.op == "const" else (left, right)
        if answer.op != "name" or not self.model.variables[answer.value].asked:
            return None
        number = self.program.variables[answer.value]
        self.answers.setdefault(number, {}).setdefault(fold(words.value), words.value)
        return build(expr.op, Expr("fold", (slot(number),)), const(fold(words.value)))

    def _query(self, name: str, ids: list[str]) -> Expr:
        match name, *ids:
            case "visits", state:
                self.program.counted.add(self.states[state].visits)
                return slot(self.states[state].visits)
            case "visited", _:
                return build(">", self._query("visits", ids), const(0))
            case "at", state:
                return equals(slot(HERE), self.states[state].number)
            case "at", thing, story.HERE:
                return self.in_room(self.things[thing])
            case "at", thing, place:
                return build("==", slot(self.things[thing].where), self.place(place))
            case "has", thing:
                return self.has(self.things[thing])
            case "opened", thing:
                return slot(self.things[thing].opened or 0)
            case ("dark",):
                return self.world.dark
            case ("won" | "ended",):
                kinds = ("win",) if name == "won" else ("win", "lose", "neutral")
                return case(slot(HERE), {each.number: TRUE for each in self.program.states if each.ending in kinds})
        raise KeyError(name)
