# Four rooms, one key and a locked gate. Pick from the menu, or type what you do.
title: Closing Time at Marlow Manor
id: closing-time-at-marlow-manor
intro: >
  You sat down in the window seat for one minute, somewhere in the middle of the guided tour.
  Now it is dusk, the coach has gone, and somebody conscientious has locked up.

items:
  notice:
    fixed: It is screwed to the wall, to stop people like you.
    aliases: [sign]
    read: Staff leaving late must use the GARDEN GATE. For the key, see the kitchen.
  note:
    name: pencilled note
    aliases: [paper]
    read: >
      Gate key now lives in the library desk, as it kept getting into the scones.
      Desk key is with Bishop. He will not get up for less than a sardine.
  larder:
    fixed: true
    closed: true
    holds: [sardine]
    aliases: [cupboard]
  sardine:
    aliases: [fish]
    description: The last of its tin.
  desk:
    name: writing desk
    aliases: [drawer]
    description: Walnut, with one drawer and a very small keyhole.
    fixed: It has not moved since 1840.
    closed: true
    key: desk_key
    holds: [gate_key]
  desk_key:
    name: tiny key
    aliases: [desk key]
    description: Still warm from the cat.
  gate_key:
    name: iron key
    aliases: [gate key]
    description: As long as your hand, with a little flour in its teeth.

characters:
  cat:
    name: Bishop
    article: none
    aliases: [cat]
    description: >
      A large grey cat{if fed}, washing his face.{else}. A scrap of red ribbon sticks out from under him.{end}
    talk: He hears you out, and closes his eyes.
    options:
      - command: [give sardine to cat, feed cat]
        if: has(sardine)
        set: fed
        remove: sardine
        move: {desk_key: library}
        result: Bishop rises, back end first, and accepts. Where he lay is a tiny key on a red ribbon.
      - command: [stroke cat, move cat]
        if: not fed
        result: He purrs, and becomes heavier.

states:
  hall:
    title: Hall
    text: Eleven Marlows look down from their frames. The front door has three bolts and an alarm.
    items: [notice]
    exits: {west: kitchen, east: library, north: garden}
  kitchen:
    title: Kitchen
    text: Copper pans for the visitors, and behind a screen, a kettle for the staff.
    items: [note, larder]
    exits: {east: hall}
  library:
    title: Library
    text: Four thousand books, bought by the yard. The last of the sun lies on the hearthrug.
    items: [desk]
    characters: [cat]
    exits: {west: hall}
  garden:
    title: Garden
    text: Yew hedges, a dry fountain, and to the north a gate in a ten-foot wall. Beyond it you can hear the road.
    exits:
      south: hall
      north:
        to: lane
        if: has(gate_key)
        locked: The gate is locked.
        command: [open gate, unlock gate, unlock gate with gate_key]
  lane:
    title: The Lane
    text: >
      The key turns with a groan. You lock the gate behind you and post the key back through the bars,
      where a grey shape is already settling on top of it. The last bus has its lights on, and waits.
    ending: win

promises:
  - always_possible: won()
