title: Der Keller
language: de_AT
style: adventure
health: 9
verbs: {polieren: [poliere]}
items:
  lampe:
    name: Lampe
    forms: {the: die Lampe, a: eine Lampe}
    light: brennt
    options:
      - {command: Lampe anzünden, if: not brennt, set: brennt, result: Der Docht brennt.}
      - {command: Lampe polieren, result: Sie glänzt.}
  eisen: {name: eiserner Schlüssel, forms: {the: den eisernen Schlüssel, a: einen eisernen Schlüssel}}
  rost: {name: rostiger Schlüssel, forms: {the: den rostigen Schlüssel, a: einen rostigen Schlüssel}}
  seil: {name: Seil, forms: {the: das Seil, a: ein Seil}, options: [{command: am Seil ziehen, result: Es läutet.}]}
  kiste: {name: rote Kiste, forms: {the: die rote Kiste, a: eine rote Kiste}, closed: true, key: eisen, holds: [knochen], fixed: true}
  knochen: {name: Knochen, forms: {the: den Knochen, a: einen Knochen}}
characters:
  koch:
    name: Koch
    forms: {the: den Koch}
    talk: Guten Abend.
    options:
      - {command: frag den Koch nach der Kiste, result: Die gehört mir.}
      - {command: gib dem Koch den Knochen, if: has(knochen), to: schluss}
states:
  hof:
    title: Hof
    items: [lampe, eisen, rost, seil, kiste]
    exits: {Norden: turm, down: keller, Küche: küche}
  turm: {title: Turm, characters: [koch], exits: {Süden: hof}}
  keller: {title: Keller, dark: true, exits: {hoch: hof}}
  küche: {title: Küche, exits: {raus: hof}}
  schluss: {text: Danke., ending: win}
