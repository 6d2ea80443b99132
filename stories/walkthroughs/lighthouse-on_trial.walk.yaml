# From the menu, with a fight instead of the herring, and no rum.
story: ../lighthouse.yaml
steps:
  - menu
  - Go east
  - Take the storm lantern
  - Take the boathook
  - Go west
  - Go north
  - Go north
  - Go east
  - Open the dresser
  - Take the matches
  - Light lantern
  - Go down
  - Take the oil can
  - Go up
  - Go west
  - Go west
  - Take the cabbage
  - Give cabbage to goat
  - Go east
  - Go south
  - Go south
  - Go west
  - Take the ballast stone
  - Go north
  - do: Attack eel with boathook
    luck: [no, no]
    expect: {if: health == 7}
  - do: again
    luck: [yes, no]
    expect: {offers: Take the brass key}
  - Take the brass key
  - Go south
  - Go east
  - Go north
  - Go north
  - Go north
  - Go east
  - Fill can
  - Go west
  - Go up
  - Go up
  - Open the tool chest
  - Take the crank
  - Put the ballast stone in the cradle
  - Wind clockwork
  - Go up
  - Fill lamp
  - do: Light lamp
    expect: {state: on_trial, ending: win, if: score == 9}
