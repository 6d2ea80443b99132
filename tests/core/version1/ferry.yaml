# Never edit this story or its core: every release must play that core as version 1 did. It has every kind of step.
title: The Ferry
author: A. Writer
intro: The river is *high* tonight.
status: "{coins} {'coin' if coins == 1 else 'coins'}"
style: adventure
health: {start: 6, max: 9}
vars:
  coins: {start: 1, min: 0, max: 30}
  stars: 0
  name: stranger
  sign: ""
promises:
  - possible: won() and visits(bank) > 1
events:
  gust: {chance: 1/3, type: storm, text: A gust throws you down., health: -1, else: {text: The wind holds.}}
every_turn:
  - {once: true, text: A bell rings.}
items:
  lamp: {light: true, aliases: [lantern], description: It is lit.}
  token: {read: One crossing.}
  chest: {closed: true, fixed: It is bolted down., holds: [token]}
characters:
  ferryman: {article: the, talk: {call: haggle}}
  heron: {wanders: {chance: 50, among: [bank, shed]}}
states:
  bank:
    chapter: Crossing
    text:
      - one_of: [The water is black., The water is loud., The water is fast.]
      - {if: has(token), text: You could leave., else: You need a token.}
    items: [lamp]
    characters: [ferryman, heron]
    options:
      - {text: Dig, once: true, result: You find something., add: {coins: 2d6}, then: gust}
      - {text: Give your name, ask: name}
      - {text: Count the stars, command: count stars, set: {stars: 9007199254740993 % (coins + 7), sign: "{name} was here"}}
      - {text: Share out, set: {coins: 12 / stars}}
    exits:
      east: shed
      north: {to: across, if: has(token), locked: The ferryman shakes his head.}
  shed:
    dark: true
    dark_text: You smell tar.
    items: [chest]
    exits: {west: bank}
  haggle:
    title: At the rope
    text: '"Well, {name}?" {sign}'
    options:
      - text: Toss for it
        one_of:
          - {weight: 2, text: Heads., add: {coins: d4}}
          - {text: Tails., add: {coins: -1}}
        return: true
  across: {text: "You land with {coins * 2} halves.", ending: win}
