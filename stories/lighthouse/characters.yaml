characters:
  goat:
    article: the
    aliases: [Admiral, nanny]
    description:
      if: goat_fed
      text: She is thinking about cabbage.
      else: A white nanny goat with a string round her neck. She stays just out of reach, and looks hungry.
    holds: [iron_key]
    wanders: {chance: 30, among: [yard, garden, headland, steps]}
    talk: {one_of: [She looks at you sideways., '"Meh," she says.', She tries a corner of your coat.]}
    options:
      - command: [give cabbage to goat, feed goat, feed goat with cabbage, show cabbage to goat, throw cabbage at goat]
        if: has(cabbage)
        locked: You have nothing that she wants.
        once: true
        remove: cabbage
        give: iron_key
        set: goat_fed
        add: {score: 1}
        result: She goes into the cabbage up to her ears. You lift the string over her horns, and the iron key is yours.
      - command: [catch goat, take goat, attack goat, take iron_key from goat]
        if: not goat_fed
        result: She lets you get very close. Then she is somewhere else, chewing.
      - {command: pet goat, result: It is like stroking a doormat that has opinions.}

  eel:
    name: conger eel
    description: As thick as your thigh, and mostly jaw. You would want a long weapon, or something else for it to bite.
    holds: [brass_key]
    options:
      - command: attack eel with boathook
        if: has(boathook)
        locked: You would need to be holding something long and sharp.
        chance: 60
        result: You catch it behind the gills. It boils the pool white, and pours itself away down a crack.
        then: eel_gone
        else: {type: bite, health: -3, text: "You miss. It comes up the pole, and opens your forearm."}
      - command: attack eel
        if: not has(boathook)
        health: -3
        type: bite
        result: Bare hands turn out to be what it likes best.
      - command: [give herring to eel, feed eel, feed eel with herring, throw herring at eel, throw herring to eel,
                  throw herring, throw herring in pool, put herring in pool]
        if: has(herring)
        remove: herring
        result: The eel takes the herring, and backs away down a crack to be alone with it.
        then: eel_gone

  keeper:
    name: Mrs Isbister
    article: none
    aliases: [keeper, woman]
    description: Sixty, weathered and furious. Her left ankle is splinted to a rolling pin.
    talk: {call: greeting}
    options:
      - command: [give rum to keeper, show rum to keeper]
        if: has(rum)
        remove: rum
        set: keeper_cheered
        add: {score: 1}
        result: >
          "Off the *Good Intent*? You swam?" She draws the cork with her teeth. After a time some colour
          comes back into her face. "That was a stupid thing to do. Thank you."
      - command: [give letter to keeper, show letter to keeper]
        result: '"I know what it says. They all say it. Is the light lit?"'
      - command: help keeper
        result: '"Never mind me. I will be just as broken in the morning. See to the light."'

events:
  eel_gone:
    remove: eel
    move: {brass_key: cave}
    add: {score: 1}
    text: Its thrashing has thrown a brass key up on the rock.

states:
  greeting:
    text:
      if: met_keeper
      text: '"Well?"'
      else: >
        "You'll be the new one. I broke this at noon, and it took me till four to crawl up the steps.
        Don't stand there being sorry. Ask what you need to, and get my light lit."
    events:
      - set: met_keeper
    to: questions
  questions:
    options:
      - text: '"How do I light the lamp?"'
        to: about_the_lamp
      - text: '"The tower is locked."'
        if: visited(yard) and not goat_fed
        result: >
          "I hung the key round the goat's neck, so as not to lose it. It seemed clever at the time.
          You'll not catch her. She would sell her own mother for a cabbage."
      - text: '"What happened to your ankle?"'
        set: told_of_key
        result: >
          "Slipped in the cave, seeing to my pots. The key of the tool chest went into the pool,
          and I was not going to argue with what lives there."
      - text: '"What lives there?"'
        if: told_of_key and at(eel, cave)
        result: '"A conger. Take the boathook to him if you feel lucky. If you have any sense, take him a herring."'
      - text: '"Can I get you anything?"'
        if: not keeper_cheered
        result: >
          "A drop of rum, but the Board does not allow it. There's none nearer than the captain's locker
          on that wreck." She sighs. "There's soup on the stove. That's for you."
      - text: '"I had better get on."'
        command: [bye, goodbye, leave]
        result: '"You had."'
        return: true
  about_the_lamp:
    text: '"Oil in the lamp, a weight in the cradle, wind the clockwork, strike a match. A child could do it."'
    options:
      - text: '"Where is the oil?"'
        result: >
          "In the tank, at the foot of the tower. The can is in my cellar. You'll want the lantern from
          the boathouse for both, and the matches from the dresser."
      - text: '"What weight?"'
        result: '"The proper one is in pieces. There is a ballast stone on the beach that I have had my eye on."'
      - text: '"What do I wind it with?"'
        result: '"The crank. It is in the tool chest, up in the watch room. Locked, naturally."'
      - text: '"There was something else."'
        command: back
        to: questions
