# The sea takes only a clerk who gave a name at the crossing book.
story: ../saltmarsh.yaml
steps:
  - Sleep
  - Get down at the end of the line
  - Walk down to the causeway
  - Sign your own name
  - Tom Reed
  - Follow the sticks on foot
  - Follow the cough
  - See what it is
  - Cut her loose
  - Hurry on
  - Stand nearer
  - Say that it is nothing for a little girl to worry about
  - Eat them yourself
  - Promise
  - Tell her the truth
  - Say that you will need evidence
  - Call on Miss Orrin, who records the tides
  - Leave her in peace
  - Try the inn kitchen
  - Leave her to the bread
  - Attend the parish meeting
  - Tell them that the matter is well in hand
  - Put it in the stove
  - Go down to the slip
  - Walk towards the light
  - Hail the round head that is watching you from the water
  - Climb the far bank
  - Ask to proceed to business
  - Open the deed box
  - do: Offer yourself instead
    expect: {says: Tom Reed}
  - do: Sit down at the desk
    expect: {state: the_other_side, ending: neutral}
