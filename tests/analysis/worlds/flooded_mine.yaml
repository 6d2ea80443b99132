# The way in is by a blast that must be laid in one place; the gallery's air lasts only with the bellows set down halfway.
# To burn the crate open leaves no fuse.
style: adventure
carry: 3
flags: [spark, blast, foul]
vars: {air: {start: 4, min: 0, max: 4}}
items:
  crate: {fixed: true}
  rubble: {fixed: true}
  flint:
  fuse:
  powder:
  wadding:
  bellows:
  nugget:
  boot:
  mug:
  ledger:
  whistle:
options:
  - {command: burn crate, if: "at(crate, here)", remove: crate}
  - {command: prise crate, if: "at(crate, here) and has(boot)", remove: crate, move: {fuse: here}}
  - {command: strike flint, if: "has(flint) and at(fuse, here)", remove: fuse, set: spark}
  - {command: pump bellows, if: "at(bellows, here)", set: {air: 4}}
every_turn:
  - {if: "spark and at(powder, here) and at(wadding, here)", remove: powder, set: blast}
  - {if: "blast and at(rubble, here)", remove: rubble}
  - {clear: [spark, blast]}
  - {if: "at(drift) or at(stope) or at(winze) or at(sump) or at(crawl)", set: foul, else: {clear: foul}}
  - {if: foul, add: {air: -1}, else: {set: {air: 4}}}
  - {if: air == 0, text: You wake in the office., set: {air: 4}, to: office}
states:
  office:
    items: [ledger, mug, flint]
    exits: {east: yard}
    options: [{command: weigh nugget, if: "at(nugget, office)", to: paid}]
  yard: {items: [crate, whistle], exits: {west: office, north: forge, south: magazine, east: adit}}
  forge: {items: [bellows, boot], exits: {south: yard, up: loft}}
  loft: {items: [wadding], exits: {down: forge}}
  magazine: {items: [powder], exits: {north: yard}}
  adit: {items: [rubble], exits: {west: yard, east: {to: hall, if: "not at(rubble, adit)"}}}
  hall: {exits: {west: adit, east: drift}}
  drift: {exits: {west: hall, east: stope}}
  stope: {exits: {west: drift, east: winze}}
  winze: {exits: {west: stope, east: sump}}
  sump: {exits: {west: winze, east: crawl}}
  crawl: {exits: {west: sump, east: grotto}}
  grotto: {items: [nugget], exits: {west: crawl}}
  paid: {ending: win}
