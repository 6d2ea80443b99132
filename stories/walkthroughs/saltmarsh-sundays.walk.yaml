# The best ending: earn Dab's trust, prove the gift, and bring her to the hearing.
story: ../saltmarsh.yaml
steps:
  - Read the lease
  - Get down at the end of the line
  - Walk down to the causeway
  - Sign your own name
  - do: Ada Finch
    expect: {says: You write Ada Finch}
  - Follow the sticks on foot
  - Follow the cough
  - See what it is
  - do: Cut her loose
    expect: {if: hour == 9}
  - Hurry on
  - Stand nearer
  - Say that you don't know, but will tell her if it is
  - Give her the sandwiches
  - Promise
  - do: Say that you swam
    expect: {if: trust == 3}
  - Say that you will need evidence
  - Call on Miss Orrin, who records the tides
  - do: Quote clause two, and suggest that it was no mistake
    expect: {says: round the pump}
  - do: Put the book under your coat
    expect:
      hides: ["Call on Miss Orrin, who records the tides"]
  - Find Dab
  - Tell her what the notice says
  - do: Ask her to come and put the question herself
    expect: {state: the_trough}
  - Take it with you
  - Attend the parish meeting
  - Tell them that you have never had a case before
  - do: Put it in the stove
    expect: {state: midnight}
  - Go down to the slip
  - Walk towards the light
  - Take Dab's hand
  - Climb the far bank
  - Tell him that they have kept his peg
  - do: Thank him, and turn round
    expect: {says: Ada Finch}
  - do: Open the deed box
    expect: {locks: Present a bill for the drowned}
  - Argue that the child was a gift
  - do: Wait for the answer
    expect: {state: admission}
  - Stand aside, and let Dab speak
  - do: Draft a fourth clause
    expect:
      state: sundays
      ending: win
      says: Ada Finch, My Lawyer
      if: shillings == 3
