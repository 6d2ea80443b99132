"""Finding the nested menu that a save was made in, in a story that may have been edited."""

from storyrunner.core.program import OnceMark, Program
from storyrunner.core.steps import Offer, State
from storyrunner.runtime.once_matching import match_marks

Level = list[tuple[OnceMark, bool]]
"""The options of one menu that have options, each with whether it was picked. The rest keep it from being mistaken."""


def way_into(program: Program, menu: int) -> list[Level]:
    """From the state's own menu inwards."""
    wait = program.menus[menu - 1].wait
    openers, picked = _openers(program, wait.state), wait.around
    levels = []
    while picked:
        levels.append([(mark, offer is picked) for offer, mark in openers if offer.around is picked.around])
        picked = picked.around
    return levels[::-1]


def follow(program: Program, state: State, levels: list[Level]) -> int:
    """The value for the slot MENU: 0 if the menu is gone. An option with an `id` is found at any depth."""
    openers = _openers(program, state)
    by_menu = {mark.slot: offer for offer, mark in openers}
    menu = 0
    for depth, level in enumerate(levels):
        ids, is_lost = {mark.id for mark, _ in level if mark.id}, depth and not menu
        near = [
            mark for offer, mark in openers if mark.id in ids or (offer.around is by_menu.get(menu) and not is_lost)
        ]
        matched = match_marks([mark for mark, _ in level], near)
        menu = next((matched.get(mark.slot, 0) for mark, is_picked in level if is_picked), 0)
    return menu


def _openers(program: Program, state: State) -> list[tuple[Offer, OnceMark]]:
    """Each mark has the number of its menu for a slot."""
    return [
        (wait.around, mark._replace(slot=number))
        for number, (wait, _, mark) in enumerate(program.menus, 1)
        if wait.state is state and wait.around
    ]
