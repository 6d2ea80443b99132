"""Seeded worlds whose names, labels, commands and exit words get in each other's way."""

import random

NAMES = [
    *("key", "key", "brass key", "iron key", "key ring", "coin", "coin", "ship in a bottle", "bottle", "ship"),
    *("Mr. Fox", "bread and butter", "it", "all", "the", "north", "then", "up", "?", "1", "first key", "🔑", "l"),
]
EXIT_WORDS = [
    *("north", "n", "up", "climb up", "get", "take", "a", "the door", "door", "go home", "home", "swim", "1", "l"),
    *("take key", "undo", "left?", "left!", "wait then run", "St. Ives", "in", "on", "g", "any direction", "0"),
]
VERBS = ["take", "get", "x", "read", "open", "drop", "rub", "call", "talk to", "turn on", "save", "unlock"]
BARE = [
    *("any direction", "anything else", "look", "help", "i", "again", "1", "2", "0", "?", "...", "a", "north", "swim"),
    *("go swim", "wait", "stop. think", "say then", "take all", "eat it", "undo", "save", "hello, sailor", "y", "yes"),
]
LABELS = ["1", "2", "Go north", "North", "Swim", "Take the key", "Wait", "Wait", "wait.", "Look", "Go. Then stop."]


def awkward_world(seed):
    luck = random.Random(seed)
    names = {f"t{number}": luck.choice(NAMES) for number in range(6)}

    def command():
        first, second = (luck.choice([*names, *names.values()]) for _ in range(2))
        two = [f"put {first} on {second}", f"take {first} from {second}", f"unlock {first} with {second}"]
        return luck.choice([luck.choice(BARE), f"{luck.choice(VERBS)} {first}", luck.choice([luck.choice(BARE), *two])])

    def condition():
        return luck.choice([{}, {}, {"if": "odd"}, {"if": "not odd", "locked": "Not now."}])

    def options(most):
        return [
            {"command": [command() for _ in range(luck.randint(1, 3))], "set": {"odd": "not odd"}}
            | ({"text": luck.choice(LABELS)} if luck.random() < 0.4 else {})
            | condition()
            for _ in range(luck.randint(0, most))
        ]

    def room():
        ways = {word: {"to": luck.choice("abc")} | condition() for word in luck.sample(EXIT_WORDS, 5)}
        luck.choice(list(ways.values()))["command"] = command()
        return {"exits": ways, "options": options(4), "items": [], "dark": luck.choice(["false", "false", "odd"])}

    items = {id: {"name": name, "options": options(1)} for id, name in names.items()}
    items["t0"] |= {"holds": ["t1"], "closed": True, "key": "t2"}
    items["t3"] |= {"light": "true", "aliases": [luck.choice(NAMES)]}
    characters = {"t5": items.pop("t5") | {"talk": "Hello."}}
    states = {"a": room() | {"characters": ["t5"]}, "b": room(), "c": {"options": [*options(4), "a"]}}
    for id in ("t0", "t2", "t3", "t4"):
        states[luck.choice("aab")]["items"].append(id)
    return {
        "style": luck.choice(["adventure", "adventure", "choices"]),
        "flags": ["odd"],
        "verbs": luck.choice([{}, {"get": ["nab", "rub"]}, {"steal": ["take"], "go": ["climb"]}]),
        "items": items,
        "characters": characters,
        "options": options(2),
        "states": states,
    }
