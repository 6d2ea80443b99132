# A thief can still be saved by what Gyda overheard.
story: ../barrow.yaml
seed: 79
steps:
  - Take the last jug of the funeral ale
  - Cross the moss
  - do: Leap from tussock to tussock (test your luck)
    expect: {says: ": lucky"}
  - Take some, and go on
  - do: Fill her pot (1 provision)
    expect: {if: byname}
  - Go on to the barrow
  - Go down the hole
  - do: Trust the rope (test your luck)
    expect: {state: fall, says: unlucky}
  - Get up
  - Follow the tiptoes
  - Go right
  - do: Take the sword
    expect: {if: stolen}
  - Go on
  - do: Fight her
    expect: {state: fight}
  - Strike
  - Strike
  - Strike
  - Strike
  - do: Strike
    expect: {state: hound_beaten}
  - Go on
  - Squeeze under the keel (2 stamina)
  - Crawl out
  - Begin with insults
  - Ask who was guarding the door that night
  - Wait and see (test your luck)
  - Go in
  - Sit down for a moment
  - Say that you had cod on the way
  - do: Let yourself be searched
    expect: {state: found_out}
  - Say "Now, Duckling"
  - do: Meet her eye (test your luck)
    expect: {state: the_queens_peace, ending: win}
