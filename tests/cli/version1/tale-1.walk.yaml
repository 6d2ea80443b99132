# Written by `storyrunner check`, which may replace it.
# The way to this error (dead-end), on line 3: The reader is stuck in `pit`: it has no options, and is
# not an ending.
format: 1
story: tale.yaml
steps:
  - do: Enter
    expect: {state: pit}
