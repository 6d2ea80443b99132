# A full text adventure: type what you do. Darkness, locks, a conger eel and a goat.
title: The Light on Skerrow
id: the-light-on-skerrow
style: adventure
intro:
  - >
    The Lighthouse Board has sent you out to Skerrow as assistant keeper, on a month's trial. You were told to
    steer for the light. You have rowed the last mile by the noise of the surf, because there is no light,
    and the mail boat comes through the sound tonight with forty people aboard.
  - >
    Type what you want to do: *north*, *take lantern*, *read letter*. *help* tells you more,
    and *menu* lists every move.

start: landing
health: 10
vars:
  score: {start: 0, min: 0, max: 10}
flags: [lantern_lit, can_full, lamp_filled, weighted, wound, goat_fed, met_keeper, told_of_key, keeper_cheered]
status: "Health {max(health, 0)}/10. Score {score}/10."
inventory: [letter]
verbs:
  attack: [poke, prod, jab, hook]
  pour: [empty, tip]
include: lighthouse/*.yaml

every_turn:
  - if: has(cabbage) and not at(goat, here) and (at(yard) or at(garden) or at(headland) or at(steps))
    move: {goat: here}
    text: The goat trots up, with her eyes on your cabbage.

promises:
  - always_possible: won()
  - possible: at(appointed)
  - never: wound and not weighted

states:
  lit:
    text:
      - >
        The flame runs round the wick, stands up, and turns white. The lens takes hold of it. One long spoke of
        light swings out across the sound, and then another, ten seconds behind.
      - >
        Far out, a masthead lamp that was making straight for the Teeth hesitates, and slides away to the north.
        The mail boat blows her whistle twice as she goes by.
    events:
      - {if: score == 10, to: appointed}
    to: on_trial
  on_trial:
    title: Morning
    text: >
      Mrs Isbister has you bring her the log. *Light shown late,* she writes. *New assistant will do.*
      She looks at the page for a while, like a woman who could have used a drink last night, and blots it.
    ending: win
  appointed:
    title: Morning
    text: >
      Mrs Isbister has you bring her the log. *Light shown as usual,* she writes, and looks at you until you nod.
      Then she finds your letter, strikes out the words *on trial*, and pours what is left of the rum into two cups.
    ending: win
  rowed_home:
    title: The Sound
    text: >
      It is not your lighthouse yet, you tell yourself, at every stroke. You are halfway to the mainland
      when the first rocket goes up from the Teeth.
    ending: lose
  death:
    title: The Dark
    text: >
      You sit down, only to get your breath. It is strange how warm the stone is.
      Out in the sound an engine is beating steadily nearer, and you cannot think why that should matter.
    ending: lose
