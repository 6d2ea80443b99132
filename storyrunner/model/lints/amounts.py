"""Sums under `set` and `add` that say something else than they seem to. In quotes, they are taken as meant."""

import re

from storyrunner.findings.finding import Log
from storyrunner.model.lints.punctuation import corrected
from storyrunner.model.story import HEALTH, Variable
from storyrunner.support.words import code
from storyrunner.syntax.numerals import dice_meant
from storyrunner.syntax.yaml.nodes import Scalar

_FRACTION = re.compile(r"-?([0-9]{1,3})/([0-9]{1,3})")
_PLUS = re.compile(r"\+\s*([0-9]+)")
_CHANGE = re.compile(r"(\w+)\s*([-+])\s*([0-9]*d?[0-9]+)")


def check_amount(variable: Variable, value: Scalar, log: Log) -> None:
    name, written = variable.name, "" if value.style else value.text
    if (own := _CHANGE.fullmatch(written)) and own[1] == name:
        help = corrected(value, own[2].strip("+") + own[3], "Write only the change: {}.")
        log.add("bad-value", value, f"This adds all of {code(written)} to {code(name)}.", help)
    elif (part := _FRACTION.fullmatch(written)) and int(part[1]) < int(part[2]):
        help = corrected(value, f"{name} * {written}", "Count in a smaller unit. For a part of it, write {}.")
        log.add("bad-value", value, f"Numbers are whole, so {code(written)} is rounded down.", help)
    else:
        _check_range(written, value, log)


def check_new_value(variable: Variable, value: Scalar, log: Log) -> None:
    name, written = variable.name, "" if value.style else value.text
    if variable.type == "text" and (own := _CHANGE.fullmatch(written)) and own[1] == name:
        message = f"{code(name)} is text, so it would become these very words."
        log.add("bad-value", value, message, f"Start it at a whole number under `vars`: `{name}: 0`.")
    elif variable.type == "number":
        _check_range(written, value, log)
        # On a small scale with two sides, such as a mood, `+2` is a value.
        if (plus := _PLUS.fullmatch(written)) and (name == HEALTH or not -1000 <= variable.low < 0):
            help = f"Write {code(f'add: {{{name}: {plus[1]}}}')} to add. Otherwise leave out the `+`."
            log.add("bad-value", value, f"`set` replaces the value, so this makes {code(name)} {plus[1]}.", help)


def _check_range(written: str, value: Scalar, log: Log) -> None:
    if roll := dice_meant(written):
        help = corrected(value, roll, "For a number between the two, roll a die: {}.")
        log.add("bad-value", value, f"{code(written)} is a subtraction, not a range.", help)
