# Four hundred fruit-picking robots are loose on a freighter, and you look ripe. Five minutes.
title: Harvest on the Prompt Delivery
id: harvest-on-the-prompt-delivery
intro: >
  The freighter *Prompt Delivery* is eleven weeks late, with four hundred mechanical peach pickers
  for the orchards of Tau Ceti. At six this morning somebody turned up the heating in the hold, and
  the pickers concluded that it was August.

health: 100
flags: [read_manual, whistle, speakers_on]

# An event with a name can be used in any number of places.
events:
  attack:
    type: combat
    chance: 20
    text: >
      {shuffle: A picker drops from the ceiling, takes your head in six padded fingers, and gives it a quarter turn.
      | A picker takes you by the trunk and shakes you to see what falls off.
      | Two pickers grade you, disagree, and settle it by pulling.}
    health: -50
    then: medic  # A chain: the medic is tried only when the attack has happened.
  medic:
    chance: 10
    text: >
      Dr Okonjo crawls out of a duct, wearing a sign that says UNRIPE. She puts your shoulder back
      where she last saw it, and crawls in again.
    health: 30

states:
  bridge:
    title: The Bridge
    text: >
      {sequence: The captain has been packed in straw, in a crate marked CLASS II. She is unhurt, but she
      would like to know what was wrong with her.

      "You're the only one still on the tree, Cadet," she says through the slats. "Find out how
      they switch off. The purser keeps the paperwork."
      | The stars go by. The captain's crate asks whether there is any news.}

      On the arm of her chair, the all-decks microphone
      {if speakers_on}shows a green light{else}is dead. The fuse is in the engine room{end}.
    options:
      - text: Blow the whistle into the microphone
        if: whistle and speakers_on
        locked: You need something that pickers obey, and a microphone that works.
        to: knocking_off
      - text: Ask the captain for advice
        once: true
        result: >
          "Look green," she says. "And if they bruise you, go and sit in the lounge. Two squeezes is
          more than anyone can stand."
      - text: Take the lift
        to: lift

  lift:
    title: The Lift
    text: The lift has five buttons, and a carpet that goes up the walls.
    events:
      - chance: 50
        text: >
          {cycle: "Welcome aboard," says the lift, which likes to think of itself as the ship.
          | "Hello again," says the lift. "I was just thinking about you. I have very little else."
          | "Good morning, Cadet," says the lift. "I hear there is some sort of festival."}
    # The short way to write options: a label, and the state that it leads to.
    options:
      Bridge: bridge
      Lounge: lounge
      Purser's office: office
      Cargo hold: hold
      Engine room: engine_room

  lounge:
    title: The Lounge
    text: >
      The pickers will not enter the lounge. It has a plastic fern, and they regard it as another
      farmer's land.
    events:
      # With no `chance`, an event is certain.
      - text: You sit under the fern with a mug of tea until your ears stop ringing.
        health: 10
    options:
      Take the lift: lift

  office:
    title: The Purser's Office
    text: >
      The purser has gone to market. His desk is as he left it, with the pencils in order of length
      and the pickers' manual still in its wrapper.
    options:
      - text: Read the manual
        set: read_manual
        result: >
          *Your Orchardmaster has no off switch! It works from dawn until it hears the foreman's
          whistle (supplied).* According to the packing list, the whistle is taped inside the lid of
          crate 212, with the spare thumbs.
      - text: Take the lift
        to: lift

  hold:
    title: The Cargo Hold
    text: >
      It is thirty-four degrees in here. Four hundred crates stand open, and the pickers are moving
      down the rows with their baskets, thinning out the light bulbs.
    events: [attack]
    options:
      - text: Look in crate 212
        if: read_manual and not whistle
        set: whistle
        result: Under a bag of thumbs you find a tin whistle on a string.
      - text: Search the crates at random
        if: not read_manual and not whistle
        chance: 25
        set: whistle
        result: Taped inside a lid is a tin whistle, with a label. FOREMAN ONLY. ENDS SHIFT.
        else:
          text: Straw. Somewhere there must be a packing list.
          then: attack
      - text: Blow the whistle
        if: whistle
        once: true
        result: >
          The nearest three pickers sit down. The rest are out of earshot, and they send someone
          over to wake the three. It will have to be everyone at once.
      - text: Take the lift
        to: lift

  engine_room:
    title: The Engine Room
    text: >
      The reactor is round, warm and golden. Sixty pickers stand about it with their heads tipped
      back, waiting for the big one to drop.
      {if not speakers_on}Behind them, the fuse for the loudspeakers has been picked and laid in a punnet.{end}
    events: [attack]
    options:
      - text: Put the fuse back
        if: not speakers_on
        set: speakers_on
        result: You say "excuse me" sixty times and push it home. On every deck a loudspeaker clears its throat.
      - text: Take the lift
        to: lift

  knocking_off:
    title: Knocking Off
    text: >
      One long blast goes through the ship. Four hundred pickers set down what they are holding,
      which in one case is the navigator, and walk back to their crates, rubbing the smalls of
      their backs.

      It takes until supper to unpack the crew. The captain promotes you on the spot, and that night
      you pass her cabin and hear her asking the doctor, as a friend, whether she has any soft
      patches.
    ending: win

  # The story goes here by itself when health runs out.
  death:
    title: Windfall
    text: >
      The pickers turn you over, confer, and agree that you are too far gone for the table. You
      reach Tau Ceti eleven weeks late, in forty jars, with a gingham lid on each.
    ending: lose
