"""Describing the present state, and in a room its things and exits."""

from storyrunner.core.program import CARRIED, Prop
from storyrunner.core.situation import Situation
from storyrunner.prose.english import capital, indefinite
from storyrunner.prose.passages import Passage, render, say
from storyrunner.support.words import series


def describe(situation: Situation) -> list[Passage]:
    scene = situation.scene
    if not scene.room:
        text = render(scene.text, situation)
        return [say(scene.title, "heading"), *text] if scene.title else text
    passages = [say(capital(scene.heading), "heading")]
    if situation.dark:
        passages += render(scene.dark_text, situation) or [say("It is too dark to see.")]
    else:
        passages += render(scene.text, situation)
        if things := situation.contents(scene.room):
            passages.append(say(f"You see {series([indefinite(prop) for prop in things])}."))
    ways = [
        offer.exit
        for offer in scene.exits
        if offer.exit and (situation.holds(offer.open) or situation.holds(offer.locked))
    ]
    if ways:
        passages.append(say(f"Exits: {series(ways)}."))
    return passages


def inventory(situation: Situation) -> Passage:
    things = [indefinite(prop) for prop in situation.contents(CARRIED)]
    return say(f"You are carrying {series(things) or 'nothing'}.")


def contents(situation: Situation, holder: Prop) -> list[Passage]:
    things = [indefinite(prop) for prop in situation.contents(holder.inside)]
    return [say(f"Inside you see {series(things)}." if things else "It is empty.")]
