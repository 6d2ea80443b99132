"""Small stories to be shown."""

import json

import storyrunner

QUAY = """
    verbs: {take: [pinch], xyzzy: [plugh]}
    inventory: [map]
    items:
      map: {read: X marks it.}
      gull: Beady.
      rope: {article: some, options: [{command: coil rope, result: Neat.}, {command: tie rope to gem, locked: No.}]}
      crate: {fixed: true, description: Slatted., holds: [fish]}
      fish: {options: [{command: get fish, result: It slips away.}]}
      gem: Red.
    characters:
      cook: {article: the, holds: [gem], talk: {give: gem}}
    states:
      quay:
        characters: [cook]
        items: [gull, rope, crate]
        options: [{text: Whistle}, {command: xyzzy}]
        exits:
          n: inn
          swim: {to: inn, locked: Too cold.}
          down: {to: inn, if: has(gem)}
      inn: {title: The Anchor, exits: {south: quay}}
    options: [{text: Wait}]
"""


def turn(state, top="", seed=0):
    story = storyrunner.loads(f'flags: [wet]\nvars: {{name: ""}}\n{top}\nstates:\n  hall: {state}')
    return storyrunner.Game(story, seed=seed).turn


def shown(text):
    return turn(json.dumps({"text": text, "ending": "win"}, ensure_ascii=False)).text
