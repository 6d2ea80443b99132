"""The files that `new` writes. A `$` marks what it fills in."""

STORY = """\
# yaml-language-server: $$schema=$schema
# The line above lets an editor complete keys and underline mistakes.
# Lines that start with # are notes to yourself. The reader never sees them.

title: $title

# Saves know the story by this, wherever it is moved. Give a copy another one.
id: $id

# Numbers that the story keeps track of, with their start values.
vars:
  matches: {start: 2, min: 0, max: 2}

# Each state is one moment of the story. It begins in the first one.
states:
  shore:
    # After `>`, prose can run over several lines and hold any punctuation.
    text: >
      The tide has cut you off, and the light is going. Far out, a fishing
      boat is turning for home. There is a heap of driftwood on the rocks.
    options:
      - text: Search the keeper's hut
        once: true
        to: hut
      # {matches} shows the number. An option is open only while its `if` holds.
      - text: Strike a match ({matches} left)
        if: matches > 0
        add: {matches: -1}
        then:
          # A chance in percent. When it fails, `else` happens instead.
          chance: 50
          to: rescued
          else:
            text: The wind snatches the flame away.
      - text: Light the lantern
        if: has_lantern and matches > 0
        # With `locked`, the reader sees the option even when it is not open.
        locked: You need a lantern, and a match to light it.
        add: {matches: -1}
        to: rescued
      - text: Wait for morning
        to: long_night

  hut:
    text: Under a rotten net you find a **storm lantern**.
    # `set` makes a flag true, so that the story remembers.
    set: has_lantern
    # With no options, the story goes straight on.
    to: shore

  rescued:
    text: The flame takes. Out on the water, the boat swings towards you.
    ending: win

  long_night:
    text: It is the longest, coldest night of your life.
    ending: lose

# `storyrunner check` proves this for every choice and every roll:
# nobody is rescued without using a match.
promises:
  - never: won() and matches == 2
"""

WALKTHROUGH = """\
# A walkthrough plays the story and says what must happen. `storyrunner test` runs it.
# To make another, play the story with `--record`.
story: $story
steps:
  - do: Search the keeper's hut
    expect: {says: storm lantern, offers: Light the lantern}
  - do: Strike a match (2 left)
    luck: no  # Here the chance fails.
    expect: {state: shore, if: matches == 1}
  - do: Light the lantern
    expect: {state: rescued, ending: win}
"""
