# The boat is always there.
story: ../lighthouse.yaml
steps:
  - row
  - do: Stay
    expect: {state: landing}
  - get in the boat
  - do: Row home
    expect: {state: rowed_home, ending: lose}
