# You have only come to feed the cat. Type a word to choose. Three minutes.
title: Feeding Bishop
id: feeding-bishop
intro: >
  Mrs Abara's note is under the key. *Half a tin at six. Be out by dark. He is not allowed upstairs,
  and neither is anything allowed down.*

  The bus was late. To choose what you do, type one of the words in **CAPITALS**.

health: {name: Nerve, start: 3, max: 3}
flags: [cat_gone, friends]

states:
  kitchen:
    title: The Kitchen
    text:
      - if: visits(kitchen) == 1
        text: >
          It is ten past eight. You have scraped half a tin into the saucer when somebody overhead
          gets out of bed. It takes a long time, as if there were a good deal of them to get out.
      - if: cat_gone
        text: >
          The saucer is clean, the cat flap is swinging, and the cat is gone. A stair creaks. You
          could **RUN** for the hall, or **HIDE** in the pantry again.
        else: >
          Bishop, a grey cat with one ear, sits on the table and watches the ceiling. You could
          **PET** him. You could **HIDE** in the pantry, or **RUN** for the hall.
    # An option with a `command` and no `text` is typed, and not listed.
    options:
      - command: [pet, pet him, pet cat, pet bishop, stroke cat]
        if: not cat_gone
        locked: There is only a warm patch on the table.
        then:
          if: not friends
          set: friends
          text: >
            He considers your hand, then pushes his whole skull into it. When you stop, he gets down
            and stands on your foot. You appear to have been taken on.
          else:
            text: He purrs, without taking his eyes off the ceiling. They are following something towards the stairs.
      - command: [hide, hide in pantry]
        set: cat_gone
        to: pantry
      - command: [run, run for hall]
        to: hall

  pantry:
    title: The Pantry
    health: -1
    text: >
      {sequence: You pull the door shut and stand among the jam.

      The cat flap clacks. Then something comes into the kitchen on soft, wet feet, and you
      listen to it eat half a tin of cat food. It goes back as far as the stairs.
      | You fold yourself in under the bottom shelf, beside the potatoes.

      The feet come straight to the pantry this time. Something leans on the other side of the
      door, and breathes when you breathe.
      | There is no further in to go. The handle turns, and the jam begins to chatter on the shelves.}

      {if health > 0}You can **RUN** for the hall, **PEEK** into the kitchen, or **HIDE** here a little longer.{end}
    options:
      - command: [run, run for hall]
        to: hall
      - command: [peek, peek into kitchen]
        to: kitchen
      - command: [hide, hide here, wait]
        to: pantry

  hall:
    title: The Hall
    text:
      - >
        The front door is twelve feet away, past the foot of the stairs. On the fourth stair sits
        something long, in Mrs Abara's late husband's dressing gown. Its knees are higher than its head.
      - if: friends and not cat_gone
        text: >
          Bishop has followed you out. He walks up three stairs and sits down, and the thing draws in
          its feet. Then it lowers its head towards you, and holds it there, the way he did.
      - You could **RUN** for the door, or go back and **HIDE**. You suppose that you could **PET** it.
    options:
      - command: [run, run for door]
        to: street
      - command: [hide, hide in pantry, go back]
        set: cat_gone
        to: pantry
      - command: [pet, pet it, pet thing]
        then:
          if: friends and not cat_gone
          to: other_half
          else:
            text: >
              With nobody to introduce you, it takes this badly. It opens its face and shows you how
              far back it goes.
            health: -2

  other_half:
    title: The Other Half
    text: >
      It feels like a wet umbrella. After a moment it starts to make a noise like a fridge, and you
      understand why a woman with one small cat would open a large tin every night and mention only
      half of it.

      You fetch a second saucer. It eats on the stairs, so that it has not strictly come down, and
      Bishop supervises. Under the note you write, *Both fine. Same time tomorrow.*
    ending: win

  street:
    title: The Street
    text:
      - >
        You are past the stairs, through the door and under the lamp at the bus stop before you
        notice that you still have the fork.
      - if: cat_gone
        text: Bishop is already there, on the shelter roof. Neither of you mentions it.
        else: Behind you, two shapes sit side by side in the landing window. The one with an ear looks disappointed.
    ending: neutral

  death:
    title: Upstairs
    text: >
      Your nerve goes, and your knees go with it.

      You wake in an attic, in a nest of old coats, wearing a collar made from a dressing-gown cord.
      You are not ill treated. Every evening at six there are soft, wet steps on the ladder, and half
      a tin.
    ending: lose
