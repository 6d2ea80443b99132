# Never edit this story or its save: every release must read them as version 1 did.
format: 1
title: The Tollgate
health: {start: 8, max: 12}
vars:
  coins: {start: 3, min: 0, max: 20}
  name: stranger
events:
  goose: {chance: 1/3, type: combat, text: The goose objects., health: -1, then: goose}
every_turn:
  - {once: true, text: It begins to rain., set: wet}
items:
  ticket: {}
  purse: {closed: true, holds: [ticket]}
characters:
  keeper: {article: the, talk: {call: haggle}}
states:
  road:
    text: A gate bars the road.
    items: [purse]
    characters: [keeper]
    options:
      - {text: Search the ditch, once: true, add: {coins: 2d6}, then: goose}
      - {text: Sign the book, ask: name}
    exits:
      north: {to: town, if: has(ticket) and wet, locked: The gate is shut.}
  haggle:
    text: '"Well, {name}?"'
    options:
      - text: Toss for it
        one_of:
          - {weight: 2, text: Heads., add: {coins: d4}}
          - {text: Tails., add: {coins: -1}}
        return: true
  town: {text: "You arrive with {coins} coins.", ending: win}
