"""Add nested options, questions, formulas, live text and the like to a plot that has been written out."""

from tests.oracle.story import listed

PASSWORDS = ["Swordfish", "open sesame", "Straße"]
LIVE_TEXTS = [
    "{sequence: First. | Second. | Last.}",
    "It is {cycle: day | night}.",
    "You hear {shuffle: a bell | a cart | *nothing*}, then {random: rain | wind}.",
    "You have {plural stake: a chip | chips}, {capital(word)}.",
    "{if keen}Go{if stake > 1} *now*{end}.{else if stake == 0}Rest, {word}.{else}Wait.{end}",
]


class Extras:
    def __init__(self, plot, story):
        self.plot, self.story = plot, story
        self.luck, self.events, self.expressions = plot.luck, plot.events, plot.expressions
        self.features = {feature for feature in ("nested", "number", "word", "fair") if self.luck.maybe(0.45)}
        self.features = self.features or {"nested"}

    def add(self):
        luck, story = self.luck, self.story
        low, high = luck.one((0, 2), (1, 3), (-1, 1), (0, 4))
        story["vars"] = story.get("vars", {}) | {
            "stake": {"start": luck.randint(low, high), "min": low, "max": high},
            "word": luck.one("Nobody", "SWORDFISH"),
        }
        story["formulas"] = {
            "keen": luck.one("odds > 2", f"odds >= 1 and ({self.expressions.condition()})"),
            "odds": luck.one("stake * 2", f"stake + ({self.expressions.number()})"),
        }
        for id, state in story["states"].items():
            ways = self.plot.ways_from(id)
            for option in _written(state.get("options")):
                self._enrich(option, ways, depth=2)
            for option in _written(state.get("exits")):
                self._enrich(option, ways, depth=luck.maybe(0.3))
            if "text" not in state and luck.maybe(0.3):
                state["text"] = luck.choice(LIVE_TEXTS)
            if "ending" in state and luck.maybe(0.4):
                state["rank"] = luck.randint(1, 3)
        things = [*story.get("items", {}).values(), *story.get("characters", {}).values()]
        for owner in [story, *(thing for thing in things if isinstance(thing, dict))]:
            for option in _written(owner.get("options")):
                self._enrich(option, self.plot.ways_from(None), depth=1)
        if story.get("items") and luck.maybe(0.7):
            story["carry"] = max(luck.randint(1, 2), len(listed(story.get("inventory"))))
        if luck.maybe(0.2):
            story["pages"] = {"sheet": {"title": "Your sheet", "text": luck.choice(LIVE_TEXTS[3:])}}
        return story

    def _condition(self):
        luck = self.luck
        tests = [self.expressions.condition(), "keen", "not keen", f"odds {luck.one('<', '==', '>=')} 2"]
        tests += [f"stake {luck.one('==', '!=', '>')} {luck.randint(0, 2)}"] * 3 * ("number" in self.features)
        if "word" in self.features:
            word = luck.choice(PASSWORDS)
            tests += [f'word == "{word}"', f'word == "{word.upper()}"', f'"{word}" != word'] * 2
        return luck.choice(tests)

    def _enrich(self, option, ways, depth):
        luck = self.luck
        if luck.maybe(0.12):
            option["visible"] = self._condition()
        if "if" not in option and luck.maybe(0.12):
            option["if"] = self._condition()
        asked = ["stake"] * ("number" in self.features) + ["word"] * ("word" in self.features)
        if not option.keys() & {"ask", "set", "add", "clear", "health", "give", "remove", "move"}:
            if asked and luck.maybe(0.45):
                option["ask"] = luck.choice(asked)
            elif "fair" in self.features and luck.maybe(0.5):
                option["fair"] = {"stake": luck.one(50, -50, 34, -75, 100, 20, "d2 * 150 - 190")}
            elif "word" in self.features and luck.maybe(0.1):
                option["set"] = {"word": luck.choice(PASSWORDS).lower()}
        if "then" not in option and luck.maybe(0.4 if "ask" in option else 0.03):
            option["then"] = {"if": self._condition()} | luck.one(self.events.leaving(ways), self.events.effects())
        if depth and "nested" in self.features and "return" not in option and luck.maybe(0.4):
            inner = [self.events.option(ways, ways, leaves=0.25) for _ in range(luck.randint(1, 3))]
            for each in inner:
                self._enrich(each, ways, depth - 1)
            option["options"] = self.events.menu([self.events.labelled(each) for each in inner])


def _written(options):
    """Those that are mappings."""
    options = options.values() if isinstance(options, dict) else listed(options)
    return [option for option in options if isinstance(option, dict)]
