"""What must hold of a core that has been read, beyond the types of its fields."""

from typing import Any, NamedTuple

from storyrunner.core import steps
from storyrunner.core.expression import Expr, Value
from storyrunner.core.operators import OPERATORS, TRUTH, Range, Type
from storyrunner.core.program import CARRIED, CONTROLS, HERE, MENU, ROOM, STACK, Menu, Program, Slot, Thing
from storyrunner.core.steps import Offer, State
from storyrunner.core.text import EMPHASIS, STRONG, Alternatives, Cases, Formatted, Message, Plural, Prose, Varying
from storyrunner.messages.catalogue import originals, split_id, word_ids
from storyrunner.messages.rewording import flaws
from storyrunner.support.words import code

# Each is past what a story can reach. Expressions are shared, so a few lines could otherwise stand for years of work.
_MAX_DEPTH = 250
_MAX_TERMS = 10**8
_MAX_VALUE = 2**10_000
_TYPES: dict[type, Type] = {bool: "flag", int: "number", str: "text"}


class Flaw(Exception):
    """What is wrong, as a clause."""


def need(condition: object, otherwise: str) -> None:
    if not condition:
        raise Flaw(otherwise)


class _Known(NamedTuple):
    type: Type | None
    """None for a `text`, which can only be written to a slot."""
    range: Range = TRUTH
    depth: int = 0
    terms: int = 1


def _constant(value: Value, low: Any, high: Any) -> _Known:
    return _Known(_TYPES[type(value)], (low, high) if type(value) is int else TRUTH)


