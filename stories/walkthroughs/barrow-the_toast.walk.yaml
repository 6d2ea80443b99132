# Good manners all the way, and something in the cup.
story: ../barrow.yaml
seed: 2
steps:
  - do: Take a second dried cod (1 more provision)
    expect: {if: provisions == 2}
  - Go by the ford
  - Offer him something better to chew (1 provision)
  - Thank him from upwind
  - Say that you are in a hurry
  - Knock at the door
  - Say that it is too deep for you
  - Go in
  - Go left
  - do: Climb the vats (two dice against your skill)
    expect: {state: top_vat, if: ale}
  - Carry the jug onward
  - Throw her some food (1 provision)
  - Go on
  - Squeeze under the keel (2 stamina)
  - Crawl out
  - Begin with insults
  - Agree, and add some things that only the family knows
  - do: Fight her
    expect: {state: fight, if: foe_skill == 7}
  - Strike
  - Strike
  - Strike
  - Strike
  - Strike
  - do: Strike
    expect: {state: champion_beaten}
  - Go in
  - Walk up the hall
  - Let yourself be searched
  - do: Fill it from your jug
    expect: {state: the_toast, ending: win}
