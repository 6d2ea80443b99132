# Every key of format 1. This file must pass, unchanged, in every later version.
format: 1
story: market.yaml
seed: 7
luck: yes
expect: {state: square, says: [The square is loud, A goose follows you.], locks: Buy the pony}
steps:
  - do: Throw the dice
    expect: {says: You throw 5.}
  - do: Throw the dice
    luck: [12]
    expect: {offers: Count again, if: [throw == 12, visits(square) == 1]}
  - undo
  - expect: {hides: Count again, ending: false}
  - do: Buy the pony
    expect: {refused: true, fault: false, says: It costs four coins.}
  - Sign the book
  - do: Wren
    expect: {says: The clerk blots Wren.}
  - do: 2
    luck: [2]
  - do: Buy the pony
    expect: {state: road, ending: win, if: won() and coins == 4}
