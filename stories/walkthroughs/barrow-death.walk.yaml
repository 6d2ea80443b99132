# Death in the middle of a fight, which never returns.
story: ../barrow.yaml
seed: 7
steps:
  - Take the last jug of the funeral ale
  - Cross the moss
  - do: Leap from tussock to tussock (test your luck)
    expect: {state: sunk}
  - Go on
  - Cut her wood (2 stamina)
  - Go on to the barrow
  - Knock at the door
  - Say "A barrow"
  - Defend yourself
  - do: Swing wildly
    expect: {state: fight}
  - do: Strike
    expect: {state: death, ending: lose}
