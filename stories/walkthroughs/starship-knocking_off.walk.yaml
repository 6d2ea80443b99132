# The careful way, with one attack and the doctor's help.
story: ../starship.yaml
seed: 18
steps:
  - do: Ask the captain for advice
    expect: {locks: Blow the whistle into the microphone, hides: Ask the captain for advice}
  - Take the lift
  - Purser's office
  - do: Read the manual
    expect: {says: crate 212}
  - Take the lift
  - do: Cargo hold
    expect: {says: Dr Okonjo, if: health == 80}
  - do: Look in crate 212
    expect: {if: whistle}
  - do: Blow the whistle
    expect: {says: everyone at once}
  - Take the lift
  - do: Lounge
    expect: {if: health == 90}
  - Take the lift
  - Engine room
  - Put the fuse back
  - Take the lift
  - do: Bridge
    expect: {says: green light}
  - do: Blow the whistle into the microphone
    expect: {state: knocking_off, ending: win}
