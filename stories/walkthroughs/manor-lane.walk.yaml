# Won by typing, though every one of these moves is also on the menu.
story: ../manor.yaml
steps:
  - north
  - do: north
    expect: {refused: true, says: The gate is locked}
  - south then west
  - do: read the note
    expect: {says: Desk key is with Bishop}
  - open the larder and take the sardine
  - e. e
  - do: open desk
    expect: {refused: true, says: locked}
  - give the fish to the cat
  - pick up the key
  - unlock the desk with it
  - do: take key
    expect: {says: You take the iron key}
  - go to the hall
  - go to the garden
  - do: unlock the gate
    expect: {state: lane, ending: win}
