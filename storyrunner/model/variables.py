"""Reading `health`, `flags` and `vars`."""

import re

from storyrunner.core.limits import MAX_NUMBER
from storyrunner.model import keys
from storyrunner.model.fields import WHOLE, Fields
from storyrunner.model.lints.punctuation import corrected
from storyrunner.model.story import HEALTH, Variable
from storyrunner.model.text_reading import TextReader
from storyrunner.support.places import Place
from storyrunner.support.words import code, nfc
from storyrunner.syntax.expressions import is_name
from storyrunner.syntax.numerals import whole_meant
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, elements, is_null

_USUAL_HEALTH = 100
_NOT_WHOLE = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+,[0-9]{1,2})|[0-9]*d[0-9]+(\s*[-+*]\s*[0-9d]+)*")


def read_health(reader: TextReader, node: Node) -> None:
    if isinstance(node, Mapping):
        fields = reader.fields(node, keys.HEALTH)
        reader.model.health_name = reader.line(fields.get("name")) or None
        most = _USUAL_HEALTH if fields.keys() == {"name"} else reader.whole(fields.get("max"), 1)
        start = reader.whole(fields.get("start"), 1) or most or 1
        if not fields and node.entries.keys() <= keys.HEALTH.keys.keys():
            reader.log.add("bad-value", node, "Health needs a start.", "Write it like `health: 100`.")
        elif start > (most or MAX_NUMBER):
            message = f"Health starts above its `max` of {most or MAX_NUMBER:,}."
            reader.log.add("bad-value", node, message, "Raise the `max`.")
    elif isinstance(node, Scalar) and node.text.isalpha() and node.text.istitle():
        start = most = _USUAL_HEALTH
        reader.wrong(node, "a whole number", corrected(node, f"{{name: {node.text}}}", "To rename health, write {}."))
    else:
        start = most = reader.whole(node, 1) or 1
    high = most or MAX_NUMBER
    health = Variable(HEALTH, node, "number", start, -high, high, read=True, open_sides=(not most, not most))
    reader.model.variables[HEALTH] = health


def read_flags(reader: TextReader, node: Node | None) -> None:
    for element in elements(node):
        if isinstance(element, Mapping):
            for name, (key, value) in element.entries.items():
                fields: Fields = reader.fields(value, keys.FLAG) if isinstance(value, Mapping) else {"start": value}
                start = "start" in fields and not is_null(fields["start"]) and reader.truth(fields["start"])
                _declare_with_history(reader, Variable(name, key, "flag", start), fields)
        elif flag := reader.scalar(element, "the name of a flag"):
            declare(reader, Variable(nfc(flag.text), flag, "flag", False))


def read_vars(reader: TextReader, node: Node | None) -> None:
    for name, (key, value) in reader.entries(node, "gold: 10"):
        if isinstance(value, Mapping):
            fields = reader.fields(value, keys.VARIABLE)
        elif is_null(value):
            help = f'Give it one, as in `{name}: 0`, `{name}: false` or `{name}: ""`.'
            reader.log.add("bad-value", key, f"{code(name)} has no start value.", help)
            reader.lost.append(key)
            continue
        else:
            fields = {"start": value}
        _declare_with_history(reader, _variable(reader, name, key, fields), fields)


def _declare_with_history(reader: TextReader, variable: Variable, fields: Fields) -> None:
    variable.was = reader.ids(fields.get("was"))
    if rank := reader.id(fields.get("rolls_as")):
        reader.model.rolls_as[False, variable.name] = rank
    declare(reader, variable)


