"""Invent a story's flags and variables, and well-typed expressions and text over them."""

import random

MOODS = ["calm", "cross", "very sad"]
# Binding strength, so that brackets are left out wherever precedence allows.
IF, OR, AND, NOT, COMPARE, SUM, PRODUCT, SIGN, TERM = range(9)


class Luck(random.Random):
    def maybe(self, chance):
        return self.random() < chance

    def one(self, *choices):
        return self.choice(choices)

    def some(self, choices, most):
        """From one to `most` of them."""
        return self.sample(choices, min(len(choices), self.randint(1, most)))

    def alone(self, elements):
        """A list, or sometimes its only element."""
        return elements[0] if len(elements) == 1 and self.maybe(0.6) else elements

    def truth(self, value):
        return self.one(value, value, *(("yes", "On", "TRUE") if value else ("no", "Off", "FALSE")))


def quoted(id):
    return id if id.isidentifier() or id.isdigit() else f'"{id}"'


def bracketed(expression, least):
    text, strength = expression
    return text if strength >= least else f"({text})"


def joined(left, operator, right, strength):
    first = bracketed(left, strength + (strength == COMPARE))
    return f"{first} {operator} {bracketed(right, strength + 1)}", strength


class Expressions:
    """The `_` methods return (text, binding strength)."""

    def __init__(self, luck, features, states):
        self.luck = luck
        self.features = features
        self.states = states
        crowded = "world" in features
        self.flags = luck.some(["brave", "oath", "wet", "café", "ключ"], 2 if crowded else 3)
        self.numbers = {}  # name -> (min, max)
        if "numbers" in features:
            for name in luck.some(["gold", "skill", "tide"], 1 if crowded else 2):
                self.numbers[name] = luck.one((0, 2), (0, 3), (0, 5), (1, 3), (-2, 2), (-3, -1))
        self.counters = {}  # name -> how it is written
        if "counters" in features:
            name = luck.one("steps", "score")
            self.counters[name] = luck.one("guarded", "guarded", "once", "growing", "growing to a maximum")
        self.counted = luck.some(states, 1 if crowded else 2) if "visits" in features else []
        self.world_terms = []  # conditions about things

    def condition(self, rolls=False, without=()):
        """With `rolls`, dice and division by zero are allowed. No term has a word of `without` in it."""
        return self._truth(self.luck.one(0, 0, 0, 1, 1, 2), rolls, without)[0]

    def number(self, rolls=False, without=()):
        return self._number(self.luck.one(0, 1, 1, 2), rolls, without)[0]

    def _truth(self, depth, rolls, without):
        luck = self.luck

        def part():
            return self._truth(depth - 1, rolls, without)

        if depth <= 0:
            term = self._test(rolls, without)
            return (f"not {bracketed(term, NOT)}", NOT) if luck.maybe(0.3) else term
        match luck.one("and", "and", "or", "or", "or", "not", "same", "if"):
            case "and":
                return joined(part(), "and", part(), AND)
            case "or":
                return joined(part(), "or", part(), OR)
            case "not":
                return f"not {bracketed(part(), NOT)}", NOT
            case "same":
                return joined(part(), luck.one("==", "!="), part(), COMPARE)
        return self._either(part(), part(), part())

    def _either(self, yes, condition, no):
        return f"{bracketed(yes, OR)} if {bracketed(condition, OR)} else {bracketed(no, IF)}", IF

    def _test(self, rolls, without):
        luck = self.luck
        sign = luck.one("==", "!=", "<", "<=", ">", ">=")
        if (self.numbers or (rolls and "dice" in self.features)) and luck.maybe(0.4):
            left = self._number(luck.one(0, 0, 1, 1, 2), rolls, without)
            right = self._number(0, rolls, without) if luck.maybe(0.3) else (str(luck.randint(0, 3)), TERM)
            return joined(left, sign, right, COMPARE)
        terms = [*self.flags, *self.flags, *luck.sample(self.world_terms, min(5, len(self.world_terms)))]
        terms += [f"visited({quoted(state)})" for state in self.counted]
        if luck.maybe(0.3):
            terms += [f"at({quoted(luck.choice(self.states))})", luck.one("true", "false")]
        tests = [f"{name} {sign} {luck.randint(0, 4)}" for name in [*self.counters] * 3]
        for state in self.counted:
            tests.append(f"visits({quoted(state)}) {sign} {luck.randint(1, 2)}")
            tests.append(f"{luck.randint(0, 2)} {sign} visits({quoted(state)})")
        if "health" in self.features:
            tests.append(f"health {sign} {luck.randint(0, 3)}")
        if "text" in self.features:
            mood = luck.choice([*MOODS, "glad"])
            tests += [f'mood == "{mood}"', f"'{mood}' != mood"]
        tests = [(term, TERM) for term in terms] + [(test, COMPARE) for test in tests]
        allowed = [test for test in tests if not any(word in test[0] for word in without)]
        return luck.choice(allowed or [("true", TERM)])

    def _number(self, depth, rolls, without):
        luck = self.luck

        def part():
            return self._number(luck.randrange(depth), rolls, without)

        if depth == 0:
            terms = [*self.numbers] * 3 + [str(luck.randint(0, 3))]
            terms += [name for name, kind in self.counters.items() if kind in ("guarded", "once")]
            terms += [f"min(visits({quoted(state)}), 2)" for state in self.counted]
            terms += ["health"] * ("health" in self.features)
            if rolls and "dice" in self.features:
                terms += ["d2", "d3", luck.one("1d4", "2d2", "2d3", "d6")]
            return luck.choice([term for term in terms if not any(word in term for word in without)]), TERM
        match form := luck.one("+", "+", "-", "-", "*", "/", "%", "min", "max", "sign", "if"):
            case "+" | "-":
                return joined(part(), form, part(), SUM)
            case "*":
                # One factor is a plain term, so that no product of unbounded counters nears the limit.
                return joined(part(), form, self._number(0, rolls, without), PRODUCT)
            case "/" | "%":
                return joined(part(), form, self._divisor(rolls, without), PRODUCT)
            case "min" | "max":
                return f"{form}({part()[0]}, {part()[0]})", TERM
            case "sign":
                return luck.one("-", "-", "+") + bracketed(part(), TERM), SIGN
        return self._either(part(), self._truth(0, rolls, without), part())

    def _divisor(self, rolls, without):
        risky = rolls and "division" in self.features
        names = [name for name, (low, high) in self.numbers.items() if risky or not low <= 0 <= high]
        choices = [(name, TERM) for name in names * 3 if name not in without]
        if risky and "dice" in self.features:
            choices.append(("d3 - 1", SUM))
        return self.luck.choice([*choices, ("2", TERM), ("3", TERM), ("-2", SIGN)])

    def risky_number(self, without):
        """A quotient that may fault, or that only a guard keeps from it."""
        top, bottom = self._number(0, True, without), self._divisor(True, without)
        quotient = joined(top, self.luck.one("/", "%"), bottom, PRODUCT)
        if self.luck.maybe(0.5):
            return quotient[0]
        return self._either(quotient, joined(bottom, "!=", ("0", TERM), COMPARE), ("1", TERM))[0]

    def risky_condition(self):
        name = self.luck.choice(list(self.numbers))
        return self.luck.one("", f"{name} != 0 and ", f"{name} == 0 or ") + f"4 / {name} >= 2"

    def text(self):
        luck = self.luck
        shown = [*self.flags, *self.numbers, *self.counters, self.number()]
        shown += ["hero", "mood"] * ("text" in self.features) + ["tally"] * ("dead" in self.features)
        plain = luck.one(
            "Rain falls.",
            "A *thin* wind, and **thunder**.",
            "Someone has chalked {{this}} here.",
            f"The slate reads {{{luck.choice(shown)}}}.",
            f"You have been here {{visits({quoted(luck.choice(self.states))})}} times.",
        )
        if luck.maybe(0.75):
            return plain
        return [
            plain,
            luck.one(
                {"if": self.condition(), "text": "It is so.", "else": "It is not so."},
                {"one_of": ["A crow calls.", "A dog barks."]},
            ),
        ]
