# Chapter three. What the reader can say here depends on what they gathered in the other two.
chapter: The Landlord
events:
  rebuff:
    add: {patience: -1}
    text: >
      {sequence: A quantity of shingle is dragged back, slowly, like a chair.
      | The wall of water leans a little further over the desk.
      | High overhead, the top of the sea begins to curl.}
    to: hearing

states:
  slip:
    title: The Slip
    text:
      - >
        You have never seen a tide so far out. It has gone as people leave a room before a
        surprise. Under the moon the ribbed sand runs all the way to the edge of the world, and at
        the edge there is one green light.
      - if: dab_came
        text: Dab is sitting on a bollard, with her coat on over her nightdress. She has brought the bucket.
    options:
      - text: Walk towards the light
        to: sands
      - text: Go and hammer on every door first
        if: not warned
        set: warned
        add: {patience: -1}
        to: knocking

  knocking:
    title: Forty Doors
    text: >
      It is surprising how quickly people will get up for a lawyer who is shouting "Run". You see
      the last perambulator off towards the high field, and look at your watch. You are going to be
      half an hour late, for a party that has never been late in its life.
    options:
      Run for the light: sands

  sands:
    title: The Sands
    text: >
      You pass things that are not usually on view. An anchor; a cannon; a street of some earlier
      Saltmarsh, with mussels on the doorsteps, whose lease ran out in 1431.

      Then the sand drops away into the Swatch, which never dries. It is thirty yards across, black,
      and moving like a muscle.
    options:
      - text: Take Dab's hand
        if: dab_came
        to: parting
      - text: Hail the round head that is watching you from the water
        if: freed_seal and not dab_came
        to: ferried
      - text: Cross by the mast of a wreck
        if: not dab_came
        chance: 2/3
        result: You go over astride, in short hops, glad that Mr Pargeter cannot see.
        to: chambers
        else: {to: swatch}
      - text: Wade
        if: not dab_came
        to: swatch

  parting:
    title: After You
    text: >
      The Swatch stands aside. It does it so hastily that it leaves a skate behind, and Dab stops to
      put it in the bucket and carry it over to the edge.
    options:
      Climb the far bank: chambers

  ferried:
    title: A Person Known to the Court
    add: {patience: 1}
    text: >
      She has a ring of bare skin round her neck, and she has brought her relations. They lie down
      side by side across the channel, and you walk over them, apologising. She goes on ahead. You
      have the impression that a word is being put in.
    options:
      Climb the far bank: chambers

  swatch:
    title: The Swatch
    text: >
      It comes up to your chin. You cross on tiptoe with the papers on your head, and something
      down there takes your measurements.
    events: [soaking]
    options:
      Climb the far bank: chambers

  chambers:
    title: Chambers
    text: >
      On the Bar there is a desk with a green lamp. The gentleman behind it wears a stock and
      side-whiskers, and has a limpet on one ear.

      "Gault," he says. "I act for the other side. I came to get a signature in 1827, and was made
      an offer." He looks hungrily at your hat. "Is there any message from the office?"
    options:
      Tell him that they have kept his peg:
        result: >
          "The one by the window?" A little water runs out of his eyes, but then it has been doing that
          all along.

          He leans across the desk. "My client is not wicked, you know. It has never had anything that
          it did not wear down. If you say that it gave the child away, prove both where it put her and
          how it carried her. If you say that it owes, have the names and a claimant. Half a case is a
          lottery. And do not speak of mercy, which it takes for a kind of harbour."
        options:
          Thank him, and turn round: landlord
      Ask to proceed to business: landlord

  landlord:
    title: The Landlord
    was: peg
    text:
      - >
        What you had taken for the sky behind the desk has a whale in it.

        The sea is standing up. It goes left and right as far as there is any left or right, and it
        is keeping quite still, with an effort that you can feel in your teeth.
      - if: signed_book
        text: '**"{name},"** it says. **"I have read you. Where is what is mine?"**'
        else: >
          **"Pargeter, Pargeter and Gault,"** it says. **"You are smaller than you sound. Where is
          what is mine?"**
      - if: dab_came
        text: Dab has got behind your coat. It knows perfectly well, and is taking care not to look.
    options:
      Open the deed box: hearing

  hearing:
    title: The Hearing
    text: >
      {if patience >= 3}Mr Gault dips his pen in the air, which is wet enough, and waits.
      {else if patience == 2}The ebb has stopped. Mr Gault lifts his feet on to the rung of his stool.
      {else if patience == 1}Water is sliding round the legs of the desk. "I think, one more point," says Mr Gault.{end}
    events:
      - if: patience == 0
        text: '**"Enough,"** says the sea.'
        to: time
    options:
      - text: Argue that the child was a gift
        if: tide_book or trough
        locked: You have no evidence of how she came ashore.
        once: true
        to: gift
      - text: Present a bill for the drowned
        if: names or instructed
        locked: You have neither their names nor a claimant.
        once: true
        to: counterclaim
      - text: Plead for mercy
        once: true
        to: mercy
      - text: Propose a wager
        if: knows_wager
        to: wager
      - text: Hand over Mr Bullimore's paper
        if: conveyance and not dab_came
        to: completion
      - text: Offer yourself instead
        once: true
        to: offer
      - text: Rest your case
        to: time

  gift:
    title: Clause Two
    text:
      - if: tide_book
        text: >
          You read out Miss Orrin's entry for the ninth of March. You ask the landlord whether it is
          in the habit of going round pumps.
      - if: trough
        text: >
          You set the trough on the desk and put your finger through the crack. You ask who held it
          up for eleven miles, so carefully that the flour stayed dry.
      - if: not read_lease
        text: Mr Gault, looking the other way, has let the lease fall open at clause two. You read it very fast.
      - >
        "She was not taken from below the line," you say. "She was set down above it. Under the
        lease, that is a gift."
    options:
      # A whole case always succeeds. Half of one has a chance.
      - text: Wait for the answer
        then:
          - if: tide_book and trough
            to: admission
          - chance: 40
            text: It is only half a case. But the sea has never been asked a direct question before.
            to: admission
          - text: '**"Things wash up,"** says the sea. "You have shown only the half of it," murmurs Mr Gault.'
            then: rebuff

  admission:
    title: The Admission
    text: >
      For some time there is no sound but dripping.

      **"Everything else on that ship went down,"** says the sea. **"She was asleep. I had never
      carried anything that was asleep. And there was that woman who used to come and talk."**

      **"I thought that I should see her about. But they keep her behind a wall, and when she comes
      out I dare not touch her. I know what I do to things."**

      "My client withdraws the claim," says Mr Gault quietly, and turns the lease towards you.
    options:
      - text: Stand aside, and let Dab speak
        if: dab_came
        locked: You did not bring her.
        to: question
      - text: Get the signature while you can
        to: ninety_nine_years

  question:
    title: The Question
    text: >
      She walks up to the foot of it, and it bends itself into a cave to keep clear of her.

      "What did you want me *for*?"

      **"To see how big you had got."**

      "Well, you could have said." She thinks. "I can't come and live with you, because of Mum. But
      I'm the only one in my class that can't swim." And she puts down the bucket, pushes up her
      sleeve, and sticks her arm into the sea as far as the elbow.
    options:
      Draft a fourth clause: sundays

  counterclaim:
    title: Clause Three
    text:
      - '"My friend says that what is taken must be paid for," you say. "We agree."'
      - if: names
        text: >
          You read the sixty-one names, with dates. It takes nine minutes. Somewhere in the
          Thurtles, the whale turns and goes away.
        else: You say that a great many men have been drowned, you believe about sixty.
      - if: instructed
        text: You lay the railway ticket on the desk. "I am instructed by Mrs Cubitt. She wants her knitting back."
        else: Mr Gault asks on whose behalf you claim. You say, everybody's, which in law is nobody's.
    options:
      - text: Wait for the answer
        then:
          - if: names and instructed
            to: reckoning
          - chance: 40
            text: It is only half a case, but Mr Gault has a sudden difficulty in finding the objection.
            to: reckoning
          - text: '**"Bring me a proper bill,"** says the sea.'
            then: rebuff

  reckoning:
    title: The Reckoning
    text: >
      **"I did not know that they were counted,"** says the sea. **"I thought they were like the fish."**

      Mr Gault does the sum. "Sixty-one, less one child. My client is sixty in arrears, and cannot
      pay in kind. It is open to you to distrain upon the German Ocean." He coughs. "Or you might
      name terms."
    options:
      Name them: paid_in_wool

  mercy:
    title: Mercy
    text: >
      You speak of hearths, and grey hairs, and little shoes. You had no idea that you had it in
      you. The sea listens with attention, and when you have finished it tries to pat you on the back.
    events: [soaking]
    options:
      - text: Pick yourself up
        then: rebuff

  wager:
    title: The Wager
    text: >
      A shiver goes along the whole horizon. Mr Gault puts his head in his hands.

      **"One toss,"** says the sea. **"Heads, they have another year. Tails, I come in now."**
    options:
      - text: Toss one of Mr Pargeter's shillings
        if: shillings >= 1
        locked: You have spent them.
        chance: 50
        to: a_year_and_a_day
        else:
          text: It rings on the desk, runs round the lamp, and lies down. Tails.
          to: time
      - text: Toss Thurtle's penny
        if: penny
        chance: 75
        to: a_year_and_a_day
        else:
          text: >
            Heads. A drop of water turns it over, and it is heads again. **"I have met this woman
            before,"** says the sea.
          to: time
      - text: Think better of it
        then: rebuff

  offer:
    title: An Offer
    text:
      - You hear yourself say that if the landlord must have somebody, you have a clear hand and no dependants.
      - if: signed_book
        text: >
          **"{name},"** says the sea, trying it over. **"Yes. You gave me that of your own accord. And
          Gault is nearly worn through."** Mr Gault is not breathing, but now he is not breathing in
          a different way.
        else: >
          **"You signed for the firm,"** says the sea. **"I have one of those already. I do not take
          what will not give its name."**
    options:
      - text: Sit down at the desk
        if: signed_book
        to: the_other_side
      - text: Withdraw the offer
        then: rebuff

  time:
    title: Time
    text:
      - Mr Gault blots the page and puts out the lamp. "I should start now," he says. "It gives one a hundred yards."
      - if: dab_came
        text: You put Dab on your back.
    options:
      - text: Run
        then:
          if: warned
          to: mount_pleasant
          else: {to: vacant_possession}
