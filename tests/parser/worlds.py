"""The stories that the parser's tests share, and short ways to play them."""

import json

from tests.helpers import game, story

HOUSE = """
    style: adventure
    verbs: {take: [pinch], attack: [smite, lay into]}
    vars: {score: 3}
    status: "Score: {score}"
    inventory: [ring]
    items:
      brass: {name: brass key, description: Cold and heavy.}
      iron: {name: iron key}
      lamp: {name: oil lamp, aliases: [lantern], light: true}
      ship: {name: ship in a bottle}
      ring: {keep: true, read: For Ada.}
      box: {fixed: It is nailed down., closed: true, key: brass, holds: [pearl]}
      bag: {holds: []}
      pearl: {name: black pearl}
      sword:
      ladle:
    characters:
      cook: {name: Mrs. Gray, article: none, aliases: [cook], talk: Not now., holds: [ladle]}
      goblin:
        options: [{command: attack goblin with sword, if: has(sword), remove: goblin, result: It flees.}]
    states:
      hall:
        text: A window looks on the yard.
        items: [brass, iron, lamp, ship, box, bag]
        characters: [cook]
        exits:
          north: kitchen
          down: cellar
          swim: kitchen
          southeast: kitchen
          in: kitchen
          west: {to: lawn, if: has(pearl), locked: The door is stuck.}
      kitchen: {title: Old Kitchen, items: [sword], characters: [goblin], exits: {south: hall}}
      cellar: {dark: true, exits: {up: hall}}
      lawn: {ending: win}
"""
STORY = story(HOUSE)


def said(turn):
    return " ".join(turn.text)


def refused(playing, line):
    before = playing.save()
    turn = playing.send(line)
    assert not turn.ok and playing.save() == before, (line, turn.text)
    return said(turn)


FAIR = story("""
    style: adventure
    inventory: [lamp, jacket, plug]
    items:
      pebble: {name: round stone}
      block: {name: square stone}
      tin: {name: round box, holds: []}
      tray: {name: in tray, holds: []}
      ride: {name: merry-go-round, description: It creaks.}
      key: {name: "old, rusty key"}
      cup: {name: café cup}
      north.star:
      jacket: {name: down jacket}
      plug: {name: plug-in}
      lamp:
    characters:
      doctor: {name: डॉ. वर्मा, article: none, talk: नमस्ते}
    states:
      green:
        items: [pebble, block, tin, tray, ride, key, cup, north.star]
        characters: doctor
        exits: {north: town, east: loft}
        options: {Sit down: bench}
      town: {title: St. Ives, exits: {south: green, west: {to: loft, chance: 0}}}
      loft: {title: "Barn, Upper", exits: {west: green}}
      bench: {options: {Get up: town}}
""")
FORK = """
    states:
      fork:
        text: You could hide.
        options:
          - {text: "Don't *stop*. Then run!", to: a}
          - {text: Go below, locked: The steward wants a ticket.}
          - {text: "Yes!", to: a}
          - {text: "Yes?", to: b}
          - {text: "1", to: b}
          - {text: "1984", to: b}
          - {text: Quit, to: b}
          - {command: hide, to: b}
          - {command: xyzzy, to: b}
          - {command: save princess, to: b}
      a: {options: {Go on: b}}
      b: {ending: win}
"""
THINGS = {
    "key": {"name": "brass door key", "aliases": ["opener"]},
    "box": {"closed": True, "key": "key", "holds": ["coin"]},
    "bag": {"holds": []},
    "coin": {},
    "dog": {},
}


def room(*options, exits=(), **top):
    ways = {word: f"to {word}" for word in exits}
    hall = {"items": ["box", "bag"], "options": list(options), "exits": ways}
    states = {"hall": hall} | {state: {"ending": "win"} for state in ways.values()}
    return game(json.dumps({"style": "adventure", "items": THINGS, "inventory": ["key"], "states": states} | top))


def option(command, **keys):
    return {"command": command, "result": f"Did {command}."} | keys
