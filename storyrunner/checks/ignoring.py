"""What a story's `ignore`s cover."""

from collections import defaultdict

from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import all_rules
from storyrunner.model.story import Model
from storyrunner.support.places import Place, Source

_PAGE = 1024


class Ignores:
    def __init__(self, model: Model) -> None:
        self._everywhere = {rule for silence in model.silences if not silence.places for rule in silence.rules}
        self._pages: dict[tuple[str, Source, int], list[tuple[Place, str | None]]] = defaultdict(list)
        owners = {state.place: state.id for state in model.states.values()} if model.silences else {}
        for rules, places, state in model.silences:
            for place in places:
                # A state's `ignore` does not speak for another state that takes a part of it by alias.
                owner = state or owners.get(places[0])
                for page in range(place.start // _PAGE, place.end // _PAGE + 1):
                    for rule in rules:
                        self._pages[rule, place.source, page].append((place, owner))

    def covers(self, rule: str, place: Place | None = None, state: str | None = None) -> bool:
        """With no place, whether the rule is ignored in the whole story."""
        if rule in self._everywhere:
            return True
        return place is not None and any(
            part.holds(place) and (not owner or not state or owner == state)
            for part, owner in self._pages.get((rule, place.source, place.start // _PAGE), ())
        )

    def hides(self, finding: Finding) -> bool:
        return all_rules()[finding.rule].can_be_ignored and self.covers(finding.rule, finding.place, finding.state)
