# Two attacks, with no rest in between, are one too many.
story: ../starship.yaml
seed: 25
steps:
  - Take the lift
  - do: Engine room
    expect: {if: health == 50}
  - Take the lift
  - Cargo hold
  - do: Search the crates at random
    expect: {state: death, ending: lose, says: gingham}
