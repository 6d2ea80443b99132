title: Market Day
vars: {coins: 3, throw: 0, name: ""}
states:
  square:
    text: The **square** is loud, and you have {coins} coins.
    events:
      chance: 50
      once: true
      text: A goose follows you.
    options:
      - text: Throw the dice
        set: {throw: 2d6}
        result: You throw {throw}.
      - text: Dip in the barrel
        one_of:
          - {text: An apple.}
          - {text: A coin!, add: {coins: 1}}
      - text: Sign the book
        ask: name
        result: The clerk blots {name}.
      - text: Buy the pony
        if: coins >= 4
        locked: It costs four coins.
        to: road
      - text: Count again
        if: throw == 12
        to: square
  road:
    text: You ride home.
    ending: win
