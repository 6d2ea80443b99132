"""Worlds small enough for the naive enumerator, made of all that can spoil "what is dropped can be fetched"."""

import random

from tests.analysis.proof.comparison import NO_LISTING, NO_WALKS

WORLDS = "storyrunner.analysis.worlds"
EVERY_THING = {f"{WORLDS}.abstraction.FEW_PLACES": -1}
FORCED = NO_LISTING | NO_WALKS | EVERY_THING | {f"{WORLDS}.may.EXACT_BITS": 0}
METHODS = {
    "worlds": FORCED,
    "worlds, with no place named": FORCED | {f"{WORLDS}.abstraction.Mentions._by_origin": lambda mentions: ()},
}
BY_NEEDS = {"storyrunner.analysis.explicit.simulation.Simulator._first_turn_by_needs": 0}
TANGLED = {"worlds, too tangled for diagrams": NO_LISTING | EVERY_THING | BY_NEEDS | {f"{WORLDS}.examiner._TRIES": 0}}
WAYS = ("north", "south", "east", "west", "up", "down", "in", "out")


def small_world(seed):
    rng = random.Random(seed)
    names = [f"room{number}" for number in range(rng.randint(3, 4))]
    rooms = {name: {"exits": {}, "items": [], "options": []} for name in names}
    features = set(rng.sample(("lamp", "clock", "limit", "box", "lever", "death", "quit", "cat"), rng.randint(1, 3)))
    loose = ["key", "lamp" if "lamp" in features else "gem"]
    items = {name: {"options": []} for name in loose}
    story = {"style": "adventure", "flags": ["done"], "vars": {}, "every_turn": [], "items": items}

    def condition():
        thing, room = rng.choice(loose), rng.choice(names)
        tests = [f"has({thing})", f"has({thing})", f"not has({thing})", f"at({thing}, {room})", f"at({thing}, here)"]
        return rng.choice(tests + ["pulled", "not pulled"] * ("lever" in features) + ["done"])

    def link(start, end):
        gate = {"if": condition()} if rng.random() < 0.25 else {}
        rooms[start]["exits"][WAYS[len(rooms[start]["exits"])]] = {"to": end, **gate}

    for number, name in enumerate(names[1:], 1):
        link(earlier := rng.choice(names[:number]), name)
        link(name, earlier if rng.random() < 0.85 else rng.choice(names))
    for thing in loose:
        rooms[rng.choice(names[:2])]["items"].append(thing)
    used = rng.choice(({}, {}, {"remove": "key"}, {"move": {"key": rng.choice([*names, "here"])}}))
    rng.choice(list(rooms.values()))["options"].append({"command": "pray", "if": condition(), "set": "done", **used})
    rooms[rng.choice(names)]["options"].append({"command": "sing", "if": f"done and {condition()}", "to": "won"})
    endings = {"won": {"ending": "win"}}
    if "lamp" in features:
        items["lamp"]["light"] = "time > 0" if "clock" in features else True
        rooms[rng.choice(names[1:])]["dark"] = True
    if "clock" in features:
        story["vars"]["time"] = {"start": 5, "min": 0, "max": 5}
        story["every_turn"].append({"if": rng.choice(("true", f"has({loose[1]})")), "add": {"time": -1}})
        rooms[rng.choice(names)]["options"].append({"command": "wind", "if": condition(), "set": {"time": 5}})
        if rng.random() < 0.5:
            story["every_turn"].append({"if": "time == 0", "to": "lost"})
    if "limit" in features and seed % 2:
        story["carry"] = 1
    elif "limit" in features:
        for thing, other in (loose, loose[::-1]):
            take = {"command": f"take {thing}", "if": f"not has({thing}) and not has({other})", "give": thing}
            items[thing]["options"].append(take | {"locked": "Your hands are full."})
    if "box" in features:
        items["box"] = {"holds": [], "fixed": rng.random() < 0.7, **rng.choice(({}, {"key": "key"}))}
        rooms[rng.choice(names)]["items"].append("box")
    if "lever" in features:
        story["flags"].append("pulled")
        rooms[rng.choice(names)]["options"].append({"command": "pull", "set": {"pulled": "not pulled"}})
    if "cat" in features:
        story["characters"] = {"cat": {"wanders": {"chance": 50, "among": names[:2]}}}
        rooms[names[0]]["characters"] = ["cat"]
        story["every_turn"].append({"if": "at(cat, here) and at(key, here)", "move": {"key": rng.choice(names)}})
    if "death" in features:
        rooms[rng.choice(names[1:])]["events"] = [{"if": condition(), "chance": 50, "to": "lost"}]
    if seed % 4 == 3:  # A thing may be away before the first move.
        rooms[names[0]]["events"] = [{"once": True, "move": {"key": names[-1]}}]
    if "quit" in features:
        story["options"] = [{"text": "Give up", "to": "lost"}]
    if rng.random() < 0.3:
        story["promises"] = [{rng.choice(("never", "possible", "always_possible")): f"done and {condition()}"}]
    if "lost" in str([story, rooms]):
        endings["lost"] = {"ending": "lose"}
    return {key: value for key, value in story.items() if value} | {"states": rooms | endings}
