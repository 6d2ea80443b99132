title: La Cave
author: Zoé
language: fr
style: adventure
health: 9
vars: {pièces: 0}
pages: {carnet: "Vous avez {pièces} {plural pièces: pièce | pièces}."}
items:
  lampe:
    forms: {the: la lampe, a: une lampe}
    light: allumée
    options: [{command: allumer la lampe, if: not allumée, set: allumée, result: La mèche prend.}]
  fer: {name: clé de fer, forms: {the: la clé de fer, a: une clé de fer}}
  rouillée: {name: clé rouillée, forms: {the: la clé rouillée, a: une clé rouillée}}
  épée: {forms: {the: l’épée, a: une épée}, description: Émoussée.}
  dé: {forms: {the: le dé, a: un dé}}
  thé: {forms: {the: le thé, a: du thé}}
  coffre: {forms: {the: le coffre, a: un coffre}, closed: true, key: fer, holds: [os], fixed: true}
  os: {forms: {the: l’os, a: un os}}
characters:
  gardien:
    name: gardien du phare
    forms: {the: le gardien du phare}
    talk: Bonsoir.
    options:
      - {command: interroger le gardien sur le coffre, result: Il est à moi.}
      - {command: donner l'os au gardien, if: has(os), to: fin}
states:
  cour:
    items: [lampe, fer, rouillée, épée, dé, thé, coffre]
    exits: {nord: tour, down: cave, cuisine: cuisine}
  tour: {characters: [gardien], forms: {to: vers la tour}, exits: {sud: cour}}
  cave: {dark: true, exits: {monter: cour}}
  cuisine: {exits: {sortir: cour}, options: [{command: sonner la cloche, add: {pièces: 1}, result: Ding.}]}
  fin: {text: Merci., ending: win}
