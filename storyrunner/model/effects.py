"""Reading effects, and working out which undeclared names are flags."""

import re
from collections.abc import Iterator

from storyrunner.core.expression import Expr, const
from storyrunner.core.text import expressions, literal
from storyrunner.model import keys
from storyrunner.model.fields import TRUTHS, Fields
from storyrunner.model.lints.amounts import check_amount, check_new_value
from storyrunner.model.lints.punctuation import corrected
from storyrunner.model.lints.stray_dashes import has_braces
from storyrunner.model.story import HEALTH, HERE, PLAYER, Effect, Formula, Model, Variable
from storyrunner.model.text_reading import TextReader
from storyrunner.model.type_checking import NOUNS, TRUTH_OPERATORS
from storyrunner.model.variables import bounds_help, declare
from storyrunner.support.words import code, nfc
from storyrunner.syntax.expressions import MAX_VALUE
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, elements, is_null

_KEYS = frozenset(keys.EFFECTS)
_PERCENT = re.compile(r"%?\s*([-+]?)\s*([0-9]{1,18}(?:\.[0-9]{1,18})?)\s*%?")
_ZERO = re.compile(r"[-+]?\s*0+")


class EffectReader:
    def __init__(self, reader: TextReader) -> None:
        self.reader = reader
        self.log = reader.log
        self.variables = reader.model.variables
        self.formulas = reader.model.formulas
        self._undeclared: list[tuple[Effect, str | None]] = []

    def read(self, fields: Fields) -> tuple[Effect, ...]:
        if _KEYS.isdisjoint(fields):
            return ()
        effects = tuple(each for key in fields if key in _KEYS for each in self._effects(key, fields[key]) if each)
        if len(effects) > 1:
            self._check_order(effects)
        return effects

    def _effects(self, key: str, node: Node) -> Iterator[Effect | None]:
        reader = self.reader
        if key == "set":
            for element in elements(node):
                if isinstance(element, Mapping):
                    self._check_indentation(element)
                    yield from (self._set(name, *entry) for name, entry in element.entries.items())
                elif flag := reader.scalar(element, "the name of a flag"):
                    yield self._flag(flag, True)
        elif key == "clear":
            yield from (self._flag(flag, False) for flag in reader.scalars(node, "the name of a flag"))
        elif key == "add":
            yield from (self._add(name, *entry) for name, entry in reader.entries(node, "gold: 5"))
        elif key == "fair":
            yield from (self._fair(name, *entry) for name, entry in reader.entries(node, "charm: 20"))
        elif key == "health":
            yield self._add(HEALTH, node, node)
        elif key == "move":
            yield from (self._move(id, *entry) for id, entry in reader.entries(node, "key: cellar"))
        else:
            assert key in ("give", "remove"), key
            for id in reader.scalars(node, "the id of a thing"):
                if thing := reader.names.thing(nfc(id.text), id, "item" if key == "give" else "item or character"):
                    yield Effect("move", thing.id, id, destination=PLAYER if key == "give" else None)

    def _flag(self, node: Scalar, value: bool) -> Effect | None:
        name = nfc(node.text)
        variable = self.variables.get(name)
        self.reader.names.note("flag", name, node)
        if not variable and name == HEALTH:
            self.reader.names.variable(name, node)
        elif not variable:
            declare(self.reader, Variable(name, node, "flag", False))
        elif variable.type != "flag":
            message = f"{code(name)} is {NOUNS[variable.type]}, not a flag."
            help = f"Give it a value, as in `set: {{{name}: 0}}`."
            if (start := TRUTHS.get(str(variable.start).lower())) is not None:
                help = f"Under `vars`, only `true` and `false` start a flag: write `{name}: {str(start).lower()}`."
            self.log.add("bad-value", node, message, help)
        return Effect("set", name, node, Formula(const(value), "true" if value else "false", node))

    def _set(self, name: str, key: Scalar, value: Node) -> Effect | None:
        variable = self.variables.get(name)
        self.reader.names.note("variable", name, key)
        if is_null(value):
            self.log.add("bad-value", key, f"{code(name)} is given no value.", "Write its new value after the colon.")
            return None
        if variable and isinstance(value, Scalar):
            check_new_value(variable, value, self.log)
        if variable and variable.type == "text":
            text = self.reader.text(self.reader.misread.text(value))
            variable.free |= literal(text) is None
            return Effect("set", name, key, text=text)
        formula = self.reader.formula(value, variable.type if variable else None, "rolled")
        if not formula:
            return None
        effect = Effect("set", name, key, formula)
        if not variable and formula.expr.op == "unreadable":
            self.reader.lost.append(key)
        elif not variable:
            self._undeclared.append((effect, self.log.state))
        return effect

    def _check_indentation(self, values: Mapping) -> None:
        for name in ("once", "return", "ending"):
            if name in values.entries and name not in self.variables and not has_braces(values):
                message = f"`{name}` is indented under `set`, so it would be the name of a flag."
                help = f"Line it up with `set`. If it is a flag, list it: `flags: [{name}]`."
                self.log.add("bad-value", values.entries[name][0], message, help)

    def _add(self, name: str, key: Node, value: Node) -> Effect | None:
        formula = self.reader.formula(value, "number", "rolled")
        variable = self.reader.names.variable(name, key)
        if variable and variable.type != "number":
            message = f"{code(name)} is {NOUNS[variable.type]}, so nothing can be added to it."
            self.log.add("bad-value", key, message, f"Use `set`, or make it a number under `vars`: `{name}: 0`.")
        elif variable and formula and _ZERO.fullmatch(formula.written):
            help = f"To make it 0, write `set: {{{name}: 0}}`."
            self.log.add("no-effect", value, f"This adds 0 to {code(name)}, which changes nothing.", help)
        elif variable and isinstance(value, Scalar):
            check_amount(variable, value, self.log)
        return Effect("add", name, key, formula) if formula else None

    def _fair(self, name: str, key: Scalar, value: Node) -> Effect | None:
        variable = self.reader.names.variable(name, key)
        if variable and (variable.type != "number" or any(variable.open_sides)):
            message = f"`fair` moves a number towards its `min` or `max`, but {code(name)} does not have both."
            self.log.add("bad-value", key, message, bounds_help(variable))
        elif variable and (variable.high - variable.low) * 100 > MAX_VALUE:
            self.log.stop("limit", key, "This value could pass ±2⁶².", "Give it a smaller `min` and `max`.")
        if isinstance(value, Scalar) and (percent := _PERCENT.fullmatch(value.text.strip())):
            size = float(percent[2])
            if "%" in value.text or "." in value.text or size > 100:
                meant = round(size * 100 if size < 1 and "%" not in value.text else min(size, 100))
                help = corrected(value, f"{percent[1]}{meant}", "Write {}.")
                self.reader.wrong(value, "a whole number from -100 to 100", help)
                return None
        formula = self.reader.formula(value, "number", "rolled")
        return Effect("fair", name, key, formula) if formula else None

    def _move(self, id: str, key: Scalar, value: Node) -> Effect | None:
        model, names = self.reader.model, self.reader.names
        thing, destination = names.thing(id, key), self.reader.id(value)
        if destination is not None:
            names.place(destination, value)
        if not thing or destination is None:
            return None
        is_room = destination == HERE or (destination in model.states and model.states[destination].room)
        holder = None if is_room or destination == PLAYER else model.things.get(destination)
        if thing.is_character and (holder or destination == PLAYER):
            message = f"{code(id)} is a character, and can only be in a room."
            self.log.add("bad-value", value, message, "Name a room, or `here`.")
        elif thing.is_container and holder and holder.is_container:
            message = f"{code(id)} is a container, and cannot go inside another."
            self.log.add("bad-value", value, message, "Move it to a room, a character or `player`.")
        return Effect("move", id, key, destination=destination)

    def _check_order(self, effects: tuple[Effect, ...]) -> None:
        help = "Effects side by side happen at once. Move the later one into an event under `then` or `events`."
        written: dict[tuple[bool, str], Effect] = {}
        for effect in effects:
            if written.setdefault((effect.kind == "move", effect.name), effect) is not effect:
                self.log.add("effect-order", effect.place, f"{code(effect.name)} is changed twice here.", help)
        changed = {name for is_thing, name in written if not is_thing}
        for effect in effects:
            exprs = (effect.formula.expr,) if effect.formula else expressions(effect.text)
            for name in (part.value for expr in exprs for part in expr.walk() if part.op == "name"):
                named = self.formulas.get(name)
                if clashes := (changed & (named.variables if named else {name})) - {effect.name}:
                    through = f" through the formula {code(name)}" if named else ""
                    message = f"This uses {code(min(clashes))}{through}, which an effect beside it changes."
                    self.log.add(
                        "effect-order", effect.formula.place if effect.formula else effect.place, message, help
                    )
                    return

    def settle_flags(self) -> None:
        """An undeclared name that is given a truth value is a flag. One flag may show another to be one."""
        waiting: dict[str, list[Effect]] = {}
        pending = [effect for effect, _ in reversed(self._undeclared)]
        while pending:
            effect = pending.pop()
            assert effect.formula
            value = _outcome(effect.formula.expr, self.reader.model)
            if effect.name in self.variables or effect.name in self.formulas or effect.name == HEALTH:
                continue
            if value.op == "name" and value.value not in self.variables:
                waiting.setdefault(value.value, []).append(effect)
            elif self._is_truth(value):
                declare(self.reader, Variable(effect.name, effect.place, "flag", False))
                pending += waiting.pop(effect.name, ())
        for effect, state in self._undeclared:
            self.log.state = state
            assert effect.formula
            if self.reader.names.variable(effect.name, effect.place):
                self.reader.require(effect.formula, "flag")
            elif effect.formula.expr.op == "name":
                # The value is most likely text for this missing variable, not a second unknown name.
                self.reader.forget(effect.formula)
        self.log.state = None

    def _is_truth(self, value: Expr) -> bool:
        if value.op == "name":
            return self.variables[value.value].type == "flag"
        return value.op in TRUTH_OPERATORS or isinstance(value.value, bool)


def _outcome(expr: Expr, model: Model) -> Expr:
    """A part of the expression that has its type, and shows it if any part does."""
    if (expr := model.meaning(expr)).op != "if":
        return expr
    first = _outcome(expr.args[1], model)
    return _outcome(expr.args[2], model) if first.op == "name" else first
