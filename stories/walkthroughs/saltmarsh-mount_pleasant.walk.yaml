# The case is lost, but the village was warned.
story: ../saltmarsh.yaml
steps:
  - Sleep
  - Get down at the end of the line
  - Walk down to the causeway
  - Sign for the firm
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
  - do: Go and hammer on every door first
    expect: {if: warned and patience == 2}
  - Run for the light
  - Hail the round head that is watching you from the water
  - Climb the far bank
  - Ask to proceed to business
  - Open the deed box
  - Plead for mercy
  - Pick yourself up
  - do: Offer yourself instead
    expect: {hides: Sit down at the desk}
  - do: Withdraw the offer
    expect: {says: one more point}
  - Rest your case
  - do: Run
    expect: {state: mount_pleasant, ending: neutral}
