states:
  yard:
    text: Something glints at the bottom of the well.
    options:
      - {text: Take the rope, once: true, set: rope}
      - {text: Climb down, if: rope, locked: It is too deep., to: bottom}
  bottom:
    text: A gold ring, in an inch of cold water.
    events: {chance: 1, text: The rope snaps., clear: rope}
    options:
      - {text: Shout, result: Nobody comes.}
      - {text: Climb out, if: rope, to: home}
  home: {text: It fits., ending: win}
