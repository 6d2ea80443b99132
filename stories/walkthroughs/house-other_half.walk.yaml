# Make friends with the cat, and he will introduce you.
story: ../house.yaml
steps:
  - do: pet
    expect: {says: taken on}
  - do: pet the cat
    expect: {says: He purrs}
  - do: run
    expect: {says: Bishop has followed you out}
  - do: pet
    expect: {state: other_half, ending: win}