class Validator:
    def __init__(self, program: Program, rows: dict[type, list[Any]]) -> None:
        self._program = program
        self._rows = rows
        self._known: dict[Expr, _Known] = {}
        self._tables: dict[int, _Known] = {}

    def check(self, record: Any) -> None:
        """Expressions must come after their arguments, and before the steps that use them."""
        slots, world = self._program.slots, self._program.world
        match record:
            case Expr():
                self._known[record] = known = self._infer(record)
                is_small = known.depth <= _MAX_DEPTH and known.terms <= _MAX_TERMS
                need(is_small and max(map(abs, known.range)) <= _MAX_VALUE, "this expression is too large")
            case Program():
                self._check_story(record)
            case Slot(kind, _, start, low, high):
                wanted = {"flag": bool, "once": bool, "open": bool, "text": str, "control": type(start)}.get(kind, int)
                need(
                    type(start) is wanted and (isinstance(start, str) or low <= start <= high),
                    "its `start` does not fit",
                )
            case State():
                need(slots[record.visits].kind == "visits", "its `visits` is another kind of slot")
                need(not record.room or world.places.get(record.room) is record, "its `room` is not among the places")
                stop = record.stop
                need(isinstance(stop, steps.Wait | steps.End) and stop.state is record, "it has the wrong `stop`")
            case Thing():
                need(slots[record.where].kind == "place", "its `where` is another kind of slot")
                need(
                    record.opened is None or slots[record.opened].kind == "open", "its `opened` is another kind of slot"
                )
            case Offer():
                need(record.label or record.commands, "it has neither a label nor a command")
                can_ask = record.ask is None or slots[record.ask].kind in ("text", "number")
                need(can_ask, "it asks for a slot that is not text or a number")
            case Menu(wait):
                need(isinstance(wait, steps.Wait) and wait.around, "its `wait` is not that of a nested menu")
            case steps.Assign():
                for number, expr in record.writes:
                    fits = (self._known[expr].type or "text") == self._slot(number).type
                    need(fits and number != HERE, f"slot {number} cannot take that value")
            case steps.Switch():
                # The slot of a remembered place is tested for 0 first, and a story with no `return` has no such step.
                values = range(record.slot == STACK[0], slots[record.slot].high + 1)
                # The one that opens a nested menu has only the states where its option is offered.
                opens = record.slot == HERE and all(isinstance(step, steps.Assign) for step in record.targets.values())
                is_whole = (opens and self._program.menus) or all(map(record.targets.get, values))
                need(record.slot in (HERE, STACK[0], MENU) and is_whole, "a target is missing")
            case steps.Chance():
                need(0 < record.odds < 1, "its `odds` should be between 0 and 1")
            case steps.Roll():
                need(0 < record.count <= 100 and 0 < record.sides <= 1000, "dice are from 1d1 to 100d1000")
                need(slots[record.slot].kind == "dice", "its `slot` is not for dice")
            case steps.Arm():
                need(record.weight > 0, "its `weight` should be above 0")
            case steps.Fail():
                self.check(record.cause._replace(id=f"{record.cause.id}_help"))
            case Prose(runs):
                need(all(0 <= style <= EMPHASIS + STRONG for _, style in runs), "it has an unknown style")
                need(all(run.written for run, _ in runs if isinstance(run, Expr)), "an insert has no `written`")
            case Varying() | Alternatives():
                need(record.texts, "it has no texts")
            case Cases(conditions, texts):
                need(len(texts) == len(conditions) + 1, "it should have one text more than it has conditions")
            case Plural(count, texts):
                need(texts and self._known[count].type == "number", "it needs a number and texts")
            case Formatted("meter", value):
                need(value.op == "slot" and slots[value.value].kind == "number", "a meter needs a number's slot")
            case Message():
                try:
                    str(record)
                except (KeyError, AttributeError, TypeError):
                    raise Flaw("the catalogue has no such entry, or its holes do not fit") from None

    def _check_story(self, program: Program) -> None:
        slots, places = program.slots, program.world.places
        for listed, kind in ((program.states, State), (program.world.things, Thing)):
            rows = self._rows[kind]
            in_order = listed == rows and all(row.number == position for position, row in enumerate(rows))
            need(in_order, "its states and things should be listed in the order of their numbers")
        count, menus, last_place = len(program.states), len(program.menus), CARRIED + len(places)
        highs = [count - 1, 1, last_place, 1, *(2 * count + menus for _ in STACK), menus]
        controls = [(each.kind, each.low, each.high, isinstance(each.start, int)) for each in slots[:CONTROLS]]
        need(controls == [("control", 0, high, True) for high in highs], "it lacks the slots that every story has")
        need(sorted(places) == [*range(CARRIED + 1, last_place + 1)], "its places should be numbered from 2")
        need(all(each.high == slots[ROOM].high for each in slots if each.kind == "place"), "a place is out of range")
        need(all(slots[number].kind in _TYPES.values() for number in program.variables.values()), "a variable is wrong")
        need(program.health is None or slots[program.health].kind == "number", "its `health` is not a number")
        forms, entries = {form for thing in program.world.things for form in thing.forms or ()}, originals()
        for id, words in (program.messages or {}).items():
            entry = entries.get(split_id(id)[0])
            need(not any(flaws(entry, words, forms)) if entry else id in word_ids(), f"its message {code(id)} is wrong")
        need(isinstance(program.start, steps.Enter), "it should start by entering a state")

    def _slot(self, number: int) -> _Known:
        slot = self._program.slots[number]
        return _constant(slot.start, slot.low, slot.high)

    def _infer(self, expr: Expr) -> _Known:
        op, value = expr.op, expr.value
        if op in ("const", "slot", "text"):
            return (
                _Known(None) if op == "text" else self._slot(value) if op == "slot" else _constant(value, value, value)
            )
        args = [self._known[arg] for arg in expr.args]
        if op == "case":
            if id(value) not in self._tables:
                rows = [self._known[row] for row in value.values()]
                need(rows and all(row.type == "flag" for row in rows), "a table should hold conditions")
                self._tables[id(value)] = _Known("flag", TRUTH, max(r.depth for r in rows), max(r.terms for r in rows))
            args.append(self._tables[id(value)])
        if op == "fold":
            need(expr.args[0].op == "slot" and args[0].type == "text", "`fold` has the wrong arguments")
            return _Known("text", depth=1)
        if op in ("case", "after"):
            wants: Any = ("number", "flag", "flag") if op == "case" else ("flag", self._slot(value).type)
            gives: Any = "flag"
        else:
            wants, gives = OPERATORS[op].wants(len(args)), OPERATORS[op].gives
        any_type = (args[-1].type or "text") if args else None
        need([arg.type for arg in args] == [kind or any_type for kind in wants], f"`{op}` has the wrong arguments")
        span = TRUTH if gives == "flag" else OPERATORS[op].range(*(arg.range for arg in args))
        return _Known(gives or any_type, span, 1 + max(arg.depth for arg in args), sum(arg.terms for arg in args))
