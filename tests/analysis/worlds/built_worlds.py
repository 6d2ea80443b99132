"""Worlds that are built otherwise than the benchmark's: a ring of rooms, with treasures to bring to the first."""

import random


def ring(size, seed=0, one_way=False):
    rng, names = random.Random(seed), [f"room{number}" for number in range(size)]
    rooms = {
        name: {"exits": {"east": names[(at + 1) % size]}, "items": [], "options": []} for at, name in enumerate(names)
    }
    for at, name in enumerate(names):
        if not (one_way and at % 3 == 0):
            rooms[name]["exits"]["west"] = names[at - 1]
    gems, oddments = (
        [f"{kind}{letter}" for letter in "abcdefghijkl"[:n]] for kind, n in (("gem", size // 5), ("cup", size // 3))
    )
    for thing in gems + oddments:
        rooms[rng.choice(names[1:])]["items"].append(thing)
    hoard = " and ".join(f"at({gem}, room0)" for gem in gems)
    rooms["room0"]["options"].append({"command": "gloat", "if": hoard, "to": "won"})
    items = {thing: {} for thing in gems + oddments}
    return {"style": "adventure", "carry": 4, "items": items, "states": rooms | {"won": {"ending": "win"}}}


def _add(story, thing, room, **keys):
    story["items"][thing] = keys
    story["states"][room]["items"].append(thing)


def _vault(story, name, beside, there, back):
    """A side room with one of the gems in it."""
    states = story["states"]
    gem = "gem" + name[-1]
    for room in states.values():
        room["items"] = [thing for thing in room.get("items", []) if thing != gem]
    del states["won"]["items"]
    states[name] = {"items": [gem], "exits": {"south": {"to": beside, **back}}}
    states[beside]["exits"]["north"] = {"to": name, **there}


def one_way_exits(size):
    return ring(size, one_way=True)


def held_keys(size, way_out_is_free=False):
    """Each vault's door needs its key in the hand. If only to get in, the key can be shut inside."""
    story = ring(size)
    for at, letter in enumerate("abc"[: size // 5], 1):
        _add(story, f"key{letter}", f"room{at}")
        door = {"if": f"has(key{letter})"}
        _vault(story, f"vault{letter}", f"room{size - at}", door, {} if way_out_is_free else door)
    return story


def narrow_passage(size):
    """The ladder cannot be taken to where it would be of use."""
    story = ring(size)
    _add(story, "ladder", "room2")
    _vault(story, "vaulta", "room3", {"if": "not has(ladder)"}, {})
    story["states"]["vaulta"]["options"] = [{"command": "climb ladder", "if": "has(ladder)", "result": "Up you go."}]
    return story


def lever(size):
    """Of two vaults, only one is open at a time."""
    story = ring(size) | {"flags": ["pulled"]}
    story["states"]["room1"]["options"].append({"command": "pull lever", "set": {"pulled": "not pulled"}})
    _vault(story, "vaulta", "room3", {"if": "pulled"}, {})
    _vault(story, "vaultb", "room5", {"if": "not pulled"}, {})
    return story


def dying_lamp(size):
    story = ring(size)
    _add(story, "lamp", "room0", light="oil > 0")
    for at in range(2, size, 2):
        story["states"][f"room{at}"]["dark"] = True
    story["states"]["lost"] = {"ending": "lose"}
    clock = {"vars": {"oil": {"start": 8 * size, "min": 0, "max": 8 * size}}, "every_turn": [{"add": {"oil": -1}}]}
    return story | clock | {"options": [{"command": "give up", "to": "lost"}]}


def bag_and_thief(size):
    """A bag to carry more in, and a thief who takes what is left lying to his den."""
    story = ring(size)
    _add(story, "bag", "room1", holds=[])
    story["characters"] = {"thief": {"wanders": {"chance": 40, "among": ["room2", "room3", "room4"]}}}
    story["states"]["room2"]["characters"] = ["thief"]
    story["every_turn"] = [
        {"if": f"at(thief, here) and at({gem}, here)", "move": {gem: "room5"}} for gem in ("gema", "gemb", "gemc")
    ]
    return story