def _variable(reader: TextReader, name: str, key: Scalar, fields: Fields) -> Variable:
    start = reader.scalar(fields.get("start"), "a start value")
    written = start.text.strip() if start else "0"
    kind = reader.word(fields.get("type"), ("number", "flag", "text"))
    if start and not kind and (fix := _start_meant(start, written)):
        reader.wrong(start, "a whole number, a truth value or text", fix)
        kind, start = "number", None
    kind = kind or (
        "number" if WHOLE.fullmatch(written) else "flag" if written.lower() in ("true", "false") else "text"
    )
    if kind == "number":
        return _number(reader, name, key, start, fields)
    if bound := fields.get("min") or fields.get("max"):
        message = f"{code(name)} is {'text' if kind == 'text' else 'a flag'}, so it has no `min` or `max`."
        reader.log.add("bad-value", bound, message, "Remove the bounds, or start it at a whole number.")
    if kind == "flag":
        return Variable(name, key, "flag", reader.truth(start))
    return Variable(name, key, "text", nfc(reader.line(start) or ""))


def _start_meant(start: Scalar, written: str) -> str | None:
    """How to mend a start that looks like a number, but would be read as text or as another number."""
    otherwise = " If this is only text, add `type: text`."
    if start.style and re.fullmatch("0[0-9]+", written):
        return corrected(start, written.lstrip("0") or "0", "A number has no 0 at its start: {}." + otherwise)
    if start.style and "." not in written and "d" not in written:
        return None
    if meant := whole_meant(written):
        return corrected(start, meant, "Write only digits: {}." + otherwise)
    if _NOT_WHOLE.fullmatch(written):
        help = "Roll dice with `set` in the first state." if "d" in written else "Count in a smaller unit."
        return help + otherwise
    return None


def _number(reader: TextReader, name: str, key: Scalar, start: Scalar | None, fields: Fields) -> Variable:
    low, high, value = reader.whole(fields.get("min")), reader.whole(fields.get("max")), reader.whole(start)
    open_sides = (low is None, high is None)
    low = -MAX_NUMBER if low is None else low
    high = MAX_NUMBER if high is None else high
    if low > high:
        message = f"The `min` of {code(name)}, {low:,}, is above its `max`, {high:,}."
        reader.log.add("bad-value", key, message, "Swap them, or raise the `max`.")
        low, high = high, low
    elif start and value is not None and not low <= value <= high:
        message = f"{code(name)} starts outside its range, which is {low:,} to {high:,}."
        reader.log.add("bad-value", start, message, "Change the start, or give it a wider `min` and `max`.")
    return Variable(name, key, "number", min(max(value or 0, low), high), low, high, open_sides=open_sides)


def declare(reader: TextReader, variable: Variable) -> None:
    name, known = variable.name, reader.model.variables
    if name == HEALTH:
        help = "Write `health: 100` at the top level, or choose another name."
        reader.log.add("bad-value", variable.place, "`health` is built in, and is not declared here.", help)
        variable.read = True
    elif not is_name(name):
        message = f"{code(name)} cannot be the name of a flag or a variable."
        help = "Use letters, digits and `_`, as in `met_king`, but no word of the language and no dice."
        if "," in name:
            help = f"To name several, put them in square brackets: {code(f'[{name}]')}."
        elif "=" in name:
            help = "To give a value, write it like `set: {gold: 5}`."
        reader.log.add("bad-value", variable.place, message, help)
        variable.read = True
        reader.lost.append(variable.place)
    elif name in reader.model.formulas:
        reader.names.variable(name, variable.place)
        return
    elif name in known:
        report_twice(reader, name, variable.place, known[name].place)
    known.setdefault(name, variable)


def bounds_help(variable: Variable) -> str:
    """How to give it a `min` and a `max`, keeping what it has."""
    start = variable.start if variable.type == "number" else 0
    below, above = variable.open_sides if variable.type == "number" else (True, True)
    low, high = min(0, int(start)) if below else variable.low, max(100, int(start)) if above else variable.high
    if variable.name == HEALTH:
        return f"Write `health: {{start: {start}, max: {high}}}`."
    return f"Under `vars`, write {code(f'{variable.name}: {{start: {start}, min: {low}, max: {high}}}')}."


def report_twice(reader: TextReader, name: str, place: Place, first: Place) -> None:
    message = f"{code(name)} is already defined, at {first}."
    reader.log.add("duplicate-key", place, message, "Rename or remove one of the two.")
