#!/usr/bin/env python3
"""Write a winnable adventure for the benchmarks, as YAML on standard output.

generate_world.py 185 70      the size of the largest classic
generate_world.py 1850 700    ten times that

The rooms are a maze on a grid, with a few loops. Locked doors divide it, and each key lies before its door.
"""

import argparse
import math
import random
import sys
from typing import Any

from ruamel.yaml import YAML

Data = dict[str, Any]
STEPS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
BACK = {"north": "south", "south": "north", "east": "west", "west": "east"}
words = str.split
LOOKS = words("old cold narrow dusty painted broken quiet low round damp green lost hollow bright bare red")
MATERIALS = words("brass iron oak silver glass bone clay copper leather jade tin stone")
PLACES = words("hall cellar gallery cave passage chapel court stair vault garden")
OBJECTS = words("cup bell ring comb knife mask flute coin mirror spoon whistle buckle")
PEOPLE = words("porter monk tinker widow guard beggar")
WORDS = words("the a lantern door cold wind stair river dark old you see hear beyond under stone")


def prose(rng: random.Random, length: int) -> str:
    return " ".join(rng.choice(WORDS) for _ in range(length)).capitalize() + "."


def maze(size: int, rng: random.Random) -> list[Data]:
    """Each room but the first is joined to an earlier one, so every prefix of the list is connected."""
    width = math.isqrt(size - 1) + 1
    rooms: list[Data] = [
        {"title": f"{rng.choice(LOOKS)} {rng.choice(PLACES)}".title(), "text": prose(rng, 40), "exits": {}}
        for _ in range(size)
    ]
    for number in range(1, size):
        ways = ["west"] * (number % width > 0) + ["north"] * (number >= width)
        for way in ways if rng.random() < 0.2 else [rng.choice(ways)]:
            other = number + STEPS[way][0] + STEPS[way][1] * width
            rooms[number]["exits"][way] = f"r{other}"
            rooms[other]["exits"][BACK[way]] = f"r{number}"
    return rooms


def lock(rooms: list[Data], number: int, key: str) -> None:
    """Every way into this room from an earlier one needs the key."""
    for way, target in rooms[number]["exits"].items():
        if way in ("north", "west"):
            door = {"to": f"r{number}", "if": f"has({key})", "locked": "The door is locked."}
            rooms[int(target[1:])]["exits"][BACK[way]] = door


def world(size: int, things: int, seed: int = 0) -> Data:
    rng = random.Random(seed)
    rooms = maze(size, rng)
    light = {"command": "light lamp", "if": "not lit", "set": "lit", "result": "The wick flares."}
    items: Data = {"lamp": {"light": "lit", "description": prose(rng, 10), "options": [light]}}
    characters: Data = {}
    rooms[0]["items"] = ["lamp"]
    doors = list(range(1, size))
    rng.shuffle(doors)
    last_key = "lamp"
    for number in range(1, things):
        id, home = f"t{number}", rng.randrange(size)
        kind, thing = number % 10, {"description": prose(rng, 12)}
        if kind == 0:
            near = [f"r{room}" for room in range(home, min(size, home + 3))]
            thing |= {"name": f"{rng.choice(LOOKS)} {rng.choice(PEOPLE)}", "talk": prose(rng, 15)}
            # As in the classics, a few characters roam, however large the world is.
            characters[id] = thing | ({"wanders": {"chance": 30, "among": near}} if len(characters) < 2 else {})
            rooms[home].setdefault("characters", []).append(id)
            continue
        noun = {1: "key", 2: "chest", 4: "tablet"}.get(kind) or rng.choice(OBJECTS)
        items[id] = thing | {"name": f"{rng.choice(LOOKS)} {rng.choice(MATERIALS)} {noun}"}
        if kind == 1 and doors:
            door = doors.pop()
            home, last_key = rng.randrange(door), id
            lock(rooms, door, id)
        elif kind == 2:
            items[id] |= {"fixed": True, "closed": True, "holds": []}
        elif kind == 3:
            items[f"t{number - 1}"]["holds"].append(id)
            continue
        elif kind == 4:
            items[id] |= {"fixed": True, "read": prose(rng, 20)}
        elif kind == 5:
            items[id]["options"] = [{"command": f"rub {id}", "result": prose(rng, 8)}]
        rooms[home].setdefault("items", []).append(id)
    for room in rooms[1:]:
        if rng.random() < 0.15:
            room["dark"] = True
    rooms[-1]["exits"]["out"] = {"to": "daylight", "if": f"has({last_key})", "locked": "The gate is locked."}
    states = {f"r{number}": room for number, room in enumerate(rooms)}
    states["daylight"] = {"text": "You are out.", "ending": "win"}
    return {"title": "World", "style": "adventure", "items": items, "characters": characters, "states": states}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rooms", type=int)
    parser.add_argument("things", type=int)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.rooms < 1 or arguments.things < 1:
        parser.error("a world needs at least one room and one thing")
    yaml = YAML(typ="safe")
    yaml.default_flow_style = False
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(world(arguments.rooms, arguments.things, arguments.seed), sys.stdout)


if __name__ == "__main__":
    main()
