states:
  # The shore
  landing:
    title: Landing
    text: >
      A stone jetty, slick with weed. Steps climb north up the cliff, to where the tower stands black against
      the last of the day. There is a boathouse to the east, and a shingle beach to the west.
    items: [boat]
    exits:
      north: {to: steps, command: [up, climb steps]}
      east: boathouse
      west: beach
      row:
        command: [row boat, row home, row away, enter boat]
        call: second_thoughts
  second_thoughts:
    text: You put one foot in the boat. If you row home now, nobody will light the lamp tonight.
    options:
      - {text: Stay, return: true, result: You take the foot out again.}
      - {text: Row home, to: rowed_home}
  boathouse:
    title: Boathouse
    text: Tar, old rope and a smell of fish. The station's own boat lies upside down with a plank out.
    items: [lantern, boathook, barrel]
    exits:
      west: {to: landing, command: out}
  beach:
    title: Shingle Beach
    text: >
      The waves drag at the stones. A cave opens in the cliff to the north. Thirty yards out, a wrecked schooner
      sits on the reef: you could swim to her, though the water is bitterly cold.
    items: [ballast]
    exits:
      east: landing
      north: cave
      swim:
        command: [swim to wreck, swim to schooner, swim out]
        to: wreck
        health: -3
        type: cold
        result: The cold shuts on your chest like a door.
  wreck:
    title: Wreck
    text: >
      The deck of the *Good Intent* slopes like a roof. The sea has had everything that was not bolted down.
      The flood tide will carry you back to the beach, if you swim.
    items: [locker]
    exits:
      swim:
        command: [swim back, swim ashore, swim to beach, swim to shore]
        to: beach
        result: A wave picks you up and delivers you, with some gravel.
  cave:
    title: Sea Cave
    dark: true
    dark_text: It is as black as a boot in here. Something heavy turns over in water, quite close to your feet.
    text:
      - The walls run with wet. Crab pots lie scattered round a deep pool, and a long skid mark ends at its edge.
      - if: at(eel, cave)
        text: Something made of brass gleams at the bottom, in the coils of an eel.
    items: [pool]
    characters: [eel]
    exits:
      south: {to: beach, command: out}

  # The top of the rock
  steps:
    title: Cliff Steps
    text: Ninety steps, cut by somebody with longer legs than yours. The station is north, and the landing south.
    exits:
      north: {to: yard, command: [up, climb steps]}
      south: {to: landing, command: down}
  yard:
    title: Yard
    text: >
      Whitewashed walls keep off some of the wind. The tower door is to the north and the keeper's cottage to the east.
      A gap on the west leads to a garden, and the steps go down to the south.
    items: [door]
    characters: [goat]
    exits:
      north:
        to: tower
        if: has(iron_key) or visited(tower)
        locked: The tower door is locked.
        command: [open door, unlock door, unlock door with iron_key, open door with iron_key, enter door]
      east: {to: kitchen, command: enter cottage}
      west: garden
      south: {to: steps, command: down}
  garden:
    title: Garden
    text: >
      Six rows of earth, carried here in sacks and netted against the goat. The yard is east,
      and a path runs north to the headland.
    items: [cabbage]
    exits: {east: yard, north: headland}
  headland:
    title: Headland
    text:
      - Thrift, rabbit holes and a long drop. Below you the sea breaks white on the rocks that the chart calls the Teeth.
      - if: lamp_filled
        text: The mail boat's lights are plain to see now.
        else: A long way south, there is a spark that might be a masthead lamp.
    items: [cairn]
    exits: {south: garden}

  # The cottage
  kitchen:
    title: Kitchen
    text: >
      The stove is still warm, and the table is laid for two. A trapdoor leads down, and the yard is west.
      {"The bedroom is to the north." if met_keeper else "From the room to the north comes some steady, skilful swearing."}
    items: [dresser, soup]
    exits:
      west: {to: yard, command: out}
      north: bedroom
      down: {to: cellar, command: open trapdoor}
  bedroom:
    title: Bedroom
    text: An iron bed, a barometer, and a window placed so that the light can be seen from the pillow.
    characters: [keeper]
    exits:
      south: {to: kitchen, command: out}
  cellar:
    title: Cellar
    dark: true
    dark_text: You can smell potatoes, but you cannot see your own hand. The ladder is behind you.
    text: Potatoes, coal, and twenty years of the Board's circulars, which are kept for lighting the stove.
    items: [can]
    events: [stumble]
    exits:
      up: {to: kitchen, command: climb ladder}

  # The tower
  tower:
    title: Foot of the Tower
    text: >
      A round stone room that rings when you breathe. An iron stair winds up. The oil store is to the east,
      and the yard to the south.
    items: [rules]
    exits:
      up: {to: stair, command: [climb stair, climb stairs]}
      east: store
      south: {to: yard, command: out}
  store:
    title: Oil Store
    dark: true
    dark_text: There is no window. The air is thick with the smell of oil.
    text: A vault without a window, scrubbed as clean as a dairy.
    items: [tank]
    exits:
      west: {to: tower, command: out}
  stair:
    title: Winding Stair
    dark: true
    dark_text: You feel your way round and round, with one hand on the wall.
    text: The stair winds round an empty shaft. At the bottom lies what is left of a great iron weight.
    events: [stumble]
    exits:
      up: {to: watch_room, command: [climb stair, climb stairs]}
      down: tower
  watch_room:
    title: Watch Room
    text: A desk, a hard chair, and the machinery that turns the lens. A ladder goes up to the lamp.
    items: [clockwork, cradle, chest, log]
    exits:
      up: {to: lamp_room, command: climb ladder}
      down: stair
  lamp_room:
    title: Lamp Room
    text:
      - You are standing inside a jewel twice your height. A low door leads out to the gallery.
      - {if: wound, text: "All round you the lens is turning, with no sound at all."}
    items: [lamp]
    exits:
      down: watch_room
      out: {to: gallery, command: open door}
  gallery:
    title: Gallery
    text: >
      A railing, and then the whole night. You can hear the mail boat's engine now, when the wind drops.
      She is holding a fine straight course for the Teeth.
    events:
      - {chance: 25, type: gale, health: -1, text: A gust throws you against the railing.}
    exits:
      in: lamp_room

events:
  stumble:
    if: dark()
    chance: 50
    type: fall
    health: -2
    text: You put your foot on a step that is not there.
