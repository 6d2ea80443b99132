# The shortest way through.
story: ../saltmarsh.yaml
steps:
  - Sleep
  - Get down at the end of the line
  - do: Take the 4.10 home
    expect: {state: the_four_ten, ending: lose, says: Derbyshire}
