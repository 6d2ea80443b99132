# It runs in the family.
story: ../barrow.yaml
seed: 45
steps:
  - Take the whetstone (1 more skill)
  - Cross the moss
  - Crawl across on your belly (2 stamina)
  - Say that you are in a hurry
  - Put your shoulder to the door
  - do: Heave (two dice against your skill)
    expect: {state: crossing}
  - Go straight on
  - Step over her (test your luck)
  - do: Walk the plank softly (test your luck)
    expect: {state: steersman}
  - Fight him
  - Strike
  - Strike
  - do: Strike
    expect: {state: rings}
  - do: Fill the bag and climb the mast (test your luck)
    expect: {state: iceland, ending: neutral}
