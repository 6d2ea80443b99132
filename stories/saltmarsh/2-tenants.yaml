# Chapter two. There are seven calls to pay and at most four hours, so no reader sees it all at once.
chapter: The Tenants
flags: [told_mother, tide_book, trough, told_dab, dab_came, names, instructed, warned, conveyance, penny]

states:
  inn:
    title: The Three Herrings
    health: 2
    text: >
      Mrs Larwood, who keeps the inn, puts you in front of the fire and a bowl of something in front
      of you. She has forearms like a ferryman's and has not slept lately.

      She looks at your shoes. Then she looks at the water, which is over the causeway by five feet.
      "How did you get in?" she says. "Was my girl out there?"
    to: notice
    options:
      - text: Tell her the truth
        set: told_mother
        add: {trust: -2 if promised_dab else 0}
        result:
          - >
            She shuts her eyes. "Thank you," she says. "You're the first that hasn't tried to spare
            me. You come and see me in the kitchen, later on."
          - if: promised_dab
            text: Overhead, a board creaks, where somebody has taken her ear away from it.
      - text: Say that you swam
        add: {trust: 1}
        result: >
          "In that hat," says Mrs Larwood, and takes away the bread. Through a knothole in the
          ceiling, an eye regards you with respect.

  notice:
    title: Notice to Quit
    text: >
      She fetches a paper from behind the clock. "That came Thursday," she says. "In a cod."

      *The Tenants have had for nine years a child of mine, taken from below the line and not paid
      for. Let her be returned, and I will renew. Otherwise I shall re-enter by the morning tide.
      Representations may be made on the Bar, at low water.*

      "I found her, and I've fed her, and I've had her through measles," says Mrs Larwood. "Low
      water's at midnight. Now, are you any good?"
    to: street
    options:
      - text: Say that you are the best that the firm could spare
        result: '"That''s what I was afraid of," she says.'
      - text: Say that you will need evidence
        result: >
          "Miss Orrin write down the tides. And there's what the child came in, if you can get
          anyone to show you. Or if you'd sooner go for its throat, try the churchyard and Mrs Cubitt."

  # The hub. Each call takes an hour. When none of its options is open, the story follows `to`.
  street:
    title: The Street
    was: [drainage, pressed]
    text: >
      {if hour == 8}The church clock strikes eight. Saltmarsh has one street, and every house in it keeps
      a boat upstairs.
      {else if hour == 9}Nine o'clock. The tide is going out, slowly, like a visitor who has left
      something behind on purpose.
      {else if hour == 10}Ten o'clock. The fog has lifted. Somebody is carrying a mangle up to a bedroom.
      {else if hour == 11}Eleven. For the first time since you came, you cannot hear the sea. There is
      time for one more call.
      {else}There are people whom you never got round to. There always are, Mr Pargeter says.{end}
    to: midnight
    options:
      - text: Call on Miss Orrin, who records the tides
        if: hour < 12
        once: true
        add: {hour: 1}
        to: tide_house
      - text: Find Dab
        if: hour < 12
        once: true
        add: {hour: 1}
        to: loft
      - text: Try the inn kitchen
        if: hour < 12 and not trough
        once: true
        add: {hour: 1}
        to: kitchen
      - text: Walk round the churchyard
        if: hour < 12
        once: true
        add: {hour: 1}
        to: churchyard
      - text: Call on old Mrs Cubitt
        if: hour < 12
        once: true
        add: {hour: 1}
        to: widow
      - text: Attend the parish meeting
        if: hour < 12
        once: true
        add: {hour: 1}
        to: meeting
      - text: Thaw out in the taproom
        if: hour < 12
        once: true
        add: {hour: 1}
        to: taproom

  tide_house:
    title: The Tide House
    text: >
      Miss Orrin has measured every tide for thirty-one years, and has never been to a wedding that
      lasted more than six hours. The books go up to the ceiling.

      "I have made one mistake," she says, "and I suppose that is the one you want. I don't show it
      to people."
    options:
      - text: Quote clause two, and suggest that it was no mistake
        if: read_lease
        locked: You would need to have read the lease.
        result: She takes off her spectacles and looks at you as if you had opened a window.
        to: the_entry
      - text: Offer to read the gauge for her tonight
        to: gauge
      - text: Leave her in peace
        to: street

  gauge:
    title: The Gauge
    text: >
      It is at the bottom of nineteen green steps, and has to be read with your cheek against the
      wall and a lantern in your other hand. The ebb sucks at the step below.
    events:
      - chance: 50
        text: It lets you get as far as the inches, and then it stands up and embraces you.
        then: soaking
        else:
          text: A wave gathers itself, sees that you are only from the solicitors, and lies down again.
    options:
      Report the figure: the_entry

  the_entry:
    title: The Ninth of March, 1917
    set: tide_book
    text: >
      She finds the page without looking. A neap tide, wind off the land, nine feet expected. And
      nine feet it was, all along the wall, except at one place. There, for about a minute, it was
      twenty-three.

      "A tongue of water one yard wide," says Miss Orrin. "It went up the steps, along the street
      and round the pump. I followed the weed in the morning. It stopped at the door of the Three
      Herrings." She pushes the book at you. "Tides do not go *round pumps*."
    options:
      Put the book under your coat: street

  loft:
    title: The Net Loft
    text:
      - Dab has been sent to bed, and is therefore in the net loft, sorting her crab shells by fierceness.
      - if: trust >= 1
        text: She moves up to make room for you. "Well?" she says. "Is it about me?"
        else: She does not look round. "If you've come to say something," she says, "I can't stop you."
    options:
      Tell her what the notice says: telling
      Tell her that it is about drainage:
        result: >
          You are rather good on drainage. She hears you out. Then she picks up the fiercest shell, and
          moves it along the plank until it is facing you, and you see yourself down the ladder.
        options:
          Go back to the street: street

  telling:
    title: The Client
    set: told_dab
    add: {trust: 1}
    text: >
      You tell her all of it, in the words you would use to a grown person, and she only has to ask
      about *re-enter*.

      "I thought that didn't like me," she says at last. "The way that never will touch me." She
      turns a shell over. "Has anybody asked it what that want me *for*?"

      Nobody has.
    to: street
    options:
      - text: Ask her to come and put the question herself
        if: trust >= 2
        locked: She does not trust you enough for that.
        set: dab_came
        result: '"I''ll be on the slip at twelve," she says. "Don''t wear that hat."'
        then: {if: not trough, to: dabs_boat}
      - text: Ask what she came ashore in
        if: trust >= 2 and not trough
        to: dabs_boat
      - text: Tell her to stay indoors tonight, whatever she hears
        result: She says that she will, so sadly that you believe her.

  dabs_boat:
    title: Dab's Boat
    text: >
      "You'd better see my boat," says Dab. "I'm not supposed to know." She leads you over the
      wash-house roof to the kitchen skylight, and fishes on top of the dresser with a boathook.
    to: the_trough

  kitchen:
    title: The Kitchen
    text:
      - Mrs Larwood is making tomorrow's bread, on principle. On top of the dresser is something long, under a cloth.
      - if: told_mother
        text: She sees you look at it, and her hands stop.
        else: '"If it isn''t the Channel swimmer," she says, and goes out for coal.'
    options:
      - text: Ask her where she really found the child
        if: told_mother
        locked: She has had one story from you, and does not mean to swap.
        to: confession
      - text: Climb the dresser while she is out
        if: not told_mother
        chance: 60
        result: You get it down with the loss of one egg cup.
        to: the_trough
        else: {to: caught}
      - text: Leave her to the bread
        to: street

  confession:
    title: The Step
    text: >
      "On the sands, I've always said. I thought if I'd gone out and got her, she'd be more mine."
      She scrapes the dough from her fingers, one at a time. "She was on the step. There was a
      knock, low down. I'd buried my own that January, and I used to go and stand on the wall at
      night and tell the water about it, there being nobody else up."

      She reaches down the thing on the dresser.
    options:
      Lift the cloth: the_trough

  caught:
    title: Willow Pattern
    text: >
      The dresser has stood for a century by never being climbed. Mrs Larwood comes back to find you
      lying under most of a dinner service, and you spend what is left of the hour with a dustpan.
    options:
      Go back to the street: street

  the_trough:
    title: The Trough
    set: trough
    text: >
      It is a baker's kneading trough, stamped *S.S. Anna Maartens*, which struck a mine eleven
      miles out and was lost with everyone aboard. It has a crack in it that would take a finger. It
      could not float across a bath.

      There is still flour in the corners. Eleven miles, at night, and the flour never got wet.
    options:
      Take it with you: street

  churchyard:
    title: The Churchyard
    was: vestry
    text: >
      On the south side the graves are the usual shape. On the north side the stones stand as close
      as teeth, since there was no need to leave room for anybody. You strike a match. *Taken from
      his boat.* You strike another. *Taken from the wall.* *Taken from his own garden, in the great
      tide.*

      It is freezing hard, and there are a great many.
    options:
      - text: Copy out every name
        health: -1
        to: the_names
      - text: Ask in the vestry whether there is a list
        result: >
          The sexton is tying the pews together. There is a list, he says, but it is parish property,
          and he could no more part with it than fly, and the roof fund stands at elevenpence.
        options:
          - text: Contribute to the roof (1 shilling)
            if: shillings >= 1
            add: {shillings: -1}
            to: the_names
          - text: Go out and copy the stones after all
            health: -1
            to: the_names

  the_names:
    title: Sixty-One
    set: names
    text:
      - >
        There are sixty-one, and only seven surnames among them. Set out in a column, with the dates
        on the right, they stop looking like a sorrow and begin to look like something that you have
        been trained for. They look like an account.
      - if: read_lease
        text: '*Shall be paid for,* you think. *Fish excepted.*'
      - if: not instructed
        text: But a claim needs a claimant. Eleven of them are Cubitts.
    options:
      Rule a line underneath: street

  widow:
    title: Mrs Cubitt
    was: wool
    text: >
      She is ninety, and knitting in the dark to save oil. Every man in Saltmarsh goes to sea in one
      of her jerseys, and no two have the same pattern, so that he can be told afterwards.

      "Only that never send them back to be told," she says. "A husband, four sons. I go to all that
      trouble. Hold this wool."
    options:
      Hold the wool:
        result: >
          She goes through them while she winds. Henry was ladder and herringbone. William was double
          rope, with a mistake under the arm. Little George was going to be diamonds, but he grew so
          fast, and went so early, that he had to go in his brother's.

          "Folk say that's no use being angry with the sea," she says. "I've never found it any trouble."
        options:
          - text: Ask whether she has ever thought of suing
            to: instructions
          - text: Say that you are very sorry
            result: '"Yes," she says. "Everybody is." She takes back the wool.'
            to: street
      Explain that you are pressed for time:
        result: >
          "So was Henry," says Mrs Cubitt. But she will not have you go out like that, and by the time
          that she has found a muffler, and told you whose it was, the hour has gone anyway.
        health: 2
        options:
          Go back to the street: street

  instructions:
    title: Instructions
    set: instructed
    text:
      - >
        The needles stop. "Can you *do* that?"

        You say that you can if somebody instructs you. She makes her mark on the back of your
        railway ticket, so hard that it goes through. "I don't want money," she says. "You tell it I
        want my knitting back."
      - if: not names
        text: To do it properly you will need all the names, and they are in the churchyard.
    options:
      Go back to the street: street

  meeting:
    title: The Parish Meeting
    text: >
      The whole village is in the schoolroom, with its knees up. The motion is that everybody should
      go to Mount Pleasant for the night, Mount Pleasant being a field nineteen feet high. The
      meeting has been sitting since Thursday, and has reached the second amendment.

      "We have a lawyer now," says Mr Bullimore, in the chair. "I take it that there is no need for
      anyone to catch cold?"
    to: porch
    options:
      - text: Tell them that you have never had a case before
        set: warned
        result: >
          You add that you failed Conveyancing twice. It is the most effective speech ever made in
          Saltmarsh. Before you have sat down, they are passing the children out of the window. The
          old, the busy and the thirsty promise to follow by midnight.
      - text: Tell them that the matter is well in hand
        health: 2
        result: They cheer you, and give you the seat by the stove, and go home to their beds.

  porch:
    title: A Word in the Porch
    text: >
      Mr Bullimore catches you among the coat pegs. He is a kind-faced man, and it has been costing
      him something. He has a paper, signed for the parish, that makes over *one female child* to the
      landlord.

      "Two hundred people," he says. "And it mightn't hurt her. We don't know that it would hurt
      her. I don't ask you to use it. Just have it by you."
    to: street
    options:
      - text: Have it by you
        set: conveyance
        result: It weighs no more than any other piece of paper.
      - text: Put it in the stove
        result: He watches it burn. "Oh, thank God," he says, and then, "You fool," and goes to find his hat.

  taproom:
    title: The Taproom
    health: 3
    text: >
      You steam. Across the hearth Thurtle the eel man is tossing a penny, and three fishermen who
      ought to know better are calling tails.

      "Shilling a go," he says. "Or you can just sit there and be a lawyer."
    options:
      - text: Call tails (1 shilling)
        if: shillings >= 1
        add: {shillings: -1}
        result: It is heads. The fishermen make room for you on their bench.
        to: the_penny
      - text: Catch the penny in the air
        chance: 1/3
        result: Nobody is more surprised than you. Thurtle pays you a shilling to lower your voice.
        add: {shillings: 1}
        to: the_penny
        else:
          text: You catch the lamp. It is felt that you had better be getting along.
          to: street
      - text: Sit there and be a lawyer
        to: street

  the_penny:
    title: Grandfather's Penny
    set: [penny, knows_wager]
    text: >
      Afterwards he shows it to you, under the table. The old Queen is on one side, and on the other
      side, looking no more amused, is the old Queen.

      "You have her tonight," he says. "The sea can't say no to a wager. Only I'll tell you for
      nothing, Grandfather tried her on it three times, and he's on the north side of the church."
    options:
      Pocket the penny: street

  midnight:
    title: Midnight
    text:
      - The clock strikes twelve, and sounds as if it would rather not have brought it up.
      - if: warned
        text: The street is empty. Up on Mount Pleasant there is a ring of lanterns, and a piano under a tarpaulin.
        else: One by one the bedroom candles go out. They have a lawyer, and they are going to sleep.
    options:
      Go down to the slip: slip
