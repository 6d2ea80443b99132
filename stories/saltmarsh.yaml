# A village's lease runs out at midnight, and the landlord is the sea. Start here. Twenty minutes.
title: The Saltmarsh Lease
id: the-saltmarsh-lease
intro: >
  *Pargeter, Pargeter & Gault, Solicitors. 22nd November 1926.*

  *The lease of the village of Saltmarsh expires tonight. Go down and get it renewed. It is purely a
  matter of a signature. Three shillings are enclosed for expenses, and I shall want to see the change.*

  *P.S. Mr Gault handled it last time. If you should run into him, say that we have kept his peg.*

  Type **notes** at any time to see how the case stands.

# This file holds what the whole story shares. The chapters and the endings have files of their own.
include: saltmarsh/*.yaml
start: train

health: {name: Warmth, start: 5, max: 7}
status: "Warmth {health} of 7 · Shillings {shillings}"

vars:
  name: {start: Pargeter's clerk, type: text}
  shillings: {start: 3, min: 0, max: 4}
  hour: {start: 8, min: 8, max: 12}
  trust: {start: 0, min: 0, max: 3}  # What Dab thinks of you.
  patience: {start: 3, min: 0, max: 4}  # What the landlord has left.

pages:
  notes:
    title: Notes on the Case
    text:
      - >
        {if shillings == 0}There will be no change for Mr Pargeter.
        {else}In hand: {shillings} {plural shillings: shilling | shillings}.{end}
        {if read_lease}By the lease, what is set down over the tide line is a gift, and what is taken must be paid for.
        {else}You have not read the lease.{end}
      - {if: tide_book, text: "*Exhibit:* Miss Orrin's book, with a tide that went round the pump."}
      - {if: trough, text: "*Exhibit:* one kneading trough, cracked, with dry flour in it."}
      - {if: names, text: "*Exhibit:* the names of sixty-one drowned."}
      - {if: instructed, text: "*Client:* Mrs Cubitt, who wants her knitting back."}
      - {if: knows_wager, text: "*Hearsay:* the landlord cannot refuse a wager."}
      - {if: conveyance, text: "Mr Bullimore's paper is in your other pocket."}

events:
  soaking:
    if: oilskin
    type: cold
    text: The stationmaster's oilskin keeps out all but a trickle.
    health: -1
    else:
      type: cold
      text: Your town overcoat drinks as much as it can hold.
      health: -3

# `storyrunner check` proves these for every choice and every roll.
promises:
  # Dab is never brought to the hearing without being told what it is about.
  - never: dab_came and not told_dab
  # A village that has been warned does not drown.
  - never: at(vacant_possession) and warned
  # A reader can win, save the seal, and still show Mr Pargeter all his change.
  - possible: won() and freed_seal and shillings >= 3
  - always_possible: ended()

states:
  # Warmth can run out in any chapter.
  death:
    title: Cold
    text: >
      You have stopped shivering, which seems a good sign, and you sit down for a moment to go over
      the papers. They have never been so clear. You can see exactly how the case might be won.

      Saltmarsh never does get its signature. In the crossing book at Marram Halt, somebody rules a
      neat line after *{name}*.
    ending: lose
