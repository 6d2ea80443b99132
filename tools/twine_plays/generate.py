"""Small stories in Twee that mix what the importer converts, in awkward orders and nestings."""

import json
import re
import tomllib
from pathlib import Path
from random import Random

_GRAMMARS = Path(__file__).parent / "grammars"
_HOLE = re.compile(r"«(\w+)(=?)»")
_PASSAGES = ("Start", "Mill", "Old Quay")
_DEEPEST = 2


def generate(seed: int) -> str:
    """Harlowe for an even seed, and SugarCube for an odd one."""
    return _Writer("SugarCube" if seed % 2 else "Harlowe", Random(seed)).story()


class _Writer:
    """A grammar has `«holes»` to fill from its lists. Within one entry, each `«hole=»` of a name is filled alike."""

    def __init__(self, story_format: str, random: Random) -> None:
        self._format, self._random, self._words = story_format, random, 0
        grammar = tomllib.loads((_GRAMMARS / f"{story_format.lower()}.toml").read_text("utf-8"))
        # A story takes only a few features, since one that is listed as not converted would excuse all the others.
        self._lists: dict[str, list[str]] = grammar.pop("always")
        self._lists["passage"] = list(_PASSAGES)
        for feature in random.sample(sorted(grammar), 3):
            for name, entries in grammar[feature].items():
                self._lists[name] = self._lists.get(name, []) + entries * 2

    def story(self) -> str:
        data = json.dumps({"format": self._format, "start": "Start"})
        passages = [f":: {name}\n«word» «body»«body»\n«onward»" for name in _PASSAGES]
        parts = [f":: StoryData\n{data}", *dict.fromkeys(self._lists["special"]), *passages, ":: Away\n«word» «sums»"]
        return self._fill("\n\n".join(parts), 0) + "\n"

    def _fill(self, entry: str, depth: int) -> str:
        alike: dict[str, str] = {}

        def fill(hole: re.Match[str]) -> str:
            text = self._expand(hole[1], depth)
            return alike.setdefault(hole[1], text) if hole[2] else text

        return _HOLE.sub(fill, entry)

    def _expand(self, name: str, depth: int) -> str:
        if name == "word":
            self._words += 1
            return "".join(
                "bdgklmnp"[self._words >> shift & 7] + vowel for shift, vowel in ((6, "a"), (3, "o"), (0, "u"))
            )
        if name == "body":
            kinds = ["plain", "nesting"] if depth < _DEEPEST else ["plain"]
            pieces = [self._expand(self._random.choice(kinds), depth) for _ in range(self._random.randint(1, 2))]
            return "".join(piece + self._random.choice("  \n") for piece in pieces)
        entries = self._lists[name]
        if depth > 3 * _DEEPEST:
            entries = entries[:1]
        return self._fill(self._random.choice(entries), depth + 1)
