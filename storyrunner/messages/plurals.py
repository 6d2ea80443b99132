"""Which form of a word a number takes, by CLDR's rules. Babel is imported only for a language other than English."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from storyrunner.messages.languages import ENGLISH, babel_locale

CATEGORIES = ("zero", "one", "two", "few", "many", "other")


class PluralRule(NamedTuple):
    category: Callable[[int], str]
    categories: tuple[str, ...]
    """All that the language has, in CLDR's order."""
    usual: tuple[str, ...]
    """Those of them that a text must have: the others are only for fractions, or for round millions."""

    def position(self, number: int, count: int) -> int:
        """Which of `count` texts is for this number. With too few, the last serves for the rest."""
        order, category = self.categories if count == len(self.categories) else self.usual, self.category(number)
        return min(order.index(category), count - 1) if category in order else count - 1

    def examples(self, category: str) -> str:
        numbers = [str(number) for number in range(200) if self.category(number) == category]
        return ", ".join(numbers[:3]) + "…" * (len(numbers) > 3)

    def fits(self, count: int) -> bool:
        return count in (len(self.usual), len(self.categories))


@lru_cache(maxsize=64)
def plural_rule(language: str) -> PluralRule:
    """A language that CLDR does not know counts as English does."""
    if language.partition("-")[0] == ENGLISH or not (locale := babel_locale(language)):
        return PluralRule(lambda number: "one" if number in (1, -1) else "other", ("one", "other"), ("one", "other"))
    rule = locale.plural_form
    taken = set(map(rule, range(200)))
    categories = tuple(category for category in CATEGORIES if category in rule.tags or category == "other")
    return PluralRule(rule, categories, tuple(category for category in categories if category in taken))
