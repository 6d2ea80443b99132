# The case is lost, and everybody is in bed.
story: ../saltmarsh.yaml
steps:
  - Sleep
  - Get down at the end of the line
  - Walk down to the causeway
  - Sign for the firm
  - Follow the sticks on foot
  - Follow the footprints
  - Undress, and wade it with your clothes on your head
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
  - do: Open the deed box
    expect:
      locks: [Argue that the child was a gift, Present a bill for the drowned]
  - Rest your case
  - do: Run
    expect: {state: vacant_possession, ending: lose}
