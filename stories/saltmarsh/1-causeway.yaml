# Chapter one. Nothing here looks important, and nearly all of it comes back.
chapter: The Causeway
flags: [read_lease, oilskin, signed_book, knows_wager, freed_seal, promised_dab]

states:
  train:
    title: The Branch Line
    text: >
      For the last hour the country has been running out. The hills went first, then the trees, and
      now the hedges are going. You have the compartment to yourself, with a foot-warmer, a packet of
      egg sandwiches and a deed box that smells of low tide.

      You were up at five. There is time to read the lease or to sleep, but not both.
    options:
      Read the lease: lease
      Sleep: doze

  lease:
    title: The Lease
    set: read_lease
    text: >
      It is for ninety-nine years, and it is damp. There are only three clauses.

      *One. All below the tide line is the Landlord's, and all above it is the Tenants'.*

      *Two. What either party sets down on the other's side is a gift.*

      *Three. What either party takes from the other's side shall be paid for, fish excepted.*

      The tenants have made forty crosses. Where the landlord should have signed there is a wavy
      line of salt. You turn back to the first page to see who the landlord is, and then you look
      out of the window for a while.
    options:
      Get down at the end of the line: halt

  doze:
    title: Forty Winks
    health: 2
    text: >
      You put both feet on the foot-warmer and dream that somebody very large is going through the
      firm's files, turning each page over and over until the corners are round. You wake up warm
      right through.
    options:
      Get down at the end of the line: halt

  halt:
    title: Marram Halt
    text: >
      The rails stop at a heap of shingle. Beyond it lie three miles of shining mud, and on the far
      side of the mud, like something left on a plate, is a village with a church.

      The stationmaster studies your overcoat. "I could let you have an oilskin for two shillings,"
      he says. "Or that same train go back at ten past four, and nobody here would think the less of you."
    options:
      # An option with no `to` leaves the reader where they are.
      - text: Ask him about the landlord
        once: true
        result: >
          He points with his flag. You look for a house, but there is only a grey line along the
          bottom of the sky. "That's out at present," he says. "That'll be in about six."
      - text: Buy the oilskin (2 shillings)
        once: true
        add: {shillings: -2}
        set: oilskin
        result: It can stand up by itself, and has to be persuaded to bend at the elbows.
      - text: Walk down to the causeway
        to: hut
      - text: Take the 4.10 home
        to: the_four_ten

  the_four_ten:
    title: The 4.10
    text: >
      You tell Mr Pargeter that there was nobody in. By Wednesday this is true.

      The next edition of the county map uses a little more blue. You do well enough in the law, and
      take your holidays in Derbyshire.
    ending: lose

  hut:
    title: The Crossing Book
    text: >
      At the head of the causeway is a tarred hut with a book in it. You sign here when you set out,
      and again in Saltmarsh when you arrive, and once a year somebody compares the two.

      The page is wet, and stirs slightly, although there is no wind. It has the air of being read.
    to: shore  # Both options lead here.
    options:
      - text: Sign your own name
        ask: name
        set: signed_book
        result: You write *{name}*. The ink sinks in at once, like water into sand.
      - text: Sign for the firm
        result: You write *p.p. Pargeter, Pargeter & Gault*, which has never yet committed anyone to anything.

  shore:
    title: The Hard
    text: >
      The causeway turns out to be a matter of opinion. A line of willow sticks wanders off across
      the mud, and a fog is coming the other way to meet it.

      In the creek alongside, a man is sitting in a punt full of eels. "Two shillings," he says. "They
      don't mind."
    options:
      - text: Follow the sticks on foot
        to: withies
      - text: Go with the eels (2 shillings)
        if: shillings >= 2
        locked: You are wearing the fare.
        add: {shillings: -2}
        to: punt

  punt:
    title: Among the Eels
    text: >
      His name is Thurtle. He poles standing up, with his back to the way he is going, and he has
      four shirts on, all different. "You'll be the law," he says. "I'll answer one question. After
      that I like to hear the birds."
    options:
      Ask if anyone has ever got the better of the sea:
        set: knows_wager
        result: >
          "My grandfather. That had him by the legs, off the Ness, and he say, I'll toss you for it. That
          can't say no to a wager, see. All that shingle is just dice that's wore out."

          You ask if his grandfather won.

          "Twice," says Thurtle, and listens to the birds.
        options:
          Listen to the birds: stakes
      Ask about the shirts:
        result: >
          "Mine, Albert's, Young Tom's and Father's. They all went out for herring one Friday, and I had
          a cold." He leans on the pole. "Sixty-one that's had from us, and never so much as a receipt.
          You want to go round the churchyard, and then you want to see old Mrs Cubitt. She keep the score."

          He takes off the outside shirt and puts it round your shoulders. "That's Father's. I'll want
          him back."
        health: 2
        options:
          Listen to the birds: stakes

  withies:
    title: The Withies
    text: >
      For a mile it goes well. Then the fog arrives, and you are standing by one willow stick in a
      small white room, and cannot see the next.

      Somewhere to the left a sheep coughs. Straight ahead, a line of footprints leads on: town
      shoes, with a confident stride.
    options:
      Follow the footprints: footprints
      Follow the cough: sheep

  footprints:
    title: A Confident Stride
    text: >
      It is a comfort to follow somebody who so clearly knows the way. After twenty minutes he is
      joined by a second person, in the same shoes.

      You stand still and think about this. While you are thinking, the gully in front of you fills
      from side to side, without any fuss.
    options:
      # `to` is where a lucky reader goes, and `else` is for the others.
      - text: Jump it
        chance: 50
        result: You land on the far side on your hands and knees, with the deed box in your teeth.
        to: stakes
        else: {to: gully}
      - text: Undress, and wade it with your clothes on your head
        result: It is the coldest minute of your life, but you have something dry to put on afterwards.
        health: -1
        to: stakes

  gully:
    title: The Gully
    text: >
      You clear a good two thirds of it. The water closes over your hat, goes through your pockets
      like a customs officer, and puts you out on the other bank.
    events: [soaking]
    options:
      Squelch on: stakes

  sheep:
    title: Local Knowledge
    text: >
      She is an elderly ewe with weed round her ankles, and she is going home. She goes by a ridge
      of cockle shells no wider than a shelf, and you go behind her, bent double, holding on to the
      wool. At a row of black stakes she stops, looks at something, and decides that it is your
      business.
    options:
      See what it is: stakes

  stakes:
    title: The Stake Nets
    was: [thurtle_wager, thurtle_shirts]
    text:
      - if: visited(punt)
        text: Half a mile short of the village the creek gives out, and Thurtle puts you ashore by the salmon nets.
      - >
        A young seal has wound herself up in the mesh until she looks like a parcel sent by an aunt.
        She has stopped struggling. She watches you with the expression of somebody who has been
        told that a person will be along shortly.

        You have a penknife meant for pencils. It would take an hour, and you will be wanting all
        your hours tonight.
    options:
      Cut her loose: seal
      Keep going: cut_off

  seal:
    title: Two Hundred Knots
    set: freed_seal
    add: {hour: 1}
    text: >
      You kneel in the mud and saw. She bites you once, early on, as a formality. When the last
      strand parts she humps down to the water, turns round, and takes a long look at your face, as
      though she might be asked to pick it out later.
    options:
      Hurry on: cut_off

  cut_off:
    title: The Landlord Comes In
    text: >
      You had expected waves. But the tide here just comes up through the ground, and all at once
      the lamps of the village are standing on their own reflections, and you are on a patch of sand
      the size of a billiard table. Then of a card table.

      "You want to stand nearer me," says somebody.
    options:
      Stand nearer: dab

  dab:
    title: Dab
    text: >
      She is about nine, with a bucket. The water has stopped a yard from her boots on every side.
      When she takes a step, it moves its feet.

      "That always do that," she says. (In these parts, *it* is *that*.) "I never have had a paddle.
      I'm Dab. Is that box about me? Everybody stop talking when I come in, so I think something's
      about me."
    options:
      - text: Say that you don't know, but will tell her if it is
        add: {trust: 1}
        result: She spits on her hand and holds it out. It is the first contract that you have made on your own.
        to: dry_walk
      - text: Say that it is nothing for a little girl to worry about
        result: '"That''s what it is when it''s about me," says Dab.'
        to: dry_walk

  dry_walk:
    title: Dry Shod
    text: >
      You walk in together at the bottom of a moving hole in the sea. It is knee deep at the edges,
      then waist deep. A flounder keeps pace with you for a while, looking in.

      Dab has noticed the shape of the sandwiches in your pocket, and is being very polite about it.
    to: wall
    options:
      - text: Give her the sandwiches
        add: {trust: 1}
        result: She eats the middles, and posts the crusts into the wall of water. "That like crusts," she says.
      - text: Eat them yourself
        health: 1
        result: They do you good. She watches each one all the way.

  wall:
    title: The Sea Wall
    text: >
      At the top of the steps she stops. Below you the hole closes, and a small wave runs up after
      her as far as it can and hangs there, rather longer than a wave should.

      "I'm not allowed out there," says Dab. "Not ever. You won't tell Mum?"
    to: inn
    options:
      - text: Promise
        set: promised_dab
        result: She nods, and is gone over a water butt and in at an upstairs window.
      - text: Say that you cannot tell lies for a client
        result: '"You could just not be asked," she says, and is gone over a water butt.'
