# Two soakings and a frost, in a town overcoat.
story: ../saltmarsh.yaml
steps:
  - Read the lease
  - Get down at the end of the line
  - Walk down to the causeway
  - Sign for the firm
  - Follow the sticks on foot
  - Follow the footprints
  - do: Jump it
    expect: {state: gully, if: health == 2}
  - Squelch on
  - Keep going
  - Stand nearer
  - Say that you don't know, but will tell her if it is
  - Give her the sandwiches
  - Promise
  - Say that you swam
  - Say that you will need evidence
  - Walk round the churchyard
  - do: Copy out every name
    expect: {if: health == 3}
  - Rule a line underneath
  - Call on Miss Orrin, who records the tides
  - do: Offer to read the gauge for her tonight
    expect: {state: death, ending: lose}
