# No case at all, and Thurtle's penny.
story: ../saltmarsh.yaml
seed: 39
steps:
  - Sleep
  - Get down at the end of the line
  - Walk down to the causeway
  - Sign for the firm
  - Go with the eels (2 shillings)
  - Ask if anyone has ever got the better of the sea
  - Listen to the birds
  - Cut her loose
  - Hurry on
  - Stand nearer
  - Say that you don't know, but will tell her if it is
  - Eat them yourself
  - Say that you cannot tell lies for a client
  - Say that you swam
  - Say that you are the best that the firm could spare
  - Thaw out in the taproom
  - Call tails (1 shilling)
  - Pocket the penny
  - Try the inn kitchen
  - do: Climb the dresser while she is out
    expect: {state: caught}
  - Go back to the street
  - Call on old Mrs Cubitt
  - Explain that you are pressed for time
  - Go back to the street
  - Go down to the slip
  - Walk towards the light
  - Cross by the mast of a wreck
  - Climb the far bank
  - Ask to proceed to business
  - Open the deed box
  - do: Propose a wager
    expect: {locks: Toss one of Mr Pargeter's shillings}
  - do: Toss Thurtle's penny
    expect: {state: a_year_and_a_day, ending: neutral}
