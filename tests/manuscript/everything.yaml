# Each text has a word of its own that starts with `w`.
title: wtitle
author: wauthor
description: wpreview
messages: {done.take: wreworded}
mends: {late: {text: wmend}}
intro: [wintro, {image: map.png, alt: walt}]
health: {name: whealth}
status: wstatus {mood} {rank}
vars: {mood: wcalm, hidden: plan, greeting: "", coins: 1}
formulas: {rank: '"wsir" if coins > 1 else "wlad"'}
pages:
  journal: {title: wpagetitle, text: wpage}
verbs: {take: [wpinch]}
every_turn: {chance: 10, text: wturn}
options: [{text: wtop, result: wtopresult}]
events:
  bell: {text: wbell, then: {text: wbellthen}}
  unused: {text: wunused}
items:
  lamp:
    name: wlamp
    article: warticle
    forms: {the: wform}
    aliases: [walias]
    description: wdescription
    read: wread
    fixed: wfixed
    options: [{command: wrub lamp, result: wrubbed}]
characters:
  cook: {name: wcook, talk: wtalk}
states:
  end: {title: wend, chapter: wsecond, text: wendtext, ending: win}
  gate:
    title: wgate
    chapter: wfirst
    text:
      - "*wplain* {if coins > 0}wif{else}welse{end} {cycle: wone | wtwo} {plural coins: wcoin | wcoins} {greeting}"
      - '{"wlate" if coins > 2 else "wearly"}'
      - {if: coins == 1, text: wwhen, else: wotherwise}
      - one_of: [wvariation, wanother]
    events:
      - bell
      - {chance: 25, type: wtype, text: wevent, else: {text: wmiss}, one_of: [{text: wdrawn}, {text: wdrawntoo}]}
    options:
      - text: wlabel
        if: coins >= 1
        locked: wlocked
        result: wresult
        set: {mood: wangry, hidden: other, greeting: "whello {coins}"}
        options:
          - {text: wnested, result: wnestedresult, options: [{text: wdeep, to: yard}]}
  yard:
    title: wyard
    article: wroomarticle
    chapter: wfirst
    dark: coins == 0
    dark_text: wdark
    items: lamp
    characters: cook
    exits: {wswim: end}
start: gate
