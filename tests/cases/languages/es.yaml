title: El sótano
language: Spanish
style: adventure
health: 9
items:
  lámpara:
    forms: {the: la lámpara, a: una lámpara}
    light: encendida
    options: [{command: encender la lámpara, if: not encendida, set: encendida, result: La mecha prende.}]
  hierro: {name: llave de hierro, forms: {the: la llave de hierro, a: una llave de hierro}}
  oxidada: {name: llave oxidada, forms: {the: la llave oxidada, a: una llave oxidada}}
  sobre: {forms: {the: el sobre, a: un sobre}, read: Para ti.}
  vela: {forms: {the: la vela, a: una vela}}
  cofre: {forms: {the: el cofre, a: un cofre}, closed: true, key: hierro, holds: [hueso], fixed: true}
  hueso: {forms: {the: el hueso, a: un hueso}}
characters:
  cocinera:
    forms: {the: la cocinera}
    talk: Buenas.
    options:
      - {command: preguntar a la cocinera por el cofre, result: Es mío.}
      - {command: dar el hueso a la cocinera, if: has(hueso), to: fin}
states:
  patio:
    items: [lámpara, hierro, oxidada, sobre, vela, cofre]
    exits: {norte: torre, abajo: sótano, noroeste: huerto}
  torre: {characters: [cocinera], exits: {sur: patio}}
  sótano: {dark: true, exits: {subir: patio}}
  huerto: {exits: {fuera: patio}}
  fin: {text: Gracias., ending: win}
