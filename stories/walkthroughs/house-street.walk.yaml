# Hiding loses the cat.
story: ../house.yaml
steps:
  - do: hide
    expect: {state: pantry, if: cat_gone and health == 2}
  - do: peek
    expect: {says: the cat is gone}
  - do: pet
    expect: {refused: true, says: warm patch}
  - run
  - do: run
    expect: {state: street, ending: neutral, says: shelter roof}
