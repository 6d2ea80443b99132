# A gamebook with dice. Your grandfather robbed a dead king, and you must put it back. Fifteen minutes.
title: The Cup Goes Back
id: the-cup-goes-back
intro: >
  There was a man called Ulf Longfingers, who broke into King Orm's barrow and came out with a silver
  cup. He lived fifty years on the fame of it and died in his bed, and he is now out of the story.
  You are his grandchild.

  You have **skill** to fight with, **stamina** to bleed with, and **luck**. To test your luck, two
  dice are rolled, and you are lucky if they come to no more than you have. Each test wears it down
  by one, though never below six. A provision gives back four stamina. Type **sheet** to see how
  you stand.

# Stamina is the built-in health, so running out of it leads to the state `death`.
health: {name: Stamina, start: 12, max: 12}
status: >
  Skill {skill} · Stamina {health} · Luck {luck}
  {if fighting}| {foe}: skill {foe_skill}, stamina {foe_stamina}{else}· Provisions {provisions}{end}

pages:
  sheet:
    title: How You Stand
    text: |
      Skill    {skill}
      Stamina  {health} {meter(health)}
      Luck     {luck}

      You have {provisions} {plural provisions: provision | provisions}{if ale}, and a jug of ale{end}.
      {if byname}
      You know what the queen calls the king.
      {end}
      {if stolen}
      You have something that is not yours, besides the cup.
      {end}

# Tight bounds and few flags keep `storyrunner odds` exact and quick.
vars:
  skill: {start: 7, min: 7, max: 10}
  luck: {start: 7, min: 6, max: 9}
  provisions: {start: 1, min: 0, max: 2}
  roll: {start: 2, min: 2, max: 12}
  foe: {start: Nobody, type: text}
  foe_skill: {start: 6, min: 6, max: 11}
  foe_stamina: {start: 0, min: 0, max: 10}
flags: [lucky, ale, byname, stolen]
formulas:
  fighting: foe_stamina > 0

events:
  # Try this, and then ask `if: lucky`.
  test_luck:
    set: {roll: 2d6}
    then:
      - set: {lucky: roll <= luck}
      - text: "You roll {roll} against your luck of {luck}: {if lucky}lucky{else}unlucky{end}."
      - add: {luck: -1}
  wounded:
    type: combat
    text: >
      {shuffle: {foe} gets under your guard. It is the kind of cut that people ask about afterwards.
      | {foe} strikes, and you stop it with your ribs.
      | {foe} finds the gap in your defence, and widens it.}
    health: -2
  fight_may_end:
    if: not fighting
    return: true

# These are offered in every state.
options:
  - text: Eat a provision
    if: provisions > 0 and health <= 8 and not fighting
    add: {provisions: -1}
    health: 4
    result: It is dried cod. By the time that you have chewed it, your wounds have had leisure to close.

promises:
  - never: at(the_toast) and stolen
  - possible: won() and not visited(fight)  # A lucky reader need not strike a blow.

