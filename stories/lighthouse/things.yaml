items:
  # Things to carry
  letter:
    keep: true
    description: It has the Board's crest on it, and a good deal of the sea.
    read: >
      You will report to Mrs Isbister, Principal Keeper, Skerrow, for one month *on trial*.
      The Board reminds you that the light is to be shown from sunset to sunrise, whatever the circumstances.
  lantern:
    name: storm lantern
    aliases: [hand lamp]
    description: {if: lantern_lit, text: It burns with a steady yellow flame., else: "It has oil in it, and wants only a match."}
    light: lantern_lit
    options:
      - command: [light lantern, light lantern with matches, light matches, strike matches]
        if: has(matches)
        locked: You have nothing to light it with.
        once: true
        set: lantern_lit
        add: {score: 1}
        result: The wick catches at the second match, and the dark steps back a yard or two.
      - command: extinguish lantern
        if: lantern_lit
        result: You think of the stairs, and leave it burning.
  matches:
    article: some
    aliases: [match, matchbox]
    description: The Board's own, in a waterproof tin.
    keep: true
  boathook:
    aliases: [boat hook, pole]
    description: Six feet of ash with a bronze point. It would win most arguments.
  herring:
    name: salt herring
    aliases: [fish, bait]
    description: Bait. Anything that lives in the sea would be glad of it.
    options:
      - {command: eat herring, locked: You are not that hungry yet.}
  cabbage:
    description: The last of the season, and a fine one.
    options:
      - command: [take cabbage, pull cabbage, cut cabbage, dig cabbage]
        if: at(cabbage, garden)
        give: cabbage
        result: You reach under the net and take the cabbage.
      - {command: eat cabbage, locked: You can think of somebody who wants it more.}
  ballast:
    name: ballast stone
    aliases: [rock, boulder, weight]
    description: It came ashore from the wreck, and weighs about as much as you can carry up a tower.
  rum:
    name: bottle of rum
    description: The seal is whole. It is said to be good for shock, cold and broken bones.
    options:
      - {command: [drink rum, open rum], locked: Not on your first night. Somebody else may need it more.}
  can:
    name: oil can
    description: {if: can_full, text: It is full to the spout., else: "It holds two gallons, and is empty."}
  iron_key:
    name: iron key
    aliases: [tower key]
    description: The label says TOWER. The rest of the label has been eaten.
  brass_key:
    name: brass key
    aliases: [chest key]
    description: Small and bright, the kind that fits a chest.
  crank:
    aliases: [handle]
    description: A steel handle with a square socket.

  # Things that stay where they are
  boat:
    name: rowing boat
    article: your
    aliases: [oars]
    description: It got you here. It would get you home, if you cared to *row*.
    fixed: It is more use in the water.
  barrel:
    name: bait barrel
    fixed: It is too big to carry, and you would not want it near your clothes.
    closed: true
    holds: [herring]
  locker:
    name: captain's locker
    article: the
    fixed: It is bolted to the deck.
    closed: true
    holds: [rum]
  pool:
    aliases: [water]
    description: Waist deep, and as clear as gin.
    fixed: It runs through your fingers.
    options:
      - command: [take brass_key, take brass, reach into pool, search pool]
        if: at(eel, cave)
        health: -2
        type: bite
        result: You reach in. The eel has been hoping that you would.
  door:
    name: tower door
    article: the
    description: Oak, with a big iron lock.
    fixed: true
    options:
      - {command: [knock on door, knock], locked: The tower booms like a drum. Nobody comes.}
  cairn:
    aliases: [stones, plaque]
    description: A heap of stones with a slate plaque.
    read: To the crew of the *Good Intent*, lost on the Teeth in the year before the light was built.
    fixed: Those stones are spoken for.
  dresser:
    aliases: [drawer, cupboard]
    description: Blue plates above, and one deep drawer below.
    fixed: true
    closed: true
    holds: [matches]
  soup:
    name: pot of soup
    aliases: [broth, stove]
    description: Barley broth, keeping hot on the stove. It would put some life back in you.
    fixed: It is better off on the stove. You could eat some here.
    options:
      - command: [eat soup, drink soup, taste soup]
        if: health < 10
        locked: You are not in need of it yet.
        health: 4
        result: You eat a bowlful standing up, and feel your fingers come back.
  rules:
    name: framed notice
    aliases: [rules, frame, sign]
    fixed: The Board has seen to that, with four screws.
    read: |
      TO EXHIBIT THE LIGHT
      1. Fill the lamp with oil.
      2. See that the weight is in its cradle.
      3. Wind the clockwork.
      4. Light the lamp.
  tank:
    name: copper tank
    aliases: [tap, oil]
    description: It holds a year's oil, and has a tap at just the height for a can.
    fixed: You need something to carry the oil in.
    options:
      - command: [fill can, fill can with oil, fill can from tank, put oil in can, turn tap, turn on tap, open tap]
        if: has(can)
        locked: You need to be holding something to catch the oil in.
        once: true
        set: can_full
        add: {score: 1}
        result: The oil runs out thick and gold. You shut the tap when the can is full.
  chest:
    name: tool chest
    description: It has a small brass lock.
    fixed: true
    closed: true
    key: brass_key
    holds: [crank]
    options:
      # Otherwise its key could be locked inside it.
      - command: close chest
        if: opened(chest)
        result: It has a spring lock, and you have had enough of keys. You leave the lid up.
  log:
    name: logbook
    article: the
    aliases: [log, book]
    fixed: The log never leaves the watch room without the keeper's word.
    read: >
      *Tuesday. Weight broke loose and went down the shaft. Any good lump of stone will do until the Board
      sends another. Crank locked in chest, on account of goat. Going down to see to the crab pots.*
  cradle:
    aliases: [basket]
    description: An iron basket that hangs over the shaft on a chain. Whatever is in it drives the clockwork.
    fixed: It is shackled to its chain.
    holds: []
    options:
      - command: put ballast in cradle
        if: has(ballast)
        remove: ballast
        set: weighted
        add: {score: 1}
        result: You heave the stone in, and it wedges there for good. The chain comes taut with a clank.
      - {command: close cradle, locked: It has no lid.}
  clockwork:
    article: the
    aliases: [machinery, mechanism, gears, spindle]
    description:
      if: wound
      text: It ticks like a big, calm heart.
      else: Brass wheels, all standing still. A square spindle sticks out at the side, for winding it.
    fixed: true
    options:
      - command: [wind clockwork, wind clockwork with crank, turn crank, put crank on clockwork]
        if: has(crank) and weighted
        locked:
          if: has(crank)
          text: It would only spin. There is no weight in the cradle.
          else: You cannot turn the spindle with your fingers.
        once: true
        set: wound
        add: {score: 1}
        result: Two hundred turns. When you let go, the wheels think it over, and overhead the lens begins to move.
  lamp:
    name: great lamp
    article: the
    aliases: [wick, burner, light, lens]
    description:
      if: lamp_filled
      text: The wick is dark with oil, and ready.
      else: A brass burner as big as a bucket. It is bone dry.
    fixed: true
    options:
      - command: [fill lamp, fill lamp with oil, fill lamp with can, fill lamp from can, pour oil, pour can,
                  pour oil in lamp, pour can in lamp, put oil in lamp, oil lamp]
        if: has(can) and can_full
        locked: You have no oil with you.
        once: true
        clear: can_full
        set: lamp_filled
        add: {score: 1}
        result: You pour until the gauge says FULL, and hardly get any on the floor.
      - command: [light lamp, light lamp with matches, light lamp with lantern]
        if: lamp_filled and wound and has(matches)
        locked:
          if: not lamp_filled
          text: The lamp is dry.
          else: The lens is standing still. A light that does not turn means *harbour*, and would call her straight in.
        add: {score: 2}
        to: lit
