# Four fights, each of which returns to a different place.
story: ../barrow.yaml
seed: 137
steps:
  - Take the whetstone (1 more skill)
  - Go by the ford
  - do: Fight him
    expect: {state: fight, says: Skuli comes on}
  - Strike
  - Strike
  - do: Strike
    expect: {state: skuli_beaten}
  - Take it, and go on
  - Say that you are in a hurry
  - Knock at the door
  - Say "A barrow"
  - Defend yourself
  - Strike
  - Strike
  - do: Strike
    expect: {state: doorward_beaten}
  - Go in
  - Go right
  - Take only a look
  - Go on
  - Step over her (test your luck)
  - do: Eat a provision
    expect: {hides: Eat a provision}
  - Walk the plank softly (test your luck)
  - Leave them lying
  - Go straight to iron
  - Strike
  - Strike
  - Strike
  - do: Strike
    expect: {state: champion_beaten}
  - Go in
  - Walk up the hall
  - do: Let yourself be searched
    expect: {locks: Fill it from your jug}
  - do: Point out that nothing was said about filling it
    expect:
      locks: ['Say "Now, Duckling"']
  - Fight him
  - Strike
  - Strike
  - Strike
  - Strike
  - Strike
  - Strike
  - do: Strike
    expect: {state: the_hard_way, ending: win}
