# The counterclaim needs the names and a claimant.
story: ../saltmarsh.yaml
steps:
  - Read the lease
  - Get down at the end of the line
  - Walk down to the causeway
  - Sign for the firm
  - Go with the eels (2 shillings)
  - Ask about the shirts
  - Listen to the birds
  - Cut her loose
  - Hurry on
  - Stand nearer
  - Say that it is nothing for a little girl to worry about
  - Eat them yourself
  - Promise
  - Tell her the truth
  - Say that you will need evidence
  - Walk round the churchyard
  - Ask in the vestry whether there is a list
  - do: Contribute to the roof (1 shilling)
    expect: {says: Fish excepted, if: shillings == 0}
  - Rule a line underneath
  - Call on old Mrs Cubitt
  - Hold the wool
  - Ask whether she has ever thought of suing
  - Go back to the street
  - Find Dab
  - Tell her that it is about drainage
  - do: Go back to the street
    expect: {state: midnight}
  - Go down to the slip
  - Walk towards the light
  - do: Hail the round head that is watching you from the water
    expect: {if: patience == 4}
  - Climb the far bank
  - Ask to proceed to business
  - Open the deed box
  - Present a bill for the drowned
  - Wait for the answer
  - do: Name them
    expect: {state: paid_in_wool, ending: win, says: sixty-one blue jerseys}
