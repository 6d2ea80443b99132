"""Finding the options that can stand in one menu, and have the same words only in the translation."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from storyrunner.core.expression import Expr, any_of
from storyrunner.core.program import Program
from storyrunner.core.steps import Offer, State
from storyrunner.translation.overlap import may_both_hold

_ANY_ROOM, _ANYWHERE = "any room", "anywhere"


class Menus:
    """Offers, by some key and by the menu that they stand in, so that finding a rival takes no search of the story."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._states = {state.id: state for state in program.states}
        self._offers: dict[Hashable, dict[Hashable, list[Offer]]] = defaultdict(lambda: defaultdict(list))

    def add(self, offer: Offer, keys: Iterable[Hashable]) -> None:
        for key in keys:
            self._offers[key][self._menu(offer)].append(offer)

    def rival(self, offer: Offer, keys: Iterable[Hashable], differs: Callable[[Offer], object]) -> Offer | None:
        """Another with one of these keys, that `differs`, and may be shown beside this one."""
        own = self._menu(offer)
        for menus in filter(None, map(self._offers.get, keys)):
            near = menus if isinstance(own, str) else (own, _ANY_ROOM, _ANYWHERE)
            for other in (other for menu in near if _meet(own, menu) for other in menus.get(menu, ())):
                if other is not offer and differs(other) and may_both_hold(_shown(offer), _shown(other)):
                    return other
        return None

    def _menu(self, offer: Offer) -> Hashable:
        program = self._program
        if offer.around:
            return offer.around
        if offer.thing is None:
            return _ANYWHERE if offer.state is None else self._states[offer.state]
        where = program.world.things[offer.thing].where
        home = program.world.places.get(int(program.slots[where].start))
        return home if where in program.unchanging and isinstance(home, State) else _ANY_ROOM


def _meet(first: Hashable, second: Hashable) -> bool:
    if first == second or _ANYWHERE in (first, second):
        return True
    return _ANY_ROOM in (first, second) and any(isinstance(menu, State) and menu.room for menu in (first, second))


def _shown(offer: Offer) -> Expr:
    return any_of((offer.open, offer.locked))
