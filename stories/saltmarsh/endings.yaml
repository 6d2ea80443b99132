# The ways in which the hearing can end.
chapter: The Landlord
states:
  sundays:
    title: Sundays
    text: >
      *Four. The Landlord shall have the child on Sundays, from two until tea, and shall return her
      in the condition in which she was received, wet excepted.*

      The sea signs for nine hundred and ninety-nine years. Mrs Larwood takes longer to bring round,
      but by June she is sitting on the wall with her stockings off, telling the water what the
      child has been like all week.

      Dab swims the Channel at sixteen, in a time that is not allowed to stand. Every year she sends
      you a card, addressed to *{name}, My Lawyer*. You never get another case like it, and you
      never again, on any beach, get your shoes wet.
    ending: win

  ninety_nine_years:
    title: Ninety-Nine Years
    text:
      - >
        A thin wave runs across the foot of the page and leaves a line of salt. Saltmarsh is safe
        until 2025, which will be somebody else's train journey.

        They ring the bells, and raise the wall by two feet.
      - if: shillings >= 3
        text: Mr Pargeter counts the change, and says that he told you it was only a matter of a signature.
        else: Mr Pargeter stops the expenses out of your wages.
      - >
        It was a sound piece of work. But you hear that one small wave still comes up the steps
        every evening and waits there, and you sometimes think that there was a person who ought to
        have been heard.
    ending: win

  paid_in_wool:
    title: Paid in Wool
    text: >
      The terms are the freehold, and the child, and one thing more.

      In the morning they are lying along the tide line: sixty-one blue jerseys, rinsed and folded,
      each with a stone on it so that it shall not blow away. Mrs Cubitt is wheeled down the row in
      a fish barrow, and tells them, one after another, and the families come forward and pick them up.

      At the double rope she has them stop. She turns it over and looks under the arm.

      "There," she says. "I knew I'd dropped one." And she gets out her needles.
    ending: win

  a_year_and_a_day:
    title: Heads
    text: >
      Heads. The sea lets out a roar that is heard in Holland, and you realise that it is delighted.

      **"Again next year,"** it says. **"Bring the same coin."**

      So nothing is settled, and nobody is drowned. Each November you take the branch line to the
      end, and walk out over the sand with two hundred lives in your waistcoat pocket. You are grey
      at thirty. So far, it has always been heads.
    ending: neutral

  the_other_side:
    title: The Other Side
    text: >
      The lease is renewed in your own clear hand. Mr Gault puts on your hat and walks away towards
      the land, getting a little fainter as he dries. They say in the office that something hung
      itself on the peg by the window, and sighed.

      The work is interesting. There is a great deal of property, and you have got your client to
      start giving receipts. In ninety-nine years somebody will come across the sand with a deed
      box, and you will try not to ask too quickly whether there is any message.
    ending: neutral

  mount_pleasant:
    title: Mount Pleasant
    text: >
      They pull you up the last yard by your collar. Then two hundred people stand in a field and
      watch the sea go up their street, trying each door. It looks in every bedroom. At dawn it is
      still there, with the weathercock sticking out of it, and it does not seem to have found
      what it wanted.

      Mrs Larwood counts heads, and then counts one head again. They build New Saltmarsh nine miles
      inland, in red brick. It is dry and convenient, and they all keep a boat upstairs.
    ending: neutral

  vacant_possession:
    title: Vacant Possession
    text: >
      It passes you at the sea wall, without a glance, and lets itself in.

      At daybreak a trawler takes you off the church roof. Some way off, in a dry ring on the
      village green, with the water standing twenty feet high all round her, a girl in a nightdress
      is calling for her mother. The sea keeps bringing her things. It cannot think what is the matter.
    ending: lose

  completion:
    title: Completion
    text: >
      Mr Gault reads it twice, hoping for a flaw. "It is quite in order," he says, and does not offer
      his hand.

      When you get back there is a strip of weed a yard wide up the stairs of the Three Herrings. No
      one in Saltmarsh is ever drowned again, and no one there ever speaks to you, or much to each
      other. You are made a partner. In your handsome house you have the bath taken out, because of
      a way the tap has of sounding like somebody being brave.
    ending: lose
