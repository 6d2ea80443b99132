# A stranger should not pet it.
story: ../house.yaml
steps:
  - run
  - do: pet
    expect: {says: takes this badly, if: health == 1}
  - do: hide
    expect: {state: death, ending: lose}
