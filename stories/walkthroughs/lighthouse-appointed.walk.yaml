# Every point, and no need of luck.
story: ../lighthouse.yaml
steps:
  - read letter
  - east
  - take all
  - open the barrel and take the herring
  - w. w
  - pick up the stone
  - do: north
    expect: {says: as black as a boot}
  - south
  - do: swim
    expect: {state: wreck, if: health == 7}
  - open locker. take rum. swim
  - e. n. n
  - do: north
    expect: {refused: true, says: The tower door is locked}
  - go to the kitchen
  - eat soup
  - open the dresser
  - take the matches from the dresser
  - light lantern
  - down. get can. up
  - north
  - talk to Mrs Isbister
  - How do I light the lamp?
  - Where is the oil?
  - There was something else
  - What happened to your ankle?
  - do: What lives there?
    expect: {says: A conger}
  - goodbye
  - give her the rum
  - s. w. w
  - take the cabbage
  - do: give it to the goat
    expect: {if: has(iron_key)}
  - e. s. s. w. n
  - feed the eel
  - take the key
  - s. e. n. n
  - unlock the door with the iron key
  - east
  - fill the can with oil
  - w. u. u
  - unlock the chest with the brass key
  - take the crank
  - do: wind the clockwork
    expect: {refused: true, says: There is no weight}
  - put the stone in the cradle
  - wind the clockwork with the crank
  - up
  - pour the oil into the lamp
  - do: light the lamp
    expect: {state: appointed, ending: win, if: score == 10}
