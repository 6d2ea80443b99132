# Telling Mrs Larwood the truth costs Dab's trust, but opens the kitchen.
story: ../saltmarsh.yaml
seed: 2
steps:
  - Sleep
  - Get down at the end of the line
  - Ask him about the landlord
  - Buy the oilskin (2 shillings)
  - Walk down to the causeway
  - do: Sign for the firm
    expect: {locks: Go with the eels (2 shillings)}
  - Follow the sticks on foot
  - Follow the cough
  - See what it is
  - Keep going
  - Stand nearer
  - Say that it is nothing for a little girl to worry about
  - Eat them yourself
  - Promise
  - Tell her the truth
  - Say that you will need evidence
  - Try the inn kitchen
  - do: Ask her where she really found the child
    expect: {says: She was on the step}
  - Lift the cloth
  - Take it with you
  - do: Call on Miss Orrin, who records the tides
    expect:
      locks: ["Quote clause two, and suggest that it was no mistake"]
  - do: Offer to read the gauge for her tonight
    expect: {says: oilskin}
  - Report the figure
  - Put the book under your coat
  - Find Dab
  - do: Tell her what the notice says
    expect: {locks: Ask her to come and put the question herself}
  - Tell her to stay indoors tonight, whatever she hears
  - Thaw out in the taproom
  - Sit there and be a lawyer
  - Go down to the slip
  - Walk towards the light
  - Wade
  - Climb the far bank
  - Ask to proceed to business
  - Open the deed box
  - Argue that the child was a gift
  - Wait for the answer
  - do: Get the signature while you can
    expect: {state: ninety_nine_years, ending: win, says: out of your wages}