states:
  farm:
    title: The Roof
    set: {skill: d3 + 6, health: d6 + 6, luck: d3 + 6}
    text: >
      Since the funeral, King Orm has come every night to sit on your mother's roof and drum with
      his heels. He has been dead three hundred years and weighs as much as an ox. On the ninth
      morning the ridge beam cracks.

      "I do not say that anyone should go," says your mother. She has put the cup in a bag, and the
      bag in your hand, and Ulf's axe in the other. There is a dried cod in your belt. "You may take
      one thing more."
    to: fork
    options:
      - text: Take the whetstone (1 more skill)
        add: {skill: 1}
        result: The axe had been used for turnips. It is glad of the attention.
      - text: Take a second dried cod (1 more provision)
        add: {provisions: 1}
        result: At need it will also serve as a club.
      - text: Take the last jug of the funeral ale
        set: ale
        result: '"It was not much liked," she says, "but he has been dry a long time."'

  # Every fight uses this one state. Set the three `foe` variables, `call: fight`, and say with `to`
  # where a winner goes next.
  fight:
    title: A Fight
    text: >
      {foe} comes on. If you strike, each side rolls two dice and adds its skill, and the loser
      gives up two stamina; a tie goes against you. A wild swing tests your luck, and deals four or
      costs three.
    options:
      - text: Strike
        then:
          - if: 2d6 + skill > 2d6 + foe_skill
            add: {foe_stamina: -2}
            text: >
              {shuffle: The axe goes in, and has to be asked twice to come out.
              | You land a blow that will be larger when you tell it.
              | {foe} is now somewhat lighter.}
            else: wounded
          - fight_may_end
      - text: Swing wildly
        then:
          - test_luck
          - if: lucky
            add: {foe_stamina: -4}
            text: You shut your eyes, and hear something important give way.
            else:
              type: combat
              text: You hit the place where your enemy was, and are hit from the place where your enemy is.
              health: -3
          - fight_may_end

  fork:
    title: Two Roads
    text: >
      The barrow is a day's walk off, on the headland. The short way is over the Quaking Moss. The
      dry way is by the ford, where Skuli the Unwashed lives by asking travellers what is in the bag.
    options:
      Cross the moss: moss
      Go by the ford: ford

  moss:
    title: The Quaking Moss
    text: >
      It is flat and green and looks like good grazing. Several cows have thought so, and their
      horns mark the places to avoid.
    options:
      - text: Leap from tussock to tussock (test your luck)
        then: [test_luck, {if: lucky, to: tussocks}]
        to: sunk
      - text: Crawl across on your belly (2 stamina)
        health: -2
        result: It takes until afternoon, and no poem has been made about it.
        to: hut

  tussocks:
    title: Bog Butter
    add: {provisions: 1}
    text: >
      The last tussock rings hollow. It is a keg of butter that somebody sank there to keep, in your
      great-grandmother's time. It has kept, in the sense that nothing has been willing to touch it.
    options:
      Take some, and go on: hut

  sunk:
    title: Among the Cows
    text: >
      The fourth tussock is a duck. You go in to the armpits, and get out by standing on someone who
      has been there since the age of bronze and has a patient face.
    events:
      - {type: mishap, text: The cold stays in your bones., health: -3}
    options:
      Go on: hut

  ford:
    title: The Ford
    text: >
      Skuli is sitting midstream on a rock, and the water below him is a different colour. He is a
      berserk, but it takes him some time to get started.

      "What is in the bag?" he says, and begins without hope to chew the rim of his shield.
    options:
      - text: Fight him
        set: {foe: Skuli, foe_skill: 6, foe_stamina: 4}
        call: fight
        to: skuli_beaten
      - text: Offer him something better to chew (1 provision)
        if: provisions > 0
        locked: You have no food.
        add: {provisions: -1}
        to: skuli_fed

  skuli_beaten:
    title: Skuli Is Washed
    add: {provisions: 1}
    text: >
      Skuli looks at what you have done to him. "That is a good axe," he says, "to have been used on
      turnips." He falls in the river, and people downstream remark on it for a week. His dinner is
      still on the rock.
    options:
      Take it, and go on: hut

  skuli_fed:
    title: Skuli's Advice
    add: {luck: 1}
    text: >
      Nobody has ever given Skuli anything before he hit them. He is moved, and gives you a hare's
      foot, and some advice.

      "I had a cousin who went in there. The dead are like other people: knock at the door, and do
      not pocket things. But eat nothing that they give you. My cousin is still at table."
    options:
      Thank him from upwind: hut

  hut:
    title: The Last House
    text: >
      At the neck of the headland is a turf hut, and in the door of it an old woman with one hand.
      This is Gyda, who held the rope for your grandfather. It is not mentioned in his version.

      "I know that bag," she says. "I have no wood cut, and nothing in the pot."
    options:
      - text: Cut her wood (2 stamina)
        health: -2
        to: gyda
      - text: Fill her pot (1 provision)
        if: provisions > 0
        add: {provisions: -1}
        to: gyda
      - text: Say that you are in a hurry
        result: '"That runs in the family," says Gyda.'
        to: mound

  gyda:
    title: What Gyda Heard
    set: byname
    text: >
      "They were at a feast," she says. "They had it every night. And no one in that hall may drink
      until the king has, so think what it has been like since. Do not bring that cup back empty.

      "The stone calls him Orm the Terrible, but he had that cut himself. I heard the queen through
      the roof. She called him *Duckling*, and he came." She looks at the place where her hand was.
      "Ulf said that he would be two moments."
    options:
      Go on to the barrow: mound

  mound:
    title: The Barrow
    was: shoulder
    text: >
      The sun is going down when you reach it. It is as long as a hayfield, and blue fire is
      standing on it here and there, like thistles. At the east end is a door of one stone. Round
      the back, under a thorn bush, is the hole that made your family's name.
    options:
      Knock at the door: door
      Put your shoulder to the door:
        result: Forty men set it there, and they were not told that it would be wanted open.
        options:
          - text: Heave (two dice against your skill)
            then:
              if: 2d6 <= skill
              text: It turns on a pivot, sweetly, and lays out a dead man who was listening behind it.
              to: crossing
              else: {type: mishap, text: Something shifts. It is in your back., health: -2, to: door}
          - text: Knock after all
            to: door
      Go down the hole: hole

  door:
    title: The Doorward
    text: >
      The stone opens a hand's breadth, from inside. The doorward is blue-black and has swollen to
      fit the passage.

      "Guests answer a riddle," he says. "I have had three hundred years to make it. *I was built
      with no door for leaving. The richer my master, the less he spends. Grass is my thatch.* What
      am I?"
    options:
      Say "A barrow": riddle_spoiled
      Say that it is too deep for you: riddle_admired

  riddle_spoiled:
    title: The Right Answer
    text: >
      "You have heard it before," says the doorward. You say no, but that you are standing in front
      of one. He is silent for a time, and then he reaches behind him for his spear.
    options:
      - text: Defend yourself
        set: {foe: The doorward, foe_skill: 7, foe_stamina: 6}
        call: fight
        to: doorward_beaten

  doorward_beaten:
    title: Criticism
    text: >
      He goes down slowly, with a long noise, like a bladder at the end of a wedding. "Was it the
      thatch that gave it away?" he says. You step over him.
    options:
      Go in: crossing

  riddle_admired:
    title: The Wrong Answer
    text: >
      "It is *a barrow*," says the doorward, and has to hold on to the wall. He takes you through
      it line by line. Then he takes you through the earlier drafts. The night wind is very cold on
      that step, but at the end of it he stands aside.
    events:
      - {type: mishap, text: You can no longer feel your feet., health: -1}
    options:
      Go in: crossing

  hole:
    title: Ulf's Way
    text: >
      Fifty years of badgers have not improved it. Gyda's rope still hangs there, grey and furred,
      with something small and bony keeping hold of the top end.
    options:
      - text: Trust the rope (test your luck)
        then: [test_luck, {if: lucky, to: ulfs_pack}]
        to: fall
      - text: Go round to the door
        to: door

  fall:
    title: The Quick Way
    text: The rope had been waiting fifty years for a reason. You arrive on a heap of shields, and they all ring.
    events:
      - {type: mishap, text: So does your head., health: -3}
    options:
      Get up: ulfs_pack

  ulfs_pack:
    title: The Scene of the Deed
    text: >
      In your grandfather's telling, this is where he fought twelve dead men with his back to the
      wall. There is one set of footprints in the dust. Going in, they are on tiptoe. Coming out,
      they are two yards apart, and they pass through a pair of breeches.
    options:
      Follow the tiptoes: crossing

  crossing:
    title: Under the Hill
    text: >
      The king was buried with everything that he might need, and he was a man who needed a good
      deal. Passages go off on either hand. From the left comes a smell of malt, and from the right
      a glimmer of edges. Ahead something is breathing, out of habit.
    options:
      Go left: brewhouse
      Go right: armoury
      Go straight on: kennel

  brewhouse:
    title: The Brewhouse
    text: >
      The alewife was put in with the king, and has not been asked her opinion of that. She has
      brewed every day for fifty years, and none of it has been drunk. The vats go up into the dark.

      "If you want some, it is at the top," she says. "The ladder died before I did."
    options:
      - text: Climb the vats (two dice against your skill)
        if: not ale
        then: {if: 2d6 <= skill, to: top_vat}
        to: in_the_vat
      - text: Show her the cup
        to: alewife
      - text: Leave by the far door
        to: kennel

  alewife:
    title: The Alewife
    text:
      - >
        She looks at it for a long time. Then she hits you with the mash paddle, on your
        grandfather's account, and kisses you on the forehead, on your own. The kiss is worse.
      - if: ale
        text: She sniffs your mother's jug, says nothing in a marked manner, and tops it up.
        else: Then she fetches a jug from under her own bed.
    events:
      - {type: mishap, text: Both leave a mark., health: -2, set: ale, add: {luck: 1}}
    options:
      Carry the jug onward: kennel

  top_vat:
    title: The Top Vat
    set: ale
    text: >
      You go up by the hoops and dip a jug. This is the oldest brewing, and it has become so strong
      that the jug tries to get out of your hand.
    options:
      Carry the jug onward: kennel

  in_the_vat:
    title: The Third Vat
    set: ale
    text: >
      The lid of the third vat is only froth. You keep your mouth shut, which has never been easy
      for your family, and she gets you out with a rake. There is a jugful in each boot.
    events:
      - {type: mishap, text: The rake was not made for it., health: -3}
    options:
      Slop onward: kennel

  armoury:
    title: The Armoury
    text: >
      Most of it is rust in the shape of weapons. But on a rack by itself lies the sword Widow's
      Errand, as bright as a fish, with a ticket on it in runes. The runes say that it is counted
      every evening.
    options:
      Take the sword: sword
      Take only a look: restraint

  sword:
    title: Widow's Errand
    set: stolen
    add: {skill: 2}
    text: >
      It comes to your hand like a dog that has been shut in all day. You notice that your fingers
      are rather long. You had always thought that you took after the other side.
    options:
      Go on: kennel

  restraint:
    title: A New Thing
    add: {luck: 1}
    text: >
      You put your hands under your arms and walk past. No one of your blood has ever done this, and
      whatever has charge of your family's luck wakes up and looks to see who it is.
    options:
      Go on: kennel

  kennel:
    title: The Hound
    text: >
      All ways lead past the king's hound. There is not much left of her but the frame and the
      intention. She lies across the passage with her chin on a thigh bone, which on a second look
      is her own.
    options:
      - text: Fight her
        set: {foe: The hound, foe_skill: 7, foe_stamina: 6}
        call: fight
        to: hound_beaten
      - text: Throw her some food (1 provision)
        if: provisions > 0
        locked: You have no food.
        add: {provisions: -1}
        to: hound_fed
      - text: Step over her (test your luck)
        then: [test_luck, {if: lucky, to: ship}]
        to: hound_woken

  hound_woken:
    title: The Tail
    text: It is hard, in that light, to tell which of the small bones on the floor are still in use.
    events:
      - {type: combat, text: She has you by the calf before she is properly awake., health: -2}
    options:
      - text: Fight her
        set: {foe: The hound, foe_skill: 7, foe_stamina: 6}
        call: fight
        to: hound_beaten

  hound_beaten:
    title: Bones
    text: >
      She comes apart all over the floor. The head looks about, sees more bones than it has ever
      seen in one place, and takes no further interest in you.
    options:
      Go on: ship

  hound_fed:
    title: A Lasting Meal
    text: >
      She swallows it, and it drops out between her ribs. She is astonished to find another piece so
      soon. When you look back she has eaten it eleven times, and her tail is going like a loom.
    options:
      Go on: ship

  ship:
    title: The Ship
    text: >
      They dragged his ship in whole, and it fills the hill from wall to wall. Thirty rowers sit
      asleep at the oars, with the blades dug into the earth. Between the benches runs a plank, and
      it is heaped with arm rings. Under the keel there is a gap that a thin person might use.
    options:
      - text: Walk the plank softly (test your luck)
        then: [test_luck, {if: lucky, to: rings}]
        to: steersman
      - text: Squeeze under the keel (2 stamina)
        health: -2
        to: keel

  keel:
    title: Under the Keel
    text: >
      You leave a good deal of your back on the barnacles. Halfway along, you notice that the ship
      is moving. They pull one stroke a year, in their sleep, and in three centuries they have made
      about four feet towards the sea.
    options:
      Crawl out: champion

  steersman:
    title: The Steersman
    text: >
      A ring rolls the whole length of the plank and drops on the steersman's foot. "Land?" he says.
      You say that there is a lot of it, on all sides. He unships the tiller.
    options:
      - text: Fight him
        set: {foe: The steersman, foe_skill: 8, foe_stamina: 6}
        call: fight
        to: rings

  rings:
    title: Red Gold
    text: >
      Now nobody is looking. Any one of these rings would buy a new ridge beam, and an armful would
      buy a farm in Iceland, where the king could hardly be expected to walk. There is a crack in
      the roof above the mast, with a star in it.
    options:
      - text: Leave them lying
        to: champion
      - text: Slip one on, for the beam
        set: stolen
        add: {luck: 2}
        result: It is warm, and you feel that things are bound to go well.
        to: champion
      - text: Fill the bag and climb the mast (test your luck)
        then: [test_luck, {if: lucky, to: iceland}]
        to: mast

  mast:
    title: The Mast
    set: stolen
    text: >
      Gold is heavier than it is in poems. The mast breaks, and you are thrown the length of the
      ship, shedding rings. You find later that one has lodged in your shirt.
    events:
      - {type: mishap, text: You stop at a door., health: -4}
    options:
      Look up: champion

  champion:
    title: The King's Champion
    was: flyting
    text: >
      Before the door of the hall stands Hallgerd Half-Troll, who held a bridge against the Swedes
      until they built another.

      "No one goes in without a bout," she says. "It is usual to begin with insults, but we can go
      straight to iron."
    options:
      - text: Go straight to iron
        set: {foe: Hallgerd, foe_skill: 9, foe_stamina: 6}
        call: fight
        to: champion_beaten
      - text: Begin with insults
        result: >
          She plants her feet, and says this:

          *"I knew your grandsire, the back of him best. He left us his breeches. We buried them deeper."*

          It is your turn.
        options:
          Defend your grandfather's honour: flyting_lost
          Ask who was guarding the door that night: flyting_close
          Agree, and add some things that only the family knows: flyting_won

  flyting_lost:
    title: A Weak Position
    text: >
      You get as far as "He was well thought of", and cannot find a way to go on. Hallgerd waits
      politely. Then she collects the forfeit, with the flat of her hand, and asks if you would
      like to try iron.
    events:
      - {type: combat, text: One ear will always be larger., health: -2}
    options:
      - text: Try iron
        set: {foe: Hallgerd, foe_skill: 9, foe_stamina: 6}
        call: fight
        to: champion_beaten

  flyting_close:
    title: A Hit
    text: >
      It goes home. It may have gone too far home. She stands with her jaw working, and it is not
      clear even to her whether she is going to laugh.
    options:
      - text: Wait and see (test your luck)
        then: [test_luck, {if: lucky, to: champion_beaten}]
        to: champion_angry

  champion_angry:
    title: She Does Not Laugh
    text: '"I had stepped out for one moment," says Hallgerd, and draws.'
    options:
      - text: Defend yourself
        set: {foe: Hallgerd, foe_skill: 9, foe_stamina: 6}
        call: fight
        to: champion_beaten

  flyting_won:
    title: Family Matters
    text: >
      You tell her about the goat, and the two weddings, and what he did with the money for the
      church. She had eleven more verses ready, and none is as bad as the truth. "And you *lived*
      with this man?" she says.

      There must still be iron, for the look of the thing, but her heart is not in it.
    options:
      - text: Fight her
        set: {foe: Hallgerd, foe_skill: 7, foe_stamina: 6}
        call: fight
        to: champion_beaten

  champion_beaten:
    title: Hallgerd Sits Down
    text: >
      She sits down on the floor, for the first time since the Swedes. "That was a fair one," she
      says. "Go in. Mind the step, and mind the queen."
    options:
      Go in: hall

  hall:
    title: The Dry Feast
    text: >
      A hundred dead men sit at the tables, each with a full horn in his hand, an inch from his
      mouth. There are cobwebs between the horns and the lips. Two hundred eyes go to the bag, with
      a sound like seeds in a pod.

      A young man with a look of Skuli moves along the bench. "You are worn out," he says. "Have
      some pork first. Eating is allowed."
    options:
      Walk up the hall: high_seat
      Sit down for a moment: bench

  bench:
    title: The Pork
    health: 2
    text: >
      It is good to sit. The pork is hot, with crackling, and it is the only thing in the hill that
      has any colour. The young man cuts you the best piece. Everyone nearby has become interested
      in the rafters.
    options:
      Eat it: at_table
      Say that you had cod on the way: high_seat

  high_seat:
    title: King Orm
    text: >
      He is just putting on his boots to go and sit on your mother. Beside him is a small dry queen,
      doing needlework.

      "Longfingers," he says, and dust comes down from the roof. "You have got younger. Turn out
      your clothes."
    options:
      - text: Let yourself be searched
        then: {if: stolen, to: found_out}
        to: the_cup
      - text: Go for him while he has one boot on
        set: {foe: King Orm, foe_skill: 10, foe_stamina: 8}
        call: fight
        to: the_hard_way

  found_out:
    title: The Inventory
    text: >
      It is laid on the table, and everybody looks at it.

      "You came to bring back one thing," says the king, "and could not get down the passage." He
      finishes lacing the second boot.
    options:
      - text: Say "Now, Duckling"
        if: byname
        locked: You know of nothing that would stop him.
        to: duckling
      - text: Fight him
        set: {foe: King Orm, foe_skill: 11, foe_stamina: 10}
        call: fight
        to: the_hard_way

  the_cup:
    title: The Cup
    text: >
      They find fish scales and the cup. The king takes it in both hands. He finds the dent where
      his thumb goes. All down the hall there is a creak, as a hundred elbows get ready.

      Then he looks into it.
    options:
      - text: Fill it from your jug
        if: ale
        locked: You have brought nothing to put in it.
        to: the_toast
      - text: Point out that nothing was said about filling it
        to: empty

  empty:
    title: An Empty Cup
    text: >
      "Fifty years," says the king, "and it comes back like a borrowed bucket." To hand a man an
      empty cup in his own hall is a killing matter. There is a groan from the benches as he sets it down.
    options:
      - text: Say "Now, Duckling"
        if: byname
        locked: You know of nothing that would stop him.
        to: duckling
      - text: Fight him
        set: {foe: King Orm, foe_skill: 11, foe_stamina: 10}
        call: fight
        to: the_hard_way

  duckling:
    title: Duckling
    text: >
      Nobody breathes, and this time it is on purpose. The king has stopped with his sword half out.
      The queen bites off her thread and looks at you for the first time.

      "That was private," she says. She is deciding whether it was also funny.
    options:
      - text: Meet her eye (test your luck)
        then: [test_luck, {if: lucky, to: the_queens_peace}]
        to: not_funny

  not_funny:
    title: Not Funny
    text: '"Not on the tapestry, Orm," says the queen. Still, he has heard a snigger, and it spoils his grip.'
    options:
      - text: Fight him
        set: {foe: King Orm, foe_skill: 9, foe_stamina: 8}
        call: fight
        to: the_hard_way

  the_toast:
    title: The Toast
    text: >
      The king drinks. It can be heard going all the way down, and then pattering on the floor. "I
      have had better," he says, and a hundred horns go up like one.

      You are home by noon. Your mother asks if it was any trouble, and you say, not much. The roof
      is quiet after that, except each year at midwinter, when there is one knock, and in the
      morning a barrel. You lived long and were called the Bringer-Back, and people lent you things
      for the pleasure of it. And there this saga ends.
    ending: win
    rank: 2

  the_queens_peace:
    title: The Queen's Peace
    text: >
      She makes a noise like a hinge, and goes on making it. "Sit down, Duckling," she says. "The
      child has brought your cup. Somebody put something in it."

      She makes the settlement herself. You are to leave with what you were born with, and your
      family is to mow the barrow for ever. It is a long walk home in the frost, and you are known
      afterwards by a name that refers to it. But the roof stays on.
    ending: win
    rank: 1

  the_hard_way:
    title: The Hard Way
    text: >
      The king's head rolls under the table, and says from there that the light was bad. The queen
      picks it up, dusts it, and sets it in her work basket, where it cannot reach its boots. Then
      she takes the cup and drinks, and so at last may everyone.

      "I have often thought of doing that," she says. You go home with a limp and a great name, and
      for the rest of your life young men come from far away to try to kill you.
    ending: win

  iceland:
    title: Iceland
    text: >
      You take your mother to Iceland and buy a valley. You tell people that you fought twelve dead
      men with your back to the wall.

      It is a long way to walk on the bottom of the sea, and you live fifty years and die in your
      bed. Nine nights later your grandchild wakes, and hears water dripping from the eaves, and heels.
    ending: neutral

  at_table:
    title: A Place at Table
    text: >
      It is the best that you ever ate, and you notice that you are no longer troubled by your
      wounds, or your pulse. Someone puts a horn in your hand. You would get up and take the cup to
      the king, but no one may leave the table until he has drunk.

      It is in the bag, by your foot. Everyone knows that it is. It makes for a strained evening,
      and the evening does not end.
    ending: lose

  death:
    title: Out of the Story
    text: >
      You look at the damage, and remark that it is a pity about the shirt. This is thought to have
      been well said, and is still quoted in the district.

      Your mother has another bag, and you have a younger brother. You are now out of the story.
    ending: lose
