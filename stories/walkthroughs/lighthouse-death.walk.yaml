# One swim too many.
story: ../lighthouse.yaml
steps:
  - west
  - swim. swim. swim. swim. swim
  - do: swim
    expect: {state: beach, if: health == 1}
  - do: swim
    expect: {state: death, ending: lose}
