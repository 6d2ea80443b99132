# Skuli did say not to.
story: ../barrow.yaml
seed: 5
steps:
  - Take a second dried cod (1 more provision)
  - Go by the ford
  - do: Offer him something better to chew (1 provision)
    expect: {says: eat nothing that they give you}
  - Thank him from upwind
  - Cut her wood (2 stamina)
  - Go on to the barrow
  - Knock at the door
  - Say that it is too deep for you
  - Go in
  - Go left
  - Show her the cup
  - Carry the jug onward
  - Throw her some food (1 provision)
  - Go on
  - Walk the plank softly (test your luck)
  - Slip one on, for the beam
  - Begin with insults
  - Agree, and add some things that only the family knows
  - Fight her
  - Strike
  - Strike
  - do: Strike
    expect: {state: champion_beaten}
  - Go in
  - Sit down for a moment
  - do: Eat it
    expect: {state: at_table, ending: lose}
