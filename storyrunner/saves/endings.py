"""The endings that a reader has found, in all their games of a story."""

import json
from contextlib import suppress

from storyrunner.core.steps import State
from storyrunner.runtime.saves import SaveError
from storyrunner.saves.folder import ENDINGS
from storyrunner.saves.store import SaveStore


class FoundEndings:
    """If the disk cannot be used, it still counts those of this sitting."""

    def __init__(self, store: SaveStore) -> None:
        self._store = store
        self._unwritten: set[str] = set()

    def add(self, ending: State) -> tuple[int, int]:
        """Gives how many are found, and how many there are."""
        # Read each time, since another game may have found one.
        kept: set[str] = set()
        with suppress(SaveError, ValueError, TypeError, RecursionError):
            kept = {id for id in json.loads(self._store.read_note(ENDINGS)) if isinstance(id, str)}
        self._unwritten.add(ending.id)
        found = kept | self._unwritten
        with suppress(SaveError):
            if found != kept:
                self._store.write_note(ENDINGS, json.dumps(sorted(found)))
            self._unwritten.clear()
        # Every story with health is supplied with a death, which may be out of reach.
        states = self._store.program.states
        endings = [state for state in states if state.ending and (state.written or state.id in found)]
        return sum(not found.isdisjoint((state.id, *state.was)) for state in endings), len(endings)
