#!/usr/bin/env python3
"""Fuzz typed lines with atheris: `python tools/fuzz/commands.py -max_total_time=600`.

No line may raise, a refused line that made no move may change nothing, and every move must have a line.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["storyrunner.parser", "storyrunner.rendering"]):
    import storyrunner
    from storyrunner.core.moves import offers
    from storyrunner.core.steps import Wait
    from storyrunner.parser import lexicon
    from storyrunner.runtime.playthrough import Playthrough
    from storyrunner.story import program_of

STORIES = Path(__file__).parents[2] / "stories"
PROGRAMS = [program_of(storyrunner.load(STORIES / f"{name}.yaml")) for name in ("lighthouse", "manor", "house")]
WORDS = sorted(
    {
        *(*lexicon.ARTICLES, *lexicon.PRONOUNS, *lexicon.PREPOSITIONS, *lexicon.WAYS, *lexicon.OWN_COMMANDS),
        *("all", "but", "and", "then", "please", "second", "one", "of", "back", "use", "give", ".", ",", "/", "1"),
        *(word for verb, synonyms in lexicon.SYNONYMS.items() for word in (verb, *synonyms)),
        *(word for program in PROGRAMS for thing in program.world.things for word in thing.name.split()),
        *(word for program in PROGRAMS for offer in program.written for word in offer.typed.split()),
    }
)


def line_from(source: atheris.FuzzedDataProvider) -> str:
    """Mostly known words, since random letters seldom get past the verb."""
    picks = (source.ConsumeIntInRange(0, len(WORDS) + 10) for _ in range(source.ConsumeIntInRange(0, 7)))
    return " ".join(WORDS[pick] if pick < len(WORDS) else source.ConsumeUnicode(8) for pick in picks)


def try_lines(data: bytes) -> None:
    source = atheris.FuzzedDataProvider(data)
    play = Playthrough(source.PickValueInList(PROGRAMS), seed=0)
    situation = play.situation
    while source.remaining_bytes():
        if source.ConsumeBool() and isinstance(situation.step, Wait):
            moves = list(filter(situation.can, offers(play.program, situation.step, situation.in_sight())))
            move = source.PickValueInList(moves)
            play.send(play.line_for(move))
            assert play.taken == [move], move.typed
            continue
        before, line = (list(situation.values), play.luck.state), line_from(source)
        if not play.send(line).ok and not play.taken:
            assert (situation.values, play.luck.state) == before, line


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-len_control=0", "-max_len=200", *sys.argv[1:]], try_lines)
    atheris.Fuzz()
