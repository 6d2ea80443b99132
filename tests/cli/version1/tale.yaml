states:
  gate: {options: {Enter: pit, Leave: home}}
  pit: {text: Stuck.}
  home: {ending: win}
